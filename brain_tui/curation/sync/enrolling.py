"""Adding and removing folders, and sending memories to them."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui import formats
from brain_tui.curation import editing, importing
from brain_tui.curation.core import Core, Progress, quietly
from brain_tui.curation.sync import rounds, watching
from brain_tui.curation.sync.folder import OUR_LAYOUT, id_in_name, in_use
from brain_tui.curation.sync.report import SyncReport
from brain_tui.formats import files
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.results import count

Where = str | os.PathLike[str]


def _resolved(path: Where) -> Path:
    if not str(path).strip():
        raise InvalidInput("The path of a folder cannot be empty.")
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111  # Neither can raise.


def add(core: Core, given: Where, format: str | None, project: str | None, progress: Progress) -> SyncReport:
    core.require_person("add a synced folder")
    project, path = validate.project(project), _resolved(given)
    format = format and formats.folder_format(format).name
    with core.reading():
        known = core.store.folders.get(str(path))
    try:
        layout, path = (known.format, path) if known else _layout_of(path, format)
        _refuse_overlap(core, path, format, project)
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be synced: {error.strerror or error}.") from None
    report = SyncReport()
    if str(path) not in core.store.folders:
        if layout != OUR_LAYOUT:
            project = _first_import(core, path, layout, project, report, progress)
        with core.operation("sync-add", undoable=False):
            core.store.folders.put(
                core.store.folders.get(str(path)) or SyncedFolder(str(path), layout, project)
            )
    return rounds.run(core, progress, report)


def _layout_of(path: Path, wanted: str | None) -> tuple[str, Path]:
    if path.exists() and not path.is_dir():
        raise InvalidInput(f"{path} is a file. Only a folder can be synced; `brain import` reads a file.")
    found = formats.detect_folder(path) if path.exists() else None
    if found and wanted in (None, found[0]):
        return found[0], _resolved(found[1])
    if wanted or not path.exists():
        return wanted or OUR_LAYOUT, path
    # A fresh clone has a README and perhaps a licence, and is as good as empty.
    names = [name for name, _ in files.files_below(path) if not name.lower().startswith(("readme", "licen"))]
    if names:
        raise InvalidInput(
            f"{path} is not one folder of memories in a layout that can be synced. "
            f"Name the folder itself, or give --format ({', '.join(formats.SYNCABLE)})."
        )
    return OUR_LAYOUT, path


def _refuse_overlap(core: Core, path: Path, format: str | None, project: str | None) -> None:
    if _resolved(core.store.folder).is_relative_to(path):
        raise InvalidInput(f"{path} holds the brain itself. Choose another folder.")
    for other in core.store.folders.all():
        if other.id != str(path):
            if path.is_relative_to(other.id) or Path(other.id).is_relative_to(path):
                raise InvalidInput(f"{path} overlaps {other.id}, which is already synced.")
        elif format not in (None, other.format) or project not in (None, other.project):
            raise InvalidInput(f"{path} is already synced with other settings. `brain sync remove` it first.")


def _first_import(
    core: Core, path: Path, layout: str, project: str | None, report: SyncReport, progress: Progress
) -> str | None:
    """Import also brings what lies beside the files, such as links and use. Gives the folder's project."""

    def imported() -> list[tuple[str, str | None]]:
        with core.reading():
            keys = ((memory.source_key or "", memory.project) for memory in core.store.memories.all())
            return [(key, name) for key, name in keys if key.startswith((f"{path}/", f"{path}{os.sep}"))]

    format = formats.folder_format(layout)
    if before := imported():
        project = project or Counter(name for _, name in before).most_common(1)[0][0]
    project = project or format.project_of(path)
    # Import would make copies of the files that we wrote ourselves.
    if not before and not any(id_in_name(name) in core.store.memories for name in format.list_files(path)):
        with suppress(InvalidInput):  # Sync itself names each file that it cannot read.
            result = importing.import_paths(
                rounds.as_agent(core, layout), [path], format=layout, project=project, progress=progress
            )
            report.added += result.imported
            report.warnings += result.warnings
    if listed := sum(f"{format.index_name}#" in key for key, _ in imported()):
        report.warnings.append(
            f"{format.index_name} itself holds {count(listed, 'memory')}, imported but not kept in step."
        )
    if not project:
        report.warnings.append(f"{path} names no project, so its memories are global. --project names one.")
    return project


def remove(core: Core, given: Where) -> SyncedFolder:
    core.require_person("remove a synced folder")
    path = _resolved(given)
    with core.reading():
        # It may have been added by the name of a folder above it.
        found = [folder for folder in core.store.folders.all() if Path(folder.id).is_relative_to(path)]
    if len(found) != 1:
        raise NotFound(f"{path} is not a synced folder. `brain sync list` shows them.")
    store, folder = core.store, found[0]
    with watching.lock(core), core.operation("sync-remove", undoable=False):
        ties = [tie for tie in store.files.all() if tie.folder == folder.id]
        # An open question stays in the queue: it may hold the only copy of a text.
        store.files.remove(*(tie.id for tie in ties))
        store.folders.remove(folder.id)
        watching.forget(core)
    return folder


def send(core: Core, targets: editing.Targets) -> SyncReport:
    core.require_person("send memories to a folder")
    report, sending = SyncReport(), []
    with core.reading():
        memories = editing.chosen(core, targets)
        folders = [folder for folder in core.store.folders.all() if folder.format != OUR_LAYOUT]
    for memory in memories:
        homes = [folder for folder in folders if folder.project == memory.project]
        if homes and in_use(memory):
            sending += [SyncedFile(folder.id, memory.id) for folder in homes]
            continue
        whose = f"the project {memory.project}" if memory.project else "global memories"
        why = "it is not live" if homes else f"no other tool's folder is synced for {whose}"
        if targets.query is None:
            raise InvalidInput(f"{memory.id} cannot be sent: {why}.")
        report.warnings.append(f"Some were not sent: {why}.")
    if sending:
        with watching.lock(core), core.operation("sync-send", undoable=False) as operation:
            for tie in sending:
                known = core.store.files.get(tie.id) or tie
                agreed = known.agreed if known.seen or known.waiting else replace(known.agreed, version="")
                operation.ids.append(core.store.files.put(known.but(heir_of=None, agreed=agreed)).memory_id)
    return rounds.run(core, quietly, report)
