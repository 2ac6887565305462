"""A synced document on disk, and the text that each of its passages should have."""

import os
from abc import ABC
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checkout.naming import real, work_tree_of
from brain_tui.model.bookkeeping import Agreed, SyncedFile
from brain_tui.model.errors import NotFound
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.sync.container import Container

NO_FILE = "no file"
"""The digest of a document that is not there."""


class DocumentFile(Container, ABC):
    """An entry's `agreed` holds the digests of its passage and of the text that the passage stands for."""

    @property
    def name(self) -> str:
        return self.path.name

    def path_of(self, name: str) -> str:
        return self.id

    @property
    def target(self) -> Path | None:
        """The file to read and write. None if it has become a link to one that is not for us to follow."""
        if not self.path.is_symlink():
            return self.path
        target = real(self.path)
        is_text = target.name == self.name or files.is_markdown(target.name)
        return target if is_text and str(target) not in self.core.store.folders else None

    def listing(self) -> dict[str, os.stat_result]:
        try:
            return {self.name: target.stat()} if (target := self.target) else {}
        except (FileNotFoundError, NotADirectoryError):
            self.require_checkout()
        has_passages = bool(self.record.memory_ids)
        if has_passages and not (
            self.record.followed or self.path.parent.is_dir() or work_tree_of(self.path)
        ):
            if self.record.is_index:
                return {}  # Its folder says that it is missing.
            raise NotFound(
                f"The folder of {self.id} is missing, so it was not synced. "
                "Bring it back, or `brain sync remove` it."
            )
        return {}

    def read(self) -> bytes | None:
        return files.load(self.id) if self.listing() else None

    def has_changed(self) -> bool:
        return self.files.get(self.name, NO_FILE) != self.record.digest

    def text_for(self, entry: SyncedFile, memory: Memory | None) -> str | None:
        """While a question about a passage is open, the file keeps the text in question."""
        if memory and (disputed := self.disputed_text(entry)):
            return disputed
        return memory.content if memory and self.wants(entry, memory) else None

    def disputed_text(self, entry: SyncedFile) -> str | None:
        finding = self.core.store.findings.get(entry.dispute.finding) if entry.dispute else None
        is_open = finding and not finding.dismissed
        return finding.proposal.fields.get("content") if finding and finding.proposal and is_open else None

    def is_settled(self, entry: SyncedFile, memory: Memory | None) -> bool:
        """Whether a question is open that the person has answered some other way."""
        disputed = self.disputed_text(entry)
        return bool(disputed) and (not memory or (self.wants(entry, memory) and memory.content == disputed))

    def is_in_step(self, entry: SyncedFile, memory: Memory | None) -> bool:
        text = self.text_for(entry, memory)
        return entry.agreed.version == (digest(text) if text else "") and not self.is_settled(entry, memory)


def agreeing(entry: SyncedFile, passage: str | None, text: str | None, blocks: int = 1) -> SyncedFile:
    """The entry once its passage stands for `text`, or once both are gone."""
    seen = digest(passage) if passage else ""
    return entry.but(
        name=seen or entry.name,
        agreed=Agreed(seen, digest(text) if text else ""),
        blocks=blocks if passage else entry.blocks,
        dispute=entry.dispute and replace(entry.dispute, digest=seen),
    )
