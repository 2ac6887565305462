"""wicked-brain: `brain.json` beside a `memory` folder of Markdown files."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain_tui.markdown import frontmatter
from brain_tui.markdown.frontmatter_edit import Inline, find
from brain_tui.model import fields as valid
from brain_tui.model import json_text
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.sources.folders import Header, NoteFolder, read_each
from brain_tui.sources.mapping import EPOCH, Raw, adapt, skipping, time_or
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents, Unit

_ARCHIVED = re.compile(r"(.+\.md)\.archived-\d+")
_LINK = re.compile(r"\[\[(?:([a-z-]+)::)?(?:memory/)?([^\[\]:|\n]+?)(?:\.md)?\]\]")
_LINK_TYPES = ("contradicts", "supersedes", "supports", "caused-by", "extends", "depends-on", "questions")
_NO_PROJECT = "global"


class WickedFolder(NoteFolder):
    name = "wicked-brain"

    def project_of(self, folder: Path) -> str | None:
        root = folder.resolve().parent
        name = root.name if root.parent.name == "projects" else None
        with suppress(InvalidInput, OSError):
            name = valid.line(Source(root / "brain.json").top.get("id", "name"), "id") or name
        return None if name == _NO_PROJECT else valid.project(name)

    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit:
        raw = Raw(note.values)
        given = raw.fields("type", "tier", "method", "confidence", "importance", "title", "project")
        given |= raw.fields(tags="contains" if raw.has("contains") else "tags", created="indexed_at")
        groups = raw.take_inner("entities")
        people = _as_list(groups.take("people"))
        entities = [*people, *_as_list(groups.take("systems")), *_as_list(raw.take("entities"))]
        if time_or(raw.get("session_origin"), EPOCH) == EPOCH:
            given |= raw.fields(session="session_origin")
        if raw.has("ttl_days"):
            given["ttl_days"] = raw.take("ttl_days") or "null"
        given |= {"content": note.body, "people": people or None, "entities": entities or None}
        record = adapt(key, where, given, groups.rest, raw.rest)
        record.links = [
            (kind or "related", f"{posixpath.dirname(key)}/{target}.md")
            for kind, target in _LINK.findall(note.body)
            if not kind or kind in _LINK_TYPES
        ]
        return record

    def header_of(self, memory: Memory) -> Header:
        systems = [name for name in memory.entities if name not in memory.people]
        return {
            "type": memory.type,
            "tier": memory.tier,
            "method": memory.method,
            "confidence": memory.confidence,
            "importance": memory.importance,
            "ttl_days": memory.ttl_days,
            "session_origin": memory.session or memory.created,
            "contains": list(memory.tags),
            "entities": {"people": Inline(memory.people), "systems": Inline(systems)},
            "indexed_at": memory.created,
        } | ({"project": memory.project} if memory.project else {})

    def changes(self, memory: Memory, stated: Unit, note: frontmatter.Parsed) -> dict[tuple[str, ...], Any]:
        changes = super().changes(memory, stated, note)
        for history in ("indexed_at", "session_origin"):
            changes.pop((history,), None)
        groups = Raw(note.values).inner("entities")
        if groups.rest and (entities := changes.pop(("entities",), None)):
            for group, names in entities.items():
                if set(valid.names(groups.get(group), group)) != set(names):
                    changes["entities", group] = names
        if ("contains",) in changes and not find(note.entries, "contains"):
            changes["tags",] = changes.pop(("contains",))
        return changes


FOLDER = WickedFolder()


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def recognises(source: Source) -> bool:
    if source.is_folder and source.path.name == "memory" and (source.path.parent / "brain.json").is_file():
        return True
    return source.is_mostly(
        lambda keys: (
            keys.has("tier") and not keys.has("id") and (keys.has("contains") or keys.has("ttl_days"))
        )
    )


def read(source: Source) -> Bundle:
    bundle = FOLDER.read(source)
    if source.is_folder:
        archived = [name for name, _ in files.files_below(source.path) if _ARCHIVED.fullmatch(name)]
        read_each(bundle, source.path, archived, FOLDER.parse)
    taken = {record.key for record in bundle.units}
    for record in bundle.units:
        if found := _ARCHIVED.fullmatch(record.key):
            record.fields["state"] = "archived"
            if found[1] not in taken:  # Under its old key, a second import sees that it was forgotten.
                record.key = found[1]
                taken.add(record.key)
    if source.is_folder and (index := source.path.parent / ".brain.db").is_file():
        with skipping(bundle, str(index)):
            _add_use(bundle, Source(index))
    return bundle


def _add_use(bundle: Bundle, index: Source) -> None:
    uses = defaultdict(list)
    for row in index.tables("access_log").get("access_log", []):
        uses[f"{index.path.parent.resolve()}/{row.get('doc_id')}"].append(row)
    for record in bundle.units:
        if rows := uses.get(record.key):
            record.fields |= {
                "recalls": len(rows),
                "recall_sessions": len({row.get("session_id") for row in rows}),
                "recalled": max(time_or(row.get("accessed_at"), EPOCH) for row in rows),
            }


def render(contents: Contents) -> dict[str, bytes]:
    projects = {memory.project for memory in contents.memories}
    name = (projects.pop() if len(projects) == 1 else None) or _NO_PROJECT
    about = {"schema": 1, "id": name, "name": name, "parents": [], "links": []}
    rendered = {"brain.json": f"{json_text.dumps(about, indent=2)}\n".encode()}
    for memory in contents.memories:
        ending = "" if memory.in_use else f".archived-{int(memory.updated.timestamp())}"
        rendered[f"memory/{FOLDER.file_name(memory)}{ending}"] = FOLDER.render(memory, None)
    return rendered
