"""Which commits changed which files, from one `git log` that reads no file's text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brain_tui.repository import git

_MOST_COMMITS = 50_000
"""The most commits that are read. Older ones are left out, which bounds the memory."""
_OPTIONS = ("--raw", "--no-abbrev", "-z", "-c", "--no-renames", "--topo-order", "--format=%x01%H %ct %s")
_HEADER = re.compile(r"([0-9a-f]{40,64}) (\d{1,10}) ([^\0]*)\0[\0\n]*")


class Commit(NamedTuple):
    id: str
    time: int
    subject: str


class Edit(NamedTuple):
    """What one commit did to one file. A blob's id is empty where there is no file."""

    commit: Commit
    path: str
    before: str
    after: str


class Log:
    """The commits, newest first. Git is given no paths, as it would try each on each file of each commit."""

    def __init__(self, top: Path, head: str) -> None:
        self._rows: dict[Commit, str] = {}
        self._by_path = defaultdict[str, list[Commit]](list)
        output = git.run(top, "log", *_OPTIONS, f"-{_MOST_COMMITS}", head, "--") if head else ""
        for part in output.split("\x01"):
            if header := _HEADER.match(part):
                commit = Commit(header[1], int(header[2]), header[3])
                self._rows[commit] = rows = part[header.end() :]
                for path in rows.split("\0")[1::2]:
                    self._by_path[path].append(commit)

    def last_commits(self) -> Iterator[tuple[str, Commit]]:
        """Each path that there ever was, with the commit that changed it last."""
        return ((path, commits[0]) for path, commits in self._by_path.items())

    def of(self, path: str) -> list[Edit]:
        found = []
        for commit in self._by_path.get(path, ()):
            end = (rows := self._rows[commit]).index(f"\0{path}\0")
            found.append(_edit(commit, rows[rows.rfind("\0", 0, end) + 1 : end], path))
        return found

    def by(self, commit: Commit) -> list[Edit]:
        words = self._rows[commit].split("\0")
        return [_edit(commit, about, path) for about, path in zip(words[::2], words[1::2], strict=False)]


def _edit(commit: Commit, about: str, path: str) -> Edit:
    """An edit from git's raw format, which for a merge has a colon, a mode and a blob for each parent."""
    parents, words = about.count(":"), about.split()
    before, after = (blob if blob.strip("0") else "" for blob in (words[parents + 1], words[-2]))
    return Edit(commit, path, before, after)
