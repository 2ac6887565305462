"""Purge and redaction, where they reach into synced files and what is kept for undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import Core, holding
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.store.files import explained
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

    def purge(self, ids: set[str]) -> list[str]:
        """Remove their entries, index lines and kept copies. Gives what could not be reached."""
        core, unreached = self._core, []
        for container, entries in self._entries(ids):
            unreached += container.purge(entries)
            core.store.files.remove(*(entry.id for entry in entries))
            if container.record.is_document:
                core.store.folders.put(replace(container.record, digest="to be read again"))
        with explained("clean", core.store.folder):
            ledger.forget(core, ids)
            kept.forget_notes(core, ids)
        return unreached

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
