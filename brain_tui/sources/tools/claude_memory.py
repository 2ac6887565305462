"""Claude Code's auto-memory: topic files of three generations, and their index."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain_tui.markdown import frontmatter
from brain_tui.markdown.frontmatter_edit import find
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import CLAUDE_TYPES
from brain_tui.repository.naming import checkout_of, label_of, real
from brain_tui.sources import memory_index, owners
from brain_tui.sources.folders import Header, NoteFolder, slug_name
from brain_tui.sources.mapping import Raw, adapt
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents, Unit
from brain_tui.sources.walking import Walker

_THEIR_TYPES = {ours: theirs for theirs, ours in CLAUDE_TYPES.items()} | {
    "gotcha": "feedback",
    "pattern": "feedback",
    "discovery": "project",
    "fact": "project",
}
_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\.md)?\]\]")


class ClaudeFolder(NoteFolder):
    name = "claude-memory"
    index_name = memory_index.NAME

    def project_of(self, folder: Path) -> str | None:
        checkout = checkout_for(folder)
        return label_of(checkout) if checkout else _guessed_project(folder)

    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit:
        raw = Raw(note.values)
        inner = raw.take_inner("metadata")
        label = raw.take("type") or inner.take("type")
        ours, exact = CLAUDE_TYPES.get(str(label).lower()), str(raw.take("brain_type"))
        given = {"content": note.body if note.body.strip() else raw.get("description"), "type": ours or label}
        if _THEIR_TYPES.get(exact) == label and label:
            given["type"] = exact
        for keys in (raw, inner):
            given |= keys.fields("tags", "created", session="originSessionId", updated="modified")
        given.setdefault("created", given.get("updated"))
        # A slug makes a poor title, so it gives way to the description.
        slug = _SLUG.fullmatch(str(raw.get("name"))) and raw.get("description")
        given["title"] = raw.take("description" if slug else "name")
        return adapt(key, where, given, inner.rest, raw.rest, {"source_type": label if ours else None})

    def header_of(self, memory: Memory) -> Header:
        label = _THEIR_TYPES[memory.type]
        name = str(memory.metadata.get("name"))
        values = {"name": memory.title, "description": memory_index.hook_of(memory), "type": label}
        if _SLUG.fullmatch(name):
            values |= {"name": name, "description": memory.title}
        # Four types cannot hold our eight, and an edit by the agent should not change the type.
        return values | ({} if CLAUDE_TYPES[label] == memory.type else {"brain_type": memory.type})

    def changes(self, memory: Memory, stated: Unit, note: frontmatter.Parsed) -> dict[tuple[str, ...], Any]:
        memory = memory.but(type=stated.fields.get("type", memory.type)) if memory.is_type_guessed else memory
        changes = super().changes(memory, stated, note)
        if not find(note.entries, "description"):
            changes.pop(("description",), None)
        if ("type",) in changes and not find(note.entries, "type"):
            changes["metadata", "type"] = changes.pop(("type",))
        return changes

    def file_name(self, memory: Memory) -> str:
        return slug_name(memory, f"{_THEIR_TYPES[memory.type]}_")


FOLDER = ClaudeFolder()


def _named_folder(folder: Path) -> Path | None:
    """The folder above a memory folder, if Claude Code named it after a checkout."""
    return next((path.parent for path in (folder, real(folder)) if owners.is_slug(path.parent.name)), None)


def checkout_for(folder: Path) -> Path | None:
    checkout = (above := _named_folder(folder)) and owners.from_slug(Walker(), above)
    return checkout_of(checkout) if checkout and real(checkout) != real("~") else None


def _guessed_project(folder: Path) -> str | None:
    above = _named_folder(folder)
    return owners.guessed_name(above.name) if above and not owners.from_slug(Walker(), above) else None


def _is_topic(keys: Raw) -> bool:
    label = keys.word("type") or keys.inner("metadata").word("type")
    return label in CLAUDE_TYPES and not keys.has("permalink") and not keys.has("amem_id")


def recognises(source: Source) -> bool:
    if source.path.name == memory_index.NAME or source.is_mostly(_is_topic):
        return True
    if not source.is_folder:
        return source.named and source.path.suffix == ".md" and _is_usual_place(source.path.parent)
    index = source.path / memory_index.NAME
    if _is_usual_place(source.path) or (source.path.name == "memory" and index.is_file()):
        return True
    # Any repository may have a MEMORY.md; only an index makes the files around it memories.
    with suppress(InvalidInput, OSError):
        targets = {memory_index.pointed_at(line) for line in Source(index).text.split("\n")}
        return sum(note.path.name in targets for note in source.notes) * 2 >= max(1, len(source.notes) - 1)
    return False


def _is_usual_place(folder: Path) -> bool:
    return (
        folder.name == "memory"
        and owners.is_slug(folder.parent.name)
        and folder.parent.parent.name == "projects"
    )


def read(source: Source) -> Bundle:
    if source.path.name == memory_index.NAME and recognises(around := Source(source.path.parent)):
        source = around
    folder = source.path if source.is_folder else source.path.parent
    checkout, project = checkout_for(folder), _guessed_project(folder)
    bundle = FOLDER.read(source)
    _link_topics(bundle.units)
    for unit in bundle.units:
        unit.checkout = checkout
    if project:
        bundle.project_warnings.append(
            f"No checkout on this computer matches {folder.resolve().parent.name}, "
            f"so its project is a guess: {project}. Use --project to name another."
        )
        bundle.warnings += bundle.project_warnings
    if source.is_folder:
        bundle.warnings += memory_index.problems(folder, FOLDER)
    return bundle


def _link_topics(records: list[Unit]) -> None:
    mentions = [
        (record, names) for record in records if (names := _WIKI_LINK.findall(record.fields["content"]))
    ]
    keys = {
        str(name).lower(): record.key
        for record in (records if mentions else [])
        for name in (
            record.fields.get("title"),
            record.fields.get("metadata", {}).get("name"),
            Path(record.key).stem,
        )
    }
    for record, names in mentions:
        targets = dict.fromkeys(keys.get(name.lower()) for name in names)
        record.links = [("related", target) for target in targets if target and target != record.key]


def render(contents: Contents) -> dict[str, bytes]:
    # Only the top of the index is loaded, so what matters most goes there.
    kept = sorted((m for m in contents.memories if m.in_use), key=lambda memory: -memory.importance)
    named = {FOLDER.file_name(memory): memory for memory in kept}
    index = "".join(memory_index.line_for(name, memory) for name, memory in named.items())
    topics = {name: FOLDER.render(memory, None) for name, memory in named.items()}
    return {memory_index.NAME: index.encode()} | topics
