"""The parts of a brain that a person looks at one at a time: a project, a session or a store."""

import re
from functools import lru_cache
from pathlib import PurePath
from typing import Literal, NamedTuple

from brain_tui.model.bookkeeping import DOCUMENT_FORMATS, PROCEDURE_FORMATS
from brain_tui.model.memory import Memory

_PROCEDURES = re.compile(r"(.*[/\\]\.\w+[/\\](?:skills|commands|agents|prompts))[/\\]")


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
    """The number and tokens of a section's live memories."""

    memories: int = 0
    tokens: int = 0
    """The tokens of the memories that lie in a file."""
    synced: int = 0


def store_of(memory: Memory) -> str | None:
    """The document, folder of notes or other file that a memory came from or lies in."""
    is_from_a_file = memory.source and (memory.imported or memory.home or memory.synced)
    return store_at(memory.source, memory.source_format) if is_from_a_file else None


@lru_cache(maxsize=4096)
def store_at(source: str, format: str | None) -> str:
    if format in (*DOCUMENT_FORMATS, "amem-markdown") or not source.endswith(".md"):
        return source
    if format in PROCEDURE_FORMATS and (found := _PROCEDURES.match(source)):
        return found[1]
    return source[: max(source.rfind("/"), source.rfind("\\"), 0)] or source


def document_of(memory: Memory) -> str | None:
    """The file that a memory is one passage of."""
    return memory.source if memory.line and memory.source_format in DOCUMENT_FORMATS else None


def name_of_file(memory: Memory) -> str:
    """The name of a memory's source file, or of its folder for a skill."""
    path = PurePath(memory.source or "")
    return path.parent.name if path.name == "SKILL.md" else path.name
