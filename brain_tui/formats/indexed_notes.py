"""A folder of plain Markdown files that a MEMORY.md lists: Gemini's."""

from brain_tui.formats import claude_index
from brain_tui.formats.base import Bundle
from brain_tui.formats.notes import PlainFolder
from brain_tui.formats.source import Source


class IndexedFolder(PlainFolder):
    name = "indexed-notes"
    index_name = claude_index.NAME


FOLDER = IndexedFolder()


def read(source: Source) -> Bundle:
    return FOLDER.read(source)
