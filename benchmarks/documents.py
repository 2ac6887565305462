"""Usage: python -m benchmarks.documents"""

import os
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.processes import BRAIN, run
from brain_tui import Brain


def _seconds(*arguments: str) -> float:
    began = time.perf_counter()
    run([BRAIN, *arguments])
    return time.perf_counter() - began


def _follow(folder: Path, text: str) -> float:
    """Follow a new checkout with a new brain, which the next commands use too."""
    folder.mkdir()
    (folder / "CLAUDE.md").write_text(text, encoding="utf-8")
    os.environ["BRAIN_PATH"] = f"{folder}.brain"
    return _seconds("project", "add", str(folder))


def _undo(folder: Path, count: int) -> float:
    _follow(folder / f"undo-{count}", "".join(f"- Service s{n} owns queue q{n}.\n" for n in range(count)))
    _seconds("forget", "--query", "is:live", "--yes")
    return _seconds("undo")


def _trash(folder: Path) -> float:
    corpus = Corpus(1)
    sections = (
        f"## Part {n}\n\n" + "".join(f"- {' '.join(corpus.sentences(3))}\n" for _ in range(5 + n * n % 31))
        for n in range(1_000)
    )
    _follow(folder / "large", "\n".join(sections)[:2_000_000])
    with Brain.open() as brain:
        ids = [memory.id for memory in brain.list(order="file")]
    return sorted(_seconds("forget", name) for name in ids[:: len(ids) // 4])[2]


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["HOME"] = str(folder := Path(temporary).resolve())
        few, many = _undo(folder, 200), _undo(folder, 2_000)
        print(f"Undoing 200 passages: {few:.2f} s; 2,000: {many:.2f} s, {many / few:.1f}x")
        print(f"One trash in a 2 MB document: {_trash(folder):.2f} s")
        print(f"Following 20,000 unclosed comments: {_follow(folder / 'open', '<!-- ' * 20_000):.2f} s")


if __name__ == "__main__":
    main()
