"""A synced folder on disk. Nothing here follows a link or leaves the folder."""

import os
from abc import ABC
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from brain_tui import sources
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.sync import disk
from brain_tui.sync.container import Container
from brain_tui.sync.folders import checksums

OUR_LAYOUT = "markdown"
_RETIRED, _ENDING = ".retired/", ".txt"


def is_retired(name: str) -> bool:
    return name.startswith(_RETIRED)


def live_name(name: str) -> str:
    return name.removeprefix(_RETIRED).removesuffix(_ENDING) if is_retired(name) else name


def retired_name(name: str) -> str:
    """Where our layout puts a retired memory: out of every reader's way, but still carried by git."""
    return f"{_RETIRED}{live_name(name)}{_ENDING}"


def id_in_name(name: str) -> str:
    """Files that we write into any layout end in their memory's id."""
    return name.removesuffix(".md").rpartition("-")[2]


class Folder(Container, ABC):
    @cached_property
    def format(self) -> sources.FolderFormat:
        return sources.folder_format(self.record.format)

    @property
    def is_ours(self) -> bool:
        return self.record.is_mirror

    def path_of(self, name: str) -> str:
        return f"{self.id}{os.sep}{name}"

    def require(self) -> None:
        if not self.path.is_dir():
            raise NotFound(
                f"{self.path} is missing, so it was not synced. Bring it back, or `brain sync remove` it."
            )

    def listing(self) -> dict[str, os.stat_result]:
        if self.record.followed and not self.path.is_dir():
            self.require_checkout()
            return {}  # Another branch may not have it.
        self.require()
        found = self.format.list_files(self.path)
        if self.record.followed:
            return {name: status for name, status in found.items() if status.st_size}
        retired = self.path / _RETIRED
        if self.is_ours and retired.is_dir() and not retired.is_symlink():
            for name, found_file in files.files_below(retired, _RETIRED):
                if name.endswith(_ENDING):
                    with suppress(FileNotFoundError):
                        found[name] = found_file.stat(follow_symlinks=False)
        return found

    def is_in_step(self, entry: SyncedFile, memory: Memory | None) -> bool:
        return not (
            (entry.waiting or entry.agreed).version != checksums.version(memory)
            or (entry.dispute and entry.dispute.settled == self.is_open(entry))
            or (not entry.waiting and self._is_misplaced(entry, memory))
            or self._awaits_its_line(entry, memory)
        )

    def _awaits_its_line(self, entry: SyncedFile, memory: Memory | None) -> bool:
        if not memory or memory.listings == entry.listings or entry.waiting:
            return False
        return bool(entry.seen and self.format.index_name) and self.wants(entry, memory)

    def _is_misplaced(self, entry: SyncedFile, memory: Memory | None) -> bool:
        """Our layout also has a file for a retired memory."""
        return (not self.is_ours or bool(entry.heir_of)) and bool(entry.seen) != self.wants(entry, memory)

    def changed_entries(self) -> list[SyncedFile]:
        """Those whose file was edited or has gone."""
        return [
            entry
            for entry in self.entries.values()
            if entry.seen and self.files.get(entry.name) != entry.seen
        ]

    def unlinked(self) -> list[str]:
        """The files that are not yet linked to a memory."""
        known = {entry.name for entry in self.entries.values() if entry.seen}
        return [name for name in self.files if name not in known]

    def has_changed(self) -> bool:
        return bool(self.changed_entries() or self.unlinked())

    def list_members(self) -> None:
        store = self.core.store
        if record := store.folders.get(self.id):
            entries = (entry for entry in store.files.all() if entry.folder == self.id)
            ids = tuple(entry.memory_id for entry in entries if entry.seen and not is_retired(entry.name))
            if ids != record.memory_ids:
                store.folders.put(replace(record, memory_ids=ids))

    def _inside(self, name: str) -> Path:
        parts = name.split("/")
        if ".." in parts or not all(parts) or Path(name).anchor:
            raise InvalidInput("Its name leads out of the folder.")
        path = self.path
        for part in parts:
            if (path := path / part).is_symlink():
                raise InvalidInput("It is behind a symbolic link, which sync does not follow.")
        return path

    def holds(self, name: str) -> bool:
        return os.path.lexists(self.path / name)

    def read(self, name: str) -> bytes | None:
        try:
            return files.load(self._inside(name))
        except FileNotFoundError:
            return None

    def _prepared(self, name: str) -> Path:
        path = self._inside(name)
        if not self.record.followed:
            self.require()
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_retired(name) and not self.holds(keeper := f"{_RETIRED}.gitkeep"):
            # Git takes a folder that empties for one that was renamed, and misplaces what others add.
            (self.path / keeper).touch()
        return path

    def swap(self, name: str, old: bytes | None, new: bytes | None, *, durable: bool = True) -> bool:
        """Create, replace or remove a file. False, with a warning, if it is no longer as it was read."""
        path = self._inside(name) if new is None else self._prepared(name)
        if is_done := disk.swap(path, old, new, durable=durable):
            self.report.wrote(self.path_of(name), old, new)
        else:
            self.warn(name, disk.CHANGED_MEANWHILE)
        return is_done

    def rename(self, name: str, new_name: str) -> None:
        self._inside(name).rename(self._prepared(new_name))
