"""Which memories a tool call has read or written."""

import os
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, building, holding
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.memory import Memory
from brain_tui.repository.naming import real
from brain_tui.sources import files
from brain_tui.transcripts.turns import Access

_ENDINGS = (".md", ".markdown", ".mdc", ".txt", "rules")
_SLACK = timedelta(minutes=1)
_TELLING = 20
"""The fewest characters by which an edit is told. A shorter one may stand in any passage."""


class Links:
    def __init__(self, core: Core) -> None:
        self._core = core
        with core.reading():
            self._containers = {one.id: one for one in core.store.folders.all() if not one.is_mirror}
        self._found: dict[tuple[str, str], tuple[Path, SyncedFolder | None]] = {}

    def memories_in(self, access: Access, folder: str, at: datetime) -> list[str]:
        """The ids of the memories that a call read or wrote. Reading a whole document uses no one passage."""
        if not access.path.lower().endswith(_ENDINGS) or "\0" in access.path + folder:
            return []
        path, container = self._locate(access, folder)
        if not container:
            return []
        if container.is_document:
            return self._passages_written(container, access, at) if access.written is not None else []
        name = path.relative_to(container.id).as_posix()
        named = [one for one in holding.entries_in(self._core, container.id).values() if one.name == name]
        return [entry.memory_id for entry in [one for one in named if one.seen] or named]

    def has_happened(self, access: Access, folder: str, at: datetime) -> bool:
        """Whether a call with no result in the transcript took effect, going by its file's time."""
        with suppress(OSError, ValueError):
            saved = files.modified(self._locate(access, folder)[0].stat())
            return access.written is None or at - saved <= _SLACK
        return False

    def saved_in(self, session_id: str) -> list[Memory]:
        """The memories that a session saved through our own tools."""
        return [one for one in sessions.saved_in(self._core, session_id) if not one.imported]

    def _locate(self, access: Access, folder: str) -> tuple[Path, SyncedFolder | None]:
        if (key := (folder, access.path)) not in self._found:
            path = real(Path(folder, os.path.expanduser(access.path)))  # noqa: PTH111  # It cannot raise.
            around = map(self._containers.get, map(str, (path, *path.parents)))
            self._found[key] = path, next(filter(None, around), None)
        return self._found[key]

    def _passages_written(self, document: SyncedFolder, access: Access, at: datetime) -> list[str]:
        written, replaced = _flat(access.written or ""), _flat(access.replaced)

        def is_written(memory: Memory) -> bool:
            text = _flat(memory.content)
            if memory.is_missing:
                return text in replaced and text not in written
            if text in written:
                # A file that is written whole also holds what was there before.
                return text not in replaced and bool(replaced or at - memory.created <= _SLACK)
            if not written or written not in text:
                return False
            earlier = (_flat(one.content) for one in building.past_versions(self._core, memory.id))
            return len(written) >= _TELLING or (
                replaced not in text and any(replaced in one for one in earlier)
            )

        passages = filter(
            None, map(self._core.store.memories.get, holding.entries_in(self._core, document.id))
        )
        return [memory.id for memory in passages if is_written(memory)]


def _flat(text: str) -> str:
    return " ".join(text.split())
