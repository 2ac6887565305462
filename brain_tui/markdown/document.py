"""The passages of a Markdown text.

A passage is a top-level list item with its children, or a paragraph with the code block, table or quote
that it introduces. Its context is its headings and its list's lead-in.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from brain_tui.markdown.blocks import (
    MARKER,
    TAG,
    Block,
    Row,
    blocks_of,
    indent_of,
    lines_of,
    parser,
    without_comments,
)
from brain_tui.markdown.context import joined
from brain_tui.model.memory import title_of

_INTRODUCES = re.compile(r"[:：][*_ ]*$")
_ALL_BOLD = re.compile(r"\W{0,4}?(\*\*|__)[^*_\n]*[^*_\n.!?]\1")
_POINTS_AHEAD = re.compile(r"\b(?:following|below|these)\b|[^.!?。`)*_]$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?。])(?<!\d\.)(?<!\.\w\.)[*_]*\s+|\n(?=\*\*)")
_LEADING_MARKS = re.compile(r"^(?:#{1,6}\s+|>\s*|[-*+•]\s+|\[[ xX]\]\s+)+")
_NO_TEXT = re.compile(r"\s*(?:`{3,}.*|~{3,}.*|[\W_]*)")
_HTML_TAGS = frozenset({"details", "summary", "div", "p", "br", "hr", "img", "center", "table", "tr", "td"})
_LEAD_IN_LENGTH = 120
_STATEMENT_WORDS = 4
"""From this many words on, a heading with nothing under it is a passage itself."""


class Frame(NamedTuple):
    """A heading or lead-in on the lines from `start` to `end`. It governs those up to `until`."""

    text: str
    start: int
    end: int
    until: int
    level: int = 0
    """Of a heading; 0 for a lead-in."""
    is_label: bool = True
    """Its lines say nothing on their own, so they go when nothing is left under them."""


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    """Without its list marker, indent and comments."""
    frames: tuple[Frame, ...] = ()
    marker: str = ""
    indented_until: int = 0
    """Where a list item's own lines end. A figure that it introduces may follow."""
    blocks: int = 1

    @property
    def context(self) -> str | None:
        return joined(frame.text for frame in self.frames)


class Known(NamedTuple):
    """Texts that are memories already. They keep their bounds whatever is added or removed around them."""

    blocks: Callable[[str], int] = lambda text: 0
    """The number of blocks that a text spans; 0 for one that is not known."""
    runs: frozenset[int] = frozenset()
    """Those numbers that are above 1."""

    def has(self, text: str) -> bool:
        return self.blocks(text) > 0


NOTHING_KNOWN = Known()


def passages_of(text: str, first: int = 0, known: Known = NOTHING_KNOWN) -> list[Passage]:
    """In order, leaving out the lines before `first`, which are frontmatter."""
    lines = lines_of(text)
    blocks = _blocks_from(lines, first)
    found: list[Passage] = []
    headings: list[Frame] = []
    tags: list[Frame] = []
    lead_in: list[Frame] = []
    at = 0
    while at < len(blocks):
        block, used = blocks[at], 1
        if block.kind not in ("item", "html"):
            lead_in = []
        if block.kind == "heading":
            headings = [frame for frame in headings if frame.level < block.level]
            heading = _heading(lines, blocks, at)
            own = _passage(lines, [block])
            if _is_a_statement(heading, blocks, at) or known.has(own.text):
                found.append(own._replace(frames=(*headings, *tags)))
            headings.append(heading)
        elif block.kind == "tag":
            tags = _open_tags(tags, lines, block)
        elif block.kind != "rule":
            passage = _widest(lines, blocks, at, known)
            used, frames = passage.blocks, (*headings, *tags, *lead_in)
            leading = _lead_in(passage, blocks, at, known) if block.kind == "paragraph" else None
            lead_in = [leading] if leading else lead_in
            if passage.text and not (leading and leading.is_label):
                found.append(passage._replace(frames=frames))
        at += used
    return found


def passage_between(text: str, first: int, start: int, end: int) -> Passage | None:
    """The lines as one passage, unless a block reaches across their edge or a heading lies among them."""
    lines = lines_of(text)
    blocks = [block for block in _blocks_from(lines, first) if block.end > start and block.start < end]
    if not blocks or (blocks[0].start, blocks[-1].end) != (start, end) or blocks[0].kind in ("rule", "tag"):
        return None
    has_heading = len(blocks) > 1 and any(block.kind in ("heading", "tag") for block in blocks)
    passage = _passage(lines, blocks)
    return passage if passage.text and not has_heading else None


def _blocks_from(lines: list[str], first: int) -> Sequence[Block]:
    return blocks_of("\n" * first + "".join(lines[first:]))


def entries_of(text: str, separator: str) -> list[Passage]:
    """The passages of a file whose entries are parted by lines that hold only the separator."""
    lines = lines_of(text)
    edges = [-1, *(at for at, line in enumerate(lines) if line.strip() == separator), len(lines)]
    filled = ([at for at in range(above + 1, below) if lines[at].strip()] for above, below in pairwise(edges))
    found = (_passage(lines, [Block("paragraph", rows[0], rows[-1] + 1)]) for rows in filled if rows)
    return [passage for passage in found if passage.text]


def rows_of(lines: Sequence[str], passage: Passage) -> list[Row]:
    own = [line.rstrip() for line in lines[passage.start : passage.end]]
    rows = without_comments(own)
    width = len(passage.marker.expandtabs(4))
    for at, (text, comment) in enumerate(rows[: max(0, passage.indented_until - passage.start)]):
        if text is not None:
            bare = " " * (indent_of(text) - width) + text.lstrip(" \t") if at else text[len(passage.marker) :]
            rows[at] = Row(bare, comment)
    return rows


def _passage(lines: list[str], blocks: Sequence[Block]) -> Passage:
    head = blocks[0]
    marker = MARKER.match(lines[head.start]) if head.kind == "item" else None
    passage = Passage(head.start, blocks[-1].end, "", blocks=len(blocks))
    if marker:
        passage = passage._replace(marker=marker[0], indented_until=head.end)
    text = "\n".join(row.text for row in rows_of(lines, passage) if row.text is not None).strip("\n")
    return passage._replace(text=text if "\n" in text and not marker else text.strip())


def _widest(lines: list[str], blocks: Sequence[Block], at: int, known: Known) -> Passage:
    """The passage that starts at a block, with the figures that it introduces."""
    for count in sorted(known.runs, reverse=True):
        run = _passage(lines, blocks[at : at + count])
        if known.blocks(run.text) == count:
            return run
    head = _passage(lines, blocks[at : at + 1])
    has_colon = bool(_INTRODUCES.search(head.text))
    if not (blocks[at].kind == "paragraph" or (blocks[at].kind == "item" and has_colon)):
        return head
    end = at + 1
    while end < len(blocks) and blocks[end].kind == "figure" and (has_colon or end == at + 1):
        if known.has(_passage(lines, blocks[end : end + 1]).text):
            break
        end += 1
    choices = [_passage(lines, blocks[at:last]) for last in range(end, at + 1, -1)] + [head]
    return next((choice for choice in choices if known.has(choice.text)), choices[0])


def _heading(lines: list[str], blocks: Sequence[Block], at: int) -> Frame:
    block = blocks[at]
    own = [
        row.text or "" for row in without_comments([line.rstrip() for line in lines[block.start : block.end]])
    ]
    text = " ".join(own[:-1]) or re.sub(r"^\s*#+|\s#+\s*$", "", own[0])
    later = (blocks[after] for after in range(at + 1, len(blocks)))
    until = next((other.start for other in later if 0 < other.level <= block.level), len(lines))
    return Frame(plain(text), block.start, block.end, until, block.level)


def _is_a_statement(heading: Frame, blocks: Sequence[Block], at: int) -> bool:
    below = (block for block in blocks[at + 1 : at + 3] if block.start < heading.until)
    return all(block.kind == "rule" for block in below) and len(heading.text.split()) >= _STATEMENT_WORDS


def _open_tags(tags: list[Frame], lines: list[str], block: Block) -> list[Frame]:
    """A tag such as `<never>` is a heading for what stands inside it."""
    tag = TAG.fullmatch(lines[block.start])
    if not tag or tag[2].lower() in _HTML_TAGS or tag[0].rstrip().endswith("/>"):
        return tags
    name = tag[2].replace("_", " ")
    if tag[1]:
        return [frame for frame in tags if frame.text != name]
    return [*tags, Frame(name, block.start, block.end, len(lines), is_label=False)]


def _lead_in(passage: Passage, blocks: Sequence[Block], at: int, known: Known) -> Frame | None:
    """The frame that a paragraph gives the list after it. A paragraph that says more is also a passage."""
    after = at + 1
    while after < len(blocks) and blocks[after].kind == "html":
        after += 1
    if passage.blocks > 1 or after == len(blocks) or blocks[after].kind != "item":
        return None
    *earlier, last = _SENTENCE_END.split(passage.text)
    is_label = bool(_INTRODUCES.search(last) or _ALL_BOLD.fullmatch(last))
    if not is_label and not (_POINTS_AHEAD.search(last) and len(last) <= _LEAD_IN_LENGTH):
        return None
    while after < len(blocks) and blocks[after].kind in ("item", "html", "figure"):
        after += 1
    is_label = is_label and not earlier and len(last) <= _LEAD_IN_LENGTH and not known.has(passage.text)
    return Frame(plain(last), passage.start, passage.end, blocks[after - 1].end, is_label=is_label)


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """A line of Markdown without its marks."""
    if re.search(r"[*_`\[\\&]", markdown):
        tokens = parser().parseInline(markdown)[0].children or []
        # `__init__.py` is a name, not bold type.
        parts = (token.markup if token.markup == "__" else token.content for token in tokens)
        breaks = (token.type.endswith("break") for token in tokens)
        markdown = "".join(" " if is_break else part for part, is_break in zip(parts, breaks, strict=True))
    return " ".join(markdown.split())


def plain_title(content: str) -> str:
    """The first line that holds text, without Markdown marks."""
    visible = (row.text or "" for row in without_comments(content.split("\n", 40)[:40]))
    line = next((line.strip() for line in visible if not _NO_TEXT.fullmatch(line)), "")
    if content.lstrip().startswith(("```", "~~~")):
        return title_of(line.lstrip("# ") or content)
    if line.startswith("|"):
        line = ", ".join(filter(None, map(str.strip, line.split("|"))))
    return title_of(plain(_LEADING_MARKS.sub("", line[:500])) or content)
