"""Turning results into JSON values."""

from datetime import datetime
from typing import Any

import msgspec

from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Proof
from brain_tui.model.reports import Started
from brain_tui.model.times import iso

_INTERNAL = (
    "source_key",
    "source_digest",
    "reinforced_in",
    "recalled_in",
    "seen",
    "home",
    "is_step",
    "audience",
    "missing",
    "vanished",
    "listings",
    "variant",
    "is_nothing",
    "row",
    "is_sure",
    "whole_text",
    "touched",
    "claims",
    "loading",
    "edits",
    "bans",
    "is_type_guessed",
    "signs",
    "occurrences",
    "became",
    "is_in_other_words",
)


def plain(value: Any) -> Any:
    """Any result as JSON values, with every field present, defaults included."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Started):
        return plain(value.shape())
    if isinstance(value, Proof):
        return {
            name: plain(one)
            for name in value.__struct_fields__
            if (one := getattr(value, name)) not in (None, "")
        }
    if isinstance(value, msgspec.Struct):
        names = (name for name in value.__struct_fields__ if name not in _INTERNAL)
        shape = {name: plain(getattr(value, name)) for name in names}
        if isinstance(value, Memory):
            shape |= {
                name: plain(getattr(value, name))
                for name in ("expires", "tokens", "loads", "verified", "proofs")
            }
        return shape
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return iso(value) if isinstance(value, datetime) else str(value)
