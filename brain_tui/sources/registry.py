"""The table of formats. A format's module is imported only when it is used."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import shown
from brain_tui.sources.units import Bundle, Contents, FolderFormat

if TYPE_CHECKING:
    from brain_tui.sources.source import Source


class FormatReader(Protocol):
    def recognises(self, source: "Source") -> bool: ...

    def read(self, source: "Source") -> Bundle: ...


class FormatWriter(Protocol):
    def render(self, contents: Contents) -> bytes | dict[str, bytes]:
        """The bytes of one file, or of each file of a folder by relative path."""


class Format(NamedTuple):
    name: str
    module: str
    """The module that implements the format, relative to this package."""
    writable: bool = False
    synced_as: str | None = None
    """The name of the module's `FolderFormat`, if such a folder can be synced."""
    folder: bool = False
    """A store is many files, not one."""
    document: bool = False
    """A store is one file, and a memory is one passage of it."""
    by_place: bool = False
    """The format cannot be recognised by content; the table of places or `--format` names it."""

    @property
    def is_by_line(self) -> bool:
        """Whether one file of prose is cut into memories, which would also cut a secret that spans lines."""
        return self.name in ("text", "amem-markdown")

    def load(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")

    def reader(self) -> FormatReader:
        is_plain_notes = self.by_place and self.folder
        return cast(FormatReader, folder_format(self.name) if is_plain_notes else self.load())


# The first to recognise a source reads it, so the loosest formats come last.
FORMATS = (
    Format("amem-mirror", "tools.amem_mirror", folder=True),
    Format("basic-memory", "tools.basic_memory", folder=True),
    Format("wicked-brain", "tools.wicked_brain", writable=True, synced_as="FOLDER", folder=True),
    Format("ai-brain", "tools.ai_brain", writable=True, folder=True),
    Format("claude-memory", "tools.claude_memory", writable=True, synced_as="FOLDER", folder=True),
    Format("amem", "tools.amem"),
    Format("amem-markdown", "tools.amem_markdown"),
    Format("amem-json", "tools.amem_json"),
    Format("ai-brain-dump", "tools.ai_brain_dump"),
    Format("bikky", "tools.bikky"),
    Format("engram", "tools.engram"),
    Format("mem0", "tools.mem0"),
    Format("mcp-memory", "tools.mcp_memory"),
    Format("skillweave", "tools.skillweave"),
    Format("json", "tools.backup", writable=True),
    Format("jsonl", "tools.json_lines", writable=True),
    Format("csv", "tools.spreadsheet", writable=True),
    Format("tsv", "tools.tab_separated", writable=True),
    Format("text", "tools.plain_text", writable=True),
    Format("markdown", "tools.our_markdown", writable=True, synced_as="FOLDER", folder=True),
    Format("claude-md", "documents", document=True),
    Format("notes", "tools.plain_notes", synced_as="FOLDER", folder=True, by_place=True),
    Format("indexed-notes", "tools.plain_notes", synced_as="INDEXED", folder=True, by_place=True),
    Format("skills", "tools.procedures", synced_as="SKILLS", folder=True, by_place=True),
    Format("procedures", "tools.procedures", synced_as="FOLDER", folder=True, by_place=True),
    Format("memory-index", "documents", document=True, by_place=True),
    Format("codex-memory", "documents", document=True, by_place=True),
    Format("hermes", "documents", document=True, by_place=True),
    Format("openclaw", "documents", document=True, by_place=True),
)
ALIASES = {
    "claude": "claude-memory",
    "claude-code": "claude-memory",
    "bikky-ui": "bikky",
    "md": "markdown",
    "txt": "text",
}
BY_NAME = {row.name: row for row in FORMATS}
READABLE = tuple(sorted(BY_NAME))
WRITABLE = tuple(name for name in READABLE if BY_NAME[name].writable)
SYNCABLE = tuple(name for name in READABLE if BY_NAME[name].synced_as)
ONE_FILE = tuple(row.name for row in FORMATS if not (row.folder or row.document))
DOCUMENTS = tuple(name for name in READABLE if BY_NAME[name].document)


def canonical(name: str, allowed: tuple[str, ...] = READABLE) -> str:
    word = name.strip().lower().replace("_", "-")
    word = ALIASES.get(word, word)
    if word not in allowed:
        problem = "cannot be used for this" if word in READABLE else "is unknown"
        raise InvalidInput(f"The format {shown(name)} {problem}. Use one of: {', '.join(allowed)}.")
    return word


def writer(name: str) -> FormatWriter:
    return cast(FormatWriter, BY_NAME[canonical(name, WRITABLE)].load())


def folder_format(name: str) -> FolderFormat:
    row = BY_NAME[canonical(name, SYNCABLE)]
    return cast(FolderFormat, getattr(row.load(), str(row.synced_as)))
