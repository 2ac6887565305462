"""A synced document or folder of notes: its files, its entries, and which of those are out of step."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from brain_tui.curation.core import Core, holding, projects
from brain_tui.model.bookkeeping import OWN_FILES, SyncedFile, SyncedFolder
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.sources import files, registry
from brain_tui.sources.units import FolderFormat
from brain_tui.sync import checksums
from brain_tui.sync.report import SyncReport

NO_FILE = "no file"
"""The digest of a document that is not there."""
_FOLLOW_ANEW = "Bring it back, `brain project add` it where it is now, or `brain project remove` it."


class Container:
    """One look at a container. An entry links a memory to its unit, and records when the two last agreed.

    This is enough to tell that nothing needs doing. Reading and writing load far more, and are in subclasses.
    """

    def __init__(self, core: Core, record: SyncedFolder, report: SyncReport) -> None:
        self.core, self.record, self.report, self.now = core, record, report, core.now()
        self.id, self.project, self.path = record.id, record.project, Path(record.id)
        self.files: dict[str, str] = {}
        """The digest of each file, by name."""
        self.is_rehearsal = False
        """The writes are only planned, so a text that moves never arrives in its new file."""
        self.erased: Collection[str] = ()
        """The memories that are about to be purged."""

    @cached_property
    def entries(self) -> dict[str, SyncedFile]:
        """The container's entries, by memory id."""
        return holding.entries_in(self.core, self.id)

    @property
    def layout(self) -> FolderFormat:
        return registry.folder_format(self.record.format)

    def path_of(self, name: str) -> str:
        return self.id if self.record.is_document else f"{self.id}{os.sep}{name}"

    def listing(self) -> dict[str, os.stat_result]:
        """The status of each file, by name. A container that is out of reach raises, not to seem empty."""
        if self.record.is_document:
            if (target := self._document()) and target.exists():
                return {self.path.name: target.stat()}
        elif self.path.is_dir() and not self._leads_outside():
            return {
                name: status for name, status in self.layout.list_files(self.path).items() if status.st_size
            }
        self.require()
        return {}

    def require(self) -> None:
        """Raise if the container is out of reach. A store that only this branch or clone lacks is not."""
        top, folder = self.record.followed, self.path.parent if self.record.is_document else self.path
        if top:
            kin = (one.id for one in self.core.store.followed.where(project=self.project))
            if top != OWN_FILES and not any(Path(one).is_dir() for one in (top, *kin)):
                raise NotFound(f"{top} is missing, so it was not synced. {_FOLLOW_ANEW}")
        elif not (
            folder.is_dir()
            or work_tree_of(folder)
            or (self.record.is_document and not self.record.memory_ids)
        ):
            raise NotFound(
                f"{folder} is missing, so it was not synced. Bring it back, or `brain sync remove` it."
            )

    @property
    def has_lost_its_checkout(self) -> bool:
        return self.record.followed not in (None, OWN_FILES) and not Path(str(self.record.followed)).is_dir()

    def require_its_repository(self) -> None:
        """Raise if another repository has replaced the container's checkout. This asks git."""
        if (top := self.record.followed) and projects.is_replaced(self.core, Path(top), self.project):
            raise NotFound(f"{top} is no longer {self.project}, so it was not synced. {_FOLLOW_ANEW}")

    def _leads_outside(self) -> bool:
        """Whether a link leads the path out of its checkout, as one may after a change of branch."""
        top = Path(self.record.followed or OWN_FILES)
        if not self.path.is_relative_to(top) or real(self.path).is_relative_to(top):
            return False
        from brain_tui.repository import ownership

        return ownership.leads_outside(self.path, top)

    def _document(self) -> Path | None:
        """The file to read and write. None if it has become a link to one that is not for us to follow."""
        if (target := real(self.path)) == self.path:
            return target
        is_text = target.name == self.path.name or files.is_markdown(target.name)
        return (
            target
            if is_text and str(target) not in self.core.store.folders and not self._leads_outside()
            else None
        )

    def target(self, name: str) -> Path:
        """The path at which a file of the container is read and written. No link in a folder is followed."""
        if self.record.is_document:
            if not (target := self._document()):
                raise InvalidInput("It is a link to another file, so it was left as it is.")
            return target
        path, parts = self.path, name.split("/")
        if ".." in parts or not all(parts) or Path(name).anchor or self._leads_outside():
            raise InvalidInput("Its name leads out of the folder.")
        for part in parts:
            if (path := path / part).is_symlink():
                raise InvalidInput("It is behind a symbolic link, which sync does not follow.")
        return path

    def read(self, name: str) -> bytes | None:
        try:
            return files.load(self.target(name))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def has_changed(self) -> bool:
        """Whether `files` differ from what was last taken in."""
        if self.record.is_document:
            return self.files.get(self.path.name, NO_FILE) != self.record.digest
        return self.files != {entry.name: entry.seen for entry in self.entries.values() if entry.seen}

    def memory_of(self, entry: SyncedFile) -> Memory | None:
        return None if entry.memory_id in self.erased else self.core.store.memories.get(entry.memory_id)

    def question_on(self, entry: SyncedFile) -> Finding | None:
        finding = entry.dispute and self.core.store.findings.get(entry.dispute.finding)
        return finding if finding and not finding.dismissed else None

    def belongs(self, entry: SyncedFile, memory: Memory) -> bool:
        """Whether a memory's place is here, as long as it is in use."""
        replaced = self.core.store.memories.get(entry.heir_of) if entry.heir_of else None
        if replaced and not replaced.superseded_by:
            return False
        return memory.home == self.id or not (memory.home or entry.moved_in)

    def wanted(self, entry: SyncedFile) -> Memory | None:
        """The memory as its unit should have it. A file keeps a text while it is in question."""
        if not (memory := self.memory_of(entry)):
            return None
        if (question := self.question_on(entry)) and question.proposal:
            is_kept = question.proposal.action != "forget"
            return (
                memory.but(content=question.proposal.fields.get("content", memory.content))
                if is_kept
                else None
            )
        is_wanted = memory.in_use and self.belongs(entry, memory)
        return memory if is_wanted or (entry.seen and self._is_under_way(memory)) else None

    def _is_under_way(self, memory: Memory) -> bool:
        """A text that moves leaves here only once it has arrived there."""
        store, moving = self.core.store, self.successor(memory)
        if self.is_rehearsal or not moving.in_use or moving.home in (None, self.id):
            return False
        there = store.files.get(SyncedFile(str(moving.home), moving.id).id)
        return str(moving.home) in store.folders and not (there and there.seen)

    def successor(self, memory: Memory) -> Memory:
        """The last memory in the chain of a memory's replacements, or the memory itself if it has none."""
        passed = set[str]()
        while memory.state == "superseded" and memory.id not in passed:
            passed.add(memory.id)
            memory = self.core.store.memories.get(memory.superseded_by or "") or memory
        return memory

    def version_of(self, memory: Memory) -> str:
        return digest(memory.content) if self.record.is_document else checksums.version(memory)

    def is_in_step(self, entry: SyncedFile) -> bool:
        if not (wanted := self.wanted(entry)):
            return not entry.seen
        is_listed = self.record.is_document or wanted.listings == entry.listings
        return bool(entry.seen) and entry.agreed.version == self.version_of(wanted) and is_listed

    def lacks(self, memory: Memory) -> bool:
        """Whether a memory that has no entry here is to get one."""
        return memory.home == self.id and memory.in_use

    def due(self, ids: Iterable[str] | None = None) -> list[SyncedFile]:
        """The entries, of these memories or of all, that are out of step or have yet to be made."""
        store = self.core.store
        with self.core.reading():
            if ids is None:
                meant = (
                    store.memories.all()
                    if self.record.is_mirror
                    else self.core.group(store.memories, _home_of, self.id)
                )
                ids = dict.fromkeys([*self.entries, *(memory.id for memory in meant)])
            due: dict[str, SyncedFile] = {}
            for name in ids:
                if entry := self.entries.get(name):
                    due |= {} if self.is_in_step(entry) else {name: entry}
                elif (memory := store.memories.get(name)) and self.lacks(memory):
                    due[name] = SyncedFile(self.id, name, created=True, moved_in=not self.record.is_mirror)
            heirs = filter(None, map(self._heir_of, due.values()))
            return list(({heir.memory_id: heir for heir in heirs} | due).values())

    def _heir_of(self, entry: SyncedFile) -> SyncedFile | None:
        """The entry that puts a memory's replacement here, so that the agent is not left with neither."""
        memory = self.memory_of(entry)
        heir = self.successor(memory) if memory and entry.seen and not self.record.is_mirror else None
        if (
            not heir
            or heir is memory
            or not heir.in_use
            or heir.project not in (None, self.project or heir.project)
        ):
            return None
        known = self.entries.get(heir.id)
        if (
            heir.home
            or holding.container_of(self.core, heir.id)
            or (known and (known.seen or not known.heir_of))
        ):
            return None
        return (known or SyncedFile(self.id, heir.id, created=True)).but(heir_of=entry.memory_id)

    def fail(self, name: str, error: Exception) -> None:
        cause = f"{error.strerror or error}." if isinstance(error, OSError) else error
        self.report.errors.append(f"{self.path_of(name)}: {cause}")

    def warn(self, name: str, warning: str) -> None:
        self.report.warnings.append(f"{self.path_of(name)}: {warning}")


def _home_of(memory: Memory) -> list[str]:
    return [memory.home] if memory.home else []
