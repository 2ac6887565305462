"""CSV and TSV: one memory to a row, under a row that names the columns."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import folded
from brain_tui.model.memory import Memory, title_of
from brain_tui.model.times import in_one_order, iso
from brain_tui.model.vocabulary import MAX_FILE_BYTES
from brain_tui.sources.mapping import Raw, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.tools.json_lines import DATE_NAMES, TEXT_NAMES, record
from brain_tui.sources.units import Bundle, Contents

_SUFFIXES = (".csv", ".tsv")
_SEPARATORS = "\t,;|"
_LOOKED_AT = 20
"""Rows among which the header is looked for."""
_KNOWN = frozenset(map(folded, ("id", "created_at", *valid.IMPORTABLE, *TEXT_NAMES, *DATE_NAMES)))
_COLUMNS = ("id", "content", "title", "context", "project", "scope", "type", "tier", "status", "importance",
    "confidence", "ttl_days", "tags", "source", "created", "updated")  # fmt: skip
_DATES = frozenset(map(folded, ("created", "created_at", "updated", "updated_at", *DATE_NAMES)))
_TOTAL = re.compile(r"(?i)(?:grand |sub-? ?)?totals?|sum|count")
_FIGURE = re.compile(r"(?i)[\s:=]*(?:\d[\d\s.,%]*(?:rows?|items?|records?|entries|notes?|memories|facts?)?)?")
_ONE_WORD = re.compile(r"[\w-]* *", re.ASCII)
_FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]|'*[\t\r]")
"""The start of a cell that a spreadsheet would run, unless an apostrophe goes before it."""

NumberedRow = tuple[int, list[str]]


def _rows(text: str, separator: str) -> Iterator[NumberedRow]:
    """The rows that are not empty, each with the line that it starts on."""
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InvalidInput(
            f"A quotation mark in the row from line {line:,} is not closed, or not doubled inside its cell."
        ) from None


def _header(text: str) -> tuple[str, int, list[str]] | None:
    """The separator, line and cells of the header: the row with the most column names that we know."""
    found = []
    for separator in _SEPARATORS:
        rows: list[NumberedRow] = []
        with suppress(InvalidInput):
            rows += islice(_rows(text, separator), _LOOKED_AT)
        table = [cells for _, cells in rows]
        for at, (line, cells) in enumerate(rows):
            names = set(map(folded, cells))
            if not names.isdisjoint(TEXT_NAMES) and not _is_data(cells, table[:at], table[at + 1 :]):
                found.append((len(names & _KNOWN), sum(map(bool, cells)), -line, separator, cells))
    if not found:
        return None
    *_, line, separator, cells = max(found, key=lambda one: one[:3])
    return separator, -line, [cell.strip() for cell in cells]


def _is_data(cells: list[str], above: list[list[str]], below: list[list[str]]) -> bool:
    """Whether a word such as "fact" or "note" is a value in this row, and not the name of the text column."""
    if not (unknown := [cell for cell in cells if cell.strip() and folded(cell) not in _KNOWN]):
        return False
    # A title is narrower than its table.
    if any(sum(map(bool, row)) >= sum(map(bool, cells)) for row in above):
        return True
    columns = [at for at, cell in enumerate(cells) if folded(cell) in TEXT_NAMES]
    texts = [row[at] for row in below for at in columns if at < len(row)]
    return all(map(_ONE_WORD.fullmatch, texts)) and not all(map(_ONE_WORD.fullmatch, unknown))


def recognises(source: Source) -> bool:
    suffix = source.path.suffix.lower()
    if not source.named or suffix not in (*_SUFFIXES, ".txt", ""):
        return False
    header = None if suffix in _SUFFIXES else _header(source.pasted)
    return suffix in _SUFFIXES or bool(header and len(_KNOWN.intersection(map(folded, header[2]))) > 1)


def read(source: Source) -> Bundle:
    if not (header := _header(source.pasted)):
        raise InvalidInput(
            f"It needs a header row with a column named {', '.join(TEXT_NAMES[:3])} or note. "
            "With --format text, each line is one memory."
        )
    separator, first, names = header
    if len(named := [folded(name) for name in names if name]) > len(set(named)):
        raise InvalidInput(f"Two columns in line {first:,} have the same name.")
    bundle = source.bundle("csv")
    rows = [
        (line, cells)
        for line, cells in _rows(source.pasted, separator)
        if line > first and [cell.strip() for cell in cells] != names and not _is_a_total(cells)
    ]
    _settle_dates(names, [cells for _, cells in rows])
    for line, cells in rows:
        with skipping(bundle, where := f"{source.path}:{line}"):
            if any(map(str.strip, cells[len(names) :])):
                raise InvalidInput(
                    "It has more cells than the header. Quote a text that holds the separator."
                )
            pairs = enumerate(zip(names, cells, strict=False), 1)
            given = {name or f"column {at}": _value(name, cell) for at, (name, cell) in pairs if cell.strip()}
            bundle.units.append(record(Raw(given), where, source.keys))
    return bundle


def _is_a_total(cells: list[str]) -> bool:
    """Whether a row holds a word such as "Total", and beside it nothing but figures."""
    first, *others = filter(None, map(str.strip, cells))
    word = _TOTAL.match(first)
    return word is not None and all(map(_FIGURE.fullmatch, (first[word.end() :], *others)))


def _settle_dates(names: list[str], rows: list[list[str]]) -> None:
    """Rewrite the dates in the order that one of them shows: for the table, or else for each column."""
    columns = [at for at, name in enumerate(names) if folded(name) in _DATES]
    for group in (columns, *([at] for at in columns)):
        places = [(row, at) for row in rows for at in group if at < len(row)]
        for (row, at), date in zip(places, in_one_order([row[at] for row, at in places]), strict=True):
            row[at] = date


def _value(name: str, cell: str) -> str:
    cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
    if (name := folded(name)) in ("confidence", "importance"):
        return cell.replace(",", ".")
    return re.sub("[;|]", ",", cell) if name in ("tags", "entities", "people") else cell.rstrip()


def _cell(memory: Memory, name: str) -> str:
    value = getattr(memory, name)
    if value is None or (name == "title" and value == title_of(memory.content)):
        return ""
    text = (
        ", ".join(value) if name == "tags" else iso(value) if name in ("created", "updated") else str(value)
    )
    return f"'{text}" if _FORMULA.match(text) else text


def render(contents: Contents, separator: str = ",") -> bytes:
    """The table with a byte order mark, without which Excel assumes a local code page."""
    writer = csv.writer(written := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(
        [_COLUMNS, *([_cell(memory, name) for name in _COLUMNS] for memory in contents.memories)]
    )
    return written.getvalue().encode("utf-8-sig")
