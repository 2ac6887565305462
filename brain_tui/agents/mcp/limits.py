"""Keeping an answer small enough that a client passes it on whole."""

from typing import Any

import msgspec

MAX_BYTES = 30_000
"""Claude Code warns at 10,000 tokens of tool output and drops what is over 25,000."""
_CODEX_BYTES = 16_000
"""Codex cuts an answer at 10,000 tokens, and may count both its text and its structured content."""
_STEPS = ((4_000, 50), (1_000, 50), (1_000, 25), (400, 15), (200, 10), (100, 8), (100, 5), (40, 2))
"""The limits that are tried in turn: characters in a text, and items in a list."""
_NEWEST_LAST = ("records", "conflicts", "scores", "history")


def size(value: object) -> int:
    return len(msgspec.json.encode(value))


def room_for(agent: str | None) -> int:
    return _CODEX_BYTES if agent == "codex" else MAX_BYTES


def fitted(shape: dict[str, Any], room: int) -> dict[str, Any]:
    """The answer itself if it fits; else a shorter one that says so. A page of `content` stays whole."""
    short = shape
    for characters, items in _STEPS:
        if size(short) <= room:
            break
        short = {
            key: value if key == "content" else _clipped(key, value, characters, items)
            for key, value in shape.items()
        }
        short["truncated"] = (
            f"To fit, texts were cut at {characters:,} characters and lists at {items} items. "
            "Ask for less, or use show to read one memory."
        )
    return short


def page(text: str, offset: int, room: int) -> tuple[str, int | None]:
    """As much of a text as fits from an offset, and the offset of the rest, if there is more."""
    most = room * 2 // 3
    part = text[offset : offset + most]
    while size(part) > most:
        part = part[: len(part) * 9 // 10]
    end = offset + len(part)
    return part, end if end < len(text) else None


def _clipped(key: str, value: Any, characters: int, items: int) -> Any:
    if isinstance(value, str):
        return value if len(value) <= characters else value[:characters] + "…"
    if isinstance(value, list):
        kept = value[-items:] if key in _NEWEST_LAST else value[:items]
        return [_clipped("", item, characters, items) for item in kept]
    if isinstance(value, dict):
        if key in ("metadata", "data") and size(value) > characters:
            return {"…": f"{size(value):,} bytes left out"}
        return {name: _clipped(name, inner, characters, items) for name, inner in value.items()}
    return value
