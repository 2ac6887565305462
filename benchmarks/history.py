"""Usage: python -m benchmarks.history [FOLDER_OF_CLONES [--against COMMAND]]"""

import argparse
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import measured, run, timed

BRAIN = str(Path(sys.executable).with_name("brain"))
SIZE = 20_000


def _commits() -> Iterator[str]:
    """For git fast-import: all the files at once, then commits that edit three and sometimes move one."""
    chance = random.Random(1)
    paths = [f"src/part_{n % 200}/module_{n}.py" for n in range(SIZE)]

    def written(path: str, text: str) -> str:
        return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"

    def code(n: int, version: int) -> str:
        return f"def step_{n}_{version}(order):\n" + "".join(
            f"    total_{n}_{line} = {line}\n" for line in range(30)
        )

    notes = "".join(f"- `{paths[n]}` holds `step_{n}_0`\n" for n in range(0, SIZE, 50))
    for number in range(SIZE):
        moment = 1_600_000_000 + 600 * number
        yield f"commit refs/heads/main\ncommitter A <a@example.com> {moment} +0000\ndata 1\nc\n"
        if not number:
            yield written("CLAUDE.md", notes)
        for n in chance.sample(range(SIZE), 3) if number else range(SIZE):
            yield written(paths[n], code(n, number))
        if number % 10 == 9:
            old = paths[n := chance.randrange(SIZE)]
            paths[n] = f"src/part_{number % 200}/moved_{number}.py"
            yield f"R {old} {paths[n]}\n"


def _seconds_over(clones: list[Path], command: list[str]) -> float:
    began = time.perf_counter()
    for clone in clones:
        subprocess.run(command, cwd=clone, capture_output=True, check=False)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", nargs="?", type=Path)
    parser.add_argument("--against", help="another checker, run in each clone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.update(HOME=temporary, BRAIN_PATH=f"{temporary}/brain")
        if arguments.clones:
            clones = [path.parent for path in arguments.clones.glob("*/.git")]
            for command in filter(None, ([BRAIN, "audit"], shlex.split(arguments.against or ""))):
                seconds = _seconds_over(clones, command)
                print(f"{Path(command[0]).name} over {len(clones)} clones: {seconds:.1f} s")
            rescans = []
            for clone in clones:
                own = ["--brain", f"{temporary}/{clone.name}.brain"]
                run([BRAIN, "import", str(clone), *own])
                rescans.append(timed(run, [[BRAIN, "scan", *own]] * 3))
            print(
                f"brain scan with HEAD unchanged, whole process: {min(rescans):.0f} to {max(rescans):.0f} ms"
            )
        git = ["git", "-C", large := f"{temporary}/large"]
        run(["git", "init", "-qb", "main", large])
        subprocess.run([*git, "fast-import", "--quiet"], input="".join(_commits()).encode(), check=True)
        run([*git, "checkout", "-q", "main"])
        seconds, peak = measured([BRAIN, "audit", large])
        print(f"brain audit of {SIZE:,} files and commits: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
