"""Adding and deleting one value in JSON text. Every other character stays as it is, comments too."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from brain_tui.model.json_text import without_comments

Key = str | int
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Key
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    return json.loads(without_comments(text)) if text.strip() else {}


def put(text: str, path: Sequence[Key], value: object) -> str:
    """Set a value, making the containers on the way. An index past a list's end appends."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text if text.strip() else "{}" + newline
    bare = without_comments(text)
    opening = _skip(bare, 0)
    for depth, key in enumerate(path):
        members, closing = _members(bare, opening)
        found = {member.key: member for member in members}.get(key)
        if not found:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
            end, outer = len(text[:closing].rstrip()), newline + _indent_at(text, opening)
            gap = outer + _indent_unit(text)
            if not members:
                return f"{text[:end]}{gap}{label}{_render(text, value, gap)}{outer}{text[closing:]}"
            last = members[-1]
            before_last, comment = text[len(text[: last.start].rstrip()) : last.start], text[last.end : end]
            gap = gap if comment and "\n" not in before_last else before_last
            return f"{text[: last.end]},{comment}{gap}{label}{_render(text, value, gap)}{text[end:]}"
        opening, end = found.value, found.end
    return text[:opening] + _render(text, value, newline + _indent_at(text, opening)) + text[end:]


def delete(text: str, path: Sequence[Key]) -> str:
    bare = without_comments(text)
    value = _skip(bare, 0)
    for key in path:
        opening = value
        members, closing = _members(bare, opening)
        number = {member.key: number for number, member in enumerate(members)}[key]
        value = members[number].value
    member = members[number]
    if members[number + 1 :]:
        comma = _skip(bare, member.end)
        return text[: member.start] + (text[member.end : comma] + text[comma + 1 :]).lstrip()
    start, rest = len(text[: member.start].rstrip()), text[member.end :]
    if bare[start - 1] != text[start - 1] and not rest.startswith(("\r", "\n")):
        start = member.start  # The line break ends a comment.
    if number:
        comma = _skip(bare, members[number - 1].end)
        return text[:comma] + text[comma + 1 : start] + rest
    is_empty = start == opening + 1 and not text[member.end : closing].strip()
    return text[:start] + (text[closing:] if is_empty else rest)


def render(value: dict[str, Any]) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """What the object or list at a position holds, and where it closes. The text is valid JSON."""
    members: list[_Member] = []
    position = _skip(text, opening + 1)
    while text[position] not in "]}":
        key, value = len(members), position
        if text[opening] == "{":
            key, after = _DECODER.raw_decode(text, position)
            value = _skip(text, _skip(text, after) + 1)
        end = _DECODER.raw_decode(text, value)[1]
        members.append(_Member(key, position, value, end))
        position = _skip(text, end)
        if text[position] == ",":
            position = _skip(text, position + 1)
    return members, position


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    first = re.search(r"\n([ \t]+)\S", text)
    return first[1] if first else "  "


def _render(text: str, value: object, gap: str) -> str:
    """A value as JSON, indented like its neighbour. `gap` is the whitespace before that neighbour."""
    line_start = re.search(r"\r?\n[ \t]*\Z", gap)
    if not line_start:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, indent=_indent_unit(text), ensure_ascii=False).replace("\n", line_start[0])
