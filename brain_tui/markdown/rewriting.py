"""Which lines a change to one passage takes out and puts in. Every other line stays as it is."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from brain_tui.markdown.blocks import lines_of
from brain_tui.markdown.context import SEPARATOR, forbids
from brain_tui.markdown.document import Passage, rows_of

_RULE = re.compile(r"\s*([-*_])(?:\s*\1){2,}\s*")
_BLOCK_START = ("```", "~~~", "|", ">")


class Cutter:
    """Takes passages out of some lines, one after another."""

    def __init__(self, lines: Sequence[str], separator: str = "") -> None:
        self._lines, self._separator = lines, separator
        self.gone: set[int] = set()

    def cut(self, passage: Passage, own_gaps: Collection[int] = ()) -> set[int]:
        """The lines that go: its own, a heading or lead-in left empty, and the gap that each would double.

        `own_gaps` were added with the passage, and go in place of any other gap.
        """
        before = set(self.gone)
        self._take(passage.start, passage.end, own_gaps)
        for frame in reversed(passage.frames):
            below = self._left(range(frame.end, frame.until))
            if frame.is_label and all(self._is_gap(at) or _RULE.fullmatch(self._lines[at]) for at in below):
                self._take(frame.start, frame.end, own_gaps)
        return self.gone - before

    def needed_by(self, passage: Passage) -> set[int]:
        """What must come back with a passage, even if it went later and with another one."""
        spans = [(frame.start, frame.end) for frame in passage.frames if frame.is_label]
        needed = {at for start, end in spans for at in range(start, end)}
        for start, end in (*spans, (passage.start, passage.end)):
            for side in (self._above(start), self._below(end)):
                needed.update(_first(filter(self._is_gap, side)))
        return needed - self.gone

    def _take(self, start: int, end: int, own_gaps: Collection[int]) -> None:
        self.gone.update(range(start, end))
        above, below = _first(self._above(start)), _first(self._below(end))
        gaps_above, gaps_below = (
            list(takewhile(self._is_gap, side)) for side in (self._above(start), self._below(end))
        )
        if own_gaps:
            self.gone.update(at for at in gaps_above + gaps_below if at in own_gaps)
        elif gaps_below and (gaps_above or not above):
            self.gone.update(gaps_below if self._separator or not above else below)
        elif not below:
            self.gone.update(gaps_above)

    def _is_gap(self, at: int) -> bool:
        return self._lines[at].strip() in ("", self._separator)

    def _left(self, numbers: Iterable[int]) -> Iterable[int]:
        return (at for at in numbers if at not in self.gone)

    def _above(self, start: int) -> Iterable[int]:
        return self._left(range(start - 1, -1, -1))

    def _below(self, end: int) -> Iterable[int]:
        return self._left(range(end, len(self._lines)))


def _first(numbers: Iterable[int]) -> list[int]:
    return next(([at] for at in numbers), [])


def without(text: str, *passages: Passage) -> str:
    cutter = Cutter(lines := lines_of(text))
    for passage in passages:
        cutter.cut(passage)
    return "".join(line for at, line in enumerate(lines) if at not in cutter.gone)


def reworded(lines: Sequence[str], passage: Passage, text: str, newline: str) -> list[str]:
    """The lines of a passage with another text. Its marker, its comments and its unchanged lines stay."""
    own, rows, new = lines[passage.start : passage.end], rows_of(lines, passage), text.split("\n")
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
        indent = " " * len(passage.marker.expandtabs(4)) if is_indented else ""
        if number is not None:
            old = None if at is None or (at == 0) != (number == 0) else (own[at], rows[at].text or "")
            line = _line(new[number], passage.marker if number == 0 else indent, old, newline)
            result.append(_with_comment(line, "" if at is None or line == own[at] else rows[at].comment))
        elif at is not None and rows[at].comment:
            result.append(indent + rows[at].comment + newline)
    return _ending_as(result + list(own[done:]), own[-1], newline)


def _line(text: str, prefix: str, old: tuple[str, str] | None, newline: str) -> str:
    """A line in the manner of the one that it replaces, which is given as written and as read."""
    if not old:
        return (prefix + text if text else "") + newline
    written, read = old
    if text == read:
        return written
    if text and not prefix.strip() and _indent(text) == _indent(read) and read:
        prefix, text = _indent(written), text.lstrip(" \t")
    return (prefix + text if text else "") + written[len(written.rstrip()) :]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _with_comment(line: str, comment: str) -> str:
    text = line.rstrip()
    return f"{text} {comment}{line[len(text) :]}" if comment else line


def _ending_as(lines: list[str], last: str, newline: str) -> list[str]:
    """Every line is ended, but the last only if the old last one was."""
    ended = [line if line.endswith("\n") else line + newline for line in lines]
    return ended if last.endswith("\n") else [*ended[:-1], ended[-1].rstrip("\r\n")]


def as_lines(text: str, marker: str, newline: str) -> list[str]:
    """A text as a list item, or as it is if there is no marker."""
    first, *rest = text.split("\n")
    indent = " " * len(marker.expandtabs(4))
    return [marker + first + newline, *((indent + line if line else "") + newline for line in rest)]


class Addition(NamedTuple):
    """Lines to put in before line `at`. The passage itself starts at `offset` among them."""

    at: int
    lines: list[str]
    offset: int


def after(lines: Sequence[str], neighbour: Passage, text: str, newline: str) -> Addition:
    """A new passage below another, in its manner."""
    marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), neighbour.marker)
    is_tight = bool(marker.strip()) and neighbour.indented_until == neighbour.end
    marker = marker if marker.endswith((" ", "\t")) else "- "
    above = [] if is_tight else [newline]
    following = lines[neighbour.end] if neighbour.end < len(lines) else ""
    below = [newline] if following.strip() and not is_tight else []
    return Addition(neighbour.end, [*above, *as_lines(text, marker, newline), *below], len(above))


def under(
    lines: Sequence[str], passages: Sequence[Passage], context: str | None, text: str, newline: str
) -> Addition:
    """A new passage under its context: beside one that has it, else in a new section at the end."""
    wanted = context.split(SEPARATOR) if context else []
    if len(wanted) > 1 and not forbids(wanted[0]):
        del wanted[0]  # The title of the file that it comes from.
    kin = [passage for passage in passages if _fits(passage, wanted)]
    if kin and forbids(kin[-1].context) == forbids(context):
        return after(lines, kin[-1], text, newline)
    above = passages[-1].frames if passages else ()
    # It must not fall under the last heading, which may forbid it or speak of something else.
    wanted = wanted or (["Notes"] if above else [])
    top = 1 if above and above[0].level == 1 and forbids(above[0].text) else 2
    opening = [newline] if lines and lines[-1].strip() else []
    for level, part in enumerate(wanted, top):
        opening += [f"{'#' * min(level, 6)} {part}{newline}", newline]
    marker = "" if text.startswith(_BLOCK_START) and "\n\n" not in text else "- "
    return Addition(len(lines), [*opening, *as_lines(text, marker, newline)], len(opening))


def _fits(passage: Passage, wanted: list[str]) -> bool:
    """Whether a passage stands under these headings. With none wanted, the file's title does not count."""
    texts = [frame.text for frame in passage.frames]
    if wanted:
        return texts[-len(wanted) :] == wanted
    return texts[-1:] == ["Notes"] or all(frame.level == 1 for frame in passage.frames)
