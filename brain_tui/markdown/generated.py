"""The parts of a document that another tool writes, and will write again."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from brain_tui.markdown.document import Document

_OPENS = re.compile(r"(?<![a-z])(?:begin|start)(?![a-z])", re.IGNORECASE)
_CLOSES = re.compile(r"(?<![a-z])(?:end|stop)(?![a-z])|^<!--\s*/", re.IGNORECASE)
_NO_TOOL = re.compile(r"prettier-ignore|markdownlint|spell", re.IGNORECASE)
_NOTICE = re.compile(
    r"(?:^\W*|\bthis (?:file|document) (?:is|was|has been) )(?:auto(?:matically)?[- ]?)?generated\b"
    r"(?=\W*$| (?:by|from|with|via|file)\b|\W+do not)"
    r"|^\W*do not (?:edit|modify)(?:\W*$|\W* (?:this file|by hand|manually|directly))"
    r"|^\W*managed by\b.*\bdo not (?:edit|modify)\b",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"\b(?:source:?|from|edit) `?([\w.~/-]*(?:\w\.\w+|/))", re.IGNORECASE)
_OPENING_BLOCKS = 3


class Generated(NamedTuple):
    start: int
    end: int
    source: str | None
    """The file that it is made from, if the document names that."""


def marked_blocks(document: Document) -> list[Generated]:
    """What stands between a pair of markers, such as `<!-- BEGIN rules -->` and `<!-- END rules -->`."""
    found, opened = [], list[tuple[int, str]]()
    for at, comment in _comments(document):
        if _NO_TOOL.search(comment):
            continue
        name = comment[4:].removesuffix("-->").strip(" /")
        twin = next(
            (one for one in reversed(opened) if _OPENS.search(one[1]) or one[1].startswith(name)), None
        )
        if twin and _CLOSES.search(comment):
            opened = opened[: opened.index(twin)]
            found.append(Generated(twin[0], at + 1, _source_in(twin[1])))
        else:
            opened.append((at, name))
    return found


def sources_of(document: Document, lines: Sequence[int]) -> list[str | None]:
    """The source files of the generated lines among `lines`; None for a source that is not named."""
    opening = (
        block
        for block in document.top_blocks[:_OPENING_BLOCKS]
        if block.kind in ("html", "quote", "paragraph")
    )
    rows = (row.strip() for block in opening for row in document.safe[block.start : block.end])
    blocks = marked_blocks(document) if lines else []
    if notice := next(filter(_NOTICE.search, rows), None):
        named = [(at, source) for at, comment in _comments(document) if (source := _source_in(comment))]
        blocks += [
            Generated(at, len(document.lines), source)
            for at, source in [*named[::-1], (0, _source_in(notice))]
        ]
    around = (next((block for block in blocks if block.start <= line < block.end), None) for line in lines)
    return list(dict.fromkeys(block.source for block in around if block))


def _comments(document: Document) -> list[tuple[int, str]]:
    """The HTML comments that stand on lines of their own, each with its line."""
    blocks = (block for block in document.blocks if block.kind == "html")
    texts = (
        (block.start, " ".join("".join(document.safe[block.start : block.end]).split())) for block in blocks
    )
    return [(at, text) for at, text in texts if text.startswith("<!--")]


def _source_in(text: str) -> str | None:
    return found[1] if (found := _SOURCE.search(text)) else None
