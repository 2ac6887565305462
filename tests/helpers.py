import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parents[1]
SAMPLES = DATA / "samples"
BRAIN = [sys.executable, "-m", "brain_tui"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX paths, modes, signals or sh")
TOKEN = "ghp_" + "FAKE" * 9


class Clock:
    """Stands still, but for a tick at each reading so that no two things happen at once."""

    def __init__(self):
        self.time = datetime(2026, 12, 25, 12, tzinfo=UTC)

    def __call__(self):
        self.time += timedelta(microseconds=1)
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


def run_brain(*arguments, **options):
    """The real command, as a process of its own."""
    return subprocess.run([*BRAIN, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def write_jsonl(path, rows):
    lines = (json.dumps({"content": row} if isinstance(row, str) else row) for row in rows)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def texts(memories):
    return [memory.content for memory in memories]


def items_of(brain, kind):
    return [item for item in brain.review() if item.kind == kind and not item.hunch]


def files_holding(folder, text):
    needle = text.lower().encode()
    return [path.name for path in folder.rglob("*") if path.is_file() and needle in path.read_bytes().lower()]


def remove_tree(folder):
    for path in folder.rglob("*"):
        path.chmod(0o700)  # Windows deletes no read-only file, such as git's objects.
    shutil.rmtree(folder)
