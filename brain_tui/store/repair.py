"""Checking a brain's files, and replacing damaged ones with what can be salvaged."""

from datetime import datetime
from pathlib import Path

import msgspec

from brain_tui.model.errors import StoreDamaged
from brain_tui.store import snapshot
from brain_tui.store.disk import BACKUPS, JOURNAL, SNAPSHOT, files_of
from brain_tui.store.private_files import (
    explained,
    make_private_folder,
    read_if_there,
    sync_folder,
    write_atomic,
)
from brain_tui.store.snapshot import Meta
from brain_tui.store.store import Store

DAMAGED = "damaged"


class Checkup(msgspec.Struct, kw_only=True):
    path: str
    ok: bool = True
    problems: list[str] = []
    repaired: bool = False
    memories: int | None = None
    lost: list[str] = []
    """What a repair could not bring back."""
    kept: str | None = None
    """The folder that holds the damaged files."""


def check(folder: Path) -> Checkup:
    """Read every record afresh."""
    if damage := _damage_to(store := Store(folder)):
        return Checkup(path=str(folder), ok=False, problems=[str(damage)])
    return Checkup(path=str(folder), memories=len(store.memories))


def _damage_to(store: Store) -> StoreDamaged | None:
    try:
        for table in store.tables.values():
            table.all()
    except StoreDamaged as damage:
        return damage
    return None


def repair(store: Store, now: datetime) -> Checkup:
    from brain_tui.store.salvage import salvage

    folder = store.folder
    if not (damage := _damage_to(Store(folder))):
        return check(folder)
    with store.exclusive(), explained("repair", folder):
        found = salvage(store)
        kept = _keep_originals(folder, now)
        # A later number than readers have seen, and new marks, so that every cache is rebuilt.
        marks = dict.fromkeys(store.tables, f"repaired:{now.timestamp()}")
        fresh = files_of(Meta(snapshot.FORMAT, found.meta.seq + 1, marks), found.tables)
        # The old last good copy does not lead up to the new snapshot, so it is replaced as well.
        for place in (folder, folder / BACKUPS):
            make_private_folder(place)
            for name, data in fresh.items():
                write_atomic(place / name, data)
    return msgspec.structs.replace(
        check(folder), problems=[damage.problem], repaired=True, lost=found.lost, kept=str(kept)
    )


def _keep_originals(folder: Path, now: datetime) -> Path:
    make_private_folder(folder / DAMAGED)
    number = len(list((folder / DAMAGED).iterdir())) + 1
    while (kept := folder / DAMAGED / f"{now:%Y%m%d-%H%M%S}-{number}").exists():
        number += 1
    make_private_folder(kept)
    for name in (SNAPSHOT, JOURNAL):
        for source, copy in ((folder / name, name), (folder / BACKUPS / name, f"backup-{name}")):
            if (data := read_if_there(source)) is not None:
                write_atomic(kept / copy, data)
    sync_folder(kept.parent)
    return kept
