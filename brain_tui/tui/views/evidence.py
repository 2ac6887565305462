"""The passages of a finding, each with its file, its evidence and its fix as a diff."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from brain_tui.model.records import Evidence, Place
from brain_tui.model.results import ReviewItem
from brain_tui.model.times import ago
from brain_tui.tui.views.diff import word_diff
from brain_tui.tui.views.text import dotted, literal


def reasons(evidence: Sequence[Evidence], now: datetime) -> Group:
    return Group(*(line for one in evidence for line in _reason(one, now)))


def _reason(one: Evidence, now: datetime) -> Iterator[Text]:
    yield Text.assemble(literal(one.reference, "bold"), " ", literal(one.problem), style="warning")
    if one.date:
        yield dotted(one.commit, ago(one.date, now), literal(one.subject or "", "muted"))


def passages(item: ReviewItem, now: datetime) -> Group:
    drawn: list[RenderableType] = []
    for at, place in enumerate(item.places):
        rows = range(place.row, place.row + place.text.count("\n") + 1)
        own = [one for one in item.evidence if one.row in rows]
        drawn += [
            *([""] if at else []),
            reasons(own, now),
            _passage(place, item.fixes[at] if item.fixes else place.text, own),
        ]
    return Group(*drawn)


def _passage(place: Place, fixed: str, evidence: Sequence[Evidence]) -> Group:
    table = Table.grid(padding=(0, 1, 0, 0))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    if fixed == place.text:
        text = literal(place.text)
        text.highlight_words([one.reference for one in evidence], "removed")
        table.add_row(Text("│", "muted"), text)
    else:
        old, new = word_diff(place.text, fixed)
        table.add_row(Text("-", "error"), old)
        table.add_row(Text("+", "success"), new)
    file = PurePath(place.path).name + (f":{place.line}" if place.line else "") if place.path else ""
    return Group(*([literal(file, "secondary")] if file else []), table)
