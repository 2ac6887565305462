"""A checkout's code now, beside its trees at earlier commits and the commits that changed a path."""

import posixpath
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import cache, lru_cache, partial
from itertools import dropwhile
from pathlib import Path
from typing import Any, Self

from rapidfuzz import fuzz

from brain_tui.model.caching import cached_property
from brain_tui.repository import git
from brain_tui.repository.blobs import Blobs
from brain_tui.repository.log import Commit, Edit, Log
from brain_tui.repository.trees import Tree, WorkingTree, text_of, tree_at

_TREES_KEPT, _TEXTS_KEPT, _MOST_MOVES = 48, 512, 10
_SAME_TEXT, _SAME_NAME = 80, 60
"""The likeness, of 100, that a renamed file needs in its text or its name. Less may be a part split off."""


class Codebase:
    """A checkout's files and history. Raises GitError if git cannot read them. Close it after use."""

    def __init__(self, top: Path) -> None:
        self.top, self._blobs = top, Blobs(top)
        answers = git.run(top, "rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD").split()
        self.is_shallow, self.head = answers[0] == "true", "".join(answers[1:])
        self.now = WorkingTree(top, self._blobs)
        parsed: dict[Any, Any] = {}
        self.at: Callable[[str], Tree] = lru_cache(_TREES_KEPT)(
            lambda one: tree_at(top, one, self._blobs, parsed)
        )
        self.edits_by: Callable[[Commit], list[Edit]] = cache(lambda commit: self._log.by(commit))
        self.edits: Callable[[str], list[Edit]] = cache(self._edits_of)
        self.flat_text: Callable[[str], str] = lru_cache(_TEXTS_KEPT)(
            lambda blob: " ".join(self.text(blob).split())
        )
        """A blob's text on one line, so that reflowing a paragraph changes nothing."""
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
        # As a file or as a folder. A closing slash would match a blank line of a `.gitignore` with CRLF.
        return bool(git.ask(self.top, *options, given=f"./{path}\0./{path}/x\0", has_patterns=True))

    def commits_around(self, moment: datetime) -> list[str]:
        """The last commit before a moment and the first after it, which has the work that was under way."""
        rows = [
            row.split() for row in self.ask("rev-list", "--first-parent", "--timestamp", "HEAD").splitlines()
        ]
        at = next((at for at, row in enumerate(rows) if int(row[0]) <= moment.timestamp()), len(rows))
        return [commit for _, commit in reversed(rows[max(at - 1, 0) : at + 1])]

    @cached_property
    def _log(self) -> Log:
        return Log(self.top, self.head)

    @cached_property
    def _removals(self) -> dict[str, Commit | None]:
        """Each file that is gone, newest first, with the commit that took it away if that is committed."""
        found: dict[str, Commit | None] = dict.fromkeys(self.at(self.head).files if self.head else ())
        for path, commit in self._log.last_commits():
            found.setdefault(path, commit)
        return {path: commit for path, commit in found.items() if path not in self.now.files}

    @cached_property
    def gone(self) -> Tree:
        """The names of all the files that the repository once had, and has no more."""
        return Tree(self._blobs, dict.fromkeys(self._removals, ""), [], {})

    def _edits_of(self, path: str) -> list[Edit]:
        """A file's edits, newest first, without later ones that a merge has thrown away."""
        blob = self.at(self.head).files.get(path, "") if self.head else ""
        return list(dropwhile(lambda edit: edit.after != blob, self._log.of(path)))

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

    def arrival_of(self, path: str) -> Commit | None:
        """The commit that brought a file, or the first file of a folder. None if that is not committed."""
        files = [path] if path in self.now.files else [f"{path}/{name}" for name in self.now.below(path)]
        added = (next((edit.commit for edit in self.edits(file) if not edit.before), None) for file in files)
        return min(filter(None, added), key=lambda commit: commit.time, default=None)

    def moved_to(self, path: str) -> str | None:
        """Where a file, or most of a folder, is now. None if git cannot tell."""
        for _ in range(_MOST_MOVES):
            if not (path := self._successor_of(path)) or self.now.has(path):
                return path or None
        return None

    def _successor_of(self, path: str) -> str:
        moves = self._moves(commit := self.removal_of(path))
        before = f"{commit.id}^" if commit else "HEAD"

        def is_new(folder: str) -> bool:
            """Whether the commit made a folder. An older one only took in files, and is not the new name."""
            return self._blobs.read(f"{before}:{folder}") is None

        # A module that became a package of its name is all of that, and not the part most like it.
        stem = posixpath.splitext(path)[0]
        made = (edit.path for edit in self.edits_by(commit) if edit.after) if commit else self.now.files
        if any(file.startswith(f"{stem}/") for file in made) and is_new(stem):
            return stem
        inside = {old[len(path) :]: new for old, new in moves.items() if old.startswith(f"{path}/")}
        folders = Counter(new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest))
        for folder, moved in folders.most_common(1):
            held = sum(file.startswith(f"{path}/") and its == commit for file, its in self._removals.items())
            return folder if 2 * moved > held and is_new(folder) else ""
        if path in moves and not self._blobs.read(f"{before}:{path}"):
            # All empty files are alike, so one has moved only if its folder has.
            folder, _, name = path.rpartition("/")
            return moves[path] if folder and moves[path] == f"{self._successor_of(folder)}/{name}" else ""
        return moves.get(path, "")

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
            if int(score[1:]) >= _SAME_TEXT or fuzz.ratio(stem_of(old), stem_of(new)) >= _SAME_NAME
        }


def stem_of(path: str) -> str:
    """A file's name without its folder, its leading dots and its extensions."""
    return posixpath.basename(path).lstrip(".").partition(".")[0]
