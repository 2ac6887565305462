"""What the steps of syncing one folder share."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.sync.folder import Folder, in_use, is_retired
from brain_tui.curation.sync.report import SyncReport
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.memory import Memory


@dataclass
class Visit:
    core: Core
    folder: Folder
    report: SyncReport
    now: datetime
    files: dict[str, str]
    """The digest of each file, by name."""
    ties: dict[str, SyncedFile]
    """By memory id, as they were when the visit began."""
    touched: list[str] = field(default_factory=list)
    """The memories that the folder added or changed."""
    unreadable: list[str] = field(default_factory=list)
    """Errors that will stay as they are until the file changes."""

    def belongs(self, tie: SyncedFile, memory: Memory) -> bool:
        replaced = self.core.store.memories.get(tie.heir_of) if tie.heir_of else None
        return self.folder.admits(memory) and not (replaced and not replaced.superseded_by)

    def wants_file(self, tie: SyncedFile, memory: Memory | None) -> bool:
        return memory is not None and in_use(memory) and self.belongs(tie, memory)

    def is_open(self, tie: SyncedFile) -> bool:
        """Whether its dispute is in the queue."""
        finding = tie.dispute and self.core.store.findings.get(tie.dispute.finding)
        return bool(finding and not finding.dismissed)

    def fail(self, name: str, error: Exception) -> None:
        self.report.errors.append(self.folder.problem(name, error))

    def warn(self, name: str, warning: str) -> None:
        self.report.warnings.append(f"{self.folder.path / name}: {warning}")


def list_members(core: Core, folder_id: str) -> None:
    if folder := core.store.folders.get(folder_id):
        ties = (tie for tie in core.store.files.all() if tie.folder == folder_id)
        ids = tuple(tie.memory_id for tie in ties if tie.seen and not is_retired(tie.name))
        if ids != folder.memory_ids:
            core.store.folders.put(replace(folder, memory_ids=ids))
