"""Purge and redaction, where they reach into synced files and what is kept for undo."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.model.bookkeeping import UNREAD, SyncedFile
from brain_tui.model.encoding import decode
from brain_tui.model.errors import BrainError, InvalidInput, WouldChangeMeaning
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.store.private_files import explained
from brain_tui.sync import Sync, ledger, proofs, rewrites, running, watching, writing
from brain_tui.sync.reader import Reader
from brain_tui.sync.report import SyncReport
from brain_tui.sync.writing import Write


class Eraser:
    def __init__(self, core: Core) -> None:
        self._core = core

    @contextmanager
    def in_step(self) -> Iterator[None]:
        """Sync first, so that a renamed file is found, and keep other syncs out until the work is done."""
        sync = Sync(self._core)
        if not sync.list():
            yield
            return
        sync.run()
        with watching.lock(self._core):
            yield
            watching.forget(self._core)
        sync.run()

    def _entries(self, ids: set[str]) -> Iterator[tuple[Reader, list[SyncedFile]]]:
        """Each container's entries for these ids. Documents come first, as a MEMORY.md is an index too."""
        for record in sorted(self._core.store.folders.all(), key=lambda one: not one.is_document):
            container = running.opened(self._core, record, SyncReport())
            if own := [entry for name, entry in container.entries.items() if name in ids]:
                yield container, own

    def purge(self, memories: Sequence[Memory]) -> Callable[[], list[str]]:
        """Remove the memories' entries and kept copies. Gives a call that edits files and lists misses."""
        ids = {memory.id for memory in memories}
        store, containers = self._core.store, list(self._entries(ids))
        with explained("clean", store.folder):
            ledger.forget(self._core, ids)
            rewrites.forget(self._core, (memory.content for memory in memories))
        for container, entries in containers:
            store.files.remove(*(entry.id for entry in entries))
            left = tuple(name for name in container.record.memory_ids if name not in ids)
            store.folders.put(
                replace(container.record, memory_ids=left, digest=container.record.digest and UNREAD)
            )
            container.erased = ids
        return lambda: [
            *(note for one, entries in containers for note in _made(one, entries, one.writes, "it")),
            *proofs.erase(self._core, memories),
        ]

    def holding(self, traces: Collection[str], sources: Collection[str]) -> list[str]:
        """The files, in synced places or among the sources, that hold one of the texts in any layout."""
        with self._core.reading():
            places = [Path(record.id) for record in self._core.store.folders.all()]
        paths = {Path(source) for source in sources if Path(source).is_absolute()} | set(places)
        paths |= {path for place in places if place.is_dir() for path in _files_in(place)}
        wanted = list(filter(None, map(_letters, traces)))
        return [
            str(path) for path in sorted(paths) if any(map(_letters(_text_of(path)).__contains__, wanted))
        ]

    def redact(self, ids: set[str], secrets: list[str]) -> tuple[set[str], list[str]]:
        """Take secrets out of the memories' files and kept copies. Gives the paths, and what it missed."""
        core, synced, unreached = self._core, set[str](), []
        for container, entries in self._entries(ids):
            unreached += _made(container, entries, partial(container.redactions, found=secrets), "the secret")
            sources = (
                memory.source for entry in entries if (memory := core.store.memories.get(entry.memory_id))
            )
            synced |= {one for one in sources if one and Path(one).resolve().is_relative_to(container.path)}
        with explained("clean", core.store.folder):
            ledger.forget(core, ids)
            rewrites.forget(core, (one.content for one in map(core.store.memories.get, ids) if one))
        return synced, unreached


def _made(
    container: Reader,
    entries: list[SyncedFile],
    plan: Callable[[list[SyncedFile]], Iterable[Write]],
    what: str,
) -> list[str]:
    """Make writes of which nothing is kept for undo. Gives a note for each file that they did not reach."""
    why = ""
    try:
        container.listing()
        if (
            all(writing.make(container, write._replace(keep=None)) for write in plan(entries))
            and not container.report.errors
        ):
            return []
    except (OSError, BrainError) as error:
        why = f" ({error.reason})" if isinstance(error, WouldChangeMeaning) else ""
    paths = dict.fromkeys(container.path_of(entry.name) for entry in entries if entry.seen)
    return [f"Could not reach {path}{why}; remove {what} there yourself." for path in paths]


def _files_in(folder: Path) -> Iterator[Path]:
    """Every file under a folder, including hidden ones such as an editor's copy."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in files.NEVER_SEARCHED]
        yield from (Path(parent, name) for name in names)


def _text_of(path: Path) -> str:
    with suppress(OSError, InvalidInput):
        return decode(files.load(path)).text
    return ""


def _letters(text: str) -> str:
    return re.sub(r"\\[nrt]|[\W_]+", "", text).casefold()
