"""wrong-line: the code that a `file:line` pointed at when it was written stands on another line now."""

import re
from collections.abc import Iterator, Sequence

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import paths_in, target_of
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase

_TELLING, _SLACK = 12, 3
"""The characters that tell a line of code from others, and the lines by which it may shift unnoticed."""


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    for line, named in [(one, named) for one in lines if ":" in one.text for named in paths_in(one)]:
        for found in re.finditer(
            rf"(?<![\w/]){re.escape(named.text)}:(\d{{1,6}})([-–]\d+)?(?![\w:,])", line.text
        ):
            target = target_of(named, line, codebase.now)
            if target and len(target.paths) == 1 and target.paths[0] in codebase.now.files:
                yield from _checked(line, found, target.paths[0], codebase)


def _rows(text: str) -> list[str]:
    return [row.strip() for row in text.split("\n")]


def _checked(line: Line, found: re.Match[str], path: str, codebase: Codebase) -> Iterator[Diagnostic | None]:
    number, now = int(found[1]), _rows(codebase.now.text(path))
    held = held_then(
        line, found[0], codebase, lambda commit: _rows(codebase.text(f"{commit}:{path}"))[number - 1 : number]
    )
    if held and len(code := held[1][0]) >= _TELLING and now.count(code) == 1:
        if abs((new := now.index(code) + 1) - number) <= _SLACK:
            yield None
            return
        # The line may have been off from the start, unless the sentence names something that stands on it.
        words = {word.lower() for word in re.findall(r"\w{4,}|\d\d+", line.text.replace(found[0], ""))}
        is_sure = not words.isdisjoint(re.findall(r"\w+", code.lower()))
        may_fix = is_sure and not (found[2] or "#L" in line.text)
        fix = f"{found[0].rpartition(':')[0]}:{new}" if may_fix else None
        yield line.diagnostic(found[0], f"pointed at what is now line {new}", path, fix=fix, is_sure=is_sure)
