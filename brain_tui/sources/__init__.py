"""Reading and writing the files of memory tools. Nothing here changes a file.

Importing this package is cheap: a format's module, and YAML, load when first needed.
"""

from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO

from brain_tui.markdown.conflicts import split_conflict
from brain_tui.model.results import FoundProject
from brain_tui.sources import registry
from brain_tui.sources.registry import DOCUMENTS, READABLE, SYNCABLE, WRITABLE, folder_format
from brain_tui.sources.units import (
    Bundle,
    Contents,
    FolderFormat,
    Found,
    FoundStore,
    Location,
    Measure,
    Skipped,
    Unit,
)

__all__ = [
    "DOCUMENTS",
    "READABLE",
    "SYNCABLE",
    "WRITABLE",
    "Bundle",
    "Contents",
    "FolderFormat",
    "Found",
    "FoundStore",
    "Location",
    "Skipped",
    "Unit",
    "claude_index_problems",
    "detect_folder",
    "discover",
    "discover_projects",
    "folder_format",
    "read",
    "render",
    "split_conflict",
    "stores_of",
]


def read(path: Path | BinaryIO, format: str | None = None) -> list[Bundle]:
    """Every store in a file or a stream, in a store's folder, or below a folder."""
    from brain_tui.sources import recognising

    return recognising.read(path, format) if isinstance(path, Path) else recognising.read_stream(path, format)


def render(contents: Contents, format: str) -> bytes | dict[str, bytes]:
    """One file, or the files of a folder by relative path."""
    return registry.writer(format).render(contents)


def discover(home: Path, cwd: Path, measure: Measure, besides: Collection[str] = ()) -> list[FoundStore]:
    """Stores in their usual places. Never raises."""
    from brain_tui.sources import discovery

    return discovery.discover(home, cwd, measure, besides)


def discover_projects(
    home: Path, cwd: Path, measure: Measure, *, only_here: bool = False, besides: Collection[str] = ()
) -> list[FoundProject]:
    """The checkouts that agents have worked in, and the user's own files. Never raises."""
    from brain_tui.sources import discovery

    return discovery.discover_projects(home, cwd, measure, only_here=only_here, besides=besides)


def stores_of(top: Path) -> list[Path]:
    """The stores in a checkout, and those that tools keep for it."""
    from brain_tui.sources import discovery

    return discovery.stores_of(top)


def detect_folder(path: Path) -> tuple[str, Path] | None:
    """The format and memory folder of the one syncable store at or just below `path`."""
    from brain_tui.sources import recognising

    return recognising.detect_folder(path)


def claude_index_problems(folder: Path) -> list[str]:
    """What keeps Claude Code from loading all of a memory folder."""
    from brain_tui.sources import memory_index

    return memory_index.problems(folder, folder_format("claude-memory"))
