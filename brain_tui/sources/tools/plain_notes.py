"""A folder of plain Markdown files, each one memory: Serena's, Cline's memory-bank and Copilot's."""

from brain_tui.markdown import frontmatter, frontmatter_edit
from brain_tui.model.memory import Memory
from brain_tui.sources import files, memory_index
from brain_tui.sources.folders import Header, NoteFolder
from brain_tui.sources.mapping import adapt
from brain_tui.sources.units import Unit


class PlainFolder(NoteFolder):
    name = "notes"

    def is_memory(self, name: str) -> bool:
        return files.is_markdown(name) and name != self.index_name

    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit:
        return adapt(key, where, {"content": note.body}, note.values)

    def header_of(self, memory: Memory) -> Header:
        return {}

    def compose(self, memory: Memory) -> str:
        # An empty header keeps a text that looks like frontmatter from being read as that.
        is_safe = not frontmatter.parse(memory.content + "\n").body_at
        return memory.content + "\n" if is_safe else frontmatter_edit.compose({}, memory.content)


class IndexedFolder(PlainFolder):
    """Gemini's folder of notes, which a MEMORY.md lists."""

    name = "indexed-notes"
    index_name = memory_index.NAME


FOLDER = PlainFolder()
INDEXED = IndexedFolder()
