"""Our JSON: a full backup. A plain list of memories, as `brain list --json` prints, reads too."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, get_args

import msgspec

from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import folded
from brain_tui.model.memory import Memory
from brain_tui.model.times import parse_time
from brain_tui.sources.mapping import Raw, listed, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.tools import json_lines
from brain_tui.sources.units import Bundle, Contents

MARK = "brain-tui"
VERSION = 1
_LISTS = ("memories", "items", "entries", "facts", "notes", "results", "data")
_VOCABULARY = ("type", "tier", "status", "state", "method", "kind", "category", "domain")


def recognises(source: Source) -> bool:
    if source.top.get("format") == MARK:
        return True
    rows = [Raw(item) for item in _items(source)[:25] if isinstance(item, dict)]
    empty = source.named and source.document in ([], {"memories": []})
    return empty or json_lines.holds_memories(source, rows)


def _items(source: Source) -> list[Any]:
    """The records of a plain JSON list. In a file that the user named, a bare string is one too."""
    if not source.named:
        return source.listing("memories")
    return [{"content": item} if isinstance(item, str) else item for item in source.listing(*_LISTS)]


def read(source: Source) -> Bundle:
    bundle = source.bundle("json")
    if source.top.get("format") != MARK:
        source.each_item(
            bundle,
            _items(source),
            lambda raw, where: bundle.units.append(json_lines.record(raw, where, source.keys)),
        )
        return bundle
    if (version := source.top.get("version")) != VERSION:
        raise InvalidInput(
            f"It is a backup of version {valid.shown(version)}, and this brain-tui reads version {VERSION}. "
            "Upgrade brain-tui."
        )
    for table in msgspec.structs.fields(Contents):
        (kind,) = get_args(table.type)
        for number, item in enumerate(listed(source.top.get(table.name)), 1):
            with skipping(bundle, f"{source.path}, {table.name} {number}"):
                getattr(bundle.contents, table.name).append(_typed(item, kind))
    return bundle


def _typed(item: object, kind: type[msgspec.Struct]) -> Any:
    try:
        value = msgspec.convert(_respelled(item, kind), kind)
        msgspec.json.encode(value)  # Half a surrogate pair is valid in JSON, but could not be stored.
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidInput(f"It is not a valid {kind.__name__.lower()}: {error}.") from None
    return _checked(value) if isinstance(value, Memory) else value


@cache
def _shape(kind: type[msgspec.Struct]) -> tuple[dict[str, str], dict[str, Any]]:
    """A struct's field names by their folded form, and the fields that hold times or other structs."""
    special = {}
    for field in msgspec.structs.fields(kind):
        for part in (field.type, *get_args(field.type)):
            with suppress(TypeError):
                if issubclass(part, datetime | msgspec.Struct):
                    special[field.name] = part
    return {folded(name): name for name in kind.__struct_fields__}, special


def _respelled(item: object, kind: Any) -> Any:
    """Allow for keys and words in another letter case, and for dates in another spelling or zone."""
    if item is None or kind is datetime:
        return item and parse_time(item)
    if not isinstance(item, dict):
        return [_respelled(inner, kind) for inner in item] if isinstance(item, list) else item
    names, special = _shape(kind)
    values = {names.get(folded(key), key): value for key, value in item.items()}
    if kind is Memory:
        values |= {name: valid.IMPORTABLE[name](values[name], name) for name in _VOCABULARY if name in values}
    return values | {name: _respelled(values[name], part) for name, part in special.items() if name in values}


def _checked(memory: Memory) -> Memory:
    if not (memory.id.isascii() and memory.id.isalnum() and len(memory.id) <= 32):
        raise InvalidInput(f"The id {valid.shown(memory.id)} is not one that brain-tui makes.")
    for name in ("content", "importance", "confidence", "ttl_days", "subtype", "metadata"):
        valid.IMPORTABLE[name](getattr(memory, name), name)
    return memory


def render(contents: Contents) -> bytes:
    tables = msgspec.structs.asdict(contents)
    # Defaults are written out, so that the file means the same if one of them ever changes.
    tables["memories"] = [msgspec.structs.asdict(memory) for memory in contents.memories]
    return msgspec.json.format(msgspec.json.encode({"format": MARK, "version": VERSION} | tables)) + b"\n"
