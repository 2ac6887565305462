"""A loaded file's sections, and parting one into what stays and what moves."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from brain_tui.markdown import generated
from brain_tui.markdown.blocks import fenced_lines, lines_of
from brain_tui.markdown.document import Document, Frame, Passage
from brain_tui.markdown.revision import Revision
from brain_tui.model.bookkeeping import INSTRUCTIONS
from brain_tui.model.caching import cached_property
from brain_tui.model.encoding import decode
from brain_tui.model.memory import tokens_in
from brain_tui.sources import files
from brain_tui.sources.documents import DocumentFile
from brain_tui.sources.locating import imported_names
from brain_tui.sources.units import Location

is_a_rule = re.compile(r"(?:^|/)\.claude/rules/|\.mdc$").search
_A_RULER_FIRST = re.compile(r"\A(#.*\n\n)---\n\n")
_LINK = re.compile(r"(?<=\]\()(?![\w+-]+:|[/#<])[^\s()]+")


class File:
    """A document of a checkout. Raises OSError or InvalidInput if it cannot be read."""

    def __init__(self, top: Path, path: Path, data: bytes | None = None) -> None:
        self.top, self.path, self.name = top, path, path.relative_to(top).as_posix()
        self.data, self.is_a_rule = files.load(path) if data is None else data, bool(is_a_rule(self.name))
        self.saved = decode(self.data)
        self.document = DocumentFile(Location(path, INSTRUCTIONS), self.saved).document

    @cached_property
    def sections(self) -> "list[Section]":
        blocks = self.document.top_blocks
        return [Section(self, self.document.heading(at)) for at, one in enumerate(blocks) if one.level]

    def within(self, outer: "Section | None") -> "Iterator[Section]":
        """The outermost sections of the file, or of a section."""
        done, end = (outer.lines.start + 1, outer.lines.stop) if outer else (0, len(self.document.lines))
        for section in self.sections:
            if done <= section.lines.start < end:
                done = section.lines.stop
                yield section

    def has_the_title(self, title: str) -> bool:
        return bool(self.sections) and key_of(self.sections[0].title) == key_of(title)

    def is_generated(self, lines: range) -> bool:
        return bool(generated.sources_of(self.document, lines))


@lru_cache(maxsize=64)
def passage_texts(text: str) -> frozenset[str]:
    return frozenset(one.text for one in Document(text.replace("\r\n", "\n")).passages)


class Section:
    def __init__(self, file: File, heading: Frame) -> None:
        self.file, self.heading, self.lines = file, heading, range(heading.start, heading.until)
        self.text = "".join(file.document.lines[heading.start : heading.until]).replace("\r\n", "\n")
        self.title, self.tokens = re.sub(r"^[\W\d]+", "", heading.text) or heading.text, tokens_in(self.text)

    @cached_property
    def _alone(self) -> Document:
        return Document(self.text)

    @property
    def passages(self) -> list[Passage]:
        return self._alone.passages

    @property
    def titles(self) -> list[str]:
        """Its own title, and those of all its subsections."""
        return [one.title for one in self.file.sections if one.lines.start in self.lines]

    def topics(self, staying: Collection[Passage]) -> list[str]:
        """The titles of the subsections that have passages besides these."""
        starts = [self.lines.start + one.start for one in self.passages if one not in staying]
        return [one.title for one in self.file.within(self) if any(at in one.lines for at in starts)]

    @property
    def may_move(self) -> bool:
        """Whether it is free of secrets, imports, generated text and tags that reach beyond it."""
        document = self.file.document
        above = (one for one in document.passages if one.start in self.lines)
        return not (
            any(at in self.lines for at, _ in document.secrets)
            or imported_names(self.text, of_any_kind=False)
            or self.file.is_generated(self.lines)
            or any(one.kind == "tag" and one.start in self.lines for one in document.top_blocks)
            or any(
                not frame.level and frame.start < self.lines.start for one in above for frame in one.frames
            )
        )

    def parted(self, staying: list[Passage], pointer: str) -> tuple[bytes, str]:
        """The file with what stays and a line that points to the rest, and that rest as a text.

        Raises WouldChangeMeaning.
        """
        heading = "".join(lines_of(self.text)[: self.heading.end - self.heading.start])
        kept = self._without([one for one in self.passages if one not in staying]) if staying else ""
        parts = filter(None, (pointer, kept.removeprefix(heading).strip("\n")))
        body = "".join(f"\n{part}\n" for part in parts)
        lines, saved = self.file.document.lines, self.file.saved
        above, below = "".join(lines[: self.lines.start]), "".join(lines[self.lines.stop :])
        rest = above + (saved.new(heading + body) if body else "")
        if below:
            rest += (saved.new("\n") if body else "") + below
        elif not body:
            rest = above.rstrip() + saved.new("\n") if above.strip() else ""
        return saved.encode(rest), self._without(staying)

    def _without(self, passages: list[Passage]) -> str:
        revision = Revision(self._alone, {one.start: str(one.start) for one in passages})
        revision.cut([str(one.start) for one in passages])
        return revision.finish().text


def as_a_page(text: str, old: str, new: str) -> str:
    """A section as a file of its own: its heading is the title, and its links lead where they did."""
    text = _A_RULER_FIRST.sub(r"\1", text.strip("\n").removesuffix("---").rstrip() + "\n")
    lines, code = lines_of(text), fenced_lines(text)
    depth = len(text) - len(text.lstrip("#"))

    def from_there(link: re.Match[str]) -> str:
        target = posixpath.join("/", posixpath.dirname(old), link[0])
        return posixpath.relpath(target, f"/{posixpath.dirname(new)}") + "/" * link[0].endswith("/")

    raised = re.compile(rf"^#{{{max(depth - 1, 0)}}}(?=#+ )")
    return "".join(
        line if at in code else _LINK.sub(from_there, raised.sub("", line)) for at, line in enumerate(lines)
    )


def slug_of(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", title).lower())[:5])[:50]


def key_of(title: str) -> str:
    """What stays of a title when a count or a remark in it changes."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\(.*?\)", "", title).lower())) or title
