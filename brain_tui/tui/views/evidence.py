"""A finding in its note or document: the passages, the evidence, and the fix as a diff."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePath

from rich.console import Group
from rich.text import Text

from brain_tui.markdown.rewriting import replaced
from brain_tui.model.memory import Memory
from brain_tui.model.records import Evidence, Place
from brain_tui.model.results import ReviewItem
from brain_tui.model.times import ago
from brain_tui.text.literal import one_line
from brain_tui.tui.views.markdown import inline
from brain_tui.tui.views.passages import Marks
from brain_tui.tui.views.text import dotted, literal


def reasons(evidence: Sequence[Evidence], now: datetime) -> Group:
    """What is said twice is shown once."""
    each = {(one.reference, one.problem): one for one in evidence}
    return Group(*(line for one in each.values() for line in _reason(one, now)))


def _reason(one: Evidence, now: datetime) -> Iterator[Text]:
    yield Text.assemble(literal(one.reference, "bold"), " ", literal(one.problem), style="warning")
    if one.date:
        yield dotted(
            one.commit, ago(one.date, now), literal(f"“{one.subject}”", "muted") if one.subject else None
        )


def is_at_the_head(item: ReviewItem) -> bool:
    """Much evidence stands in the text instead, each beside its line."""
    return len({one.reference for one in item.evidence}) <= 2


def _counterpart(place: Place) -> Group:
    """The passage of another memory that a line repeats."""
    name = ":".join(map(str, filter(None, (PurePath(place.path or "").name, place.line))))
    return Group(
        Text.assemble(
            literal(f"{name or place.memory_id} ", "secondary"), inline(one_line(place.text), "muted")
        )
    )


def marks(item: ReviewItem, memory: Memory, now: datetime) -> Marks:
    fixes = item.fixes or [place.text for place in item.places]
    own = [
        (place, fix) for place, fix in zip(item.places, fixes, strict=False) if place.memory_id == memory.id
    ]
    after = memory.content
    for place, fix in reversed(own):
        after = replaced(after, place.row, place.text, fix)
    lines = memory.content.split("\n")
    sentences = (
        inline(place.text).plain for place, _ in own if place.text not in lines[place.row : place.row + 1]
    )
    rows = sorted({one.row for one in item.evidence}) if not is_at_the_head(item) else []
    remarks = [(row, reasons([one for one in item.evidence if one.row == row], now)) for row in rows]
    others = [place for place in item.places if place.memory_id != memory.id]
    remarks += [(place.row, _counterpart(other)) for (place, _), other in zip(own, others, strict=False)]
    return Marks(
        after=after if after != memory.content else None,
        rows=frozenset(place.row + n for place, _ in own for n in range(place.text.count("\n") + 1)),
        quotes=[one.reference for one in item.evidence] or list(filter(None, sentences)),
        remarks=remarks,
    )
