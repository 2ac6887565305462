"""Walking folders while recording what was read, so that a caller can tell when to search again."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.json_text import without_comments
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.sources import files

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


class Walker:
    def __init__(self) -> None:
        self.stamps: dict[str, int] = {}
        """The `files.changed_at` of every path that the answers so far depend on."""
        self._listings: dict[Path, dict[str, os.DirEntry[str]]] = {}
        self._folded: dict[Path, dict[str, str]] = {}

    def note(self, path: Path) -> None:
        self.stamps.setdefault(str(path), files.changed_at(str(path)))

    def listing(self, folder: Path) -> dict[str, os.DirEntry[str]]:
        """A folder's entries by name. Empty if it cannot be listed."""
        if folder not in self._listings:
            self.note(folder)
            self._listings[folder] = {}
            with suppress(OSError):
                self._listings[folder] = {entry.name: entry for entry in files.entries(folder)}
        return self._listings[folder]

    def spelling(self, folder: Path, name: str) -> str | None:
        """The entry that opening a name would open. On macOS and Windows it may differ in case."""
        if name in (listing := self.listing(folder)):
            return name
        if folder not in self._folded:
            self._folded[folder] = {one.casefold(): one for one in listing}
        other = self._folded[folder].get(name.casefold())
        return other if other and os.path.lexists(folder / name) else None

    def as_spelled(self, path: Path) -> Path:
        """A file's path with the name that its folder lists."""
        return path.parent / (self.spelling(path.parent, path.name) or path.name)

    def text(self, path: Path) -> str:
        """A file's text. Empty if it cannot be read."""
        self.note(path)
        try:
            return decode(files.load(path)).text
        except (OSError, InvalidInput):
            return ""

    def settings(self, path: Path) -> dict[str, Any]:
        """A tool's settings, in TOML or in JSON with comments. Empty if the file cannot be parsed."""
        with suppress(ValueError, RecursionError):
            if path.suffix == ".toml":
                import tomllib

                return tomllib.loads(self.text(path))
            if isinstance(found := json.loads(without_comments(self.text(path))), dict):
                return found
        return {}

    def glob(self, folder: Path, pattern: str) -> Iterator[Path]:
        """The paths below a folder that match: folders if the pattern ends in `/`, else files."""
        first, slash, rest = pattern.partition("/")
        listing = self.listing(folder)
        if first == "**":
            yield from self.glob(folder, rest if slash else "*")
            for entry in listing.values():
                # A link to a folder around this one would never end.
                is_a_loop = entry.is_symlink() and any(
                    real(one) == real(entry) for one in Path(entry).parents
                )
                if os.path.isdir(entry) and not is_a_loop:  # noqa: PTH112  # It cannot raise.
                    yield from self.glob(Path(entry), pattern)
            return
        is_literal = not any(sign in first for sign in "*?[")
        matching = (name for name in listing if name[0] != "." and fnmatchcase(name, first))
        names = [self.spelling(folder, first) or first] if is_literal else matching
        for entry in filter(None, map(listing.get, names)):
            with suppress(OSError):
                if rest and entry.is_dir():
                    yield from self.glob(Path(entry), rest)
                elif not rest and (entry.is_dir() if slash else entry.is_file()):
                    yield Path(entry)

    def folders(self, top: Path, *, into_repositories: bool) -> Iterator[Path]:
        """The folder and those below it, nearest first, but for what git ignores and other worktrees."""
        waiting: list[tuple[Path, _Ignores]] = [(top, ())]
        in_git = work_tree_of(top) is not None
        for folder, ignores in waiting:
            listing = self.listing(folder)
            if folder != top and (marker := listing.get(".git")):
                is_worktree = in_git and "/worktrees/" in self.text(Path(marker))
                if is_worktree or not into_repositories:
                    continue
                ignores = ()
            if folder != top and "pyvenv.cfg" in listing:
                continue
            yield folder
            # A repository at home often ignores everything, the projects below it included.
            if ".gitignore" in listing and (in_git or work_tree_of(folder)):
                ignores = (*ignores, (folder, _ignore_rules(self.text(folder / ".gitignore").splitlines())))
            below = (Path(e) for e in listing.values() if e.is_dir(follow_symlinks=False))
            waiting += (
                (path, ignores)
                for path in below
                if path.name not in files.NEVER_SEARCHED and not _is_ignored(path, ignores)
            )


def _ignore_rules(lines: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    rules = GitIgnoreSpec.from_lines([])
    for line in lines:
        with suppress(ValueError):  # Git passes over a line that it cannot read, too.
            rules += GitIgnoreSpec.from_lines([line])
    return rules


def _is_ignored(folder: Path, ignores: _Ignores) -> bool:
    answers = (rules.check_file(f"{folder.relative_to(top)}/").include for top, rules in reversed(ignores))
    return next((answer for answer in answers if answer is not None), False)
