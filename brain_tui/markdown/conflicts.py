"""Git's conflict markers."""

import re

from brain_tui.markdown.blocks import lines_of
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput

_MARKER = re.compile(r"(?:([<|>])\1{6}(?: .*)?|(=)={6})\s*")
_FENCE = re.compile(r"[ \t]*(?:[-*+] +)?(`{3,}|~{3,})(.*)")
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
    fence, real, at = "", False, 0
    while at < len(lines):
        if hunk := _hunk(lines, at):
            mine, other, at = hunk
            real = real or not fence or bool(re.match(r">{7} [0-9a-f]{7,40}\b", lines[at - 1]))
        else:
            mine = other = [lines[at]]
            at += 1
        ours += mine
        theirs += other
        for line in mine:
            fence = _fence_after(line, fence)
    return (saved.encode("".join(ours)), saved.encode("".join(theirs))) if real else None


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


def _fence_after(line: str, fence: str) -> str:
    """The code fence that is open after this line, given the one open before it."""
    found = _FENCE.match(line)
    if not found:
        return fence
    if fence:
        return "" if found[1].startswith(fence) and not found[2].strip() else fence
    return "" if "`" in found[2] else found[1]
