"""Knowing what each file holds without reading them all. Everything kept here may be thrown away."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.sources import files
from brain_tui.store.lock import locked
from brain_tui.store.private_files import make_private_folder, write_atomic
from brain_tui.sync.container import Container

T = TypeVar("T", bound=msgspec.Struct)
_OWN = "sync"
_WORTH_SAVING = 500
"""The fewest files whose digests are saved. A new process reads a smaller folder about as fast."""
_SECOND = 10**9
_held: ContextVar[tuple[Path, ...]] = ContextVar("held", default=())


class Seen(msgspec.Struct, frozen=True):
    digests: dict[str, str] = {}
    stamps: dict[str, int] = {}
    in_step_at: tuple[str, ...] = ()
    """The state of the brain in which these very files needed nothing."""
    errors: list[str] = []
    """Which of them could not be read then."""


@contextmanager
def lock(core: Core) -> Iterator[None]:
    """Hold the sync lock. Take it before the store's lock, which stays free so that others can work."""
    if (folder := core.store.folder / _OWN) in _held.get():
        yield
        return
    with locked(folder, core.config.lock_timeout):
        token = _held.set((*_held.get(), folder))
        try:
            yield
        finally:
            _held.reset(token)


def recall(core: Core, name: str, kind: type[T]) -> T:
    """What was noted under a name, by this process or an earlier one; else an empty `kind`."""
    if name not in (seen := core.shared.seen_by_sync):
        try:
            seen[name] = msgspec.json.decode(
                (core.store.folder / _OWN / f"{digest(name)}.json").read_bytes(), type=kind
            )
        except (OSError, ValueError):
            seen[name] = kind()
    noted: T = seen[name]
    return noted


def note(core: Core, name: str, value: msgspec.Struct, *, for_later: bool) -> None:
    core.shared.seen_by_sync[name] = value
    if for_later:
        with suppress(OSError, UnicodeError):
            make_private_folder(own := core.store.folder / _OWN)
            write_atomic(own / f"{digest(name)}.json", msgspec.json.encode(value), durable=False)


def look(container: Container) -> Seen:
    before, started = recall(container.core, container.id, Seen), time.time_ns()
    listing = container.listing()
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
            digests[name] = digest(files.load(container.path_of(name)))
        except (OSError, InvalidInput):
            digests[name] = "unreadable"
        changed_at = max(status.st_mtime_ns, status.st_ctime_ns)
        if digests[name] == "unreadable" or may_change_unseen(changed_at, started):
            del stamps[name]
    seen = replace(before, stamps=stamps) if digests == before.digests else Seen(digests, stamps)
    note(container.core, container.id, seen, for_later=False)
    return seen


def may_change_unseen(changed_at: int, now: int) -> bool:
    """Whether a file is so new that another edit in the same clock tick would leave the same stamp."""
    tick = 2 * _SECOND if changed_at % (_SECOND // 100) == 0 else _SECOND // 20
    return now - changed_at <= tick


def note_in_step(container: Container, seen: Seen, state: tuple[str, ...], errors: list[str]) -> None:
    if seen.in_step_at != state:
        seen = Seen(seen.digests, seen.stamps, state, errors)
        note(container.core, container.id, seen, for_later=len(seen.digests) >= _WORTH_SAVING)


def forget(core: Core) -> None:
    """Delete what was noted about the files. A purge needs this, since file names are made from titles."""
    for path in (core.store.folder / _OWN).glob("*.json*"):
        path.unlink(missing_ok=True)
