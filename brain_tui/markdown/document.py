"""A Markdown text, parsed once into its passages.

A passage is a top-level list item with its children, or a paragraph with the code block, table or quote
that it introduces. Its context is its headings, the tags around it and its list's lead-in.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from brain_tui.markdown.blocks import (
    MARKER,
    OWN_BLOCK,
    TAG,
    Block,
    Row,
    blocks_of,
    indent_of,
    lines_of,
    parser,
    shifted,
    without_comments,
)
from brain_tui.markdown.context import joined
from brain_tui.model.caching import cached_property
from brain_tui.model.memory import title_of
from brain_tui.model.vocabulary import PRIVATE, REDACTED

FindSecrets = Callable[[str], Iterable[tuple[int, int, str]]]
"""Gives the start, the end and the kind of each secret of a text, in order."""

_INTRODUCES = re.compile(r"[:：][*_ ]*$")
_ALL_BOLD = re.compile(r"\W{0,4}?(\*\*|__)[^*_\n]*[^*_\n.!?]\1")
_POINTS_AHEAD = re.compile(r"(?i)\b(?:following|below|these)\b|[^.!?。`)*_]$|^\*\*[^*]+\*\* \([^()]*\)$")
_SENTENCE_END = re.compile(r"(?<=[.!?。])(?<!\d\.)(?<!\.\w\.)[*_]*\s+|\n(?=\*\*)")
_LEADING_MARKS = re.compile(r"^(?:#{1,6}\s+|>\s*|[-*+•]\s+|\[[ xX]\]\s+)+")
_NO_TEXT = re.compile(r"\s*(?:`{3,}.*|~{3,}.*|[\W_]*)")
_CONDITION = re.compile(r"""\b(?:if|when|unless|condition)=(?:"[^"]*"|'[^']*')""")
_HTML_TAGS = frozenset({"details", "summary", "div", "p", "br", "hr", "img", "center", "table", "tr", "td"})
_FIGURES = ("fence", "code", "table", "quote")
_LEAD_IN_LENGTH, _LONGEST_STYLED = 120, 2_000
_TITLE_WORDS = 4
"""From this many words on, a title that is alone in its file is a passage."""


class Frame(NamedTuple):
    """A heading, tag or lead-in on the lines from `start` to `end`. It governs those up to `until`."""

    markdown: str
    start: int = 0
    end: int = 0
    until: int = 0
    level: int = 0
    """The level of a heading; 0 for the others."""
    is_label: bool = True
    """Its lines say nothing on their own, so they go when nothing is left under them."""

    @property
    def text(self) -> str:
        return plain(self.markdown)


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    """The text without its list marker, indent, comments and secrets."""
    frames: tuple[Frame, ...] = ()
    context: str | None = None
    prefix: str = ""
    """The indent and list marker of its first line."""
    indented_until: int = 0
    """Where a list item's own lines end. A figure that it introduces may follow."""
    list: int = -1
    """The line on which an item's list starts."""

    @property
    def marker(self) -> str:
        return self.prefix.strip()

    @property
    def is_step(self) -> bool:
        return self.marker[:1].isdigit()


def no_secrets(text: str) -> list[tuple[int, int, str]]:
    return []


class Document:
    """A parsed text. Lines before `first` are frontmatter, and `separator` lines part passages."""

    def __init__(
        self, text: str, find_secrets: FindSecrets = no_secrets, first: int = 0, separator: str = ""
    ) -> None:
        self.text, self.lines, self.separator = text, lines_of(text), separator
        self._find_secrets, self._first = find_secrets, first
        self.secrets: list[tuple[int, str]] = []
        """The line and the kind of each secret."""
        self.safe = self._redacted()
        """The lines with their secrets redacted. One that a secret has swallowed whole is empty."""

    def rewritten(self, text: str) -> "Document":
        """Another text of the same file, with the same frontmatter."""
        return parsed(text, self._find_secrets, self._first, self.separator)

    def _redacted(self) -> list[str]:
        parts, done, line, swallowed = list[str](), 0, 0, set[int]()
        for start, end, kind in self._find_secrets(self.text):
            line += self.text.count("\n", done, start)
            self.secrets.append((line, kind))
            last = line + self.text.count("\n", start, end)
            swallowed.update(range(line + 1, last + 1))
            parts += [self.text[done:start], REDACTED]
            done, line = end, last
        left = iter(lines_of("".join(parts) + self.text[done:]))
        return ["" if at in swallowed else next(left) for at in range(len(self.lines))]

    @cached_property
    def private(self) -> set[int]:
        """The lines of `<private>` spans that stand alone. Like a comment, they are in no passage."""
        found = set[int]()
        for at, kind in self.secrets:
            if kind == PRIVATE and self.safe[at].rstrip() == REDACTED:
                end = next((n for n in range(at + 1, len(self.safe)) if self.safe[n]), len(self.safe))
                found.update(range(at, end))
        return found

    @cached_property
    def blocks(self) -> Sequence[Block]:
        lines, indent = list(self.safe), 0
        for at, line in enumerate(lines if self.secrets else ()):
            if at in self.private:
                lines[at] = OWN_BLOCK
            elif not line:
                lines[at] = " " * indent + "swallowed\n"  # It goes on in the block where its secret began.
            else:
                indent = len(marker[0]) if (marker := MARKER.match(line)) else indent_of(line)
                lines[at] = line if line.endswith("\n") else line + "\n"
        return blocks_of("\n" * self._first + "".join(lines[self._first :]))

    @cached_property
    def top_blocks(self) -> list[Block]:
        """The outermost blocks. Two spaces under `1.` count as inside, though CommonMark wants three."""
        found, child_indent = list[Block](), None
        for block in (block for block in self.blocks if not block.depth):
            indent = indent_of(self.safe[block.start])
            if child_indent is not None and indent >= child_indent and block.kind != "tag":
                found[-1] = found[-1]._replace(end=block.end)
            else:
                found.append(block)
                child_indent = indent + 2 if block.kind == "item" else None
        return found

    @cached_property
    def heading_lines(self) -> list[int]:
        return [block.start for block in self.top_blocks if block.level]

    @cached_property
    def passages(self) -> list[Passage]:
        return [one for one in (self._entries() if self.separator else self._passages()) if one.text]

    def _entries(self) -> Iterator[Passage]:
        edges = (at for at, line in enumerate(self.safe) if line.strip() == self.separator)
        for above, below in pairwise([-1, *edges, len(self.lines)]):
            if filled := [at for at in range(above + 1, below) if self.lines[at].strip()]:
                yield self._passage([Block("paragraph", filled[0], filled[-1] + 1)])

    def _passages(self) -> Iterator[Passage]:
        blocks, headings, tags, lead_in = self.top_blocks, list[Frame](), list[Frame](), list[Frame]()
        at, frames, context = 0, tuple[Frame, ...](), None
        while at < len(blocks):
            block, end = blocks[at], at + 1
            lead_in = lead_in if block.kind in ("item", "html") else []
            if block.kind == "heading":
                headings = [frame for frame in headings if frame.level < block.level]
            if frames != (*headings, *tags, *lead_in):
                frames = (*headings, *tags, *lead_in)
                context = joined(frame.text for frame in frames)
            if block.kind == "heading":
                headings.append(self.heading(at))
                if self._stands_alone(headings[-1], at):
                    yield self._passage([block], frames, context)
            elif block.kind == "tag":
                tags = self._open_tags(tags, block)
            elif block.kind != "rule":
                passage = self._passage([block], frames, context)
                if (end := self._end_of_figures(at, passage)) > at + 1:
                    passage = self._passage(blocks[at:end], frames, context)
                elif block.kind == "paragraph":
                    lead_in = self._lead_in(passage, at)
                if not (block.kind == "paragraph" and lead_in and lead_in[0].is_label):
                    yield passage
            at = end

    def rows_of(self, passage: Passage) -> list[Row]:
        """A passage's lines without their indent and marker."""
        own, width = range(passage.start, passage.end), len(passage.prefix.expandtabs(4))
        rows = without_comments([self.safe[at].rstrip() for at in own])
        for at, (text, comment) in zip(own, rows, strict=True):
            if not self.safe[at] or at in self.private:
                text = None
            elif text is not None and at < passage.indented_until:
                text = shifted(text, -width) if at > passage.start else text[len(passage.prefix) :]
            rows[at - passage.start] = Row(text, comment)
        return rows

    def _passage(
        self, blocks: Sequence[Block], frames: tuple[Frame, ...] = (), context: str | None = None
    ) -> Passage:
        head, end, line = blocks[0], blocks[-1].end, self.safe[blocks[0].start]
        prefix, until = "", 0
        if marker := MARKER.match(line) if head.kind == "item" else None:
            prefix, until = marker[0], head.end
        elif head.margin:
            prefix, until = line[: len(line) - len(line.lstrip())][: head.margin], end
        passage = Passage(head.start, end, "", frames, context, prefix, until, head.list)
        text = "\n".join(row.text for row in self.rows_of(passage) if row.text is not None).strip("\n")
        return passage._replace(text=text if "\n" in text and not marker else text.strip())

    def _end_of_figures(self, at: int, head: Passage) -> int:
        """The number of the first block after a passage and the figures that it introduces."""
        blocks, end = self.top_blocks, at + 1
        while end < len(blocks) and blocks[end].kind in _FIGURES and blocks[at].kind in ("paragraph", "item"):
            if not (_INTRODUCES.search(head.text) or (blocks[at].kind == "paragraph" and end == at + 1)):
                break
            end += 1
        return end

    def heading(self, at: int) -> Frame:
        """The heading that is the top block of this number."""
        blocks, block = self.top_blocks, self.top_blocks[at]
        rows = without_comments([line.rstrip() for line in self.safe[block.start : block.end]])
        *underlined, last = (row.text or "" for row in rows)
        text = " ".join(underlined) or re.sub(r"^\s*#+|\s#+\s*$", "", last)
        later = (blocks[after] for after in range(at + 1, len(blocks)))
        until = next((other.start for other in later if 0 < other.level <= block.level), len(self.lines))
        return Frame(text.strip(), block.start, block.end, until, block.level)

    def _stands_alone(self, heading: Frame, at: int) -> bool:
        """Whether a heading has nothing under it, and more to say than a name such as "Notes"."""
        below = (block for block in self.top_blocks[at + 1 : at + 3] if block.start < heading.until)
        is_empty = all(block.kind == "rule" for block in below)
        return is_empty and not (len(self.top_blocks) == 1 and is_title(heading)) and " " in heading.text

    def _open_tags(self, tags: list[Frame], block: Block) -> list[Frame]:
        """A tag such as `<never>` is a heading for what stands inside it."""
        tag = TAG.fullmatch(self.safe[block.start])
        if not tag or tag[2].lower() in _HTML_TAGS or tag[0].rstrip().endswith("/>"):
            return tags
        name = tag[2].replace("_", " ")
        if tag[1]:
            return [frame for frame in tags if not f"{frame.markdown} ".startswith(f"{name} ")]
        name = " ".join([name, *_CONDITION.findall(tag[0])])
        return [*tags, Frame(name, block.start, block.end, len(self.lines), is_label=False)]

    def _lead_in(self, paragraph: Passage, at: int) -> list[Frame]:
        """The frame, if any, that a paragraph gives the list after it."""
        blocks, after = self.top_blocks, at + 1
        while after < len(blocks) and blocks[after].kind == "html":
            after += 1
        if after == len(blocks) or blocks[after].kind != "item":
            return []
        *earlier, last = _SENTENCE_END.split(paragraph.text)
        is_label = bool(_INTRODUCES.search(last) or _ALL_BOLD.fullmatch(last))
        is_short = len(last) <= _LEAD_IN_LENGTH
        if not (is_label or (is_short and _POINTS_AHEAD.search(last))):
            return []
        rest = (blocks[number] for number in range(after, len(blocks)))
        below = takewhile(lambda block: block.kind in ("item", "html", *_FIGURES), rest)
        until = max(block.end for block in below if block.kind == "item")
        is_label = is_label and is_short and not earlier
        return [Frame(last, paragraph.start, paragraph.end, until, is_label=is_label)]


parsed = lru_cache(maxsize=8)(Document)


def passages_of(text: str) -> list[Passage]:
    """The passages of a memory's text, which has neither frontmatter nor secrets."""
    return Document(text).passages


def is_a_label(markdown: str) -> bool:
    """Whether a text above a list would be its lead-in, and no passage of its own."""
    return [one.context for one in passages_of(f"{markdown}\n\n- item")] == [plain(markdown)]


def is_a_bold_label(passage: Passage) -> bool:
    """Whether a paragraph is a few bold words that serve as a heading."""
    return not passage.marker and bool(_ALL_BOLD.fullmatch(passage.text))


def is_title(frame: Frame) -> bool:
    return frame.level == 1 and len(frame.text.split()) < _TITLE_WORDS


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """A line of Markdown without its marks."""
    if len(markdown) <= _LONGEST_STYLED and re.search(r"[*_`\[\\&]", markdown):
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
