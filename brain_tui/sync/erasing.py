"""Purge and redaction, where they reach into synced files and what is kept for undo."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain_tui.curation.core import Core, holding
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.sources import files
from brain_tui.store.private_files import explained
from brain_tui.sync import Sync, kept, ledger, running, watching
from brain_tui.sync.container import Container
from brain_tui.sync.report import SyncReport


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

    def _entries(self, ids: set[str]) -> Iterator[tuple[Container, list[SyncedFile]]]:
        core = self._core
        every = [(record, holding.entries_in(core, record.id)) for record in core.store.folders.all()]
        for record, entries in every:
            if own := [entries[name] for name in entries if name in ids]:
                container = running.opened(core, record, SyncReport())
                container.entries = entries
                yield container, own

    def purge(self, ids: set[str]) -> Callable[[], list[str]]:
        """Remove their entries and kept copies. What it gives changes the files, and says what it missed."""
        with explained("clean", self._core.store.folder):
            ledger.forget(self._core, ids)
            kept.forget_notes(self._core, ids)
        # A MEMORY.md is both a document and an index, and only the index is read as late as it is written.
        containers = sorted(self._entries(ids), key=lambda pair: not pair[0].record.is_document)
        writes = [container.purge(entries) for container, entries in containers]
        return lambda: [note for write in writes for note in write()]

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
        """Take secrets out of their entries and kept copies. Gives their paths, and what was not reached."""
        core, synced, unreached = self._core, set[str](), []
        for container, entries in self._entries(ids):
            unreached += container.redact(entries, secrets)
            sources = (
                memory.source for entry in entries if (memory := core.store.memories.get(entry.memory_id))
            )
            synced |= {one for one in sources if one and Path(one).resolve().is_relative_to(container.path)}
        with explained("clean", core.store.folder):
            ledger.forget_secrets(core, ids)
            kept.forget_notes(core, ids)
        return synced, unreached


def _files_in(folder: Path) -> Iterator[Path]:
    """Hidden ones too, such as an editor's copy."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in files.NEVER_SEARCHED]
        yield from (Path(parent, name) for name in names)


def _text_of(path: Path) -> str:
    with suppress(OSError, InvalidInput):
        return decode(files.load(path)).text
    return ""


def _letters(text: str) -> str:
    return re.sub(r"\\[nrt]|[\W_]+", "", text).casefold()
