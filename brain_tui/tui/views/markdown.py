"""Rendering Markdown as blocks that keep their line numbers and are styled only once they are in view.

Rich's renderer lays out a whole text and forgets its lines. Keeping them lets a page open at any line, mark
it or show its diff. Unknown syntax is shown as written, so that no word of a note is hidden.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby, pairwise, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console
from rich.text import Text

from brain_tui.markdown.blocks import Block, Fence, blocks_of, fences_in
from brain_tui.text.literal import printable

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST = 2_000
"""The most characters in one block, so that styling and wrapping it takes no time."""
_RUN = 60
"""Lines of code or of a table that are styled together."""
_WRAPPED = range(60, 125)
"""A line of such a length was probably broken by an editor, and goes on in the next."""
_LEAD = re.compile(
    r"(?P<indent> *)(?P<quote>(?:> ?)*)(?:(?P<marker>[-*+•]|\d{1,9}[.)]) +(?:\[(?P<box>[ xX])\] +)?)?"
)
# Stricter than CommonMark, which would take `__init__.py` and `src/**/*.py` for emphasis.
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`+)(?P<code>[^`].*?)(?<!`)(?P=ticks)(?!`)"
    r"|(?<![A-Za-z0-9*/])\*\*(?P<bold>(?=[^\s*/])(?:`[^`]*`|[^`])+?)(?<![\s/])\*\*"
    r"|(?<![\w*/.])\*(?P<italic>\w[^*`]*?)(?<![\s/_-])\*(?![\w*])"
    r"|(?<![^\s(])_(?P<emphasis>[^\W_][^_`]*?)(?<!\s)_(?![^\s.,;:!?)])"
    r"|~~(?P<strike>\w[^~]*?)~~"
    r"|(?<![\w\]])\[(?P<link>[^\[\]]+)\]\((?P<target>[^()\s]+)\)"
)
_CELL = re.compile(r"(?:\\.|`[^`]*`|[^|])*\|?")
_CODE_STYLES = {
    "Token.Comment": "muted",
    "Token.Keyword": "primary",
    "Token.Literal.String": "success",
    "Token.Literal.Number": "warning",
    "Token.Generic.Inserted": "success",
    "Token.Generic.Deleted": "error",
    **{f"Token.Name.{name}": "secondary" for name in ("Builtin", "Class", "Function", "Tag", "Variable")},
}


class ShownBlock(NamedTuple):
    row: int
    """The block's first line in the text, from 0."""
    source: str
    styled: Callable[[], Text]
    lead: str = ""
    """The indent, quote bars and list marker that are drawn before the text."""
    columns: Callable[[], list[int]] | None = None
    """For a row of a table, whose cells are parted by tabs, the width that each column wants."""
    is_rule: bool = False

    def lines(self, text: Text, console: Console, width: int) -> list[Text]:
        """Wrap the block to a width. `text` is the result of `styled`, perhaps with more highlights."""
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
    parsed, found, row = _parsed("\n".join(lines)), list[ShownBlock](), 0
    while row < len(lines):
        block = parsed.get(row) or Block("paragraph", row, row + 1)
        if isinstance(block, Fence):
            found += _code(lines, block)
        elif lines[row].strip():
            found += _shown(lines, block)
        elif found and found[-1].source:
            found.append(ShownBlock(row, "", Text))
        row = block.end
    return tuple(found)


def _parsed(text: str) -> dict[int, Block | Fence]:
    """The innermost block that starts on each line."""
    if text[:1].isalpha() and "\n" not in text:
        return {}  # Most memories are one plain line, and the first screen need not load the parser.
    leaves = (block for block in blocks_of(text) if block.kind not in ("item", "quote"))
    return {block.start: block for block in leaves} | {fence.start: fence for fence in fences_in(text)}


def rendered(text: str) -> Text:
    """A short Markdown text as one Rich text, for a place that wraps it by itself."""
    shown = (Text.assemble((one.lead, "muted"), one.styled()) for one in blocks(text)[: 3 * _RUN])
    more = [Text("… and more; Memories shows all of it", "muted")] if blocks(text)[3 * _RUN :] else []
    return Text("\n").join([*shown, *more])


def _shown(lines: Sequence[str], block: Block) -> Iterator[ShownBlock]:
    rows, last = range(block.start, block.end), lines[block.end - 1]
    if block.kind == "table":
        yield from _table(lines, rows)
    elif block.kind == "heading" and len(rows) == 1:
        yield from _prose(block.start, [last], "heading" if block.level < 3 else "subheading")
    elif block.kind in ("rule", "heading") and len(last.strip()) > 2:
        # An underlined heading is drawn as text above a rule, since frontmatter parses as one.
        yield from _paragraphs(lines, rows[:-1])
        lead = re.split(r"[^ >]", last)[0].replace(">", "│")
        yield ShownBlock(rows[-1], last, partial(Text, "───", "border"), lead, is_rule=True)
    else:
        yield from _paragraphs(lines, rows)


def _paragraphs(lines: Sequence[str], rows: range) -> Iterator[ShownBlock]:
    """The blocks of some prose. A line break is kept, unless an editor seems to have made it by wrapping."""
    starts = [row for at, row in enumerate(rows) if not (at % _RUN and _goes_on(lines[row - 1], lines[row]))]
    for start, end in pairwise([*starts, rows.stop]):
        yield from _prose(start, lines[start:end])


def _lead(line: str) -> re.Match[str]:
    found = _LEAD.match(line)
    assert found
    return found


def _goes_on(above: str, line: str) -> bool:
    if len(above) not in _WRAPPED or above.endswith((":", "  ")):
        return False
    return bool(line.strip()) and not _lead(line)[0].strip() and not line.lstrip().startswith(("**", "|"))


def _prose(row: int, lines: Sequence[str], heading_style: str = "") -> Iterator[ShownBlock]:
    start, source = _lead(lines[0]), "\n".join(lines)
    lead = start["indent"] + "│ " * start["quote"].count(">")
    if marker := start["marker"]:
        lead += {None: f"{marker if marker[0].isdigit() else '•'} ", " ": "☐ "}.get(start["box"], "☑ ")
    body = " ".join([lines[0][start.end() :], *map(str.strip, lines[1:])])
    body = body.lstrip("#").lstrip() if heading_style else body
    for at, part in enumerate(_parts(body)):
        own = source if part == body else part
        yield ShownBlock(row, own, partial(inline, part, heading_style), " " * len(lead) if at else lead)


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
    return _highlighted_lines(code, language)[at].copy()


def _cells(line: str) -> list[Text]:
    cells = _CELL.findall(line.lstrip(" >").rstrip().removeprefix("|"))[:-1]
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
    """Column widths that fit the room. The widest columns are narrowed first."""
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


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would search every installed package for plug-ins.
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language) if is_known else None


@lru_cache(maxsize=256)
def _code_style(token: str) -> str:
    return next((style for start, style in _CODE_STYLES.items() if token.startswith(start)), "")


def highlighted_code(code: str, language: str) -> Text:
    text = Text(code)
    if language and (lexer := _lexer(language.split()[0].lower())):
        for start, token, value in lexer.get_tokens_unprocessed(code + "\n"):
            text.stylize(_code_style(str(token)), start, start + len(value))
    return text


@lru_cache(maxsize=64)
def _highlighted_lines(code: str, language: str) -> list[Text]:
    return list(highlighted_code(code, language).split(allow_blank=True))
