"""Giving one passage another text, and cutting passages or smaller parts from a memory's text."""

import re
from itertools import zip_longest

from brain_tui.markdown.blocks import MARKER, as_lines, blocks_of, lines_of
from brain_tui.markdown.document import Document, Passage, passages_of
from brain_tui.markdown.revision import Revision


def without(text: str, *passages: Passage) -> str:
    revision = Revision(Document(text), {})
    revision.cut([f"line {passage.start}" for passage in passages])
    return revision.finish().text


def part_at(text: str, line: int) -> tuple[int, str]:
    """The passage on a line, and where it starts. Of a code block, table or inner list, only that row."""
    passage = next((one for one in passages_of(text) if one.start <= line < one.end), None)
    start, end = (passage.start, passage.end) if passage else (line, line + 1)
    for block in (block for block in blocks_of(text) if block.start <= line < block.end):
        if block.kind == "table" or (block.kind == "fence" and line > block.start):
            start, end = line, line + 1
        elif block.kind == "item" and block.start > start:
            start, end = block.start, block.end
    return start, "".join(lines_of(text)[start:end]).rstrip("\n")


def is_all_of(text: str, quotes: list[str]) -> bool:
    """Whether a text has nothing but headings and signs once the quotes are taken out."""
    for quote in quotes:
        text = text.replace(quote, "", 1)
    return not re.search(r"[^\W\d]", re.sub(r"(?m)^(?:#+ |\s*```|\s*~~~).*", "", text))


def replaced(text: str, line: int, quote: str, new: str) -> str:
    """The text with a quote that starts on a line replaced. With no `new`, no empty bullet is left."""
    if (at := text.find(quote, len("".join(lines_of(text)[:line])))) < 0:
        return text
    before, after = text[:at], text[at + len(quote) :]
    if new:
        return before + new + after
    document, opening, rest = Document(text), before.rpartition("\n")[2], after.partition("\n")[0]
    first = before.count("\n")
    rows, left = range(first, first + quote.count("\n") + 1), ""
    if rest.strip() or (opening.strip() and not MARKER.fullmatch(opening)):
        left = opening + rest.lstrip(" ") if rest.strip() else opening.rstrip(" ") + rest
    elif whole := next((one for one in document.passages if range(one.start, one.end) == rows), None):
        return without(text, whole)
    elif opening.strip() and re.match(r"\s*\n[ \t]+[^\s*+-]", after):
        # The item goes on, so its next line moves up behind the marker.
        left, rows = opening + after.lstrip().partition("\n")[0], range(first, rows.stop + 1)
    revision = Revision(document, {})
    revision.loosen(lambda one: one.start < rows.stop and one.end > rows.start)
    for row in rows:
        revision.hide(row, "", [left + "\n"] if left and row == first else ())
    result = revision.finish().text
    return result if text.endswith("\n") else result.removesuffix("\n")


def reworded(document: Document, passage: Passage, text: str, newline: str) -> list[str]:
    """The redacted lines of a passage with another text. A text of several blocks becomes a list item."""
    if passage.marker or document.separator or is_one_passage(text):
        return _in_place(document, passage, text, newline)
    return as_lines(text, passage.prefix + bullet_for(text), newline)


def bullet_for(text: str) -> str:
    """The list marker for a text: `*` if it starts with dashes, which one more dash could make a rule."""
    return "* " if text.startswith("--") else "- "


def is_one_passage(text: str) -> bool:
    """Whether a text can stand without a list marker. An open fence would take in what follows it."""
    return [one.text for one in passages_of(f"{text}\n\n---\n\nNext.")] == [text, "Next."]


def _in_place(document: Document, passage: Passage, text: str, newline: str) -> list[str]:
    """The lines of a passage with another text. Its marker, its comments and its unchanged lines stay."""
    own, rows, new = document.safe[passage.start : passage.end], document.rows_of(passage), text.split("\n")
    shown = [at for at, row in enumerate(rows) if row.text is not None]
    pairs: list[tuple[int | None, int | None]] = []
    from rapidfuzz.distance import Levenshtein  # A hook has no time to load it.

    for change in Levenshtein.opcodes([rows[at].text for at in shown], new):
        pairs += zip_longest(
            shown[change.src_start : change.src_end], range(change.dest_start, change.dest_end)
        )
    result: list[str] = []
    done = 0
    for at, number in pairs:
        if at is not None:
            result += own[done:at]  # Lines that are all comment.
            done = at + 1
        is_indented = passage.start + (done if at is None else at) < passage.indented_until
        is_indented = is_indented or passage.indented_until == passage.end
        indent = " " * len(passage.prefix.expandtabs(4)) if is_indented else ""
        if number is not None:
            old = None if at is None or (at == 0) != (number == 0) else (own[at], rows[at].text or "")
            line = _line(new[number], passage.prefix if number == 0 else indent, old, newline)
            result.append(_with_comment(line, "" if at is None or line == own[at] else rows[at].comment))
        elif at is not None and rows[at].comment:
            result.append(indent + rows[at].comment + newline)
    return _ending_as(
        [line for line in result + own[done:] if line], document.lines[passage.end - 1], newline
    )


def _line(text: str, prefix: str, old: tuple[str, str] | None, newline: str) -> str:
    """A line in the manner of the one that it replaces, which is given as written and as read."""
    if not old:
        return (prefix + text if text else "") + newline
    written, read = old
    if text == read:
        return written
    if text and not prefix.strip() and _indent(text) == _indent(read) and read and _indent(written):
        prefix, text = _indent(written), text.lstrip(" \t")
    return (prefix + text if text else "") + written[len(written.rstrip()) :]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _with_comment(line: str, comment: str) -> str:
    text = line.rstrip()
    return f"{text} {comment}{line[len(text) :]}" if comment else line


def _ending_as(lines: list[str], last: str, newline: str) -> list[str]:
    """The lines with line ends. The last gets one only if `last`, the old last line, had one."""
    ended = [line if line.endswith("\n") else line + newline for line in lines]
    return ended if last.endswith("\n") else [*ended[:-1], ended[-1].rstrip("\r\n")]
