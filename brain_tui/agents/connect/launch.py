"""The command line by which a client starts brain-tui, and recognising such a line in its settings."""

import os
import re
import shlex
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

    def hook_line(self, hook: str, client: str) -> str:
        """The hook as a line for the client's shell: on Windows, PowerShell or Claude Code's Git Bash."""
        words = self.words("hook", hook, "--client", client)
        if sys.platform != "win32" or client == "claude-code":
            return shlex.join(words)
        return " ".join(["&", *(_for_powershell(word.replace("\\", "/")) for word in words)])

    def hook_fields(self, hook: str, client: str) -> dict[str, str | list[str]]:
        """The hook as a client's settings hold it."""
        if sys.platform == "win32" and client == "claude-code":
            # It has PowerShell where Git Bash is missing. With `args` it uses neither.
            command, *arguments = self.words("hook", hook, "--client", client)
            return {"command": command, "args": arguments}
        return {"command": self.hook_line(hook, client)}

    @property
    def cache(self) -> Path | None:
        """The cache that the program lies in, as after `uvx` or `pipx run`."""
        # Its own environment is passed over: uv tags every one, so that backups skip it.
        above = Path(self.program[0]).parents[2:]
        return next((folder for folder in above if (folder / "CACHEDIR.TAG").is_file()), None)


def _for_powershell(word: str) -> str:
    return word if re.fullmatch(r"[\w:/.-]+", word) else "'" + word.replace("'", "''") + "'"


def this_installation(brain: Path, *, named: bool) -> Launch:
    """How a client starts this installation. Paths are spelled out, since it lacks the shell's variables."""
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


def is_our_hook(line: object, arguments: object = None) -> bool:
    """Whether a command line, or a program with a list of arguments, runs our hook and nothing else."""
    if not isinstance(line, str):
        return False
    if isinstance(arguments, list):
        return runs_us([line, *arguments], "hook")
    reader = shlex.shlex(line.removeprefix("& "), posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    try:
        words = list(reader)
    except ValueError:
        return False
    return runs_us(words, "hook") and not {"&&", "||", ";", "|"} & set(words)
