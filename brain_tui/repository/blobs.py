"""Reading files of any commit through one `git cat-file --batch`."""

import subprocess
from contextlib import suppress
from pathlib import Path

from brain_tui.repository import git

LARGEST = 1_000_000
"""The most bytes that are read of a file. A larger one is data or generated, and is read as empty."""


class Blobs:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._git: subprocess.Popen[bytes] | None = None
        self._present: set[str] | None = None
        self.has_gaps = False
        """Git was asked for a file that a partial clone has not fetched."""

    def read(self, blob: str) -> bytes | None:
        """The bytes of a blob, named by its id or as `COMMIT:PATH`. None if git does not have it."""
        if "\n" in blob or (self._present is not None and blob not in self._present):
            return None
        self._git = process = self._git or git.start(self._top, "cat-file", "--batch")
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.write(f"{blob}\n".encode())
            process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            if not header or ":" not in blob:
                self._note_gap()
            return None
        size = int(header[2])
        if size <= LARGEST:
            return process.stdout.read(size + 1)[:-1]
        for done in range(0, size + 1, LARGEST):
            process.stdout.read(min(LARGEST, size + 1 - done))
        return b""

    def _note_gap(self) -> None:
        """After a failed read, limit a partial clone to the blobs it has: git may die trying to fetch one."""
        self.close()
        options = ("--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
        if git.ask(self._top, "config", "--get-regexp", r"^remote\..*\.promisor$"):
            self._present, self.has_gaps = set(git.ask(self._top, "cat-file", *options).split()), True

    def close(self) -> None:
        if process := self._git:
            self._git = None
            with suppress(OSError), process:
                process.kill()
