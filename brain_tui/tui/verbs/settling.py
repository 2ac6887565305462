"""Verdicts on the review queue. Each moves on to the next item."""

from brain_tui.model.errors import InvalidInput
from brain_tui.model.results import ReviewItem
from brain_tui.model.vocabulary import Verdict
from brain_tui.tui.intents import Intent, ReadOn, Receipt, Selection, Write
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import review

_MERGED = 8
"""Texts that a merge starts from."""


def not_for(ui: Ui, item: ReviewItem) -> InvalidInput:
    offered = ", ".join(f"{key} {label}" for key, label in review.hints(item, ui.keys))
    return InvalidInput(f"That key does not settle this {item.kind} item. Try: {offered}.")


def settle(ui: Ui, at: Selection, verdict: Verdict) -> Write:
    if unfit := next((item for item in at.items if verdict not in item.verdicts), None):
        raise not_for(ui, unfit)
    if len(at.items) == 1:
        then = None if verdict in ("fix", "cut") else ReadOn(is_item=True)
        return Write(lambda: Receipt.of(ui.brain.resolve(at.items[0], verdict))._replace(then=then))
    return Write(lambda: Receipt.of(ui.brain.resolve_each(at.items, verdict)))


def keep(ui: Ui, at: Selection, side: Verdict) -> Intent:
    if not at.items:
        return at.its_item
    return settle(ui, at, "dismiss" if side == "both" and side not in at.items[0].verdicts else side)


def fix(ui: Ui, at: Selection) -> Intent:
    """Of marked items, those that have no fix stay."""
    if not at.items:
        return at.its_item
    return settle(ui, at._replace(items=[item for item in at.items if item.fixes] or at.items), "fix")


async def merge(ui: Ui, at: Selection) -> Intent:
    if not at.items:
        return at.its_item
    if not (offer := at.items[0].offer_for("merge")):
        raise not_for(ui, at.items[0])
    return (
        await merge_by_editing(ui, at.items[0], at.text_row) if offer.needs_text else settle(ui, at, "merge")
    )


async def merge_by_editing(ui: Ui, item: ReviewItem, row: int | None) -> Intent:
    def save(values: Values) -> Receipt:
        return Receipt.of(ui.brain.resolve(item, "merge", values["text"]))

    texts = [ui.brain.show(memory_id).content for memory_id in item.memory_ids[:_MERGED]]
    if item.variant == "conflict of passages":
        texts = list(item.focus)
    texts += [item.proposal.fields["content"]] if item.proposal and "content" in item.proposal.fields else []
    field = Field("text", "Text", "\n".join(dict.fromkeys(texts)), multiline=True, row=row)
    return await ui.ask(Form("Merge into one", [field], save, verb="merge"))
