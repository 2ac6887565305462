"""The page of an item whose lines stand in several passages or in none, or are a model's claims."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import PurePath

from msgspec.structs import replace
from rich.console import Group
from rich.text import Text

from brain_tui.model.proofs import Excerpt, Proof
from brain_tui.model.records import Place
from brain_tui.model.results import count
from brain_tui.model.review import ReviewItem
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.views import proofs
from brain_tui.tui.views.diff import picked_out
from brain_tui.tui.views.formatting import literal
from brain_tui.tui.views.markdown import inline
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.review import LISTED, commit_of, evidence_of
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
        yield from _diff(place.text.split("\n"), fix.split("\n"))
    else:
        shown = literal(place.text)
        shown.highlight_words([one.reference for one in item.evidence], "bold")
        yield Piece(shown, sign="!")
    yield GAP


def _diff(old: list[str], new: list[str]) -> Iterator[Piece]:
    from rapidfuzz.distance import Levenshtein

    for change in Levenshtein.opcodes(old, new):
        lost, gained = old[change.src_start : change.src_end], new[change.dest_start : change.dest_end]
        if change.tag == "equal":
            yield Piece(literal("\n".join(lost)))
        else:
            sides = picked_out(literal("\n".join(lost)), literal("\n".join(gained)))
            yield from (Piece(text, sign=sign) for text, sign in zip(sides, "-+", strict=True) if text)


def claims_page(
    item: ReviewItem, excerpts: Callable[[str, Proof], Excerpt | None], now: datetime, keys: Keys
) -> Page:
    """The page of claims that a model has disproved, or that have lost a proof: each, and then the code."""
    first, pieces = item.evidence[0], list[Piece]()
    for place, fix in zip(
        item.places[:LISTED], item.fixes or [one.text for one in item.places], strict=False
    ):
        pieces += _pieces(item, *_narrowed(item, place, fix))
    cited = {proof: one.memory_id for one in item.evidence[:LISTED] for proof in one.proofs}
    for proof, memory_id in cited.items():
        pieces += [*map(Piece, proofs.code(proof, excerpts(memory_id, proof), "removed")), GAP]
    problems = dict.fromkeys(f"This {one.problem}" for one in item.evidence[:_REASONS])
    head = Group(*(inline(one_line(one), "warning") for one in problems), *commit_of(first, now))
    foot = Text(f"{keys['editor']} opens the code.", "muted")
    return Page(label(item), pieces, head, foot, range(len(pieces)), subject=item.id)


def _narrowed(item: ReviewItem, place: Place, fix: str) -> tuple[Place, str]:
    """Only the rows of a place that hold its claims, so that the code has room."""
    rows, fixed = place.text.split("\n"), fix.split("\n")
    own = [row - place.row for one in item.evidence if one.memory_id == place.memory_id for row in one.rows]
    own = [row for row in own if 0 <= row < len(rows)] or [0]
    start, after = min(own), len(rows) - max(own) - 1
    text, fix = ("\n".join(side[start : len(side) - after]) for side in (rows, fixed))
    return replace(place, text=text, line=place.line and place.line + start), fix
