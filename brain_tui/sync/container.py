"""What sync asks of a container of memories, and the rules that hold for every kind."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from brain_tui.curation.core import Core, holding
from brain_tui.model.bookkeeping import OWN_FILES, SyncedFile, SyncedFolder
from brain_tui.model.errors import NotFound
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sync.report import SyncReport


class Container(ABC):
    """A folder of notes or a document, for the length of one look at it.

    An entry links a memory to its file or passage, and records when the two last agreed.
    """

    def __init__(self, core: Core, record: SyncedFolder, report: SyncReport) -> None:
        self.core, self.record, self.report, self.now = core, record, report, core.now()
        self.id, self.project, self.path = record.id, record.project, Path(record.id)
        self.files: dict[str, str] = {}
        """The digest of each file, by name."""
        self.entries: dict[str, SyncedFile] = {}
        """By memory id."""
        self.touched: list[str] = []
        """The memories that the files added or changed."""
        self.unreadable: list[str] = []
        """Errors that will stay as they are until a file changes."""
        self.takes_new = True
        """False while another container may yet turn out to have lost what this one gained."""

    @abstractmethod
    def path_of(self, name: str) -> str: ...

    @abstractmethod
    def listing(self) -> dict[str, os.stat_result]:
        """Its files by name. Raises if it is out of reach, which must not look like empty."""

    @abstractmethod
    def is_in_step(self, entry: SyncedFile, memory: Memory | None) -> bool:
        """Whether the entry, as last seen, is what the memory asks for."""

    @abstractmethod
    def has_changed(self) -> bool:
        """Whether `files` differ from what was last taken in."""

    @abstractmethod
    def reconcile(self, due: list[SyncedFile], progress: Progress) -> bool:
        """Take in what changed there, then write what changed here. True if another round is needed."""

    @abstractmethod
    def purge(self, entries: list[SyncedFile]) -> Callable[[], list[str]]:
        """Get ready to remove the entries. What it gives changes the files, and says what it missed."""

    @abstractmethod
    def redact(self, entries: list[SyncedFile], secrets: list[str]) -> list[str]:
        """Take secrets out of the entries. Gives what could not be reached."""

    def require_checkout(self) -> None:
        top = self.record.followed
        if top and top != OWN_FILES and not Path(top).is_dir():
            raise NotFound(
                f"{top} is missing, so it was not synced. Bring it back, or `brain project remove` it."
            )

    def is_of_project(self, memory: Memory) -> bool:
        return not self.project or memory.project in (None, self.project)

    def must_hold(self, memory: Memory) -> bool:
        """Our layout gets every memory of its project unasked; any other only what a person moved there."""
        if self.record.is_mirror:
            return memory.in_use and self.project in (None, memory.project)
        return memory.home == self.id and memory.in_use

    def belongs(self, entry: SyncedFile, memory: Memory) -> bool:
        store = self.core.store
        if (replaced := entry.heir_of and store.memories.get(entry.heir_of)) and not replaced.superseded_by:
            return False
        if self.record.is_mirror or not (memory.home or entry.moved_in):
            return self.record.is_truth or self.is_of_project(memory)
        if memory.home in (self.id, None):
            return bool(memory.home)
        # It leaves here only once it has arrived there.
        there = store.files.get(SyncedFile(str(memory.home), memory.id).id)
        return bool(entry.seen) and str(memory.home) in store.folders and not (there and there.seen)

    def wants(self, entry: SyncedFile, memory: Memory | None) -> bool:
        return memory is not None and memory.in_use and self.belongs(entry, memory)

    def replacement_for(self, memory: Memory | None) -> SyncedFile | None:
        """The entry that puts a memory's replacement here, so that the agent is not left with neither."""
        passed: list[str] = []
        while memory and memory.state == "superseded" and memory.superseded_by and memory.id not in passed:
            passed.append(memory.id)
            memory = self.core.store.memories.get(memory.superseded_by)
        if not (passed and memory and memory.in_use and self.is_of_project(memory)):
            return None
        known = self.entries.get(memory.id)
        is_loaded = not self.record.is_mirror and holding.container_of(self.core, memory.id)
        if is_loaded or (known and (known.seen or not known.heir_of)):
            return None
        return (known or SyncedFile(self.id, memory.id, created=True)).but(heir_of=passed[0])

    def is_open(self, entry: SyncedFile) -> bool:
        """Whether its dispute is in the queue."""
        finding = entry.dispute and self.core.store.findings.get(entry.dispute.finding)
        return bool(finding and not finding.dismissed)

    def fail(self, name: str, error: Exception) -> None:
        cause = f"{error.strerror or error}." if isinstance(error, OSError) else error
        self.report.errors.append(f"{self.path_of(name)}: {cause}")

    def warn(self, name: str, warning: str) -> None:
        self.report.warnings.append(f"{self.path_of(name)}: {warning}")
