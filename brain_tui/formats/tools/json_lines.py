"""Our JSON Lines: one memory to a line, and only `content` is required."""

from typing import Any

import msgspec

from brain_tui.formats.base import Bundle, Contents, Record
from brain_tui.formats.mapping import Keys, Raw, listed
from brain_tui.formats.source import Source
from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import is_id
from brain_tui.model.memory import Memory, Version, title_of
from brain_tui.model.times import parse_time

# `brain list --json` shows these too, but they describe one brain's dealings with a memory.
_LOCAL = (
    *(name for name in Memory.__struct_fields__ if name not in valid.IMPORTABLE),
    *("expires", "disputed", "tokens"),
)
_OTHER_NAMES = {"created": "created_at", "updated": "updated_at"}
# Chat transcripts and to-do lists have `content` too, and lie next to memory folders.
_NOT_MEMORIES = ("role", "activeForm", "parentUuid", "operation")


def holds_memories(source: Source, rows: list[Raw]) -> bool:
    if source.named:
        return any(row.has("content") for row in rows)
    good = sum(isinstance(row.get("content"), str) and not any(map(row.has, _NOT_MEMORIES)) for row in rows)
    return good > 0 and good * 2 >= len(rows)


def recognises(source: Source) -> bool:
    lines = source.named or source.path.suffix.lower() != ".json" or len(source.first_rows) > 1
    return lines and holds_memories(source, source.first_rows)


def read(source: Source) -> Bundle:
    bundle = source.bundle("jsonl")
    source.each_row(bundle, lambda raw, where: bundle.records.append(record(raw, where, source.keys)))
    return bundle


def record(raw: Raw, where: str, keys: Keys) -> Record:
    """Values stay as they are given: in our own format, a wrong one is a mistake to report."""

    def key_of(given: object) -> str:
        return str(given) if is_id(given) else keys.of_id(given)

    if raw.get("content") is None:
        raise InvalidInput("It has no content.")
    # Other tools have a `context` too, and one that is not text stays metadata.
    names = (name for name in valid.IMPORTABLE if name != "context" or isinstance(raw.get(name), str | None))
    fields = raw.fields(*names)
    fields |= raw.fields(**{ours: theirs for ours, theirs in _OTHER_NAMES.items() if ours not in fields})
    given = raw.get("id")
    found = Record(
        key=keys.of(fields["content"]) if given is None else key_of(given), where=where, fields=fields
    )
    if is_id(given):
        found.id = raw.take("id")
    if all(isinstance(link, dict) and Raw(link).get("target") for link in listed(raw.get("links")) or [None]):
        for link in map(Raw, raw.take("links")):
            pair = (valid.line(link.get("type"), "A link's type") or "related", key_of(link.get("target")))
            (found.auto_links if link.get("auto") else found.links).append(pair)
    if replacement := raw.take("superseded_by"):
        found.superseded_by = key_of(replacement)
    if isinstance(raw.get("versions"), list):
        found.versions = [_version(Raw(version)) for version in raw.take("versions")]
    if found.id:
        raw.fields(*_LOCAL)
    if raw.rest and isinstance(metadata := fields.get("metadata") or {}, dict):
        fields["metadata"] = raw.rest | metadata
    return found


def _version(raw: Raw) -> Version:
    author, reason = (valid.line(raw.get(name), name) for name in ("author", "reason"))
    return Version(valid.content(raw.get("content")), parse_time(raw.get("at"), "at"), author, reason)


def render(contents: Contents) -> bytes:
    histories = {history.id: history.versions for history in contents.histories}
    return msgspec.json.Encoder().encode_lines(
        [_row(memory, histories.get(memory.id)) for memory in contents.memories]
    )


def _row(memory: Memory, versions: object) -> dict[str, Any]:
    row = {name: getattr(memory, name) for name in ("id", *valid.IMPORTABLE, "links", "superseded_by")}
    row["versions"] = versions
    if memory.title == title_of(memory.content):
        del row["title"]
    # Left out, these would be guessed on import.
    always = ("tags", "entities", "ttl_days")
    return {name: value for name, value in row.items() if name in always or value not in (None, (), {})}
