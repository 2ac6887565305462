"""Which synced file holds a memory."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from brain_tui.curation.core import Core
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS, SyncedFile, SyncedFolder
from brain_tui.model.memory import Memory

_LOADED = (*DOCUMENT_FORMATS, "claude-memory", "notes", "indexed-notes")
"""The formats of files that agents load."""


class Holder(NamedTuple):
    container: SyncedFolder
    line: int | None


def holders(core: Core) -> dict[str, Holder]:
    """Where agents load each memory from, by its id. A folder in our own layout is no such place."""

    def find() -> dict[str, Holder]:
        found: dict[str, Holder] = {}
        for container in core.store.folders.all():
            if container.is_document:
                places = zip(container.memory_ids, container.lines, strict=True)
                found.update((name, Holder(container, line)) for name, line in places)
            elif not container.is_mirror:
                found.update(dict.fromkeys(container.memory_ids, Holder(container, None)))
        return found

    return core.derived("holders", [core.store.folders], find)


def container_of(core: Core, memory_id: str) -> SyncedFolder | None:
    holder = holders(core).get(memory_id)
    return holder.container if holder else None


def ties_in(core: Core, container_id: str) -> dict[str, SyncedFile]:
    """By memory id."""

    def group() -> dict[str, dict[str, SyncedFile]]:
        grouped: dict[str, dict[str, SyncedFile]] = defaultdict(dict)
        for tie in core.store.files.all():
            grouped[tie.folder][tie.memory_id] = tie
        return dict(grouped)

    return core.derived("ties by container", [core.store.files], group).get(container_id, {})


def ties_of(core: Core, memory_id: str) -> list[tuple[SyncedFolder, SyncedFile]]:
    """Also where its entry has been taken out."""
    store = core.store
    ties = ((one, store.files.get(SyncedFile(one.id, memory_id).id)) for one in store.folders.all())
    return [(container, tie) for container, tie in ties if tie]


def is_passage(core: Core, memory: Memory) -> bool:
    """Whether a change to it would change a synced document, which only a person may do."""
    return any(container.is_document for container, _ in ties_of(core, memory.id))


def is_guarded(core: Core, memory: Memory) -> bool:
    """Whether an agent may only propose to change it."""
    return memory.protected or is_passage(core, memory)


def as_held(core: Core, memories: Iterable[Memory]) -> list[Memory]:
    """The memories for a reader: each synced one with its present file and line."""
    with core.store.mutex:
        if not (known := holders(core)):
            return list(memories)
        return [_as_held(core, m, holder) if (holder := known.get(m.id)) else m for m in memories]


def _as_held(core: Core, memory: Memory, holder: Holder) -> Memory:
    container, line = holder
    tie = None if container.is_document else ties_in(core, container.id).get(memory.id)
    return memory.but(synced=True, line=line, source=f"{container.id}/{tie.name}" if tie else container.id)


def is_from_a_file(core: Core, memory: Memory) -> bool:
    """Whether a synced file that we did not make holds it."""
    return bool(memory.imported) and any(tie.seen and not tie.created for _, tie in ties_of(core, memory.id))


def unsynced_sources(core: Core, memories: Iterable[Memory]) -> list[str]:
    """The files that agents load and of which these memories are mere copies."""
    from_files = (m for m in memories if m.imported and m.source and m.source_format in _LOADED)
    copies = (m for m in from_files if all(one.is_mirror for one, _ in ties_of(core, m.id)))
    return list(dict.fromkeys(str(memory.source) for memory in copies))
