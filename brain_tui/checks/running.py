"""Running every rule on the files of one checkout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.checks.fixing import names
from brain_tui.checks.lines import AgentFile, Line
from brain_tui.checks.rules import FILE_RULES, LINE_RULES
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase

Known = dict[str, list[Diagnostic]]
"""What the rules said of each line, by a digest of it. It holds while the code stays as it is."""
_SET_ASIDE = re.compile(r"(?i)(?:^|/)[._]?(?:archived?s?|attic)/")


class Checked(NamedTuple):
    diagnostics: list[Diagnostic]
    claims: int
    """How many were tested, without those on lines that were known."""
    known: Known


def run(files: Sequence[AgentFile], codebase: Codebase | None, known: Known, progress: Progress) -> Checked:
    """Run every rule on the files. Raises GitError if git stops answering."""
    current = [file for file in files if codebase and not _SET_ASIDE.search(file.name or "")]
    # A story about the past stays true when its subject goes.
    keys = {
        line: _key(line) for file in current for line in file.lines if file.is_record or not line.is_dated
    }
    new, claims = [line for line, key in keys.items() if key not in known], 0
    said = defaultdict(list)
    if codebase and new:
        for done, (rule, check) in enumerate(LINE_RULES):
            progress("Checking the code", done, len(LINE_RULES))
            for one in check(new, codebase):
                claims += 1
                if one:
                    said[one.path, one.memory_id, one.line].append(replace(one, rule=rule))
    known = {key: known[key] if key in known else said[_place(line)] for line, key in keys.items()}
    found = [
        replace(one, rule=rule)
        for file in files
        for rule, check in FILE_RULES
        for one in check(file, codebase)
    ]
    claims += len(found)
    found += (replace(one, line=line.number) for line, key in keys.items() for one in known[key])
    return Checked(_once_each(found), claims, known)


def _place(line: Line) -> tuple[str | None, str, int]:
    return str(line.file.path) if line.file.path else None, line.file.memory_id, line.number


def _key(line: Line) -> str:
    return digest(repr((_place(line)[:2], line[2:])))


def _once_each(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The diagnostics, less any about words that an earlier rule has accused on the same line."""
    by_line: dict[object, list[Diagnostic]] = defaultdict(list)
    for one in diagnostics:
        own = by_line[one.path, one.memory_id, one.line]
        if not any(_covers(other, one) for other in own):
            own.append(one)
    return [one for own in by_line.values() for one in own]


def _covers(earlier: Diagnostic, later: Diagnostic) -> bool:
    """Whether an earlier diagnostic makes a later one needless. Nested dead paths each keep their own fix."""
    if earlier.rule == later.rule == "dead-path":
        return earlier.reference == later.reference
    return earlier.is_sure >= later.is_sure and names(earlier.reference, later.reference)
