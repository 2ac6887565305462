"""Two-way sync with the files that agents load, and with folders in our own layout.

`running` finds the containers that need work, and `acting` does so for a person's step. The modules that read
and write load only then, because the UI and the hooks call `run` all the time.
"""

import builtins
from os import PathLike
from pathlib import Path

from brain_tui.curation.core import Core, quietly
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.errors import BrainError
from brain_tui.model.keywords import Progress
from brain_tui.model.results import FileChange
from brain_tui.sync.report import FolderSummary, SyncReport

__all__ = ["FolderSummary", "Sync", "SyncReport"]
_CANNOT_WAIT = ("hook", "tui")
"""For transcripts. The UI reads them in the background."""


def _summary(folder: SyncedFolder) -> FolderSummary:
    return FolderSummary(
        folder.id,
        folder.format,
        folder.project,
        len(folder.memory_ids),
        folder.is_uncommitted,
        folder.loading,
    )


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
        """Start syncing a folder or a document, and sync. A missing or empty folder gets our layout."""
        from brain_tui.sync import enrolling

        return self._run(progress, enrolling.add(self._core, path, format, project, progress))

    def follow(self, *paths: str | PathLike[str], progress: Progress = quietly) -> SyncReport:
        """Sync every store of the checkouts around the paths, and the user's own files. Changes no file."""
        from brain_tui.sync import following

        following.follow(self._core, paths)
        return self.run(progress)

    def unfollow(self, project: str) -> SyncReport:
        """Stop following a project, or `global`. Its files and its memories stay."""
        from brain_tui.sync import following

        following.unfollow(self._core, project)
        return self.run()

    def followed(self) -> builtins.list[str]:
        """The names of the followed projects, and `global` if the user's own files are."""
        with self._core.reading():
            return sorted({one.project or "global" for one in self._core.store.followed.all()})

    def run(self, progress: Progress = quietly) -> SyncReport:
        """Sync everything. A bad folder or file goes in `errors` and stops nothing else."""
        if self._core.caller.interface in _CANNOT_WAIT:
            return self._run(progress, SyncReport())
        report = self.read_transcripts(progress) or self._run(progress, SyncReport())
        if not self._core.caller.agent and self.followed():
            from brain_tui.sync.lessons import Lessons

            Lessons(self._core).refresh(progress)
        return report

    def read_files(self) -> SyncReport:
        """Sync, without reading transcripts."""
        return self._run(quietly, SyncReport())

    def read_transcripts(self, progress: Progress = quietly) -> SyncReport | None:
        """Sync, and record the sessions of followed projects. Nothing is done if no transcript has grown."""
        if self._core.caller.is_hook or not self.followed():
            return None
        from brain_tui.sync import transcripts

        if not (grown := transcripts.grown(self._core)):
            return None
        report = self._run(progress, SyncReport())
        try:
            transcripts.read(self._core, grown, transcripts.followed(self._core), progress)
        except BrainError as error:
            report.errors.append(str(error))
        return report

    def _run(self, progress: Progress, report: SyncReport) -> SyncReport:
        store = self._core.store
        with self._core.reading():
            is_following = len(store.followed) or any(one.followed for one in store.folders.all())
            if not (is_following or len(store.folders)):
                return report
        from brain_tui.sync import running

        if is_following:
            from brain_tui.sync import following

            following.refresh(self._core, report)
        return running.run(self._core, progress, report)

    def list(self) -> builtins.list[FolderSummary]:
        """The synced folders and documents. For a document, `files` counts its passages."""
        with self._core.reading():
            return [_summary(folder) for folder in self._core.store.folders.all() if not folder.is_index]

    def uncommitted(self, path: str | PathLike[str]) -> FileChange:
        """The lines that a file has lost and gained since the last commit."""
        from brain_tui.repository import changes
        from brain_tui.sources import files
        from brain_tui.sync.writing import Write

        self._core.require_person("read a whole document")
        file = Path(path)
        now = files.load(file) if file.exists() else None
        return FileChange(
            str(file), file.name, *Write("", changes.committed_text(file).encode(), now).lines()
        )

    def file_for(self, project: str) -> Path | None:
        """The file of a followed project in which a new memory reaches most of its agents."""
        from brain_tui.sync import destinations

        return destinations.main_file(self._core, project)

    def remove(self, path: str | PathLike[str]) -> FolderSummary:
        """Stop syncing a folder or a document. Its files and its memories stay."""
        from brain_tui.sync import enrolling

        return _summary(enrolling.remove(self._core, path))

    def send(self, *ids: str, query: str | None = None) -> SyncReport:
        """Write memories into the other tools' folders of their project, and keep them in step there."""
        from brain_tui.curation.memories.editing import Targets
        from brain_tui.sync import enrolling

        return enrolling.send(self._core, Targets(ids, query))
