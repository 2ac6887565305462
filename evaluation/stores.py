"""What each rule decides on real stores, and how that agrees with labels."""

import json
import re
from collections import Counter
from pathlib import Path

from brain_tui import Brain
from brain_tui.model.review import ReviewItem


def is_a_folder_of_clones(path: Path) -> bool:
    return any(path.glob("*/.git"))


def report(folder: Path) -> None:
    """Labels are read from `references.jsonl` in the folder, if it is there."""
    clones = sorted(path.parent for path in folder.glob("*/.git"))
    items = {clone: Brain.audit(clone).items for clone in clones}
    decided = Counter((item.kind, item.rule, item.hunch) for own in items.values() for item in own)
    print(f"\n{folder}: {len(clones)} repositories\n  {'':<36}{'findings':>10}{'hunches':>10}")
    for kind, rule in sorted({key[:2] for key in decided}):
        print(f"  {kind:<12}{rule:<24}{decided[kind, rule, False]:>10}{decided[kind, rule, True]:>10}")
    if (labels := folder / "references.jsonl").exists():
        rows = map(json.loads, filter(str.strip, labels.read_text("utf-8-sig").split("\n")))
        scores = Counter((row["label"] == "dead", _is_accused(row, folder, items)) for row in rows)
        for name, is_dead in (("Dead references found", True), ("Sound ones accused", False)):
            print(f"  {name:<36}{scores[is_dead, True]} of {scores[is_dead, True] + scores[is_dead, False]}")


def _is_accused(label: dict[str, str], folder: Path, items: dict[Path, list[ReviewItem]]) -> bool:
    """Either reference may hold the other, so that a path counts for the command that runs it."""
    clone = folder / label["repo"].rpartition("/")[2]
    file = str((clone / label["file"]).resolve())
    own = (item for item in items.get(clone, ()) if not item.hunch)
    for evidence in (one for item in own for one in item.evidence if one.path == file):
        short, long = sorted(
            (text.removeprefix("./").strip("/") for text in (evidence.reference, label["reference"])), key=len
        )
        if re.search(rf"(?<![\w-]){re.escape(short)}(?![\w-])", long):
            return True
    return False
