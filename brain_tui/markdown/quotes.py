"""The part of a note that a finding is about, and changing only that."""

import re

from brain_tui.markdown.blocks import MARKER, indent_of, lines_of
from brain_tui.markdown.document import passages_of
from brain_tui.markdown.rewriting import without


def part_at(text: str, line: int) -> tuple[int, str]:
    """The passage on a line, and where it starts. Of a code block, table or inner list, only that row."""
    lines = lines_of(text)
    passage = next((one for one in passages_of(text) if one.start <= line < one.end), None)
    start, end = (passage.start, passage.end) if passage else (line, line + 1)
    above = [row.strip() for row in lines[start:line]]
    is_row = lines[line].lstrip().startswith("|") or sum(row.startswith(("```", "~~~")) for row in above) % 2
    inner = [at for at in range(start + 1, line + 1) if MARKER.match(lines[at])]
    if is_row:
        start, end = line, line + 1
    elif inner:
        start = inner[-1]
        end = next(
            (at for at in range(line + 1, end) if indent_of(lines[at]) <= indent_of(lines[start])), end
        )
    return start, "".join(lines[start:end]).rstrip("\n")


def is_all_of(text: str, quotes: list[str]) -> bool:
    """Whether nothing but headings and signs is left without them."""
    for quote in quotes:
        text = text.replace(quote, "", 1)
    return not re.search(r"[^\W\d]", re.sub(r"(?m)^(?:#+ |\s*```|\s*~~~).*", "", text))


def replaced(text: str, line: int, quote: str, new: str) -> str:
    """The text with a quote that starts on a line replaced. With no `new`, no empty bullet is left."""
    at = text.find(quote, len("".join(lines_of(text)[:line])))
    if at < 0:
        return text
    before, after = text[:at], text[at + len(quote) :]
    if new:
        return before + new + after
    opening, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    if rest.strip() or (opening.strip() and not MARKER.fullmatch(opening)):
        return before + after.lstrip(" ") if rest.strip() else before.rstrip(" ") + after
    last = line + quote.count("\n") + 1
    if passage := next((one for one in passages_of(text) if (one.start, one.end) == (line, last)), None):
        return without(text, passage)
    if opening.strip() and re.match(r"\s*\n[ \t]+[^\s*+-]", after):
        return before + after.lstrip()  # The item goes on below.
    lines = lines_of(text)
    return "".join(lines[:line] + lines[last:])
