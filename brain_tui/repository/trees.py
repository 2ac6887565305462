"""The files of a repository: at one commit, or as they are on disk now."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from sys import intern
from typing import Any, TypeVar

from brain_tui.model.caching import cached_property
from brain_tui.repository import git
from brain_tui.repository.blobs import LARGEST, Blobs

T = TypeVar("T")
_SUBMODULE = "160000"
_VENDORED = re.compile(
    r"(?:^|/)(?:node_modules|vendor|site-packages|Pods|Carthage|third[_-]?party|3rdparty|bower_components)/"
)


def is_vendored(path: str) -> bool:
    """Whether a path lies in a copy of someone else's code."""
    return bool(_VENDORED.search(path))


class Tree:
    """The files of one state of a repository. Paths are relative to the top, with `/` between their parts."""

    def __init__(
        self, blobs: Blobs, files: dict[str, str], submodules: list[str], parsed: dict[Any, Any]
    ) -> None:
        self.files = files
        """The id of each file's blob."""
        self.submodules = submodules
        self._blobs, self._parsed = blobs, parsed
        self._matches: dict[re.Pattern[str], list[str]] = {}

    @cached_property
    def folders(self) -> set[str]:
        found = set(self.submodules)
        for folder in {path.rpartition("/")[0] for path in (*self.files, *self.submodules)}:
            while folder and folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The names in each folder."""
        found: dict[str, list[str]] = {}
        for folder, _, name in (path.rpartition("/") for path in (*self.files, *sorted(self.folders))):
            found.setdefault(folder, []).append(name)
        return found

    @cached_property
    def _listing(self) -> str:
        return "\0/" + "\0/".join((*self.files, *sorted(self.folders))) + "\0"

    def has(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def is_in_a_submodule(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self.submodules)

    def ending_in(self, end: str) -> list[str]:
        """The files and folders whose last parts are these, outside vendored code."""
        found, listing, at = [], self._listing, 0
        while (at := listing.find(f"/{end}\0", at + 1)) >= 0:
            found.append(listing[listing.rfind("\0", 0, at) + 2 : at + len(end) + 1])
        return [path for path in found if not is_vendored(path.removesuffix(end))]

    def below(self, folder: str) -> list[str]:
        """The files in a folder and its subfolders, relative to it."""
        start = f"{folder}/" if folder else ""
        return [path[len(start) :] for path in self.files if path.startswith(start)]

    def named(self, name: re.Pattern[str]) -> list[str]:
        """The files whose name matches, outside vendored code, the topmost first."""
        if name not in self._matches:
            paths = (path for path in self.files if name.fullmatch(path, path.rfind("/") + 1))
            own = (path for path in paths if not is_vendored(path))
            self._matches[name] = sorted(own, key=lambda path: path.count("/"))
        return self._matches[name]

    def read(self, path: str) -> bytes | None:
        """A file's bytes. None if it is not there, or git has not fetched it."""
        return self._blobs.read(self.files[path]) if path in self.files else None

    def text(self, path: str) -> str:
        return text_of(self.read(path))

    def parse(self, path: str, parser: Callable[[str, str], T]) -> T | None:
        """What a parser makes of a file's name and text; None if it cannot be read."""
        key = parser, path, self.files.get(path)
        if key not in self._parsed:
            data = self.read(path)
            self._parsed[key] = None if data is None else parser(path.rpartition("/")[2], text_of(data))
        found: T | None = self._parsed[key]
        return found


def text_of(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig", "replace")


def tree_at(top: Path, commit: str, blobs: Blobs, parsed: dict[Any, Any]) -> Tree:
    files, submodules = dict[str, str](), list[str]()
    for row in git.run(top, "ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]:
        about, _, path = row.partition("\t")
        if about.startswith(_SUBMODULE):
            submodules.append(path)
        else:
            files[intern(path)] = intern(about[12:])
    return Tree(blobs, files, submodules, parsed)


class WorkingTree(Tree):
    """What is tracked or new and not ignored. Files that a sparse checkout leaves out are read from git."""

    def __init__(self, top: Path, blobs: Blobs) -> None:
        super().__init__(blobs, {}, [], {})
        self._top, self._left_out = top, set[str]()
        for tag, mode, blob, path in self._entries():
            if mode == _SUBMODULE or path.endswith("/"):
                self.submodules.append(path.rstrip("/"))
            elif tag == "S" or os.path.lexists(f"{top}/{path}"):
                self.files[intern(path)] = blob
                self._left_out.update([path] if tag == "S" else ())

    def _entries(self) -> Iterator[tuple[str, str, str, str]]:
        """The status, mode, blob and path of each file. A new file has only a path."""
        listed = git.run(
            self._top, "ls-files", "-z", "-t", "-s", "--cached", "--others", "--exclude-standard"
        )
        for row in listed.split("\0")[:-1]:
            about, _, path = row.partition("\t")
            tag, mode, blob = ("?", "", "") if row[0] == "?" else about.split()[:3]
            yield tag, mode, blob, row[2:] if tag == "?" else path

    def read(self, path: str) -> bytes | None:
        """A file's bytes on disk. A link is not followed, since it may lead anywhere."""
        if path not in self.files:
            return None
        with suppress(OSError):
            status = (file := self._top / path).lstat()
            return file.read_bytes() if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST else b""
        return super().read(path) if path in self._left_out else None

    def stamps(self) -> Iterator[tuple[str, int, int]]:
        """The path, size and time of each file, by which to tell that one has changed."""
        for path in self.files:
            with suppress(OSError):
                status = os.lstat(f"{self._top}/{path}")
                yield path, status.st_size, status.st_mtime_ns
