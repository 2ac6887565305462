"""Reading a command line and finding its program, which a checkout must never supply."""

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from brain_tui.repository.naming import real, work_tree_of

_READ_BY_CMD = re.compile(r"[&|<>^%\n]")


def words(line: str) -> list[str]:
    """The words of a command line. Raises ValueError for a quote that is not closed."""
    if os.path.isabs(line) and os.path.isfile(line):  # noqa: PTH113, PTH117  # They cannot raise.
        return [line]
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":  # There, backslashes and apostrophes belong to paths.
        reader.escape, reader.quotes = "", '"'
    return list(reader)


def find(name: str, checkout: Path | None = None) -> str | None:
    """The program at a path, or on PATH but outside a checkout: by default, the one that we run in."""
    # Given a bare name, Windows and `shutil.which` would first try the working folder.
    paths = [os.path.abspath(name)] if os.path.dirname(name) else _on_path(name, checkout)  # noqa: PTH100, PTH120
    found = (shutil.which(path + ending) for path in paths for ending in _endings(name))
    return next(filter(None, found), None)


def command(words: Sequence[str], checkout: Path | None = None) -> list[str]:
    """The words with their program's full path. Raises OSError if they cannot be run safely."""
    if not (found := find(words[0], checkout)):
        raise FileNotFoundError(errno.ENOENT, "there is no such program")
    is_a_script = sys.platform == "win32" and found.lower().endswith((".cmd", ".bat"))
    if is_a_script and (sign := _READ_BY_CMD.search("".join(words[1:]))):
        raise OSError(errno.EINVAL, f"it is a batch file, which would take {sign[0]!r} for a command")
    return [found, *words[1:]]


def _on_path(name: str, checkout: Path | None) -> list[str]:
    top = checkout
    with suppress(FileNotFoundError):  # The working folder may have been deleted.
        top = top or work_tree_of(Path.cwd())
    return [str(folder / name) for folder in _outside(tuple(os.get_exec_path()), top and real(top))]


@lru_cache(maxsize=64)
def _outside(folders: tuple[str, ...], top: Path | None) -> list[Path]:
    """The absolute folders that do not lie in a checkout. It is cached, since every call of git asks."""
    absolute = (path for path in map(Path, folders) if path.is_absolute())
    return [path for path in absolute if not (top and real(path).is_relative_to(top))]


def _endings(name: str) -> list[str]:
    if sys.platform != "win32":
        return [""]
    endings = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
    return [""] if name.lower().endswith(tuple(filter(None, endings))) else list(filter(None, endings))
