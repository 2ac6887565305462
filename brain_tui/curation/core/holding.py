"""Which synced file holds a memory, and what else a reader is told of it."""

import os
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path

from brain_tui.curation.core import Core
from brain_tui.model.bookkeeping import LOADED_FORMATS, SyncedFile, SyncedFolder
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import DISPROVED
from brain_tui.model.records import Finding, Session
from brain_tui.model.sections import Section


def _loaded_ids(container: SyncedFolder) -> tuple[str, ...]:
    return () if container.is_mirror else container.memory_ids


def synced_ids(core: Core) -> set[str]:
    """The memories that agents load from a synced file. A folder in our own layout is no such place."""
    return set(core.grouped(core.store.folders, _loaded_ids))


def container_of(core: Core, memory_id: str) -> SyncedFolder | None:
    return max(core.group(core.store.folders, _loaded_ids, memory_id), key=attrgetter("id"), default=None)


def _container_id(entry: SyncedFile) -> list[str]:
    return [entry.folder]


def entries_in(core: Core, container_id: str) -> dict[str, SyncedFile]:
    """A container's entries, by memory id."""
    return {entry.memory_id: entry for entry in core.group(core.store.files, _container_id, container_id)}


def _memory_id(entry: SyncedFile) -> list[str]:
    return [entry.memory_id]


def entries_of(core: Core, memory_id: str) -> list[tuple[SyncedFolder, SyncedFile]]:
    """A memory's entry in each container, also where its file or passage has been taken out."""
    entries = core.group(core.store.files, _memory_id, memory_id)
    return [(container, entry) for entry in entries if (container := core.store.folders.get(entry.folder))]


def synced_paths(core: Core) -> set[str]:
    """The path of each synced document and note."""
    documents = {one.id for one in core.store.folders.all() if one.is_document}
    notes = (entry for entry in core.store.files.all() if entry.seen and entry.folder not in documents)
    return documents | {str(Path(entry.folder, entry.name)) for entry in notes}


def _written_ids(session: Session) -> tuple[str, ...]:
    return session.wrote


def writers(core: Core) -> dict[str, dict[str, Session]]:
    """By memory id, the sessions whose transcripts write it. Hold the store's mutex while reading it."""
    return core.grouped(core.store.sessions, _written_ids)


def test_for(core: Core, section: Section) -> Callable[[Memory], bool]:
    """A test of whether a memory, as held, is in a section. A session also has those it only changed."""
    session = core.store.sessions.get(section.key) if section.by == "session" and section.key else None
    if not (changed := set(session.wrote if session else ())):
        return section.holds
    return lambda memory: (
        section.holds(memory) or (memory.id in changed and memory.project == section.project)
    )


def as_held(core: Core, memories: Iterable[Memory]) -> list[Memory]:
    """For a reader: each memory with its claims, and where its file has it now."""
    with core.store.mutex:
        is_any_verified = len(core.store.verifications)
        return in_their_files(
            core, (_with_claims(core, one) for one in memories) if is_any_verified else memories
        )


def in_their_files(core: Core, memories: Iterable[Memory]) -> list[Memory]:
    """Each synced memory with its present file and line, and the session that wrote it."""
    with core.store.mutex:
        if not (synced := core.grouped(core.store.folders, _loaded_ids)):
            return list(memories)
        written = writers(core)
        return [
            _as_held(core, m, synced[m.id][max(synced[m.id])], written.get(m.id)) if m.id in synced else m
            for m in memories
        ]


def _overruled(finding: Finding) -> list[tuple[str, str]]:
    is_overruled = finding.dismissed and finding.rule == DISPROVED
    return [(one.memory_id, one.reference) for one in finding.evidence if is_overruled]


def _with_claims(core: Core, memory: Memory) -> Memory:
    """The memory with its claims, less any false claim that a person has said is still true."""
    if not (found := core.store.verifications.get(memory.id)) or found.passage != memory.fingerprint:
        return memory
    kept = (
        one
        for one in found.claims
        if one.verdict != "false" or not core.group(core.store.findings, _overruled, (memory.id, one.says))
    )
    return memory.but(claims=tuple(kept))


def _as_held(
    core: Core, memory: Memory, container: SyncedFolder, sessions: dict[str, Session] | None
) -> Memory:
    entry = None if container.is_document else core.store.files.get(SyncedFile(container.id, memory.id).id)
    source = f"{container.id}{os.sep}{entry.name}" if entry else container.id
    session = memory.session or (min(sessions.values(), key=attrgetter("started")).id if sessions else None)
    line = container.line_of.get(memory.id)
    return memory.but(
        synced=True, line=line, source=source, session=session, loading=container.loading_at(line)
    )


def is_from_a_file(core: Core, memory: Memory) -> bool:
    """Whether a synced file that we did not make holds it."""
    return bool(memory.imported) and any(
        entry.seen and not entry.created for _, entry in entries_of(core, memory.id)
    )


def unsynced_sources(core: Core, memories: Iterable[Memory]) -> list[str]:
    """The files that agents load and of which these memories are mere copies."""
    from_files = (m for m in memories if m.imported and m.source and m.source_format in LOADED_FORMATS)
    copies = (m for m in from_files if all(one.is_mirror for one, _ in entries_of(core, m.id)))
    return list(dict.fromkeys(str(memory.source) for memory in copies))
