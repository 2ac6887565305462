"""A folder of plain Markdown files that a MEMORY.md lists: Gemini's."""

from brain_tui.formats.base import Bundle
from brain_tui.formats.markdown import claude_index
from brain_tui.formats.source import Source
from brain_tui.formats.tools.notes import PlainFolder


class IndexedFolder(PlainFolder):
    name = "indexed-notes"
    index_name = claude_index.NAME


FOLDER = IndexedFolder()


def read(source: Source) -> Bundle:
    return FOLDER.read(source)
