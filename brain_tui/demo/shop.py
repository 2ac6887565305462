"""The demo's git checkout: its files, and the history that a scan finds its evidence in."""

import json
import os
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from brain_tui.repository import executables

# The user's own settings would otherwise apply when a scan reads the history.
_CONFIG = "[core]\nabbrev = 7\nexcludesFile =\nattributesFile =\n"


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


class Checkout:
    def __init__(self, top: Path) -> None:
        self.top, self._texts = top, load("files")

    def create(self, now: datetime) -> None:
        """Write the checkout and its history. Where git is not installed, only the files are written."""
        # Not `git init`, so that this is the top of a checkout even without git.
        for name in ("objects", "refs"):
            (self.top / ".git" / name).mkdir(parents=True)
        (self.top / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
        (self.top / ".git/config").write_bytes(_CONFIG.encode())
        (self.top / ".claude").mkdir()
        moved = json.dumps({"autoMemoryDirectory": str(self.top / ".claude/memory")})
        (self.top / ".claude/settings.local.json").write_text(moved, encoding="utf-8")
        commits = b"".join(
            part for commit in load("history")["commits"] for part in self._commit(commit, now)
        )
        with suppress(OSError, subprocess.SubprocessError):
            self._git("fast-import", "--quiet", given=commits)
            self._git("read-tree", "HEAD")

    def change(self, step: dict[str, Any], when: datetime) -> dict[str, str | None]:
        """Carry out a step's `add`, `move` and `replace`. Gives the new texts, with None for a removal."""
        changed: dict[str, str | None] = {name: self._texts[name] for name in step.get("add", ())}
        for old, new in step.get("move", ()):
            changed |= {old: None, new: self._read(old)}
        for name, old, new in step.get("replace", ()):
            changed[name] = self._read(name).replace(old, new)
        for name, text in changed.items():
            path = self.top / name
            if text is None:
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
                os.utime(path, (when.timestamp(), when.timestamp()))
        return changed

    def _read(self, name: str) -> str:
        return (self.top / name).read_text(encoding="utf-8")

    def _commit(self, commit: dict[str, Any], now: datetime) -> Iterator[bytes]:
        """Change the files, and give the commit as `git fast-import` reads it."""
        when = now - timedelta(days=commit["days_ago"])
        yield b"commit refs/heads/main\ncommitter demo <demo@example.com> %d +0000\n" % when.timestamp()
        yield _data(commit["message"])
        for name, text in self.change(commit, when).items():
            yield f"D {name}\n".encode() if text is None else f"M 644 inline {name}\n".encode() + _data(text)

    def _git(self, *arguments: str, given: bytes = b"") -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = executables.command(["git", "--git-dir=.git", *arguments], self.top)
        subprocess.run(
            command, cwd=self.top, env=environment, input=given, capture_output=True, check=True, timeout=10
        )


def _data(text: str) -> bytes:
    return b"data %d\n%b\n" % (len(text.encode()), text.encode())
