"""Stored text as literal, fitted and highlighted Rich text."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from textual.content import Content

from brain_tui.text.literal import one_line, printable

Hint = tuple[str, str]
"""A key and what it does."""
TYPE_STYLES = {
    "correction": "error",
    "decision": "primary",
    "preference": "accent",
    "pattern": "secondary",
    "gotcha": "warning",
    "topology": "success",
    "discovery": "secondary",
    "fact": "muted",
}
KIND_STYLES = {
    "conflict": "error",
    "secret": "error",
    "duplicate": "warning",
    "lesson": "success",
    "candidate": "secondary",
}
_LONGEST = 20_000
"""The most characters of one text that are laid out. More would make the cursor wait."""


def literal(text: str, style: str = "") -> Text:
    shown = Text(printable(text[:_LONGEST]).replace("\u2028", "\n").replace("\u2029", "\n"), style)
    if len(text) > _LONGEST:
        shown.append(f"\n… and {len(text) - _LONGEST:,} more characters; an editor shows them all", "muted")
    return shown


def fit(text: str, width: int) -> str:
    """One line of exactly this many cells."""
    text, width = one_line(text[: width * 4]), max(width, 1)
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else set_cell_size(text, width)


def highlighted(text: Text, words: Sequence[str]) -> Text:
    if words:
        starts = (rf"(?<![a-z]){re.escape(word)}" if word.isascii() else re.escape(word) for word in words)
        text.highlight_regex(re.compile("|".join(starts), re.IGNORECASE), "match")
    return text


def dotted(*parts: str | Text | None, style: str = "muted") -> Text:
    shown = [Text(one_line(part), style) if isinstance(part, str) else part for part in parts if part]
    return Text.assemble((" · ", "muted")).join(shown)


def hint_line(hints: Sequence[Hint], width: int, keep_last: int) -> Text:
    """As many whole hints as fit. The last few stay whatever else goes."""
    drawn = [Text.assemble((key, "key"), " ", (what, "muted")) for key, what in hints]
    while len(drawn) > keep_last + 1 and sum(hint.cell_len + 2 for hint in drawn) - 2 > width:
        del drawn[len(drawn) - keep_last - 1]
    gap = 3 if sum(hint.cell_len + 3 for hint in drawn) - 3 <= width else 2
    return Text(" " * gap).join(drawn)


def pairs(rows: Iterable[tuple[str, str | Text | None]], label_style: str = "muted") -> Table:
    """Labels and values in two columns, leaving out what is not set."""
    table = Table.grid(padding=(0, 2, 0, 0))
    table.add_column(style=label_style, no_wrap=True, max_width=24)
    table.add_column(overflow="fold")
    for label, value in rows:
        if value:
            table.add_row(Text(one_line(label)), literal(value) if isinstance(value, str) else value)
    return table


class Columns:
    """Parts that stand side by side where each gets `least` cells, else one under the other."""

    def __init__(self, *parts: RenderableType, least: int = 36) -> None:
        self._parts, self._least = parts, least

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        across = max(1, min(len(self._parts), options.max_width // self._least))
        table = Table.grid(expand=True, padding=(0, 2, 1, 0))
        for _ in range(across):
            table.add_column(ratio=1)
        for start in range(0, len(self._parts), across):
            table.add_row(*self._parts[start : start + across])
        yield table


def title_of(text: str) -> Content:
    """A text as a border's title, which Textual would otherwise read as markup."""
    return Content(one_line(text))


def short_path(path: Path | str) -> str:
    path = Path(path)
    return str(Path("~") / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else str(path)


def notice(message: str, *next_keys: tuple[str, str], style: str = "") -> RenderableType:
    keys = pairs(((key, Text(what, "muted")) for key, what in next_keys), "key")
    return Padding(Group(literal(message, style), keys), (0, 1))


def short_number(number: int) -> str:
    """A number in at most four characters, such as 1.2k."""
    for size, unit in ((10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number // size}{unit}" if number >= 10 * size else f"{number * 10 // size / 10}{unit}"
    return str(number)


def file_name(path: str, checkout: str | None) -> str:
    """A short name for a file: its path within its checkout, else a shortened path from the home."""
    if checkout and Path(path).is_relative_to(checkout):
        return str(Path(path).relative_to(checkout))
    parts = Path(short_path(path)).parts
    return str(Path(*parts[:2], "…", parts[-1]) if len(parts) > 4 else Path(*parts))


def fit_path(path: str, width: int, keep: int = 1) -> str:
    """A path in exactly `width` cells. Its first folders are dropped, down to `keep` parts, then its end."""
    parts = one_line(path).replace(os.sep, "/").rstrip("/").split("/")
    shorter = ("…/" + "/".join(parts[at:]) for at in range(1, len(parts) - keep + 1))
    fitting = (one for one in (path, *shorter) if cell_len(one) <= width)
    return fit(next(fitting, "/".join(parts[-keep:])), width)
