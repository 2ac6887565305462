"""Our Markdown folder: one file per memory, holding only what machines should share."""

from typing import Any

import msgspec

from brain_tui.markdown import frontmatter
from brain_tui.markdown.frontmatter_edit import Json, find
from brain_tui.model import fields as valid
from brain_tui.model.ids import is_id
from brain_tui.model.memory import USE_FIELDS, Link, Memory, title_of
from brain_tui.model.vocabulary import STATUSES, TIERS, TYPES
from brain_tui.sources import files
from brain_tui.sources.folders import Header, NoteFolder
from brain_tui.sources.mapping import Raw, adapt, listed
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents, Unit

# Git cannot merge edits to neighbouring lines, so what changes most alternates with what never does.
_ALWAYS = ("status", "id", "state", "created", "type", "method", "tier", "importance", "confidence")
_PER_MACHINE = USE_FIELDS | {"source", "updated"}
_OPTIONAL = tuple(
    name for name in valid.IMPORTABLE if name not in (*_ALWAYS, *_PER_MACHINE, "content", "metadata")
)
_DEFAULTS = {field.name: field.default for field in msgspec.structs.fields(Memory)} | {"title": None}
# In a file with an id, a missing key is a cleared value and not something to guess.
_UNSET = {name: _DEFAULTS[name] for name in _OPTIONAL if name != "confirmed"}
_READ = tuple(name for name in valid.IMPORTABLE if name != "content")


class MarkdownFolder(NoteFolder):
    name = "markdown"

    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit:
        raw = Raw(note.values)
        own_id = raw.take("id") if is_id(raw.get("id")) else None
        given = raw.fields(*_READ) | {"content": note.body}
        links = _links(raw)
        replacement = raw.take("superseded_by") if is_id(raw.get("superseded_by")) else None
        record = adapt(own_id or key, where, given, raw.rest)
        record.id, record.links, record.superseded_by = own_id, links, replacement
        if own_id:
            record.fields = _UNSET | {"metadata": {}} | record.fields
        return record

    def header_of(self, memory: Memory) -> Header:
        values = {name: getattr(memory, name) for name in _ALWAYS}
        for name in _OPTIONAL:
            if (value := getattr(memory, name)) != _DEFAULTS[name]:
                values[name] = list(value) if isinstance(value, tuple) else value
        if memory.title == title_of(memory.content):
            del values["title"]
        if memory.ttl_days is None:  # It differs between machines, and matters only as the start of a TTL.
            values.pop("confirmed", None)
        more = {
            "superseded_by": memory.superseded_by,
            "links": [f"{link.type} {link.target}" for link in memory.links if not link.auto],
            "metadata": Json(memory.metadata),
        }
        return values | {name: value for name, value in more.items() if value}

    def changes(self, memory: Memory, stated: Unit, note: frontmatter.Parsed) -> dict[tuple[str, ...], Any]:
        said = stated.fields | {"title": stated.fields.get("title") or title_of(stated.fields["content"])}
        before = memory.but(
            **said,
            links=tuple(Link(*link) for link in stated.links),
            superseded_by=stated.superseded_by,
        )
        before = before.but(
            status=said.get("status", _DEFAULTS["status"]), state=said.get("state", _DEFAULTS["state"])
        )
        old, new = self.header_of(before), self.header_of(memory)
        # A file added by hand stays as it is until there is something to share; then it gets every key.
        if old == new and stated.id in (None, memory.id):
            return {}
        old["id"] = stated.id
        changed = [key for key in new | old if old.get(key) != new.get(key) or not find(note.entries, key)]
        if "metadata" in changed and "metadata" in new:
            elsewhere = {key: value for key, value in note.values.items() if key != "metadata"}
            own = {key: value for key, value in memory.metadata.items() if elsewhere.get(key, ...) != value}
            new["metadata"] = Json(own) or ...
        return {(key,): new.get(key, ...) for key in changed}


FOLDER = MarkdownFolder()


def _links(raw: Raw) -> list[tuple[str, str]]:
    """Take a note's links if each is a type and an id. Any other value of `links` stays metadata."""
    pairs = [str(link).rpartition(" ") for link in listed(raw.get("links"))]
    if not pairs or not all(is_id(target) for _, _, target in pairs):
        return []
    raw.take("links")
    return [(kind or "related", target) for kind, _, target in pairs]


def _is_ours(keys: Raw) -> bool:
    return is_id(keys.get("id")) and keys.word("status") in STATUSES


def _uses_our_words(keys: Raw) -> bool:
    return _is_ours(keys) or (
        not keys.has("permalink") and (keys.word("type") in TYPES or keys.word("tier") in TIERS)
    )


def recognises(source: Source) -> bool:
    if source.is_folder:
        return any(_is_ours(note.header) for note in source.notes) or source.is_mostly(_uses_our_words)
    if not source.named or _uses_our_words(source.header):
        return _uses_our_words(source.header)
    from brain_tui.sources import documents

    return files.is_markdown(source.path.name) and not documents.recognises(source)


def read(source: Source) -> Bundle:
    return FOLDER.read(source)


def render(contents: Contents) -> dict[str, bytes]:
    return {FOLDER.file_name(memory): FOLDER.render(memory, None) for memory in contents.memories}
