"""What the work since a revision has broken or written, for `brain audit --since`."""

from pathlib import Path

from brain_tui.model import fields
from brain_tui.model.errors import NotFound
from brain_tui.model.records import Diagnostic, Place
from brain_tui.repository.codebase import Codebase


class Since:
    """The work on this branch since it left a revision, with what is not committed yet."""

    def __init__(self, codebase: Codebase, revision: str) -> None:
        self._codebase = codebase
        commit = codebase.ask(
            "rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}"
        ).strip()
        if not (base := commit and codebase.ask("merge-base", commit, "HEAD").strip()):
            why = "shares no history with this checkout" if commit else "is no revision here"
            raise NotFound(f"{fields.shown(revision)} {why}. In CI, fetch the whole history first.")
        self._commits = codebase.ask("rev-list", f"{base}..HEAD").split()
        self._then = then = codebase.at(base)
        gone = (
            name
            for name in then.files
            if name.endswith((".md", ".mdc", "rules")) and not codebase.now.has(name)
        )
        self._moved = " ".join(map(then.text, gone))
        """The files that have gone, of which one may have been renamed."""

    def has_broken(self, one: Diagnostic) -> bool:
        if one.commit:
            is_recent = any(commit.startswith(one.commit) for commit in self._commits)
        else:
            is_recent = one.has_held
        return is_recent or self._is_new(one.path, one.line, 1)

    def has_written(self, place: Place) -> bool:
        return self._is_new(place.path, place.line, place.text.count("\n") + 1)

    def _is_new(self, path: str | None, line: int | None, size: int) -> bool:
        """Whether one of some lines was not in its file then."""
        if not (path and Path(path).is_relative_to(self._codebase.top)):
            return False
        name, start = Path(path).relative_to(self._codebase.top).as_posix(), (line or 1) - 1
        now, then = self._codebase.now.text(name), " ".join(f"{self._then.text(name)} {self._moved}".split())
        return any(" ".join(row.split()) not in then for row in now.split("\n")[start : start + size])
