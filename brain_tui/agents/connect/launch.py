"""The command by which a client starts us, and knowing such a command again."""

import os
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from brain_tui.config import expanded

_SCRIPTS = ("brain", "brain-tui", "brain.exe", "brain-tui.exe")
_CONFIG_VARIABLES = ("BRAIN_CONFIG", "XDG_CONFIG_HOME")


class Launch(NamedTuple):
    program: tuple[str, ...]
    options: tuple[str, ...]
    environment: dict[str, str]

    def words(self, *arguments: str) -> list[str]:
        return [*self.program, *arguments, *self.options]

    def shell_line(self, *arguments: str) -> str:
        words = self.words(*arguments)
        if os.name == "nt":  # Forward slashes, because some clients run hooks in Git Bash.
            return subprocess.list2cmdline(word.replace("\\", "/") for word in words)
        return shlex.join(words)


def this_installation(brain: Path, *, named: bool) -> Launch:
    """A client has neither the shell's PATH nor its variables, so what they decide is written out."""
    moved = named or os.environ.get("BRAIN_PATH") or os.environ.get("XDG_DATA_HOME")
    environment = {
        name: str(expanded(value).absolute()) for name in _CONFIG_VARIABLES if (value := os.environ.get(name))
    }
    return Launch(_program(), ("--brain", str(brain)) if moved else (), environment)


def _program() -> tuple[str, ...]:
    installed = Path(sysconfig.get_path("scripts")) / ("brain.exe" if os.name == "nt" else "brain")
    for script in (Path(sys.argv[0]), installed):
        if script.name in _SCRIPTS and script.is_file():
            return (str(script.absolute()),)
    # -P, so that a module in the agent's working folder cannot stand in for one of ours.
    return sys.executable, "-P", "-m", "brain_tui"


def runs_us(words: Sequence[object], subcommand: str) -> bool:
    if not words or subcommand not in words:
        return False
    return PureWindowsPath(str(words[0])).name in _SCRIPTS or "brain_tui" in words[1:4]


def is_our_hook(line: object) -> bool:
    """A line that goes on to run something else is the user's own."""
    if not isinstance(line, str):
        return False
    reader = shlex.shlex(line, posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    try:
        words = list(reader)
    except ValueError:
        return False
    return runs_us(words, "hook") and not {"&&", "||", ";", "|"} & set(words)
