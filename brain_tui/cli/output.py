"""Printing. Stored text is always literal, and Rich loads only when a person is watching."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click

from brain_tui.text.literal import one_line, printable

_LISTED = 20
"""Warnings that are printed before the rest are only counted."""
_RICH_UP_TO = 500
"""The most rows that Rich lays out. It takes about a millisecond for each."""


def say(text: str) -> None:
    print(printable(text))


def styled(*parts: tuple[str, str]) -> None:
    """One line of texts and their colours, which only a terminal gets."""
    shown = (
        click.style(re.sub(r"(?s)\S.*", lambda found: one_line(found[0]), text), fg=colour or None)
        for text, colour in parts
        if text
    )
    click.echo(" ".join(shown), color=False if os.environ.get("NO_COLOR") else None)


def warn(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def capped(lines: Sequence[str]) -> list[str]:
    """The first few of a list of warnings, and a count of the rest."""
    more = [f"And {len(lines) - _LISTED:,} more; --json lists them all."] if lines[_LISTED:] else []
    return [*map(one_line, lines[:_LISTED]), *more]


def write_json(shape: object) -> None:
    import msgspec

    from brain_tui.model.plain import plain

    write_exact(msgspec.json.encode(plain(shape)).decode() + "\n")


def write_exact(json_text: str) -> None:
    """Print JSON as UTF-8 whatever the locale, escaping the control characters that JSON leaves raw."""
    safe = re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json_text)
    sys.stdout.flush()
    sys.stdout.buffer.write(safe.encode(errors="replace"))
    sys.stdout.buffer.flush()


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """Print a table, or `empty` if it has no rows. The last column takes the room that is left."""
    cells = [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows]
    if not cells:
        say(empty)
    elif sys.stdout.isatty() and len(cells) <= _RICH_UP_TO:
        _rich_table(headers, cells)
    else:
        widths = [max(len(cell) for cell in column) for column in zip(headers, *cells, strict=True)]
        for row in (headers, *cells):
            print("  ".join([*map(str.ljust, row[:-1], widths), row[-1]]))


def _rich_table(headers: Sequence[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, header in enumerate(headers, 1):
        style = "cyan" if number == 1 else ""
        drawn.add_column(header, style=style, no_wrap=number < len(headers), overflow="fold")
    for row in cells:
        drawn.add_row(*map(Text, row))
    Console().print(drawn)


def facts(values: Mapping[str, object]) -> None:
    """Print names and values in two columns, leaving out those that are not set."""
    shown = {name: _spelled(value) for name, value in values.items() if value not in (None, "", (), [], {})}
    width = max(map(len, shown), default=0)
    for name, value in shown.items():
        print(f"{name:<{width}}  {one_line(value)}")


def _spelled(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {inner}" for key, inner in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total or None
        )
