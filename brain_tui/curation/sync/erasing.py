"""Purge and redaction, where they reach into synced folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.sync import Sync, copies, watching
from brain_tui.curation.sync.folder import Folder
from brain_tui.curation.sync.visit import list_members
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import BrainError


@contextmanager
def in_step(core: Core) -> Iterator[None]:
    """Sync first, so that a renamed file is found, and keep other syncs out until the work is done."""
    if not Sync(core).list():
        yield
        return
    Sync(core).run()
    with watching.lock(core):
        yield
        watching.forget(core)
    Sync(core).run()


def _ties(core: Core, ids: set[str]) -> Iterator[tuple[Folder, list[SyncedFile]]]:
    for record in core.store.folders.all():
        if ties := [
            tie for tie in core.store.files.all() if tie.folder == record.id and tie.memory_id in ids
        ]:
            yield Folder(record), ties


def purge(core: Core, ids: set[str]) -> list[str]:
    """Remove their files, index lines and kept copies. Gives what could not be reached."""
    unreached = []
    for folder, ties in _ties(core, ids):
        for tie in ties:
            try:
                if tie.seen or tie.waiting:
                    folder.require()
                    if tie.seen:
                        folder.remove(tie.name)
                    if (name := folder.format.index_name) and (index := folder.read(name)):
                        rest, found = folder.format.index_without(index, tie.name)
                        if found:
                            folder.write(name, rest)
            except (OSError, BrainError):
                unreached.append(f"Could not reach {folder.path / tie.name}; remove it yourself.")
        core.store.files.remove(*(tie.id for tie in ties))
        list_members(core, folder.id)
    return unreached


def redact(core: Core, ids: set[str], known: list[str]) -> tuple[set[str], list[str]]:
    """Take secrets out of their files, index and kept copies. Gives their paths, and what was not reached."""
    synced, unreached = set(), []
    for folder, ties in _ties(core, ids):
        found = list(known)
        names = [tie.name for tie in ties if tie.seen]
        for name in filter(None, (*names, folder.format.index_name)):
            try:
                folder.require()
                if data := folder.read(name):
                    # The index is other memories' too, so it loses only the secrets of these.
                    found += copies.secrets_in(data) if name in names else []
                    if (
                        safe := copies.masked(copies.redacted(data) if name in names else data, found)
                    ) != data:
                        folder.write(name, safe)
            except (OSError, BrainError):
                unreached.append(f"Could not reach {folder.path / name}; remove the secret there yourself.")
        for tie in ties:
            if tie.dispute and tie.dispute.data:
                tie = tie.but(dispute=replace(tie.dispute, data=copies.masked(tie.dispute.data, found)))
            core.store.files.put(tie.but(kept=tie.kept and copies.masked(tie.kept, found)))
            memory = core.store.memories.get(tie.memory_id)
            if memory and memory.source and Path(memory.source).resolve().is_relative_to(folder.path):
                synced.add(memory.source)
    return synced, unreached
