"""Checksums that tell which side changed which field, without keeping any text."""

import zlib
from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import msgspec

from brain_tui.model.bookkeeping import Agreed
from brain_tui.model.fields import SETTABLE
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory

_PLAIN = (*(name for name in SETTABLE if name != "source"), "state", "superseded_by", "confirmed", "author")
SHARED = (*_PLAIN, "links")
"""The fields that a file can change."""
_plain_values = attrgetter(*_PLAIN)
_encode = msgspec.json.Encoder(order="deterministic").encode
_EMPTY: tuple[object, ...] = (None, (), {})


def _values(memory: Memory) -> tuple[Any, ...]:
    return *_plain_values(memory), tuple(link for link in memory.links if not link.auto)


def view(memory: Memory) -> dict[str, Any]:
    return dict(zip(SHARED, _values(memory), strict=True))


def version(memory: Memory | None) -> str:
    """A checksum of a memory's fields, which recall and reinforcement do not change."""
    return digest(_encode(_values(memory))) if memory else "gone"


def checksum(value: object) -> int:
    return zlib.crc32(_encode(value))


def of_each(fields: Mapping[str, Any]) -> dict[str, int]:
    return {name: checksum(value) for name, value in fields.items() if value not in _EMPTY}


def changed(fields: Mapping[str, Any], before: Mapping[str, int]) -> set[str]:
    now = of_each(fields)
    return {name for name in fields if now.get(name) != before.get(name)}


def agreed(file_digest: str, stated: Mapping[str, Any], memory: Memory | None) -> Agreed:
    return Agreed(file_digest, version(memory), of_each(stated), of_each(view(memory)) if memory else {})
