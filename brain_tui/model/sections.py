"""The parts of a brain that a person looks at one at a time: a project, a session or a store."""

from functools import lru_cache
from typing import Literal, NamedTuple

from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.memory import Memory


class Section(NamedTuple):
    project: str | None
    """None for the global memories."""
    by: Literal["project", "session", "file"] = "project"
    key: str | None = None
    """A session's id or a store's path. None for the memories that have none."""

    def holds(self, memory: Memory) -> bool:
        if memory.project != self.project:
            return False
        return self.by == "project" or self.key == (
            memory.session if self.by == "session" else store_of(memory)
        )


class Size(NamedTuple):
    """Of the live memories of a section."""

    memories: int = 0
    tokens: int = 0
    """Of those that lie in a file."""
    synced: int = 0


def store_of(memory: Memory) -> str | None:
    """The document, folder of notes or other file that a memory came from or lies in."""
    is_from_a_file = memory.source and (memory.imported or memory.home or memory.synced)
    return store_at(memory.source, memory.source_format) if is_from_a_file else None


@lru_cache(maxsize=4096)
def store_at(source: str, format: str | None) -> str:
    if format in (*DOCUMENT_FORMATS, "amem-markdown") or not source.endswith(".md"):
        return source
    return source[: max(source.rfind("/"), source.rfind("\\"), 0)] or source


def document_of(memory: Memory) -> str | None:
    """The file that a memory is one passage of."""
    return memory.source if memory.line and memory.source_format in DOCUMENT_FORMATS else None
