"""A checkout's code now, beside its trees at earlier commits and the commits that changed a path."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

from rapidfuzz import fuzz

from brain_tui.repository import git
from brain_tui.repository.blobs import Blobs
from brain_tui.repository.trees import Tree, WorkingTree, text_of, tree_at

_TREES_KEPT, _MOST_MOVES = 48, 10
_SAME_TEXT, _SAME_NAME = 80, 60
"""The likeness, of 100, that a renamed file needs in its text or its name. Less may be a part split off."""
_HEADER = re.compile(r"([0-9a-f]{40,64}) (\d{1,10}) (.*)")
_RAW = ("--raw", "--no-abbrev", "-z")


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


class Codebase:
    """Raises GitError if git cannot read the checkout. Close it after use."""

    def __init__(self, top: Path) -> None:
        self.top, self._blobs = top, Blobs(top)
        answers = git.run(top, "rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD").split()
        self.is_shallow, self.head = answers[0] == "true", "".join(answers[1:])
        self.now = WorkingTree(top, self._blobs)
        self._edits: dict[str, list[Edit]] = {}
        parsed: dict[Any, Any] = {}
        self.at: Callable[[str], Tree] = lru_cache(_TREES_KEPT)(
            lambda one: tree_at(top, one, self._blobs, parsed)
        )
        self.edits_by: Callable[[Commit], list[Edit]] = cache(self._edits_by)
        self._run: Callable[..., str] = cache(partial(git.run, top))
        self.ask: Callable[..., str] = cache(partial(git.ask, top))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._blobs.close()

    @property
    def caveat(self) -> str | None:
        """Why git could not answer all that it was asked."""
        if self.is_shallow:
            return f"{self.top} is a shallow clone, so what went before its first commit is not seen."
        if self._blobs.has_gaps:
            return f"{self.top} is a partial clone, so the old files that it has not fetched were not read."
        return None

    def text(self, blob: str) -> str:
        return text_of(self._blobs.read(blob)) if blob else ""

    def is_ignored(self, path: str) -> bool:
        options = ("check-ignore", "--no-index", "-z", "--stdin")
        return bool(git.ask(self.top, *options, given=f"./{path}\0./{path}/\0", has_patterns=True))

    def commits_around(self, moment: datetime) -> list[str]:
        """The last commit before a moment and the first after it, which has the work that was under way."""
        rows = [
            row.split() for row in self.ask("rev-list", "--first-parent", "--timestamp", "HEAD").splitlines()
        ]
        at = next((at for at, row in enumerate(rows) if int(row[0]) <= moment.timestamp()), len(rows))
        return [commit for _, commit in reversed(rows[max(at - 1, 0) : at + 1])]

    def load_edits(self, paths: Collection[str]) -> None:
        """Find the `edits` of many files in one walk through history."""
        if not (wanted := {path for path in paths if path not in self._edits and "\n" not in path}):
            return
        found = defaultdict[str, list[Edit]](list)
        for edit in self._log(given="\n".join(["--", *wanted])):
            found[edit.path].append(edit)
        self._edits |= {path: found[path] for path in wanted}

    def _log(self, *options: str, given: str = "") -> Iterator[Edit]:
        options = (*options, *_RAW, "-c", "--no-renames", "--topo-order", "--format=%x01%H %ct %s", "--stdin")
        output = git.run(self.top, "log", *options, given=f"{self.head}\n{given}") if self.head else ""
        for part in output.split("\x01")[1:]:
            header, _, rest = part.partition("\0")
            if found := _HEADER.match(header):
                yield from _edits_in(Commit(found[1], int(found[2]), found[3]), rest)

    @cached_property
    def _removals(self) -> dict[str, Commit | None]:
        """Each file that is gone, newest first, with the commit that took it away if that is committed."""
        found: dict[str, Commit | None] = dict.fromkeys(self.at(self.head).files if self.head else ())
        for edit in self._log("--diff-filter=D"):
            found.setdefault(edit.path, edit.commit)
        return {path: commit for path, commit in found.items() if path not in self.now.files}

    @cached_property
    def gone(self) -> Tree:
        """The names of all the files that the repository once had, and has no more."""
        return Tree(self._blobs, dict.fromkeys(self._removals, ""), [], {})

    def edits(self, path: str) -> list[Edit]:
        """Those of a file, the newest first."""
        self.load_edits([path])
        return self._edits.get(path, [])

    def _edits_by(self, commit: Commit) -> list[Edit]:
        return _edits_in(commit, git.ask(self.top, "diff-tree", "-r", *_RAW, "--no-commit-id", commit.id))

    def loss_of(self, path: str, holds: Callable[[str], object]) -> Edit | None:
        """The edit since which a file's text fails a test. None if that edit is not committed."""
        for edit in self.edits(path):
            if holds(self.text(edit.after)):
                break
            if holds(self.text(edit.before)):
                return edit
        return None

    def removal_of(self, path: str) -> Commit | None:
        """The commit that took a file or folder away. None if that is not committed."""
        if path in self._removals:
            return self._removals[path]
        return next((commit for file, commit in self._removals.items() if file.startswith(f"{path}/")), None)

    def moved_to(self, path: str) -> str | None:
        """Where a file, or most of a folder, is now. None if git cannot tell."""
        for _ in range(_MOST_MOVES):
            moves, before = (
                self._moves(commit := self.removal_of(path)),
                f"{commit.id}^" if commit else "HEAD",
            )
            inside = {old[len(path) :]: new for old, new in moves.items() if old.startswith(f"{path}/")}
            folders = Counter(new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest))
            most = next((folder for folder, _ in folders.most_common(1)), "")
            # A folder that was there before has only taken in some files, and is not the new name.
            if most and (self.at(before).has(most) or 2 * folders[most] <= len(self.at(before).below(path))):
                most = ""
            # A module that became a package of its name is all of that, and not the part most like it.
            stem, after = posixpath.splitext(path)[0], self.at(commit.id) if commit else self.now
            package = stem if stem in after.folders and not self.at(before).has(stem) else ""
            if not (path := package or moves.get(path) or most) or self.now.has(path):
                return path or None
        return None

    def _moves(self, commit: Commit | None) -> dict[str, str]:
        """The files that a commit moved; with none, the moves that are staged."""
        options = ("-r", "-z", "-M", "-l2000", "--name-status", "--diff-filter=R")
        command = (
            ("diff-tree", *options, f"{commit.id}^", commit.id)
            if commit
            else ("diff-index", "--cached", *options, "HEAD")
        )
        try:
            words = self._run(*command).split("\0")
        except git.GitError:
            words, self._blobs.has_gaps = [], True  # To compare two files, git needs both.
        return {
            old: new
            for score, old, new in zip(words[::3], words[1::3], words[2::3], strict=False)
            if int(score[1:]) >= _SAME_TEXT
            or fuzz.ratio(PurePath(old).stem, PurePath(new).stem) >= _SAME_NAME
        }


def _edits_in(commit: Commit, raw: str) -> list[Edit]:
    """From git's raw format. For a merge, that has a colon, a mode and a blob for each parent."""
    words, found = raw.lstrip("\0\n").split("\0"), []
    for about, path in zip(words[::2], words[1::2], strict=False):
        if parents := about.count(":"):
            before, after = (
                blob if blob.strip("0") else "" for blob in about.split()[parents + 1 :: parents][:2]
            )
            found.append(Edit(commit, path, before, after))
    return found
