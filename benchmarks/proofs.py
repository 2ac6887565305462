"""What testing 2,000 proofs adds to a scan. Usage: python -m benchmarks.proofs"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.processes import run
from brain_tui import Brain

FILES, LINES, PASSAGES, EACH, RUNS = 500, 400, 500, 4, 9


def _checkout(top: Path) -> None:
    (top / "src").mkdir(parents=True)
    for n in range(FILES):
        code = "".join(f"limit_{n}_{line} = compute(order, {line})\n" for line in range(LINES))
        (top / f"src/part_{n}.py").write_text(code)
    (top / "CLAUDE.md").write_text(
        "".join(f"- Part {n} has its limits worked out.\n" for n in range(PASSAGES))
    )
    git = ["git", "-C", str(top), "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        run([*git, *words])


def _answer(brain: Brain) -> str:
    claims = []
    for memory in brain.list():
        n = int(memory.content.split()[1]) % FILES
        lines = range(LINES - 1, 0, -LINES // EACH)
        proof = [
            {"path": f"src/part_{n}.py", "quote": f"limit_{n}_{at} = compute(order, {at})"} for at in lines
        ]
        claims.append({"id": memory.id, "says": memory.content, "verdict": "holds", "proof": proof})
    return json.dumps({"claims": claims})


def _scan_ms(brains: list[Brain], before: Callable[[], None]) -> list[float]:
    """The median for each brain, taking turns so that both meet the same load."""
    times: list[list[float]] = [[] for _ in brains]
    for _ in range(RUNS):
        before()
        for brain, own in zip(brains, times, strict=True):
            began = time.perf_counter()
            brain.scan()
            own.append(1000 * (time.perf_counter() - began))
    return [statistics.median(own) for own in times]


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["HOME"] = temporary
        _checkout(top := Path(temporary, "shop"))
        brains = [Brain.open(Path(temporary, name)) for name in ("plain", "proven")]
        for brain in brains:
            brain.sync.follow(top)
        assert brains[1].proofs.answer(_answer(brains[1]), top).holds == PASSAGES

        def shift_every_file() -> None:
            for file in top.glob("src/*"):
                file.write_text("\n" + file.read_text())

        for name, before in (("no cited file has", lambda: None), ("every cited file has", shift_every_file)):
            plain, proven = _scan_ms(brains, before)
            print(
                f"{PASSAGES * EACH:,} proofs, when {name} changed: {proven - plain:+.0f} ms on {plain:.0f} ms"
            )


if __name__ == "__main__":
    main()
