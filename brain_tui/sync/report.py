"""What a sync tells its caller."""

import msgspec

from brain_tui.model.results import count
from brain_tui.model.vocabulary import Loads


class SyncReport(msgspec.Struct, kw_only=True):
    added: int = 0
    """A count of memories in the brain, as are `updated` and `archived`."""
    updated: int = 0
    archived: int = 0
    written: int = 0
    """A count of files, as is `removed`."""
    removed: int = 0
    conflicts: int = 0
    """New items in the review queue: proposals, and edits on both sides."""
    errors: list[str] = []
    warnings: list[str] = []
    files: list[str] = []
    """The paths that were written or removed."""
    touched: list[str] = []
    """The memories that the files added or changed."""

    @property
    def changed(self) -> bool:
        return any((self.added, self.updated, self.archived, self.written, self.removed, self.conflicts))

    @property
    def message(self) -> str:
        inward = ((self.added, "added"), (self.updated, "changed"), (self.archived, "archived"))
        outward = ((self.written, "written"), (self.removed, "removed"))
        parts = [
            ", ".join(f"{count(number, noun)} {what}" for number, what in counts if number)
            for noun, counts in (("memory", inward), ("file", outward))
        ]
        parts += [
            f"{count(self.conflicts, 'conflict')} to review" if self.conflicts else "",
            count(len(self.errors), "error") if self.errors else "",
        ]
        said = "; ".join(filter(None, parts))
        return f"Synced: {said}" if said else "Everything is in step"


class FolderSummary(msgspec.Struct, frozen=True):
    path: str
    format: str
    project: str | None
    files: int
    is_uncommitted: bool = False
    loading: dict[str, Loads] = {}
    """By client, when it loads this."""
