"""Adding and removing a folder or a document by name, and sending memories to folders."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui import sources
from brain_tui.checkout.naming import project_of, real, work_tree_of
from brain_tui.curation.core import Core
from brain_tui.curation.memories import editing
from brain_tui.curation.transfer import importing
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.keywords import Progress
from brain_tui.sources import Location, files
from brain_tui.sources.known_places import INDEXED_NOTES, INSTRUCTIONS, NOTES
from brain_tui.sources.locating import locate
from brain_tui.sources.registry import canonical
from brain_tui.sync import containers, running, watching
from brain_tui.sync.folders.folder import OUR_LAYOUT, id_in_name
from brain_tui.sync.report import SyncReport

Where = str | os.PathLike[str]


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
        return report
    location = locate(path) or locate(Path(given).expanduser().absolute())
    if path.is_file() or (not path.exists() and path.suffix.lower() in (".md", ".mdc")):
        record = _document_at(path, location, format, project)
        _refuse_overlap(core, path)
    else:
        record = _folder_at(core, path, location, format and sources.folder_format(format).name, project)
        if record.id not in core.store.folders and not record.is_mirror:
            project = _first_import(core, Path(record.id), record.format, record.project, report, progress)
            record = replace(record, project=project)
    containers.enrol(core, [record])
    return report


def _document_at(
    path: Path, location: Location | None, format: str | None, project: str | None
) -> SyncedFolder:
    if not location or location.format not in sources.DOCUMENTS:
        if not (files.is_markdown(path.name) or path.suffix == ".mdc" or format in sources.DOCUMENTS):
            raise InvalidInput(
                f"{path} is a file, and not one of Markdown. `brain import` reads other files."
            )
        if not path.parent.is_dir():
            raise NotFound(f"{path.parent} does not exist.")
        top = work_tree_of(path.parent)
        location = Location(path, INSTRUCTIONS, project_of(top) if top else None)
    format = canonical(format, sources.DOCUMENTS) if format else location.format
    return containers.record_for(location._replace(format=format, project=project or location.project))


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
    if location and layout != OUR_LAYOUT:
        return SyncedFolder(str(path), layout, project or location.project, clients=location.clients)
    return SyncedFolder(str(path), layout, project)


def _layout_of(path: Path, wanted: str | None) -> tuple[str, Path]:
    found = sources.detect_folder(path) if path.exists() else None
    if found and wanted in (None, found[0]):
        return found[0], _resolved(found[1])
    if wanted or not path.exists():
        return wanted or OUR_LAYOUT, path
    # A fresh clone has a README and perhaps a licence, and is as good as empty.
    names = [name for name, _ in files.files_below(path) if not name.lower().startswith(("readme", "licen"))]
    if names:
        raise InvalidInput(
            f"{path} is not one folder of memories in a layout that can be synced. "
            f"Name the folder itself, or give --format ({', '.join(sources.SYNCABLE)})."
        )
    return OUR_LAYOUT, path


def _refuse_overlap(core: Core, path: Path) -> None:
    if _resolved(core.store.folder).is_relative_to(path):
        raise InvalidInput(f"{path} holds the brain itself. Choose another folder.")
    for other in core.store.folders.all():
        if containers.overlap(path, real(other.id)):
            raise InvalidInput(f"{path} overlaps {other.id}, which is already synced.")


def _first_import(
    core: Core, path: Path, layout: str, project: str | None, report: SyncReport, progress: Progress
) -> str | None:
    """Import also brings what lies beside the files, such as links and use. Gives the folder's project."""

    def imported() -> list[tuple[str, str | None]]:
        with core.reading():
            keys = ((memory.source_key or "", memory.project) for memory in core.store.memories.all())
            return [(key, name) for key, name in keys if key.startswith((f"{path}/", f"{path}{os.sep}"))]

    format = sources.folder_format(layout)
    if before := imported():
        project = project or Counter(name for _, name in before).most_common(1)[0][0]
    project = project or format.project_of(path)
    # Import would make copies of the files that we wrote ourselves.
    if not before and not any(id_in_name(name) in core.store.memories for name in format.list_files(path)):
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
    containers.drop(core, found)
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
        why = "it is not live" if homes else f"no other tool's folder is synced for {whose}"
        why = f"it was moved to {memory.home}" if homes and memory.in_use else why
        if targets.query is None:
            raise InvalidInput(f"{memory.id} cannot be sent: {why}.")
        report.warnings.append(f"Some were not sent: {why}.")
    if sending:
        with watching.lock(core), core.operation("sync-send", undoable=False) as operation:
            for entry in sending:
                known = core.store.files.get(entry.id) or entry
                agreed = known.agreed if known.seen or known.waiting else replace(known.agreed, version="")
                operation.ids.append(core.store.files.put(known.but(heir_of=None, agreed=agreed)).memory_id)
    return report
