"""A program in a real pseudo-terminal, timed by when its output arrives."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from benchmarks.processes import peak_megabytes

EMPTY_APP = [
    sys.executable,
    "-c",
    "from textual.app import App\nfrom textual.widgets import Static\n"
    "class Empty(App):\n    def compose(self): yield Static('ready')\nEmpty().run()",
]


class Terminal:
    def __init__(self, command: Sequence[str]) -> None:
        self._screen, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self._started = time.perf_counter()
        self._process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, start_new_session=True
        )
        os.close(theirs)
        self.seen = b""

    def shows(self, text: str) -> float:
        """Milliseconds from the start of the process until this text has been drawn."""
        deadline = time.monotonic() + 120
        while text.encode() not in self.seen:
            if not select.select([self._screen], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError(text)
            self.seen += os.read(self._screen, 1 << 16)
        return (time.perf_counter() - self._started) * 1000

    def send(self, key: str) -> None:
        os.write(self._screen, key.encode())

    def answers(self, key: str, text: str) -> float:
        """Milliseconds until a key has had this text drawn, whatever else is being drawn."""
        self.seen, asked = b"", (time.perf_counter() - self._started) * 1000
        self.send(key)
        return self.shows(text) - asked

    def press(self, key: str, quiet: float) -> float:
        """Milliseconds until the last byte that the key caused, taken to be one followed by silence."""
        started = last = time.perf_counter()
        self.send(key)
        while select.select([self._screen], [], [], quiet)[0]:
            os.read(self._screen, 1 << 16)
            last = time.perf_counter()
        return (last - started) * 1000

    def hang_up(self) -> int:
        """Close the terminal, and wait for the program's exit code."""
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), self._screen)
        return self._process.wait(60)

    def idle_share(self, seconds: float) -> float:
        """Percent of one core."""

        def ticks() -> int:
            return sum(map(int, Path(f"/proc/{self._process.pid}/stat").read_text().split()[13:15]))

        before = ticks()
        time.sleep(seconds)
        return 100 * (ticks() - before) / os.sysconf("SC_CLK_TCK") / seconds

    @property
    def peak(self) -> float:
        return peak_megabytes(self._process.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._screen)
