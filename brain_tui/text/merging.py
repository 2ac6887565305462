"""A three-way merge of two edits of one text."""

from difflib import SequenceMatcher
from itertools import pairwise


def merged(base: str, one: str, other: str) -> str | None:
    """The base with both edits applied. None if they changed the same lines, or lines that touch."""
    lines = base.split("\n")
    changes = sorted(
        {
            (start, end, tuple(new[new_start:new_end]))
            for new in (one.split("\n"), other.split("\n"))
            for tag, start, end, new_start, new_end in SequenceMatcher(None, lines, new).get_opcodes()
            if tag != "equal"
        }
    )
    if any(first[1] >= second[0] for first, second in pairwise(changes)):
        return None
    for start, end, new_lines in reversed(changes):
        lines[start:end] = new_lines
    return "\n".join(lines)
