"""Markdown as blocks that each know their line, and are styled only once they come into view.

A library's renderer lays out a whole text and forgets its lines. This one lets a page open at any line, mark
it or show its diff. It leaves alone what it does not know, so that no word of a note is ever hidden.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby, zip_longest
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from brain_tui.markdown.blocks import Fence, fences_in
from brain_tui.text.literal import printable
from brain_tui.tui.views.code import highlighted_lines

_LONGEST = 2_000
"""Characters of one block, so that styling and wrapping it takes no time."""
_RUN = 60
"""Lines of code or of a table that are styled together."""
_WRAPPED = range(60, 125)
"""A line of such a length was probably broken by an editor, and goes on in the next."""
_START = re.compile(
    r"(?P<indent> *)(?P<quote>(?:> ?)*)(?:(?P<heading>#{1,6}) +|(?P<rule>(?:[-*_=] *){3,}$)"
    r"|(?P<marker>[-*+•]|\d{1,9}[.)]) +(?:\[(?P<box>[ xX])\] +)?)?"
)
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`+)(?P<code>[^`].*?)(?<!`)(?P=ticks)(?!`)"
    r"|(?<![A-Za-z0-9*/])\*\*(?P<bold>(?=[^\s*/])(?:`[^`]*`|[^`])+?)(?<![\s/])\*\*"
    r"|(?<![\w*/.])\*(?P<italic>\w[^*`]*?)(?<![\s/_-])\*(?![\w*])"
    r"|(?<![^\s(])_(?P<emphasis>[^\W_][^_`]*?)(?<!\s)_(?![^\s.,;:!?)])"
    r"|~~(?P<strike>\w[^~]*?)~~"
    r"|(?<![\w\]])\[(?P<link>[^\[\]]+)\]\((?P<target>[^()\s]+)\)"
)
_CELL = re.compile(r"(?:\\.|`[^`]*`|[^|])*\|?")
_UNDERLINE = re.compile(r"[-|: ]*-[-|: ]*")


class ShownBlock(NamedTuple):
    row: int
    """Its first line in the text, from 0."""
    source: str
    styled: Callable[[], Text]
    lead: str = ""
    """Its indent and marker."""
    columns: Callable[[], list[int]] | None = None
    """For a row of a table, whose cells are parted by tabs, the width that each column wants."""
    is_rule: bool = False

    def lines(self, text: Text, console: Console, width: int) -> list[Text]:
        """`text` is what `styled` gave, perhaps with more picked out."""
        lead = self.lead[-(width // 2) :]
        if self.is_rule:
            return [Text(lead + "─" * min(width - len(lead), 40), "border")]
        if self.columns:
            return _table_lines(text, _fitted(self.columns(), width), console)
        leads = Text(lead, "muted"), Text(re.sub("[^│]", " ", lead), "muted")
        wrapped = text.wrap(console, max(width - len(lead), 1), overflow="fold")
        return [Text.assemble(leads[bool(at)], line) for at, line in enumerate(wrapped)]


def inline(source: str, style: str = "") -> Text:
    text, done = Text(), 0
    for found in _INLINE.finditer(source):
        text.append(source[done : found.start()])
        done = found.end()
        if found["code"]:
            text.append(found["code"], "code")
        elif found["link"]:
            text.append_text(inline(found["link"], "underline"))
            text.append("" if found["link"] == found["target"] else f" ({found['target']})", "muted")
        elif found.lastgroup:
            text.append_text(inline(found[found.lastgroup], found.lastgroup))
    text.append(source[done:])
    text.stylize_before(style)
    return text


@lru_cache(maxsize=2048)
def blocks(text: str) -> tuple[ShownBlock, ...]:
    lines = printable(text).replace("\u2028", " ").replace("\u2029", " ").expandtabs(4).split("\n")
    fences = {fence.start: fence for fence in fences_in("\n".join(lines))}
    found: list[ShownBlock] = []
    row = 0
    while row < len(lines):
        end, last = row + 1, min(len(lines), row + _RUN)
        if fence := fences.get(row):
            end = fence.end
            found += _code(lines, fence)
        elif (
            "|" in lines[row] and end < len(lines) and "|" in lines[end] and _UNDERLINE.fullmatch(lines[end])
        ):
            while end < len(lines) and end not in fences and "|" in lines[end]:
                end += 1
            found += _table(lines, range(row, end))
        elif lines[row].strip():
            while end < last and end not in fences and _goes_on(lines[end - 1], lines[end]):
                end += 1
            found += _prose(row, lines[row:end])
        elif found and found[-1].source:
            found.append(ShownBlock(row, "", Text))
        row = end
    return tuple(found)


def rendered(text: str) -> Text:
    """All of a short text, for a place that wraps it by itself."""
    shown = (Text.assemble((one.lead, "muted"), one.styled()) for one in blocks(text)[: 3 * _RUN])
    more = [Text("… and more; Memories shows all of it", "muted")] if blocks(text)[3 * _RUN :] else []
    return Text("\n").join([*shown, *more])


def _start(line: str) -> re.Match[str]:
    found = _START.match(line)
    assert found
    return found


def _goes_on(above: str, line: str) -> bool:
    if len(above) not in _WRAPPED or above.endswith((":", "  ")) or _start(above)["heading"]:
        return False
    return bool(line.strip()) and not _start(line)[0].strip() and not line.lstrip().startswith(("**", "|"))


def _prose(row: int, lines: Sequence[str]) -> Iterator[ShownBlock]:
    start, source = _start(lines[0]), "\n".join(lines)
    lead = start["indent"] + "│ " * start["quote"].count(">")
    if start["rule"]:
        yield ShownBlock(row, source, partial(Text, "───", "border"), lead, is_rule=True)
        return
    if marker := start["marker"]:
        lead += {None: f"{marker if marker[0].isdigit() else '•'} ", " ": "☐ "}.get(start["box"], "☑ ")
    body = " ".join([lines[0][start.end() :], *map(str.strip, lines[1:])])
    style = "" if not start["heading"] else "heading" if len(start["heading"]) < 3 else "subheading"
    for at, part in enumerate(_parts(body)):
        own = source if part == body else part
        yield ShownBlock(row, own, partial(inline, part, style), " " * len(lead) if at else lead)


def _parts(text: str) -> list[str]:
    return [text] if len(text) <= _LONGEST else re.findall(rf".{{1,{_LONGEST}}}(?: |$)|.{{{_LONGEST}}}", text)


def _code(lines: Sequence[str], fence: Fence) -> Iterator[ShownBlock]:
    margin = re.split("[`~]", lines[fence.start])[0]
    if margin.strip(" >"):  # The fence opens a list item, whose marker must not go with it.
        yield from _prose(fence.start, [margin])
    indent = re.sub("[^>]", " ", margin)
    lead = indent.replace(">", "│") + "│ "
    bare = ((row, lines[row].ljust(len(indent)).removeprefix(indent)) for row in fence.code)
    own = [(row, part) for row, line in bare for part in _parts(line)]
    for _, numbered in groupby(enumerate(own), lambda entry: entry[0] // _RUN):
        run = [entry for _, entry in numbered]
        code = "\n".join(line for _, line in run)
        for at, (row, line) in enumerate(run):
            yield ShownBlock(row, line or " ", partial(_code_line, code, fence.language, at), lead)


def _code_line(code: str, language: str, at: int) -> Text:
    return highlighted_lines(code, language)[at].copy()


def _cells(line: str) -> list[Text]:
    cells = _CELL.findall(line.strip().removeprefix("|"))[:-1]
    return [inline(cell.removesuffix("|").strip().replace("\\|", "|")) for cell in cells]


def _table(lines: Sequence[str], rows: range) -> Iterator[ShownBlock]:
    @cache
    def columns() -> list[int]:
        cells = (_cells(lines[row][:_LONGEST]) for row in (rows[0], *rows[2:_RUN]))
        return [max(cell.cell_len for cell in column) for column in zip_longest(*cells, fillvalue=Text())]

    def styled(row: int) -> Text:
        text = Text("\t").join(_cells(lines[row]))
        text.stylize_before("bold" if row == rows[0] else "")
        return text

    for row in (rows[0], *rows[2:]):
        if len(lines[row]) > _LONGEST:
            yield from _prose(row, [lines[row]])
        else:
            yield ShownBlock(row, lines[row], partial(styled, row), columns=columns)


def _fitted(wanted: list[int], width: int) -> list[int]:
    """The widest columns give way."""
    room = width - 3 * (len(wanted) - 1)
    most = next((n for n in range(width, 1, -1) if sum(min(one, n) for one in wanted) <= room), 0)
    return [max(1, min(one, most)) for one in wanted] if most >= 6 else [width]


def _table_lines(text: Text, widths: list[int], console: Console) -> list[Text]:
    bar, cells = Text.assemble((" │ ", "border")), list(text.split("\t", allow_blank=True))
    cells[len(widths) - 1 :] = [bar.join(cells[len(widths) - 1 :])]
    widths = widths[: len(cells)]
    wrapped = (cell.wrap(console, size, overflow="fold") for cell, size in zip(cells, widths, strict=True))
    lines = [[part or Text() for part in line] for line in zip_longest(*wrapped)]
    for line in lines:
        for part, size in zip(line, widths, strict=True):
            part.align("left", size)
    return [bar.join(line) for line in lines]
