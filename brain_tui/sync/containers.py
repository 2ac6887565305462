"""The list of synced folders and documents."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from brain_tui import sources
from brain_tui.checkout.naming import real
from brain_tui.curation.core import Core, holding
from brain_tui.model.bookkeeping import INDEX_FORMAT, SyncedFolder
from brain_tui.sources import Location
from brain_tui.sync import watching


def record_for(location: Location) -> SyncedFolder:
    return SyncedFolder(
        str(real(location.path)),
        location.format,
        location.project,
        is_document=location.format in sources.DOCUMENTS,
        scope=location.scope,
        clients=location.clients,
    )


def overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def enrol(core: Core, records: Sequence[SyncedFolder]) -> list[str]:
    """Add those that no synced container covers yet. Gives the ids under which they are synced."""
    store, ids = core.store, []
    if not records:
        return []
    with core.operation("sync-add", undoable=False):
        known = {real(one.id): one for one in store.folders.all()}
        folders = [path for path, one in known.items() if not one.is_document]
        for record in records:
            path = Path(record.id)
            if same := known.get(path):
                if record.followed and not (same.followed or same.is_mirror):
                    same = store.folders.put(replace(same, followed=record.followed, clients=record.clients))
                    _add_index(core, same)
                ids.append(same.id)
            elif not any(overlap(path, other) for other in (folders if record.is_document else known)):
                known[path] = store.folders.put(record)
                ids.append(record.id)
                _add_index(core, record)
    return ids


def _add_index(core: Core, folder: SyncedFolder) -> None:
    """What a folder's MEMORY.md says besides listing the notes is a document."""
    if not folder.is_document and (name := sources.folder_format(folder.format).index_name):
        path = str(Path(folder.id, name))
        index = core.store.folders.get(path) or SyncedFolder(
            path, INDEX_FORMAT, folder.project, is_document=True
        )
        core.store.folders.put(replace(index, followed=folder.followed, clients=folder.clients))


def drop(core: Core, records: Sequence[SyncedFolder]) -> None:
    """Stop syncing. Files and memories stay, and so does an open question: it may hold a text's only copy."""
    if records:
        with watching.lock(core), core.operation("sync-remove", undoable=False):
            entries = [
                entry.id for record in records for entry in holding.entries_in(core, record.id).values()
            ]
            core.store.files.remove(*entries)
            core.store.folders.remove(*(record.id for record in records))
            watching.forget(core)
