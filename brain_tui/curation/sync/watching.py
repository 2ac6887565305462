"""Knowing what each file holds without reading them all. Everything kept here may be thrown away."""

import os
import time
from contextlib import AbstractContextManager, suppress

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.sync.folder import Folder
from brain_tui.formats import files
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.store.files import make_private_folder, write_atomic
from brain_tui.store.lock import locked

_OWN = "sync"
_WORTH_SAVING = 500
"""Files. A new process reads a smaller folder about as fast as it would read about it."""
_SECOND = 10**9


class Seen(msgspec.Struct, frozen=True):
    digests: dict[str, str] = {}
    stamps: dict[str, int] = {}
    in_step_at: tuple[str, ...] = ()
    """The state of the brain in which these very files needed nothing."""
    errors: list[str] = []
    """Which of them could not be read then."""


def lock(core: Core) -> AbstractContextManager[None]:
    """One sync at a time. Not the store's lock, so others can work meanwhile; take it before that one."""
    return locked(core.store.folder / _OWN, core.config.lock_timeout)


def _recall(core: Core, folder: Folder) -> Seen:
    if not (known := core.shared.derived.get(f"sync {folder.id}")):
        try:
            data = (core.store.folder / _OWN / f"{digest(folder.id)}.json").read_bytes()
            known = None, msgspec.json.decode(data, type=Seen)
        except (OSError, ValueError):
            known = None, Seen()
        core.shared.derived[f"sync {folder.id}"] = known
    seen: Seen = known[1]
    return seen


def look(core: Core, folder: Folder) -> Seen:
    before, started = _recall(core, folder), time.time_ns()
    listing = folder.listing()
    stamps = {
        name: hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        for name, status in listing.items()
    }
    if stamps == before.stamps and len(stamps) == len(before.digests):
        return before
    digests = {}
    for name, status in listing.items():
        if stamps[name] == before.stamps.get(name):
            digests[name] = before.digests[name]
            continue
        try:
            digests[name] = digest(files.load(f"{folder.id}{os.sep}{name}"))
        except (OSError, InvalidInput):
            digests[name] = "unreadable"
        if digests[name] == "unreadable" or _may_change_unseen(status, started):
            del stamps[name]
    seen = replace(before, stamps=stamps) if digests == before.digests else Seen(digests, stamps)
    core.shared.derived[f"sync {folder.id}"] = None, seen
    return seen


def _may_change_unseen(status: os.stat_result, now: int) -> bool:
    """A second edit within one tick of the file system's clock leaves the same stamp."""
    tick = 2 * _SECOND if status.st_mtime_ns % (_SECOND // 100) == 0 else _SECOND // 20
    return now - max(status.st_mtime_ns, status.st_ctime_ns) <= tick


def note_in_step(core: Core, folder: Folder, seen: Seen, state: tuple[str, ...], errors: list[str]) -> None:
    seen = Seen(seen.digests, seen.stamps, state, errors)
    core.shared.derived[f"sync {folder.id}"] = None, seen
    if len(seen.digests) >= _WORTH_SAVING:
        with suppress(OSError, UnicodeError):
            make_private_folder(own := core.store.folder / _OWN)
            write_atomic(own / f"{digest(folder.id)}.json", msgspec.json.encode(seen), durable=False)


def forget(core: Core) -> None:
    """File names are made from titles, so they too must go in a purge."""
    for path in (core.store.folder / _OWN).glob("*.json*"):
        path.unlink(missing_ok=True)
