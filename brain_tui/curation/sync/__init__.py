"""Two-way sync with Markdown folders.

`rounds` finds the folders that need work, and `reconciling` does it: `arrivals` ties new files to
memories, `inward` takes in what changed there, `outward` and `writing` send out what changed here.
They load only once a folder is synced, because the UI and the hooks call `run` all the time.
"""

import builtins
from os import PathLike

from brain_tui.curation.core import Core, Progress, quietly
from brain_tui.curation.sync.report import FolderSummary, SyncReport
from brain_tui.model.bookkeeping import SyncedFolder

__all__ = ["FolderSummary", "Sync", "SyncReport"]


def _summary(folder: SyncedFolder) -> FolderSummary:
    return FolderSummary(folder.id, folder.format, folder.project, len(folder.memory_ids))


class Sync:
    def __init__(self, core: Core) -> None:
        self._core = core

    def add(
        self,
        path: str | PathLike[str],
        *,
        format: str | None = None,
        project: str | None = None,
        progress: Progress = quietly,
    ) -> SyncReport:
        """Start syncing a folder, and sync. A missing or empty one gets our Markdown layout."""
        from brain_tui.curation.sync import enrolling

        return enrolling.add(self._core, path, format, project, progress)

    def run(self, progress: Progress = quietly) -> SyncReport:
        """Sync every folder. A bad folder or file goes in `errors` and stops nothing else."""
        if not self.list():
            return SyncReport()
        from brain_tui.curation.sync import rounds

        return rounds.run(self._core, progress, SyncReport())

    def list(self) -> builtins.list[FolderSummary]:
        with self._core.reading():
            return [_summary(folder) for folder in self._core.store.folders.all()]

    def remove(self, path: str | PathLike[str]) -> FolderSummary:
        """Stop syncing a folder. Its files and its memories stay."""
        from brain_tui.curation.sync import enrolling

        return _summary(enrolling.remove(self._core, path))

    def send(self, *ids: str, query: str | None = None) -> SyncReport:
        """Write memories into the other tools' folders of their project, and keep them in step there."""
        from brain_tui.curation.editing import Targets
        from brain_tui.curation.sync import enrolling

        return enrolling.send(self._core, Targets(ids, query))
