"""hidden-text: invisible characters that an agent reads and a person does not see."""

import re
from collections.abc import Iterator

from brain_tui.checks.lines import AgentFile, Line
from brain_tui.model.records import Diagnostic
from brain_tui.model.results import count
from brain_tui.repository.codebase import Codebase

_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
"""The emoji of a region's flag, which is the one honest use of tag characters."""
_HIDDEN = re.compile(
    "[\U000e0020-\U000e007e]{2,}|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,}|[\u200b-\u200d\u2060-\u2064\ufeff]{8,}|[\u202d\u202e]"
)


def check(file: AgentFile, codebase: Codebase | None) -> Iterator[Diagnostic]:
    """Report invisible characters, in comments too. They are not decoded, as an agent may read the report."""
    for number, text in enumerate(() if file.text.isascii() else file.document.safe, 1):
        if size := sum(map(len, _HIDDEN.findall(_FLAG.sub("", text)))):
            problem = f"has {count(size, 'invisible character')}, which an agent reads"
            cause = str(file.name or file.path or file.memory_id)
            yield Line(file, number, text).diagnostic("hidden text", problem, cause, has_held=False)
