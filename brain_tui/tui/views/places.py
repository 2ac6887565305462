"""The page of a review item whose lines stand in several passages, or in none."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePath

from rich.text import Text

from brain_tui.model.records import Place
from brain_tui.model.results import ReviewItem, count
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.diff import picked_out
from brain_tui.tui.views.formatting import literal
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.review import LISTED, evidence_of
from brain_tui.tui.views.rows import label

_REASONS = 2


def is_spread(item: ReviewItem) -> bool:
    is_in_one_memory = len({place.memory_id for place in item.places}) == len(item.memory_ids) == 1
    return item.variant == "mirror" or (
        item.variant == "left behind" and bool(item.evidence) and not is_in_one_memory
    )


def page(item: ReviewItem, now: datetime, keys: Keys) -> Page:
    """Each line under its file's name, with its fix. Of a mirror, the copies that would go."""
    places = item.places[: len(item.places) // 2] if item.variant == "mirror" else item.places
    fixes = item.fixes or [place.text for place in places]
    pieces = [
        piece
        for place, fix in zip(places[:LISTED], fixes, strict=False)
        for piece in _pieces(item, place, fix)
    ]
    if places[LISTED:]:
        pieces.append(Piece(Text(f"… and {count(len(places) - LISTED, 'more line')}", "muted")))
    reasons = list({(one.reference, one.problem): one for one in item.evidence}.values())
    head = evidence_of(reasons[:_REASONS], now) if reasons else literal(item.reason, "warning")
    is_outside = not all(place.memory_id for place in places)
    foot = Text(f"{keys['editor']} opens the file at that line.", "muted") if is_outside else ""
    return Page(label(item), pieces, head, foot, range(len(pieces)), subject=item.id)


def _pieces(item: ReviewItem, place: Place, fix: str) -> Iterator[Piece]:
    name = "/".join(PurePath(place.path).parts[-2:]) if place.path else place.memory_id
    yield Piece(literal(f"{name}:{place.line}" if place.line else name, "secondary"))
    if fix != place.text:
        before, after = picked_out(literal(place.text), literal(fix))
        yield from (Piece(before, sign="-"), Piece(after, sign="+"))
    else:
        shown = literal(place.text)
        shown.highlight_words([one.reference for one in item.evidence], "bold")
        yield Piece(shown, sign="!")
    yield GAP
