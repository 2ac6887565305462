"""The container that a memory is moved or written into. A document that is not synced yet is added."""

import os
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from brain_tui.curation.core import Core, holding, projects, quietly
from brain_tui.curation.memories import homes
from brain_tui.curation.memories.moving import GLOBAL, Destination
from brain_tui.model import fields
from brain_tui.model.bookkeeping import INSTRUCTIONS, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.repository.naming import checkout_of, real
from brain_tui.sources.known_places import ANY_FOLDER, PLACES
from brain_tui.sources.loading import MAIN_FILES, Start
from brain_tui.sources.locating import Search
from brain_tui.sources.units import Location
from brain_tui.sync import enrolling, running
from brain_tui.sync.report import SyncReport


def at(core: Core, path: enrolling.Where) -> SyncedFolder:
    core.require_person("write into a file")
    with core.reading():
        container = homes.container_at(core, path)
    if not container:
        if real(path).is_dir():
            raise NotFound(f"{real(path)} is not synced. Name a file, or `brain sync add` the folder first.")
        running.run(core, quietly, enrolling.add(core, path, None, None, quietly))
        with core.reading():
            container = homes.container_at(core, path)
    if not container:
        raise InvalidInput(f"{real(path)} cannot be synced.")
    return container


def loaded_by(core: Core, clients: Sequence[str], top: Path | None) -> list[Path]:
    """The fewest files in which a new line reaches these clients: a checkout's, or else the user's own."""
    return Start(top, only_its_own=core.caller.is_demo).files_to_write(clients)


def main_file(core: Core, project: str) -> Path | None:
    """A project's main file: that of its last session's client, else any client's, else a new AGENTS.md."""
    with core.reading():
        followed = core.store.followed.where(project=project)
        sessions = [one for one in core.store.sessions.where(project=project) if one.agent in MAIN_FILES]
    if not followed:
        return None
    here = checkout_of(projects.working_folder(core))
    top = here if any(one.id == str(here) for one in followed) else Path(followed[0].id)
    if last := max(sessions, key=attrgetter("started"), default=None):
        return loaded_by(core, [str(last.agent)], top)[0]
    paths = (loaded_by(core, [client], top)[0] for client in MAIN_FILES)
    return next(filter(Path.exists, paths), top / MAIN_FILES["codex"])


def for_move(core: Core, ids: Sequence[str], to: enrolling.Where) -> Destination:
    """The target of a move: a note, a container, or a project once it has a file for each memory."""
    core.require_person("move a memory")
    with core.reading():
        memories = [core.memory(name) for name in ids]
        is_name = to == GLOBAL or any(memory.project == to for memory in core.store.memories.all())
    if not isinstance(to, str) or (not is_name and _looks_like_a_path(to)):
        container = at(core, to)
        with core.reading():
            return homes.note_at(core, container, to) or container
    project = None if to == GLOBAL else fields.project(to)
    for memory in memories:
        with core.reading():
            now = holding.container_of(core, memory.id)
            new = (
                now
                and not homes.best_for(core, memory, project)
                and _first_file(core, now, project, homes.is_personal(memory))
            )
        if new:
            enrolling.enrol(core, [enrolling.record_for(new)])
            running.run(core, quietly, SyncReport())
    return to


def _looks_like_a_path(text: str) -> bool:
    return "/" in text or os.sep in text or text.lower().endswith((".md", ".mdc")) or real(text).is_file()


def _first_file(core: Core, now: SyncedFolder, project: str | None, is_personal: bool) -> Location | None:
    """The file that the agent loading `now` would read, in a followed checkout or the user's own files."""
    folders = {} if core.caller.is_demo else Search().tools
    if project:
        followed = core.store.followed.where(project=project)
        folders = {ANY_FOLDER: Path(followed[0].id)} if followed else {}
    places = [p for p in PLACES if p.root in folders and p.format == INSTRUCTIONS and "*" not in p.pattern]
    places = [one for one in places if not project or is_personal == (".local." in one.pattern)]
    if not (place := max(places, key=lambda one: not set(one.clients).isdisjoint(now.clients), default=None)):
        return None
    return Location(
        folders[place.root] / place.pattern,
        place.format,
        project,
        folders.get(ANY_FOLDER),
        None,
        place.clients,
        place.when,
        is_shared=bool(project) and not is_personal,
    )
