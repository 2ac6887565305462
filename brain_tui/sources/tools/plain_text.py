"""Plain text: one memory to a line, list item or paragraph, with its date if a chat assistant gave one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from brain_tui.markdown.blocks import as_lines
from brain_tui.markdown.document import Passage, passages_of
from brain_tui.sources import files
from brain_tui.sources.mapping import adapt, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents

_SUFFIXES = (".txt", ".text", "")
_DATE = (
    r"\[((?=[^\]]*\b(?:19|20)\d\d)[\w ,./:+-]{4,40}|(?i:(?:date )?unknown(?: date)?|no date|undated|n/a))\]"
)
_DATED = re.compile(rf"{_DATE}(?![(\[])[ \t\xa0]*(?:[-–—:.][ \t\xa0]+)?")
_DATED_LINE = re.compile(rf"^[ \t]*(?:[-*•]|\d+[.)])?[ \t\xa0]*{_DATE}(?![(\[])", re.MULTILINE)
_BOLD_HEADING = re.compile(r"^\*\*([^*\n]*[^*\n.!?])\*\*\r?$", re.MULTILINE)
_WRAPPED_FROM = 50
"""The length in characters from which a line may have been wrapped."""


def _is_a_summary(text: str) -> bool:
    """Whether a text is paragraphs under bold headings, as in a chat assistant's summary."""
    has_headings = _BOLD_HEADING.match(text.lstrip()) and _BOLD_HEADING.findall(text)[1:]
    return bool(has_headings) and not any(passage.marker for passage in passages_of(text))


def _is_a_dated_list(text: str) -> bool:
    return 0 < sum(map(bool, map(str.strip, text.split("\n")))) <= 2 * len(_DATED_LINE.findall(text))


def recognises(source: Source) -> bool:
    """True for plain text, a dated list or a summary. Other Markdown and lists are notes or documents."""
    is_markdown = files.is_markdown(source.path.name)
    if not source.named or source.is_database or not (is_markdown or source.path.suffix.lower() in _SUFFIXES):
        return False
    if source.first_rows or source.document is not None or source.fault or source.header.rest:
        return False
    if _is_a_dated_list(source.pasted) or _is_a_summary(source.pasted):
        return True
    return not (is_markdown or (source.is_a_file and any(one.marker for one in passages_of(source.text))))


def read(source: Source) -> Bundle:
    bundle = source.bundle("text")
    is_a_summary = _is_a_summary(source.pasted)
    for passage in passages_of(_BOLD_HEADING.sub(r"# \1", source.pasted) if is_a_summary else source.pasted):
        for line, text in _entries(passage):
            dated = _DATED.match(text)
            given = {"content": text[dated.end() :] if dated else text, "context": passage.context}
            given["created"] = dated[1] if dated and any(map(str.isdigit, dated[1])) else None
            with skipping(bundle, where := f"{source.path}:{line + 1}"):
                bundle.units.append(adapt(source.keys.of(given["content"]), where, given))
    return bundle


def _entries(passage: Passage) -> Iterator[tuple[int, str]]:
    """The memories in a passage, with their lines. A paragraph that was not wrapped has one to a line."""
    lines = passage.text.split("\n")
    is_wrapped = any(
        len(one) >= _WRAPPED_FROM and one.rstrip()[-1:] not in ".!?" and other[:1].islower()
        for one, other in pairwise(lines)
    )
    has_more = any(not line.strip() or line.startswith(("```", "~~~", "|", ">")) for line in lines)
    is_whole = bool(passage.marker) or is_wrapped or has_more
    starts = [at for at, line in enumerate(lines) if not at or _DATED.match(line) or not is_whole]
    for start, end in pairwise([*starts, len(lines)]):
        yield passage.start + start, "\n".join(lines[start:end])


def render(contents: Contents) -> bytes:
    """The memories as one Markdown list."""
    return "".join(line for one in contents.memories for line in as_lines(one.content, "- ", "\n")).encode()
