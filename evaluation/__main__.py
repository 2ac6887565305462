"""Usage: python -m evaluation [--semantic] [FILE_OR_FOLDER...]

A .jsonl file holds pairs ({a, b, label}); a .json file holds corpora ({memories, queries}).
A file named secrets*.jsonl holds credentials and look-alikes ({text, secret}).
A folder of git clones is audited, and scored by its references.jsonl ({repo, file, reference, label}).
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import fmean

from brain_tui import Brain
from brain_tui.config import Config
from evaluation import pairs, ranking, secrets, stores

OWN_DATA = Path(__file__).parent / "data"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:6.1%} ({part}/{whole})" if whole else "     -"


def report_pairs(path: Path, new_brain: Callable[[], Brain]) -> None:
    by_source = defaultdict(list)
    for line in filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n")):
        pair = json.loads(line)
        by_source[pair.get("source", "")].append(pair)
    for source, rows in by_source.items():
        counts = pairs.confusion(rows, pairs.through_remember(new_brain()))
        baseline = pairs.figures(pairs.confusion(rows, pairs.by_thresholds))
        print(f"\n{path.name} {source}: {len(rows)} pairs")
        print(" " * 12 + "".join(f"{outcome:>10}" for outcome in pairs.OUTCOMES))
        for label in pairs.LABELS:
            print(f"  {label:<10}" + "".join(f"{counts[label, outcome]:>10}" for outcome in pairs.OUTCOMES))
        print(f"  {'':<30}{'brain-tui':<20}plain thresholds")
        for name, figure in pairs.figures(counts).items():
            print(f"  {name:<30}{_share(*figure):<20}{_share(*baseline[name])}")


def report_recall(path: Path, new_brain: Callable[[], Brain], scratch: Path) -> None:
    corpora = json.loads(path.read_text(encoding="utf-8-sig"))
    ours, plain, actions = [], [], Counter[str]()
    for corpus in corpora:
        ours += ranking.scores(corpus, ranking.through_recall(new_brain(), corpus, scratch))
        plain += ranking.scores(corpus, ranking.plain_bm25(corpus))
        actions += ranking.stream(new_brain(), corpus)
    print(f"\n{path.name}: {len(ours)} queries\n  {'':<12}{'R@5':>8}{'R@10':>8}{'MRR':>8}")
    for name, rows in (("brain-tui", ours), ("plain BM25", plain)):
        print(f"  {name:<12}" + "".join(f"{fmean(column):8.3f}" for column in zip(*rows, strict=True)))
    for action in ("conflict", "skipped", "patched"):
        print(f"  Remembered in order, {action:<9}{_share(actions[action], actions.total())}")


def report_secrets(path: Path) -> None:
    print(f"\n{path.name}")
    for name, flags in zip(
        ("Credentials redacted", "Look-alikes altered"), secrets.outcomes(path), strict=True
    ):
        print(f"  {name:<30}{_share(sum(flags), len(flags))}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[OWN_DATA])
    parser.add_argument("--semantic", action="store_true", help="use the model from `brain models download`")
    arguments = parser.parse_args()
    clones = list(filter(stores.is_a_folder_of_clones, arguments.paths))
    for folder in clones:
        stores.report(folder)
    files = [
        found
        for path in arguments.paths
        if path not in clones
        for found in (sorted(path.glob("*.json*")) if path.is_dir() else [path])
    ]
    with tempfile.TemporaryDirectory() as temporary:
        numbers = count()

        def new_brain() -> Brain:
            return Brain.open(
                Path(temporary) / str(next(numbers)), config=Config(semantic=arguments.semantic)
            )

        status = new_brain().status()
        if arguments.semantic and status["mode_note"]:
            parser.exit(1, f"The model is not on: {status['mode_note']}.\n")
        print(f"Mode: {status['mode']}")
        for path in files:
            if secrets.is_a_set(path):
                report_secrets(path)
            elif path.suffix == ".jsonl":
                report_pairs(path, new_brain)
            else:
                report_recall(path, new_brain, Path(temporary) / "corpus.jsonl")


if __name__ == "__main__":
    main()
