"""Our JSON Lines: one memory to a line, and only `content` is required."""

from typing import Any

import msgspec

from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import is_id
from brain_tui.model.memory import Memory, Version, title_of
from brain_tui.model.times import parse_time
from brain_tui.sources.mapping import Raw, UnitKeys, adapt, listed
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents, Unit

# `brain list --json` shows these too, but they describe one brain's dealings with a memory.
_LOCAL = (
    *(name for name in Memory.__struct_fields__ if name not in valid.IMPORTABLE),
    *("expires", "disputed", "tokens"),
)
_OTHER_NAMES = {"created": "created_at", "updated": "updated_at"}
TEXT_NAMES = ("content", "text", "memory", "note", "fact", "observation", "body")
DATE_NAMES = ("timestamp", "ts", "date")
# Chat transcripts and to-do lists have `content` too, and lie next to memory folders.
_NOT_MEMORIES = ("role", "activeForm", "parentUuid", "operation")


def holds_memories(source: Source, rows: list[Raw]) -> bool:
    if source.named:
        return any(row.has(name) for row in rows for name in TEXT_NAMES)
    good = sum(isinstance(row.get("content"), str) and not any(map(row.has, _NOT_MEMORIES)) for row in rows)
    return good > 0 and good * 2 >= len(rows)


def recognises(source: Source) -> bool:
    lines = source.named or source.path.suffix.lower() != ".json" or len(source.first_rows) > 1
    return lines and holds_memories(source, source.first_rows)


def read(source: Source) -> Bundle:
    bundle = source.bundle("jsonl")
    source.each_row(bundle, lambda raw, where: bundle.units.append(record(raw, where, source.keys)))
    return bundle


def record(raw: Raw, where: str, keys: UnitKeys) -> Unit:
    """The unit for one JSON object or CSV row. An invalid value costs only its field, with a warning."""

    def key_of(given: object) -> str:
        return str(given) if is_id(given) else keys.of_id(given)

    if not (text_name := next((name for name in TEXT_NAMES if raw.get(name) is not None), None)):
        raise InvalidInput("It has no content.")
    # Other tools have a `context` too, and one that is not text stays metadata.
    names = (name for name in valid.IMPORTABLE if name != "context" or isinstance(raw.get(name), str | None))
    text = raw.take(text_name)
    fields = raw.fields(*names) | {"content": text}
    fields |= raw.fields(**{ours: theirs for ours, theirs in _OTHER_NAMES.items() if ours not in fields})
    fields["created"] = fields.get("created") or raw.get(*DATE_NAMES)
    given = raw.get("id")
    links, versions, warnings = _links(raw), list[Version](), []
    if isinstance(raw.get("versions"), list):
        try:
            versions = [_version(Raw(version)) for version in raw.get("versions")]
            raw.take("versions")
        except InvalidInput as error:
            warnings.append(f"A version cannot be read. {error} They are kept as metadata.")
    replacement = raw.take("superseded_by")
    if is_id(given):
        raw.fields(*_LOCAL)
    found = adapt(keys.of(text) if given is None else key_of(given), where, fields, raw.rest)
    if (
        "source_type" in found.fields.get("metadata", ())
        and fields.get("type")
        and "type" not in found.fields
    ):
        warnings.append(f"The type {valid.shown(fields['type'])} is not one of ours. It is kept as metadata.")
    found.fields |= {name: None for name in valid.CLEARABLE if fields.get(name, 0) in (None, "")}
    found.id = given if is_id(given) else None
    found.superseded_by = key_of(replacement) if replacement else None
    found.versions, found.warnings = versions, found.warnings + warnings
    for link in links:
        pair = (" ".join(str(link.get("type") or "related").split()), key_of(link.get("target")))
        (found.auto_links if link.get("auto") else found.links).append(pair)
    return found


def _links(raw: Raw) -> list[Raw]:
    """Take a record's links if they have our shape. Any others stay in it, to become metadata."""
    given = listed(raw.get("links"))
    are_ours = given and all(isinstance(link, dict) and Raw(link).get("target") for link in given)
    return list(map(Raw, raw.take("links"))) if are_ours else []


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
