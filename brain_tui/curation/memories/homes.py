"""Giving a memory a synced file as its home. Sync then carries the text there."""

import os
import re
from pathlib import Path, PurePath

from brain_tui.curation.core import Core, building, holding, projects
from brain_tui.markdown.context import standing_alone
from brain_tui.model.bookkeeping import PROCEDURE_FORMATS, SyncedFolder
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.repository.naming import checkout_of, real
from brain_tui.text.secrets import REDACTED

_LINK = re.compile(r"\]\(([^\s()#:]{1,200})[)#\s]")


def container_at(core: Core, path: str | os.PathLike[str]) -> SyncedFolder | None:
    """The synced document at a path, or the synced folder of notes at or around it."""
    wanted, found = real(path), None
    for container in core.store.folders.all():
        if real(container.id) == wanted:
            return container
        if not container.is_document and wanted.is_relative_to(real(container.id)):
            found = container
    return found


def note_at(core: Core, container: SyncedFolder, path: str | os.PathLike[str]) -> Memory | None:
    """The live note that this file of a container is."""
    entries = () if container.is_document else holding.entries_in(core, container.id).values()
    wanted = real(path)
    named = (entry for entry in entries if entry.name and real(container.id) / entry.name == wanted)
    notes = filter(None, (core.store.memories.get(entry.memory_id) for entry in named))
    return next((note for note in notes if note.in_use), None)


def is_personal(memory: Memory) -> bool:
    """Whether it is from a file that teammates do not have. Only a person puts that into a committed one."""
    return bool(memory.audience and not memory.audience.is_shared)


def best_for(core: Core, memory: Memory, project: str | None) -> SyncedFolder | None:
    """The container of a project that is most like the one that holds the memory now."""
    if not (now := holding.container_of(core, memory.id)):
        return None

    here = str(checkout_of(projects.working_folder(core)))

    def likeness(other: SyncedFolder) -> tuple[bool, ...]:
        is_same_name = PurePath(other.id).name == PurePath(now.id).name
        share_a_client = not set(other.clients).isdisjoint(now.clients)
        is_same_kind = other.is_document == now.is_document
        return (
            Path(other.id).exists(),
            other.followed == here,
            not other.scope,
            is_same_kind,
            is_same_name,
            share_a_client,
        )

    others = (one for one in core.store.folders.all() if not (one.is_mirror or one.is_index))
    possible = [
        one
        for one in others
        if one.project == project and one.format not in ("codex-memory", *PROCEDURE_FORMATS)
    ]
    if is_personal(memory):
        possible = [one for one in possible if not (one.audience and one.audience.is_shared)]
    if not project and now.clients:  # Another agent's own files are of no use to this one.
        possible = [one for one in possible if not set(one.clients).isdisjoint(now.clients)]
    return now if now in possible else max(possible, key=likeness, default=None)


def housed(memory: Memory, home: SyncedFolder) -> Memory:
    """The memory as a member of a container."""
    if home.is_mirror:
        raise InvalidInput(
            f"{home.id} holds every memory of its project anyway. Name a file that agents load."
        )
    if home.format in PROCEDURE_FORMATS:
        raise InvalidInput(f"{home.id} holds skills, commands or subagents. Name a file of instructions.")
    memory = memory.but(home=home.id, source=home.id, source_format=home.format, project=home.project)
    memory = memory.but(
        audience=home.audience, scope=home.paths or building.scope_in(home.project, memory.scope)
    )
    if home.is_document:
        # Sync gives it the context there. An empty one makes that part of this step, for undo to take back.
        return memory.but(context=memory.context or "", source_key=f"{home.id}#{digest(memory.content)}:1")
    return standing_alone(memory).but(line=None, source_key=None)


def rehoused(core: Core, memory: Memory, home: SyncedFolder) -> Memory:
    now = holding.container_of(core, memory.id)
    if now and now.id == home.id:
        return memory.but(project=home.project)
    refuse_secrets(core, memory, "moved")
    if now and (lost := _reference_lost(memory, Path(now.id), Path(home.id))):
        raise InvalidInput(f"{memory.id} cannot be moved: from there, {lost}.")
    return housed(memory.but(scope=None) if now else memory, home)


def _reference_lost(memory: Memory, old: Path, new: Path) -> str | None:
    """What would become of the first import or link that leads to another file from the new place."""
    from brain_tui.sources.locating import imported_names

    losses = {name: f"its link to {name} would be broken" for name in _LINK.findall(memory.content)}
    losses |= {name: f"@{name} would no longer be loaded" for name in imported_names(memory.content)}
    names = (name for name in losses if os.path.lexists(old.parent / name))
    return next((losses[one] for one in names if real(old.parent / one) != real(new.parent / one)), None)


def refuse_secrets(core: Core, memory: Memory, done: str) -> None:
    if REDACTED in f"{memory.context} {memory.content}" and holding.container_of(core, memory.id):
        raise InvalidInput(
            f"{memory.id} cannot be {done}: its file holds a secret that the brain does not keep. "
            "Change the files by hand."
        )
