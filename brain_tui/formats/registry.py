"""The known formats.

A format's module has `read(source)`, and `recognises(source)` unless it goes by place;
a writable one has `render(contents)`, and a syncable one has `FOLDER`.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from brain_tui.formats.base import FolderFormat
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import shown


class Format(NamedTuple):
    name: str
    module: str
    folder: bool = False
    """A store is many files, not one."""
    writable: bool = False
    syncable: bool = False
    document: bool = False
    """A store is one file, and a memory is one passage of it."""
    by_place: bool = False
    """Nothing in its files tells it apart; the table of places or `--format` names it."""


# The first to recognise a source reads it, so the loosest formats come last.
FORMATS = (
    Format("amem-mirror", "amem_mirror", folder=True),
    Format("basic-memory", "basic_memory", folder=True),
    Format("wicked-brain", "wicked_brain", folder=True, writable=True, syncable=True),
    Format("ai-brain", "ai_brain", folder=True, writable=True),
    Format("claude-memory", "claude_memory", folder=True, writable=True, syncable=True),
    Format("amem", "amem"),
    Format("amem-markdown", "amem_markdown"),
    Format("amem-json", "amem_json"),
    Format("ai-brain-dump", "ai_brain_dump"),
    Format("bikky", "bikky"),
    Format("engram", "engram"),
    Format("mem0", "mem0"),
    Format("mcp-memory", "mcp_memory"),
    Format("skillweave", "skillweave"),
    Format("json", "backup", writable=True),
    Format("jsonl", "json_lines", writable=True),
    Format("markdown", "our_markdown", folder=True, writable=True, syncable=True),
    Format("claude-md", "documents", document=True),
    Format("notes", "notes", folder=True, syncable=True, by_place=True),
    Format("indexed-notes", "indexed_notes", folder=True, syncable=True, by_place=True),
    *(
        Format(name, "documents", document=True, by_place=True)
        for name in ("memory-index", "codex-memory", "hermes", "openclaw")
    ),
)
ALIASES = {"claude": "claude-memory", "claude-code": "claude-memory", "bikky-ui": "bikky", "md": "markdown"}
BY_NAME = {row.name: row for row in FORMATS}
READABLE = tuple(sorted(BY_NAME))
WRITABLE = tuple(name for name in READABLE if BY_NAME[name].writable)
SYNCABLE = tuple(name for name in READABLE if BY_NAME[name].syncable)
DOCUMENTS = tuple(name for name in READABLE if BY_NAME[name].document)


def canonical(name: str, allowed: tuple[str, ...] = READABLE) -> str:
    word = name.strip().lower().replace("_", "-")
    word = ALIASES.get(word, word)
    if word not in allowed:
        problem = "cannot be used for this" if word in READABLE else "is unknown"
        raise InvalidInput(f"The format {shown(name)} {problem}. Use one of: {', '.join(allowed)}.")
    return word


def module(name: str, allowed: tuple[str, ...] = READABLE) -> ModuleType:
    row = BY_NAME[canonical(name, allowed)]
    return import_module(f"{__package__}.{'' if row.document else 'tools.'}{row.module}")


def folder_format(name: str) -> FolderFormat:
    found: FolderFormat = module(name, SYNCABLE).FOLDER
    return found
