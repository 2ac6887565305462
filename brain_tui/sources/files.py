"""Listing and loading files, within the size limit."""

import os
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from brain_tui.model.errors import InvalidInput
from brain_tui.model.vocabulary import MAX_FILE_BYTES

NEVER_SEARCHED = frozenset(
    {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", "venv", ".tox", "site-packages"}
)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInput("It is past the limit of 256 MiB for an input file.")


def load(path: Path | str, count: int = -1) -> bytes:
    status = os.stat(path)  # noqa: PTH116  # Building a Path costs as much as reading a small file.
    if not stat.S_ISREG(status.st_mode):
        raise InvalidInput("It is not an ordinary file.")
    check_size(status.st_size)
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read(count)


def modified(status: os.stat_result) -> datetime:
    return datetime.fromtimestamp(max(0, int(status.st_mtime)), UTC)


def changed_at(path: str) -> int:
    """When a file or a folder's listing last changed, in nanoseconds; 0 if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return 0
    return max(status.st_mtime_ns, status.st_ctime_ns)


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def is_searched(folder: os.DirEntry[str]) -> bool:
    return folder.name not in NEVER_SEARCHED and not Path(folder, "pyvenv.cfg").exists()


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as found:
        return sorted(found, key=lambda entry: entry.name)


def files_below(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Ordinary files by relative name, leaving out links and whatever is hidden."""
    for entry in entries(folder):
        if entry.name.startswith("."):
            continue
        if entry.is_file(follow_symlinks=False):
            yield prefix + entry.name, entry
        elif entry.is_dir(follow_symlinks=False) and is_searched(entry):
            yield from files_below(entry.path, f"{prefix}{entry.name}/")


def cause(error: Exception) -> str:
    return f"It cannot be read: {error.strerror or error}." if isinstance(error, OSError) else str(error)
