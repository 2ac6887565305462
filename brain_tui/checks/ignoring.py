"""`.brainignore`: the findings that a team has decided not to see."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.vocabulary import RULES
from brain_tui.sources import files

NAME = ".brainignore"


class _Entry(NamedTuple):
    paths: GitIgnoreSpec
    rule: str
    reference: str


class Ignored:
    """A `.brainignore`. A line has a `.gitignore` pattern, then optionally a rule or `*`, and a reference."""

    def __init__(self, top: Path) -> None:
        self._top, self._entries = top, list[_Entry]()
        self.problems: list[str] = []
        """A sentence for each line that could not be used."""
        with suppress(FileNotFoundError):
            try:
                rows = [] if (top / NAME).is_symlink() else decode(files.load(top / NAME)).text.splitlines()
            except (InvalidInput, PermissionError, IsADirectoryError) as error:
                rows, self.problems = [], [f"{top / NAME}: {files.cause(error)}"]
            for number, row in enumerate(rows, 1):
                if row.strip() and not row.lstrip().startswith("#") and (problem := self._add(row)):
                    self.problems.append(f"{top / NAME}:{number}: {problem}")

    def _add(self, row: str) -> str | None:
        words = row.partition(" # ")[0].replace("\\ ", "\0").split(maxsplit=2)
        pattern, rule, reference = [*words, "*", "*"][:3]
        if rule.lower() not in ("*", *RULES):
            return f"There is no rule {rule[:40]}, so the line is not used."
        try:
            paths = GitIgnoreSpec.from_lines([pattern.replace("\0", " ")])
        except ValueError:
            return "That is no pattern of paths, so the line is not used."
        self._entries.append(_Entry(paths, rule.lower(), reference.strip().strip("`")))
        return None

    def covers(self, path: str | None, rule: str, references: Collection[str] = ()) -> bool:
        if not (path and Path(path).is_relative_to(self._top)):
            return False
        name = Path(path).relative_to(self._top).as_posix()
        own = (
            one
            for one in reversed(self._entries)
            if one.rule in ("*", rule) and one.reference in ("*", *references)
        )
        # As in `.gitignore`, the last line that matches decides, and one with `!` takes a path back in.
        answers = (one.paths.check_file(name).include for one in own)
        return next((answer for answer in answers if answer is not None), False)
