"""The digest by which an undo step tells that nobody has changed a record since."""

from typing import Any

import msgspec

from brain_tui.model.ids import digest
from brain_tui.model.memory import USE_FIELDS

_CHANGED_BY_SYNC = {
    "memory_ids",
    "lines",
    "digest",
    "paths",
    "is_stalled",
    "loading",
    "cuts",
    "tokens",
    "is_uncommitted",
    "context",
    "line",
    "is_step",
    "audience",
}
_CHANGED_BY_USE = USE_FIELDS | _CHANGED_BY_SYNC | {"active"}
_FROM_TRANSCRIPTS = {"title", "branch", "wrote", "read"}


def digest_of(table: str, fields: dict[str, Any]) -> str:
    passing = _CHANGED_BY_USE | _FROM_TRANSCRIPTS if table == "sessions" else _CHANGED_BY_USE
    lasting = {name: value for name, value in fields.items() if name not in passing and value != ()}
    return digest(msgspec.json.encode(lasting, order="deterministic"))
