"""Two-way sync with Markdown folders."""

import builtins
from os import PathLike

from brain_tui.curation.core import Core, Progress, quietly
from brain_tui.curation.sync.report import FolderSummary, SyncReport

__all__ = ["FolderSummary", "Sync", "SyncReport"]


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
        return SyncReport(errors=["Folders cannot be added yet."])

    def run(self, progress: Progress = quietly) -> SyncReport:
        return SyncReport()

    def list(self) -> builtins.list[FolderSummary]:
        with self._core.reading():
            folders = self._core.store.folders.all()
        return [FolderSummary(one.id, one.format, one.project, len(one.memory_ids)) for one in folders]

    def remove(self, path: str | PathLike[str]) -> FolderSummary:
        raise NotImplementedError

    def send(self, *ids: str, query: str | None = None) -> SyncReport:
        return SyncReport()
