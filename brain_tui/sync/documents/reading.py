"""Reading a synced document, and telling which passage is which memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from brain_tui.curation.core import building
from brain_tui.curation.memories import from_files
from brain_tui.markdown.document import Known, Passage
from brain_tui.model.bookkeeping import Agreed, SyncedFile
from brain_tui.model.encoding import Text, decode
from brain_tui.model.ids import digest
from brain_tui.sources import Location
from brain_tui.sources.documents import Document
from brain_tui.sync.documents.file import DocumentFile
from brain_tui.text.matching import Now, Was, match

ADOPTED = "adopted"


class Reading(NamedTuple):
    data: bytes | None
    document: Document
    places: dict[str, Passage]
    """The passage of each memory that has one, in the file's order."""
    new: list[Passage]


def parse(file: DocumentFile, saved: Text, entries: Iterable[SyncedFile]) -> Document:
    record, blocks = file.record, {entry.name: entry.blocks for entry in entries}
    known = Known(lambda text: blocks.get(digest(text), 0), frozenset(blocks.values()) - {1})
    location = Location(file.path, record.format, record.project, scope=record.scope, when="start")
    return Document(location, saved, known)


def read(file: DocumentFile, data: bytes | None, order: Sequence[str]) -> Reading:
    """`order` is that of the memories when last seen, which tells equal passages apart."""
    core = file.core
    document = parse(file, decode(data or b""), file.entries.values())
    with core.reading():
        entries = (
            file.entries[name] for name in dict.fromkeys((*order, *file.entries)) if name in file.entries
        )
        ids = match(
            [was for entry in entries if (was := _as_last_seen(file, entry, document))],
            [Now(passage.text, passage.context) for passage in document.passages],
            lambda name: (version.content for version in building.past_versions(core, name)),
        )
    places = {ids[number]: passage for number, passage in enumerate(document.passages) if number in ids}
    new = [passage for number, passage in enumerate(document.passages) if number not in ids]
    return Reading(data, document, places, new)


def _as_last_seen(file: DocumentFile, entry: SyncedFile, document: Document) -> Was | None:
    memory, is_there = file.core.store.memories.get(entry.memory_id), bool(entry.seen)
    if not memory:
        # An undo took it away. Only what we wrote for it, and nobody has changed since, goes with it.
        is_ours = entry.created and any(digest(passage.text) == entry.seen for passage in document.passages)
        return Was(entry.memory_id, "", None, entry.name, True) if is_ours else None
    if not is_there and memory.in_use and not file.belongs(entry, memory):
        return None  # It was moved away, so its text here is another memory's.
    return Was(
        memory.id, memory.content, memory.context, entry.name, is_there, memory.in_use or memory.is_missing
    )


def adopted(file: DocumentFile) -> list[SyncedFile]:
    """Entries for the memories that came from this document before it was synced."""
    core, entries = file.core, []
    for memory in from_files.imported_from(core, [file.id]).get(file.id, []):
        is_edited = any(v.reason in ("edited", "merged") for v in building.past_versions(core, memory.id))
        # A digest that nothing has makes its side count as changed.
        agreed = Agreed(ADOPTED, ADOPTED if is_edited else digest(memory.content))
        name = from_files.digest_in_key(memory)
        entries.append(SyncedFile(file.id, memory.id, name, agreed if memory.in_use else Agreed()))
    return entries
