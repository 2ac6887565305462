"""The known formats. Each row loads its module only when that is needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import shown
from brain_tui.sources import tools
from brain_tui.sources.units import Bundle, Contents, FolderFormat

if TYPE_CHECKING:
    from brain_tui.sources.source import Source


class FormatReader(Protocol):
    def recognises(self, source: "Source") -> bool: ...

    def read(self, source: "Source") -> Bundle: ...


class FormatWriter(FormatReader, Protocol):
    def render(self, contents: Contents) -> bytes | dict[str, bytes]:
        """One file, or the files of a folder by relative path."""


class Synced(FormatWriter, Protocol):
    @property
    def FOLDER(self) -> FolderFormat: ...


class Format(NamedTuple):
    name: str
    reader: Callable[[], FormatReader]
    writer: Callable[[], FormatWriter] | None = None
    synced_as: Callable[[], FolderFormat] | None = None
    folder: bool = False
    """A store is many files, not one."""
    document: bool = False
    """A store is one file, and a memory is one passage of it."""
    by_place: bool = False
    """Nothing in its files tells it apart; the table of places or `--format` names it."""

    @property
    def is_by_line(self) -> bool:
        """Whether one file of prose is cut into memories, which would also cut a secret that spans lines."""
        return self.name in ("text", "amem-markdown")


def _written(name: str, module: Callable[[], FormatWriter], *, folder: bool = False) -> Format:
    return Format(name, module, module, folder=folder)


def _synced(name: str, module: Callable[[], Synced]) -> Format:
    return Format(name, module, module, lambda: module().FOLDER, folder=True)


def _documents() -> FormatReader:
    from brain_tui.sources import documents

    return documents


# The first to recognise a source reads it, so the loosest formats come last.
FORMATS = (
    Format("amem-mirror", lambda: tools.amem_mirror, folder=True),
    Format("basic-memory", lambda: tools.basic_memory, folder=True),
    _synced("wicked-brain", lambda: tools.wicked_brain),
    _written("ai-brain", lambda: tools.ai_brain, folder=True),
    _synced("claude-memory", lambda: tools.claude_memory),
    Format("amem", lambda: tools.amem),
    Format("amem-markdown", lambda: tools.amem_markdown),
    Format("amem-json", lambda: tools.amem_json),
    Format("ai-brain-dump", lambda: tools.ai_brain_dump),
    Format("bikky", lambda: tools.bikky),
    Format("engram", lambda: tools.engram),
    Format("mem0", lambda: tools.mem0),
    Format("mcp-memory", lambda: tools.mcp_memory),
    Format("skillweave", lambda: tools.skillweave),
    _written("json", lambda: tools.backup),
    _written("jsonl", lambda: tools.json_lines),
    _written("csv", lambda: tools.spreadsheet),
    _written("text", lambda: tools.plain_text),
    _synced("markdown", lambda: tools.our_markdown),
    Format("claude-md", _documents, document=True),
    Format(
        "notes",
        lambda: tools.plain_notes.FOLDER,
        None,
        lambda: tools.plain_notes.FOLDER,
        folder=True,
        by_place=True,
    ),
    Format(
        "indexed-notes",
        lambda: tools.plain_notes.INDEXED,
        None,
        lambda: tools.plain_notes.INDEXED,
        folder=True,
        by_place=True,
    ),
    *(
        Format(name, _documents, document=True, by_place=True)
        for name in ("memory-index", "codex-memory", "hermes", "openclaw")
    ),
)
ALIASES = {
    "claude": "claude-memory",
    "claude-code": "claude-memory",
    "bikky-ui": "bikky",
    "md": "markdown",
    "tsv": "csv",
    "txt": "text",
}
BY_NAME = {row.name: row for row in FORMATS}
READABLE = tuple(sorted(BY_NAME))
WRITABLE = tuple(name for name in READABLE if BY_NAME[name].writer)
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
    load = BY_NAME[canonical(name, WRITABLE)].writer
    assert load
    return load()


def folder_format(name: str) -> FolderFormat:
    load = BY_NAME[canonical(name, SYNCABLE)].synced_as
    assert load
    return load()
