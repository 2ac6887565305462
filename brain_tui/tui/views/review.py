"""A review item in the Detail pane: the reason, both sides, and what each key will do."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from brain_tui.model.memory import Memory
from brain_tui.model.results import Offer, ReviewItem
from brain_tui.model.times import ago
from brain_tui.text.context import headline
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.diff import word_diff
from brain_tui.tui.views.evidence import passages, reasons
from brain_tui.tui.views.memory import place, provenance
from brain_tui.tui.views.text import KIND_STYLES, TYPE_STYLES, Hint, dotted, literal, pairs

SHOWN = 8


def hints(item: ReviewItem, keys: Keys) -> list[Hint]:
    return [(keys[offer.action], offer.label) for offer in item.offers] + [(keys["later"], "later")]


def folded_hunches(project: str | None, hunches: Sequence[ReviewItem]) -> ReviewItem:
    """The row that stands for them. It takes no verdict."""
    gist = f"{len(hunches):,} in {project}" if project else f"{len(hunches):,} of no project"
    offer = Offer("open", None, "list them", "go through them")
    return replace(
        hunches[0], id=f"hunches {project}", gist=gist, memory_ids=(), verdicts=(), offers=(offer,), fixes=()
    )


def hunches_view(hunches: Sequence[ReviewItem], keys: Keys) -> Group:
    opening = f"These are only possibly right, so they are not counted. {keys['open']} lists them."
    rows = (Text(one_line(item.reason), no_wrap=True, overflow="ellipsis") for item in hunches[: 3 * SHOWN])
    return Group(Text(opening, "muted"), "", *rows)


def side_by_side(left: tuple[Text, RenderableType], right: tuple[Text, RenderableType]) -> Table:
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
    table.add_row(left[0], right[0])
    table.add_row(left[1], right[1])
    return table


def _heading(side: str, memory: Memory, now: datetime) -> Text:
    first = dotted(Text(side, "bold"), memory.status, memory.project or "global")
    return Text("\n").join([first, dotted(*provenance(memory, now)), *place(memory)])


def _sides(
    item: ReviewItem, memories: Sequence[Memory], earlier: str | None, now: datetime
) -> RenderableType:
    first = memories[0]
    if "cut" in item.verdicts:
        return passages(item, now)
    if proposal := item.proposal:
        heading = Text("\n").join(
            [dotted(Text("New", "bold"), "proposed"), dotted(proposal.author, ago(item.created, now))]
        )
        if proposal.action == "forget":
            return side_by_side(
                (_heading("Old", first, now), literal(first.content)),
                (heading, Text.assemble(("Forget it.", "removed"))),
            )
        if "merge" not in item.verdicts:
            return Group(*place(first), literal(first.content))
        old, new = word_diff(first.content, str(proposal.fields.get("content", first.content)))
        changed = [
            (name, ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
            for name, value in proposal.fields.items()
            if proposal.action == "patch"
            and name not in ("content", "title")
            and value != getattr(first, name, None)
        ]
        return side_by_side((_heading("Old", first, now), old), (heading, Group(new, pairs(changed))))
    if len(item.memory_ids) == 2 and not item.query:
        old, new = word_diff(first.content, memories[1].content, item.focus)
        return side_by_side((_heading("Old", first, now), old), (_heading("New", memories[1], now), new))
    if len(item.memory_ids) > 1:
        listed = Table.grid(padding=(0, 2, 0, 0))
        listed.add_column(style="muted", no_wrap=True)
        listed.add_column(no_wrap=True, ratio=1)
        listed.expand = True
        for memory in memories:
            listed.add_row(
                Text(ago(memory.created, now)), Text(one_line(headline(memory.context, memory.content[:300])))
            )
        more = len(item.memory_ids) - len(memories)
        return Group(listed, *([Text(f"… and {more:,} more", "muted")] if more else []))
    about = dotted(
        Text(first.type, TYPE_STYLES[first.type]),
        first.tier,
        first.project or "global",
        *provenance(first, now),
    )
    if earlier is None:
        return Group(*place(first), literal(first.content), about)
    old, new = word_diff(earlier, first.content)
    return Group(
        *place(first), side_by_side((Text("Before", "bold"), old), (Text("Now", "bold"), new)), about
    )


def item_view(
    item: ReviewItem, memories: Sequence[Memory], earlier: str | None, now: datetime, keys: Keys
) -> Group:
    """`earlier` is the text that an agent's patch replaced."""
    why = item.reason if item.proposal else item.reason[:1].upper() + item.reason[1:]
    reason = literal(why, KIND_STYLES.get(item.kind, "warning"))
    consequences = pairs(((keys[offer.action], Text(offer.effect, "muted")) for offer in item.offers), "key")
    has_own_reasons = item.evidence and "cut" in item.verdicts
    more = [passages(item, now)] if item.fixes and "cut" not in item.verdicts else []
    more += [reasons(item.evidence, now)] if item.variant == "log" else []
    opening: list[RenderableType] = [] if has_own_reasons else [reason, ""]
    return Group(
        *opening,
        _sides(item, memories, earlier, now),
        *more,
        "",
        consequences,
    )


def changed_meanwhile(stored: Memory, draft: str) -> Group:
    theirs, yours = word_diff(stored.content, draft)
    warning = "It changed while you were editing. ctrl+s saves your changes over it; esc leaves it."
    sides = side_by_side(
        (dotted(Text("Stored now", "bold"), stored.author), theirs), (Text("Yours", "bold"), yours)
    )
    return Group(Text(warning, "warning"), sides)
