"""Git's conflict markers."""

import re

from brain_tui.markdown.blocks import fences_in, lines_of
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput

_MARKER = re.compile(r"(?:([<|>])\1{6}(?: .*)?|(=)={6})\s*")
_MAY_FOLLOW = {"<": "|=", "|": "=", "=": ">"}


def split_conflict(data: bytes) -> tuple[bytes, bytes] | None:
    """The whole file as our side and as their side had it, or None if it holds no conflict.

    Markers inside a code fence are taken for an example, unless the file has a conflict elsewhere
    or they carry the commit hash that `git pull` writes.
    """
    try:
        saved = decode(data)
    except InvalidInput:
        return None
    if "<<<<<<<" not in saved.text:
        return None
    lines = lines_of(saved.text)
    ours: list[str] = []
    theirs: list[str] = []
    at, starts, is_pulled = 0, list[int](), False
    while at < len(lines):
        if hunk := _hunk(lines, at):
            mine, other, at = hunk
            starts.append(len(ours))
            is_pulled |= bool(re.match(r">{7} [0-9a-f]{7,40}\b", lines[at - 1]))
        else:
            mine = other = [lines[at]]
            at += 1
        ours += mine
        theirs += other
    fences = fences_in("".join(ours))
    is_real = is_pulled or not all(any(one.start < at < one.end for one in fences) for at in starts)
    return (saved.encode("".join(ours)), saved.encode("".join(theirs))) if is_real else None


def _hunk(lines: list[str], start: int) -> tuple[list[str], list[str], int] | None:
    """Both sides of the conflict that opens at `start`, and the position after it."""
    if _marker(lines[start]) != "<":
        return None
    parts: dict[str, list[str]] = {"<": [], "|": [], "=": []}
    part = "<"
    for at in range(start + 1, len(lines)):
        marker = _marker(lines[at])
        if marker == "<":
            break
        if not marker or marker not in _MAY_FOLLOW[part]:
            parts[part].append(lines[at])
        elif marker == ">":
            return parts["<"], parts["="], at + 1
        else:
            part = marker
    return None


def _marker(line: str) -> str:
    return line[0] if _MARKER.fullmatch(line) else ""
