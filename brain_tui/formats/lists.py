"""The items of Markdown lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"[ \t]*(?:[-*+] +)?(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t]+(.*))?")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}")
_UNDERLINE = re.compile(r"={2,}|-{2,}")
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--")
BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,9}[.)])(?:[ \t\xa0]+|$)")


class Item(NamedTuple):
    line: int
    text: str
    heading: str | None


def fence_after(line: str, fence: str) -> str:
    """The code fence that is open after this line, given the one open before it."""
    found = _FENCE.match(line)
    if not found:
        return fence
    if fence:
        return "" if found[1].startswith(fence) and not found[2].strip() else fence
    return "" if "`" in found[2] else found[1]


def visible_lines(text: str, first: int = 1) -> Iterator[tuple[int, str, bool]]:
    """Each line outside HTML comments: its number, its text, and whether it is fenced code."""
    fence, hidden = "", False
    for number, raw in enumerate(text.split("\n"), first):
        line = raw.rstrip()
        if not fence and (hidden or "<!--" in line):
            line, hidden = _without_comments(line, hidden)
            if not line:
                continue
        before, fence = fence, fence_after(line, fence)
        yield number, line, bool(before or fence)


def _without_comments(line: str, hidden: bool) -> tuple[str, bool]:
    kept, at = [], 0
    while True:
        if hidden:
            if (end := line.find("-->", at)) < 0:
                break
            at = end + 3
        found = _CODE_OR_COMMENT.search(line, at)
        hidden = found is not None and found[0] == "<!--"
        if found is None:
            kept.append(line[at:])
            break
        kept.append(line[at : found.start() if hidden else found.end()])
        at = found.end()
    return "".join(kept).rstrip(), hidden


def items(text: str, first: int = 1) -> list[Item]:
    """Each top-level item with its indented lines, and the heading above it."""
    found: list[tuple[int, list[str], str | None]] = []
    body: list[str] | None = None
    heading, prose, margin, width = None, "", 0, 0
    for number, line, code in visible_lines(text, first):
        wide = line.expandtabs(4)
        indent = len(wide) - len(wide.lstrip(" "))
        bullet = None if code or indent > 3 or _RULE.fullmatch(line) else BULLET.match(line)
        above, prose = prose, ""
        if body is not None and (not line or indent >= margin + 2):
            body.append(" " * (indent - width) + line.lstrip(" \t"))
        elif bullet:
            body, margin, width = [line[bullet.end() :]], indent, len(bullet[0].expandtabs(4))
            found.append((number, body, heading))
        elif code or _RULE.fullmatch(line) or _UNDERLINE.fullmatch(line) or line.startswith(("|", ">", "<")):
            heading, body = above if above and _UNDERLINE.fullmatch(line) else heading, None
        elif title := _HEADING.fullmatch(line):
            heading, body = re.sub(r" #+$", "", title[1] or "") or None, None
        elif body is not None and body[-1]:
            body.append(line.strip())  # A wrapped line that was not indented.
        else:
            body, prose = None, line.strip()
    whole = (Item(number, "\n".join(lines).strip(), under) for number, lines, under in found)
    return [item for item in whole if item.text]
