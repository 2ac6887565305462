"""The list of synced folders and documents: adding to it, removing from it, and sending memories to them."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui.config import expanded
from brain_tui.curation.core import Core, building, holding, projects, quietly
from brain_tui.curation.memories import editing
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import INDEX_FORMAT, INSTRUCTIONS, UNREAD, SyncedFile, SyncedFolder
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Audience
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.sources import files, registry
from brain_tui.sources.known_places import ANY_FOLDER, INDEXED_NOTES, NOTES, PLACES
from brain_tui.sources.locating import locate
from brain_tui.sources.registry import canonical
from brain_tui.sources.units import Location
from brain_tui.store.private_files import explained
from brain_tui.sync import running, watching
from brain_tui.sync.report import SyncReport
from brain_tui.sync.writing import swap

Where = str | os.PathLike[str]
_OUR_LAYOUT = "markdown"
_PROJECT_FILE = ".brain-project"


def record_for(location: Location, followed: str | None = None) -> SyncedFolder:
    path, is_document = str(real(location.path)), location.format in registry.DOCUMENTS
    audience = location.audience or (None if location.format == _OUR_LAYOUT else Audience((path,)))
    return SyncedFolder(
        path,
        location.format,
        location.project,
        is_document=is_document,
        scope=location.scope,
        clients=location.clients,
        followed=followed,
        audience=audience,
    )


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def enrol(core: Core, records: Sequence[SyncedFolder]) -> list[str]:
    """Add the records that no synced container covers yet. Gives the ids under which they are synced."""
    store, ids = core.store, []
    if not records:
        return []
    with core.operation("sync-add", undoable=False):
        known = {real(one.id): one for one in store.folders.all()}
        folders = [path for path, one in known.items() if not one.is_document]
        for record in records:
            same = known.get(path := Path(record.id))
            if not same and any(
                _overlap(path, other) for other in (folders if record.is_document else known)
            ):
                continue
            ids.append((same or record).id)
            if not same or (record.followed and not same.is_mirror):
                known[path] = _put(core, same or record, record)
                # What a folder's MEMORY.md says besides listing the notes is a document.
                if not record.is_document and (name := registry.folder_format(record.format).index_name):
                    index = SyncedFolder(str(Path(ids[-1], name)), INDEX_FORMAT, is_document=True)
                    _put(
                        core,
                        store.folders.get(index.id) or index,
                        replace(known[path], audience=record.audience),
                    )
    return ids


def _put(core: Core, known: SyncedFolder, found: SyncedFolder) -> SyncedFolder:
    """Store a container and its memories with the project and audience of where it is found now."""
    store = core.store
    project = found.project if known.followed or not known.memory_ids else known.project or found.project
    new = replace(
        known, project=project, followed=found.followed, clients=found.clients, audience=found.audience
    )
    if (new.project, new.audience) != (known.project, known.audience):
        for memory in filter(None, map(store.memories.get, holding.entries_in(core, known.id))):
            own = project if memory.project == known.project else memory.project
            if memory.home in (None, known.id):
                store.memories.put(
                    memory.but(project=own, scope=building.scope_in(own, memory.scope), audience=new.audience)
                )
        new = replace(new, digest=new.digest and UNREAD)
    return store.folders.put(new)


def drop(core: Core, records: Sequence[SyncedFolder]) -> None:
    """Stop syncing. Files and memories stay, and so does an open question: it may hold a text's only copy."""
    if records:
        with watching.lock(core), core.operation("sync-remove", undoable=False):
            core.store.files.remove(
                *(entry.id for one in records for entry in holding.entries_in(core, one.id).values())
            )
            core.store.folders.remove(*(record.id for record in records))
            watching.forget(core)


def _resolved(path: Where) -> Path:
    if not str(path).strip():
        raise InvalidInput("The path of a folder cannot be empty.")
    return real(path)


def add(core: Core, given: Where, format: str | None, project: str | None, progress: Progress) -> SyncReport:
    """Put a folder or a document on the list. A folder's first import is reported."""
    core.require_person("add a synced folder")
    project, path, report = validate.project(project), _resolved(given), SyncReport()
    with core.reading():
        known = next((one for one in core.store.folders.all() if real(one.id) == path), None)
    if known:
        format = format and canonical(format)
        if format not in (None, known.format) or project not in (None, known.project):
            raise InvalidInput(f"{path} is already synced with other settings. `brain sync remove` it first.")
        return running.run(core, progress, report, running.Act([known.id]))
    location = locate(path) or locate(expanded(given).absolute())
    top = location.checkout if location else files.is_markdown(path.name) and work_tree_of(path.parent)
    if top and not project:
        with core.operation("sync-add", undoable=False):
            name = projects.claim(core, Path(top))
        location = (location or Location(path, INSTRUCTIONS, checkout=Path(top)))._replace(project=name)
    if path.is_file() or (not path.exists() and path.suffix.lower() in (".md", ".mdc")):
        record = _document_at(path, location, format, project)
        _refuse_overlap(core, path)
    else:
        record = _folder_at(core, path, location, format and registry.folder_format(format).name, project)
        if record.id not in core.store.folders and not record.is_mirror:
            project = _first_import(core, Path(record.id), record.format, record.project, report, progress)
            record = replace(record, project=project)
        elif record.is_mirror and record.id not in core.store.folders:
            record = replace(record, project=_shared_project(Path(record.id), record.project))
    enrol(core, [record])
    return report


def _shared_project(folder: Path, given: str | None) -> str | None:
    """A shared folder's project, noted in it so that a teammate does not write their whole brain there."""
    mark = folder / _PROJECT_FILE
    with explained("sync", folder):
        if mark.is_file() and not mark.is_symlink():
            return given or validate.project(decode(mark.read_bytes()).text)
        if given and not registry.folder_format(_OUR_LAYOUT).list_files(folder):
            swap(mark, None, f"{given}\n".encode())
    return given


def _document_at(
    path: Path, location: Location | None, format: str | None, project: str | None
) -> SyncedFolder:
    if not location or location.format not in registry.DOCUMENTS:
        if not (files.is_markdown(path.name) or path.suffix == ".mdc" or format in registry.DOCUMENTS):
            raise InvalidInput(
                f"{path} is a file, and not one of Markdown. `brain import` reads other files."
            )
        location = Location(path, INSTRUCTIONS, location.project if location else None)
    if not path.exists():  # The search for its place finds only what is there.
        places = (
            one for one in PLACES if one.root == ANY_FOLDER and path.match(one.pattern.replace("**/", ""))
        )
        location = location._replace(clients=next((one.clients for one in places), ()))
    format = canonical(format, registry.DOCUMENTS) if format else location.format
    return record_for(location._replace(format=format, project=project or location.project))


def _folder_at(
    core: Core, path: Path, location: Location | None, format: str | None, project: str | None
) -> SyncedFolder:
    try:
        if location and location.format in (NOTES, INDEXED_NOTES) and not format:
            layout = location.format
        else:
            layout, path = _layout_of(path, format)
        known = core.store.folders.get(str(path))
        if known and project not in (None, known.project):
            raise InvalidInput(f"{path} is already synced with other settings. `brain sync remove` it first.")
        if not known:
            _refuse_overlap(core, path)
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be synced: {error.strerror or error}.") from None
    location = location if location and layout != _OUR_LAYOUT else Location(path, layout)
    return record_for(location._replace(path=path, format=layout, project=project or location.project))


def _layout_of(path: Path, wanted: str | None) -> tuple[str, Path]:
    from brain_tui.sources import recognising

    found = recognising.detect_folder(path) if path.exists() else None
    if found and wanted in (None, found[0]):
        return found[0], _resolved(found[1])
    if wanted or not path.exists():
        return wanted or _OUR_LAYOUT, path
    # A fresh clone has a README and perhaps a licence, and is as good as empty.
    names = [name for name, _ in files.files_below(path) if not name.lower().startswith(("readme", "licen"))]
    if names:
        raise InvalidInput(
            f"{path} is not one folder of memories in a layout that can be synced. "
            f"Name the folder itself, or give --format ({', '.join(registry.SYNCABLE)})."
        )
    return _OUR_LAYOUT, path


def _refuse_overlap(core: Core, path: Path) -> None:
    if _resolved(core.store.folder).is_relative_to(path):
        raise InvalidInput(f"{path} holds the brain itself. Choose another folder.")
    for other in core.store.folders.all():
        if _overlap(path, real(other.id)):
            raise InvalidInput(f"{path} overlaps {other.id}, which is already synced.")


def _first_import(
    core: Core, path: Path, layout: str, project: str | None, report: SyncReport, progress: Progress
) -> str | None:
    """Import a folder, with what lies beside its files, such as links and use. Gives its project."""

    from brain_tui.curation.transfer import importing

    def imported() -> list[tuple[str, str | None]]:
        with core.reading():
            keys = ((memory.source_key or "", memory.project) for memory in core.store.memories.all())
            return [(key, name) for key, name in keys if key.startswith((f"{path}/", f"{path}{os.sep}"))]

    format = registry.folder_format(layout)
    if before := imported():
        project = project or Counter(name for _, name in before).most_common(1)[0][0]
    project = project or format.project_of(path)
    # Import would make copies of the files that we wrote ourselves.
    if not before and not any(
        name.removesuffix(".md").rpartition("-")[2] in core.store.memories for name in format.list_files(path)
    ):
        with suppress(InvalidInput):  # Sync itself names each file that it cannot read.
            result = importing.import_paths(
                running.as_agent(core, layout), [path], format=layout, project=project, progress=progress
            )
            report.added += result.imported
            report.warnings += result.warnings
    if not project:
        report.warnings.append(f"{path} names no project, so its memories are global. --project names one.")
    return project


def remove(core: Core, given: Where) -> SyncedFolder:
    core.require_person("remove a synced folder")
    path = _resolved(given)
    with core.reading():
        # It may have been added by the name of a folder above it.
        found = [one for one in core.store.folders.all() if real(one.id).is_relative_to(path)]
    if len(named := [one for one in found if not one.is_index]) != 1:
        raise NotFound(f"{path} is not a synced folder or file. `brain sync list` shows them.")
    if named[0].followed:
        project = named[0].project or "global"
        raise InvalidInput(
            f"{path} is synced because you follow it. `brain project remove {project}` stops that."
        )
    drop(core, found)
    return named[0]


def send(core: Core, targets: editing.Targets) -> SyncReport:
    core.require_person("send memories to a folder")
    report, sending = SyncReport(), []
    with core.reading():
        memories = editing.chosen(core, targets)
        folders = [
            folder for folder in core.store.folders.all() if not (folder.is_mirror or folder.is_document)
        ]
    for memory in memories:
        homes = [folder for folder in folders if folder.project == memory.project]
        if homes and memory.in_use and not memory.home:
            sending += [SyncedFile(folder.id, memory.id, created=True) for folder in homes]
            continue
        whose = f"the project {memory.project}" if memory.project else "global memories"
        why = f"no other tool's folder is synced for {whose}"
        if homes:
            why = f"it was moved to {memory.home}" if memory.in_use else "it is not live"
        if targets.query is None:
            raise InvalidInput(f"{memory.id} cannot be sent: {why}.")
        report.warnings.append(f"Some were not sent: {why}.")
    if sending:
        with watching.lock(core), core.operation("sync-send", undoable=False) as operation:
            for entry in sending:
                known = core.store.files.get(entry.id) or entry
                operation.ids.append(core.store.files.put(known.but(heir_of=None)).memory_id)
    return running.run(core, quietly, report, running.Act({entry.folder for entry in sending}))
