"""JSON as it is found: whole, cut short, or one value to a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from brain_tui.model.errors import InvalidInput
from brain_tui.model.vocabulary import MAX_NESTING

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_SQUARE = bytes.maketrans(b"{}", b"[]")
_TOKEN = re.compile(r'"[^"]*"?|[\[\]{}]')
_PREVIEW = 65_536
_LINE = re.compile(r"[^\n]*\n?")

_STRING_OR_COMMENT = r'("[^"\\]*(?:\\.[^"\\]*)*")|//[^\r\n]*|/\*(?s:.*?)\*/'


class TooDeep(InvalidInput):
    def __init__(self) -> None:
        super().__init__(f"It is nested past the limit of {MAX_NESTING} levels.")


def loads(text: str, wrapping: int = 0) -> Any:
    """Parse one JSON value. `wrapping` is how many outer levels do not count towards the nesting limit."""
    if len(text) > _PREVIEW:
        _check_depth(text[:_PREVIEW], MAX_NESTING + wrapping)
    _check_depth(text, MAX_NESTING + wrapping)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = error.msg.removesuffix(" at")
        raise InvalidInput(f"It is not valid JSON: {cause} at {line}column {error.colno}.") from None
    except RecursionError:
        raise TooDeep from None
    except ValueError:
        raise InvalidInput("It holds a number that is too long.") from None


def _check_depth(text: str, limit: int) -> None:
    if text.count("[") + text.count("{") <= limit:
        return
    plain = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(plain.translate(_SQUARE, _NOT_STRUCTURE).split(b'"')[::2])
    if b"[" * (limit + 1) in brackets:
        raise TooDeep
    for _ in range(limit):
        brackets = brackets.replace(b"[]", b"")  # Each pass takes off the innermost level.
    if b"[]" in brackets:
        raise TooDeep


def mend_cut(text: str) -> str | None:
    """A document that stops early, closed after its last whole record. None if it is not cut."""
    closers = ""
    end, ending = 0, ""
    unescaped = text.replace("\\\\", "  ").replace('\\"', "  ")
    for token in _TOKEN.finditer(unescaped):
        mark = text[token.start()]
        if mark in "[{":
            closers = ("]" if mark == "[" else "}") + closers
        elif mark != '"':
            closers = closers[1:]
            if not closers:
                return None
            # A record is an object in a list, and is not itself part of one.
            if mark == "}" and closers[0] == "]" and "}]" not in closers:
                end, ending = token.end(), closers
    return text[:end] + ending if end else None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, found in enumerate(_LINE.finditer(text), 1):
        if line := found[0].strip().lstrip("\ufeff"):
            yield number, line[:-1] if line.endswith("},") else line


def dumps(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def without_comments(text: str) -> str:
    """JSON text with spaces in place of its comments, so that positions hold."""
    return re.sub(_STRING_OR_COMMENT, lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)
