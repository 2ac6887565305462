"""What discovery, import and export answer. The field names are those of the JSON."""

import msgspec

from brain_tui.model.results import count


class Imported(msgspec.Struct, kw_only=True):
    format: str = ""
    imported: int = 0
    updated: int = 0
    unchanged: int = 0
    archived: int = 0
    """Passages that an earlier import brought in, and that their document no longer holds."""
    skipped: list[dict[str, str]] = []
    warnings: list[str] = []
    sessions: int = 0
    identities: int = 0
    relations: int = 0
    runs: int = 0
    review: int = 0
    """Open items in the queue afterwards."""
    sample: list[str] = []
    """The titles of the first few new memories."""
    dry_run: bool = False

    @property
    def message(self) -> str:
        others = {
            "session": self.sessions,
            "identity": self.identities,
            "relation": self.relations,
            "run": self.runs,
        }
        parts = [
            count(self.imported, "memory"),
            *(count(number, noun) for noun, number in others.items() if number),
        ]
        rest = {
            "updated": self.updated,
            "archived": self.archived,
            "unchanged": self.unchanged,
            "skipped": len(self.skipped),
        }
        opening = f"{'Would import' if self.dry_run else 'Imported'} {', '.join(parts)} ({self.format})"
        return "; ".join([opening, *(f"{number:,} {what}" for what, number in rest.items() if number)])


class StoreSize(msgspec.Struct, frozen=True):
    """What would arrive from a store."""

    memories: int = 0
    tokens: int = 0
    known: int = 0
    """How many of the memories are in this brain already."""


class FoundProject(msgspec.Struct, frozen=True):
    """A checkout that agents have worked in, or, with no name, the user's own files."""

    name: str | None
    path: str
    stores: list[str]
    memories: int
    followed: bool = False
    tokens: int = 0
    sizes: dict[str, StoreSize] = {}
    """The size of each store."""


class Exported(msgspec.Struct, kw_only=True):
    format: str
    memories: int
    sessions: int
    runs: int
    files: int
    path: str | None = None
    text: str | None = None
    """The export itself, when no path was given."""
