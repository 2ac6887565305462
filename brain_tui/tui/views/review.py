"""A review item in the Detail pane: its reason, its evidence or both sides, and what each key will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

from msgspec.structs import replace
from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from brain_tui.markdown.rewriting import replaced
from brain_tui.model.memory import Memory
from brain_tui.model.records import Diagnostic, Place
from brain_tui.model.results import Reason, count
from brain_tui.model.review import Offer, ReviewItem
from brain_tui.model.sections import document_of
from brain_tui.model.times import ago
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.diff import word_diff
from brain_tui.tui.views.formatting import KIND_STYLES, TYPE_STYLES, Hint, dotted, fit, literal, pairs
from brain_tui.tui.views.markdown import inline
from brain_tui.tui.views.memory import place, provenance, title
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.passages import PLAIN, Highlights, folded, signed, texts_of
from brain_tui.tui.views.rows import label

LISTED = 200
"""The most memories of one item that are shown."""


def hints(item: ReviewItem, keys: Keys) -> list[Hint]:
    more = [("editor", "edit the passage")] if item.variant == "lesson" and item.places else []
    more += [("copy", "copy the hook")] if item.lesson and item.lesson.hook else []
    offered = [(offer.action, offer.label) for offer in item.offers]
    return [(keys[action], label) for action, label in (*offered, *more, ("later", "later"))]


def folded_hunches(project: str | None, hunches: Sequence[ReviewItem]) -> ReviewItem:
    """The one row that stands for a project's hunches. It takes no verdict."""
    gist = f"{len(hunches):,} in {project}" if project else f"{len(hunches):,} of no project"
    offer = Offer("open", None, "list them", "go through them")
    return replace(
        hunches[0],
        id=f"hunches {project}",
        gist=gist,
        memory_ids=(),
        verdicts=(),
        offers=(offer,),
        fixes=(),
        evidence=(),
        lesson=None,
    )


def hunches_page(hunches: Sequence[ReviewItem], keys: Keys) -> Page:
    opening = f"These are only possibly right, so they are not counted. {keys['open']} lists them."
    rows = (inline(fit(item.reason, 300).rstrip()) for item in hunches[:LISTED])
    return Page("hunches", list(map(Piece, rows)), Text(opening, "muted"), subject=hunches[0].id)


@dataclass
class SideBySide:
    """Two texts under their headings; one above the other where it is narrow."""

    left: tuple[Text, RenderableType]
    right: tuple[Text, RenderableType]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if options.max_width < 64:
            yield from (*self.left, "", *self.right)
            return
        table = Table(
            box=box.MINIMAL,
            show_edge=False,
            show_header=False,
            pad_edge=False,
            expand=True,
            border_style="border",
        )
        table.add_column(ratio=1, overflow="fold")
        table.add_column(ratio=1, overflow="fold")
        table.add_row(self.left[0], self.right[0])
        table.add_row(self.left[1], self.right[1])
        yield table


def _heading(side: str, memory: Memory, item: ReviewItem, now: datetime) -> Text:
    line = next((one.line for one in item.places if one.memory_id == memory.id), None)
    first = dotted(Text(side, "bold"), memory.status, memory.project or "global", *provenance(memory, now))
    where = place(memory, line, folders=1 if item.kind == "duplicate" else 0)
    return Text("\n").join([first, *where])


def _sides(
    item: ReviewItem, old: Memory, new: Memory, survivor: str | None, now: datetime
) -> Iterator[RenderableType]:
    left, right = word_diff(old.content, new.content, item.focus)
    names = [
        f"{name}, which a merge keeps" if one.id == survivor else name
        for name, one in (("Old", old), ("New", new))
    ]
    yield SideBySide((_heading(names[0], old, item, now), left), (_heading(names[1], new, item, now), right))
    for one, fix in zip(item.places, item.fixes, strict=False):
        if fix != one.text:
            before, after = word_diff(one.text, fix)
            yield from ("", Text("- ", "error") + before, Text("+ ", "success") + after)


def _proposed(item: ReviewItem, memory: Memory) -> tuple[Highlights, list[RenderableType]]:
    assert item.proposal
    if item.proposal.action == "forget":
        return Highlights(sign="-"), []
    fields = item.proposal.fields
    changed = [
        (name, ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
        for name, value in fields.items()
        if item.proposal.action == "patch"
        and name not in ("content", "title")
        and value != getattr(memory, name, None)
    ]
    if (text := str(fields.get("content", memory.content))) == memory.content and not changed:
        return Highlights(sign="!" if document_of(memory) else ""), []
    legend = dotted(Text("- old", "error"), Text("+ new", "success"), item.proposal.author)
    return Highlights(after=text), [legend, pairs(changed)]


def _highlights(
    item: ReviewItem, memories: Sequence[Memory], earlier: str | None, now: datetime
) -> tuple[Highlights, list[RenderableType]]:
    """What to highlight in an item's first memory, and the further lines for the page's head."""
    first = memories[0]
    if item.proposal:
        return _proposed(item, first)
    if item.is_of_lines and item.places:
        return _finding_highlights(item, first, now), []
    if item.variant == "unlisted":
        return PLAIN, [
            Text.assemble(("MEMORY.md ", "secondary"), literal(f"+ {fix}", "success")) for fix in item.fixes
        ]
    more: list[RenderableType] = [evidence_of(item.evidence[:2], now)] if item.evidence else []
    return Highlights(before=earlier, sign="▌" if document_of(first) and earlier is None else ""), more


def _effects(item: ReviewItem, keys: Keys) -> RenderableType:
    """What each key would do to an item."""
    return pairs(((keys[offer.action], Text(offer.effect, "muted")) for offer in item.offers), "key")


def item_page(
    item: ReviewItem,
    memories: Sequence[Memory],
    around: Sequence[Memory],
    earlier: str | None,
    now: datetime,
    keys: Keys,
    *,
    is_whole: bool,
    survivor: str | None,
) -> Page:
    """A review item's page. `around` is its first memory's document; `earlier` is a replaced text.

    `survivor` is the duplicate that a merge keeps.
    """
    why = item.reason if item.proposal else item.reason[:1].upper() + item.reason[1:]
    reason, first = inline(one_line(why), KIND_STYLES.get(item.kind, "warning")), memories[0]
    is_plain = item.kind == "candidate" or item.is_of_lines
    page = Page(label(item), head=reason, foot="" if is_plain else _effects(item, keys), subject=item.id)
    if item.query or len(item.memory_ids) > 2:
        return _several(page, item, memories, around)
    if memories[1:] and not item.is_of_lines:
        return page._replace(pieces=list(map(Piece, _sides(item, first, memories[1], survivor, now))))
    highlights, more = _highlights(item, memories, earlier, now)
    pieces = texts_of(around, {first.id: highlights})
    if not is_whole and item.variant != "changed":
        pieces = folded(pieces)
    is_titled = not document_of(first) and (first.has_own_title or first.content.count("\n") > 9)
    head: list[RenderableType] = [title(first)] if is_titled else []
    if item.kind == "candidate":
        kind = Text(first.type, TYPE_STYLES[first.type])
        more.append(dotted(reason, kind, ago(first.updated, now)))
    elif item.is_of_lines and item.evidence and _is_at_the_head(item):
        head.append(evidence_of(item.evidence, now))
    elif item.is_of_lines and item.evidence:
        head.append(
            Text(f"{count(len(item.evidence), 'reference')} that the code has left behind", "warning")
        )
    else:
        head.append(reason)
    return page._replace(pieces=pieces, head=Group(*head, *more), point=signed(pieces), memories=around)


def twins_page(item: ReviewItem, ages: Sequence[str], keys: Keys) -> Page:
    """The first difference of two files side by side, which the keys settle, and a line for each other."""
    left, right, *later = item.places
    names = [PurePath(one.path or "").name + (f":{one.line}" if one.line else "") for one in (left, right)]
    texts = [literal(one.text) if one.text else Text("It lacks this.", "muted") for one in (left, right)]
    texts = list(word_diff(left.text, right.text)) if left.text and right.text else texts
    headings = (dotted(literal(name, "secondary"), age) for name, age in zip(names, ages, strict=True))
    sides = zip(headings, texts, strict=True)
    pieces = [Piece(SideBySide(*sides), sign="▌"), GAP]
    for one, other in list(zip(later[::2], later[1::2], strict=True))[:LISTED]:
        opening = literal(f"then  {' '.join((one.text or other.text).split())[:200]}", "muted")
        opening.no_wrap, opening.overflow = True, "ellipsis"
        pieces.append(Piece(opening))
    first, second = (PurePath(one.path or "").name for one in (left, right))
    effects = {
        "keep_old": f"{second} {'gets the first text' if left.text else 'loses it'}",
        "keep_new": f"{first} {'gets the second text' if right.text else 'loses it'}",
        "keep_both": "they are meant to differ",
        "merge": "take one side in every difference",
    }
    foot = pairs(((keys[action], literal(effect, "muted")) for action, effect in effects.items()), "key")
    return Page("twins", pieces, literal(item.reason, "warning"), foot, range(1), subject=item.places[0])


def returned_page(item: ReviewItem, keys: Keys) -> Page:
    """Each section that has come back, with the file that it had been moved to."""
    pieces = []
    for section, home in zip(item.places[::2], item.places[1::2], strict=True):
        title = dotted(literal(section.text, "bold"), f"line {section.line}")
        pieces += [Piece(title), Piece(literal(f"is also in {home.text}", "secondary")), GAP]
    pieces.append(Piece(Text("A merge may have brought it back. Each session loads it again.", "muted")))
    return Page("returned", pieces, literal(item.reason, "warning"), _effects(item, keys), subject=item.id)


def last_words(why: Reason) -> Text:
    words = literal(f"“{one_line((why.change or why).words)}”", "italic")
    return Text.assemble(("You said  ", "heading"), words, no_wrap=True, overflow="ellipsis")


def _several(page: Page, item: ReviewItem, memories: Sequence[Memory], around: Sequence[Memory]) -> Page:
    """The page of an item with many memories. In a document, the passages outside the item are dimmed."""
    is_one_document = set(item.memory_ids) <= {memory.id for memory in around}
    shown = around if is_one_document else memories
    pieces = texts_of(shown, dict.fromkeys(item.memory_ids, PLAIN), Highlights(recedes=True))
    if not is_one_document and (more := len(item.memory_ids) - len(memories)):
        pieces += [GAP, Piece(Text(f"… and {more:,} more", "muted"))]
    start = next((at for at, piece in enumerate(pieces) if piece.memory_id in item.memory_ids), 0)
    return page._replace(pieces=pieces, point=range(start, start + 1), memories=shown)


def changed_meanwhile(stored: Memory, draft: str) -> Group:
    theirs, yours = word_diff(stored.content, draft)
    warning = "It changed while you were editing. ctrl+s saves your changes over it; esc leaves it."
    sides = SideBySide(
        (dotted(Text("Stored now", "bold"), stored.author), theirs), (Text("Yours", "bold"), yours)
    )
    return Group(Text(warning, "warning"), sides)


def evidence_of(evidence: Sequence[Diagnostic], now: datetime) -> Group:
    """The evidence of a finding, with each reference and problem once."""
    each = {(one.reference, one.problem): one for one in evidence}
    return Group(*(line for one in each.values() for line in _evidence_lines(one, now)))


def _evidence_lines(one: Diagnostic, now: datetime) -> Iterator[Text]:
    yield Text.assemble(literal(one.reference, "bold"), " ", literal(one.problem), style="warning")
    yield from commit_of(one, now)


def commit_of(one: Diagnostic, now: datetime) -> Iterator[Text]:
    if one.date:
        yield dotted(
            one.commit, ago(one.date, now), literal(f"“{one.subject}”", "muted") if one.subject else None
        )


def _is_at_the_head(item: ReviewItem) -> bool:
    """Whether the evidence is short enough for the page's head. Otherwise each stands beside its line."""
    return len({one.reference for one in item.evidence}) <= 2


def _counterpart(place: Place) -> Text:
    """The passage of another memory that a line repeats."""
    name = ":".join(map(str, filter(None, (PurePath(place.path or "").name, place.line))))
    words = inline(one_line(place.text), "muted")
    return Text.assemble(literal(f"{name or place.memory_id} ", "secondary"), words)


def _finding_highlights(item: ReviewItem, memory: Memory, now: datetime) -> Highlights:
    fixes = item.fixes or [place.text for place in item.places]
    own = [
        (place, fix) for place, fix in zip(item.places, fixes, strict=False) if place.memory_id == memory.id
    ]
    after = memory.content
    for one, fix in reversed(own):
        after = replaced(after, one.row, one.text, fix)
    lines = memory.content.split("\n")
    sentences = (
        inline(place.text).plain for place, _ in own if place.text not in lines[place.row : place.row + 1]
    )
    rows = sorted({one.row for one in item.evidence}) if not _is_at_the_head(item) else []
    remarks: list[tuple[int, RenderableType]]
    remarks = [(row, evidence_of([one for one in item.evidence if one.row == row], now)) for row in rows]
    others = [place for place in item.places if place.memory_id != memory.id]
    remarks += [(place.row, _counterpart(other)) for (place, _), other in zip(own, others, strict=False)]
    return Highlights(
        after=after if after != memory.content else None,
        rows=frozenset(place.row + n for place, _ in own for n in range(place.text.count("\n") + 1)),
        quotes=[one.reference for one in item.evidence] or list(filter(None, sentences)),
        remarks=remarks,
    )
