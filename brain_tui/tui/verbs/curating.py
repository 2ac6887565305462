"""One-key verdicts on memories and on review items, and undoing them."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from brain_tui.brain import Brain
from brain_tui.model.advice import Advice
from brain_tui.model.errors import InvalidInput
from brain_tui.model.results import Changed, FileChange, count
from brain_tui.model.review import ReviewItem
from brain_tui.model.vocabulary import Verdict
from brain_tui.tui.intents import Intent, ReadOn, Receipt, Selection, ShowReturned, WriteStep
from brain_tui.tui.screens.dialog import Confirm, ConfirmChanges
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import sections
from brain_tui.tui.views import loading, review
from brain_tui.tui.views.formatting import fit

_MERGED = 8
"""The most texts that the merge form starts with."""


def _is_of_a_part(item: ReviewItem) -> bool:
    """Whether an item is about sides or passages, which a key for whole memories must not settle."""
    is_of_sides = "new" in item.verdicts or item.variant in ("mirror", "returned")
    return is_of_sides or item.is_of_lines or item.kind == "lesson" or not item.verdicts


def _ids(ui: Ui, at: Selection) -> list[str]:
    if with_sides := next((item for item in at.items if _is_of_a_part(item)), None):
        raise _not_for(ui, with_sides)
    return [memory_id for item in at.items for memory_id in item.memory_ids] or list(at.targets)


async def approve(ui: Ui, at: Selection) -> Intent:
    """Approve the selection. A folded row asks first, unless all of it is in view."""
    if at.item and at.item.query and at.is_cut_off and len(at.items) == 1:
        question = f"Approve all {count(len(at.item.memory_ids), 'memory')}?"
        why = f"Not all of them are in view. {ui.keys['mark']} reads on, and {ui.keys['open']} lists them."
        if not await ui.ask(Confirm(question, why, "approve")):
            return None
    return apply(ui, at, lambda brain: brain.approve, "approve")


def apply(
    ui: Ui, at: Selection, method: Callable[[Brain], Callable[..., Changed]], verdict: Verdict | None = None
) -> Intent:
    """Call a method of `Brain` on the selected memories, or give `verdict` to items that take it."""
    if at.passages and verdict != "approve":
        raise InvalidInput(
            f"That key acts on all of the note; {ui.keys['back']} first. {ui.keys['trash']} cuts the passage."
        )
    if verdict == "reject" and at.items and all(item.variant == "rewritten" for item in at.items):
        verdict = "old"  # What is shown is the change, so that is what is rejected.
    if verdict and at.items and verdict in at.items[0].verdicts:
        return _settle(ui, at, verdict)
    ids = _ids(ui, at)
    then = ReadOn() if at.is_reading and verdict == "approve" and not at.passages else None
    return WriteStep(lambda: Receipt.of(method(ui.brain)(*ids))._replace(then=then))


def archive(ui: Ui, at: Selection) -> Intent:
    if not at.items and all(ui.brain.show(memory_id).state == "archived" for memory_id in at.targets):
        return apply(ui, at, lambda brain: brain.restore)
    return apply(ui, at, lambda brain: brain.archive, "archive")


def trash(ui: Ui, at: Selection) -> Intent:
    if (note := at.row) and at.passages:
        return WriteStep(lambda: Receipt.of(ui.brain.cut(note, *at.passages)))
    if at.is_reading:
        at = at._replace(item=None, items=())
    if at.items and "cut" in at.items[0].verdicts:
        return _settle(ui, at, "cut")
    is_trashed = all(ui.brain.show(memory_id).state == "trashed" for memory_id in _ids(ui, at))
    return apply(ui, at, lambda brain: brain.restore if is_trashed else brain.forget)


async def purge(ui: Ui, at: Selection) -> Intent:
    if at.item and "redact" in at.item.verdicts:
        secrets = [item for item in at.items if "redact" in item.verdicts] or [at.item]
        verb, what = "redact", count(len(secrets), "secret") if secrets[1:] else "the secret"
        warning = "It leaves the brain, its backups and synced files, but not a file that you only imported."
        step = _settle(ui, at._replace(items=secrets), "redact")
    else:
        ids = _ids(ui, at)
        verb, what = "purge", count(len(ids), "memory")
        first = fit(ui.brain.show(ids[0]).title, 60).rstrip()
        first += f"\n… and {len(ids) - 1:,} more" if ids[1:] else ""
        warning = f"{first}\n\nThe text is erased from the brain, its own backups and synced files."
        step = WriteStep(lambda: Receipt.of(ui.brain.purge(*ids)))
    is_sure = await ui.ask(Confirm(f"{verb.capitalize()} {what}?", f"{warning} This cannot be undone.", verb))
    return WriteStep(lambda: step.work()._replace(undoable=False)) if is_sure else None


def travel(ui: Ui, at: Selection, step: Callable[[Brain], Changed]) -> Intent:
    """Undo or redo."""

    def work() -> Receipt:
        result = step(ui.brain)
        return Receipt(result.message, False, result.notes, then=ShowReturned(result.changed))

    return WriteStep(work)


def _not_for(ui: Ui, item: ReviewItem) -> InvalidInput:
    offered = ", ".join(f"{key} {label}" for key, label in review.hints(item, ui.keys))
    return InvalidInput(f"That key does not settle this {item.kind} item. Try: {offered}.")


def _settle(ui: Ui, at: Selection, verdict: Verdict) -> WriteStep:
    if unfit := next((item for item in at.items if verdict not in item.verdicts), None):
        raise _not_for(ui, unfit)
    if len(at.items) == 1:
        then = None if verdict in ("fix", "cut") else ReadOn(is_item=True)
        return WriteStep(lambda: Receipt.of(ui.brain.resolve(at.items[0], verdict))._replace(then=then))
    return WriteStep(lambda: Receipt.of(ui.brain.resolve_each(at.items, verdict)))


def keep(ui: Ui, at: Selection, side: Verdict) -> Intent:
    if not at.items:
        return at.its_item
    return _settle(ui, at, "dismiss" if side == "both" and side not in at.items[0].verdicts else side)


async def fix(ui: Ui, at: Selection) -> Intent:
    """Apply the fixes of the selected items. Those that have none stay in the queue."""
    if not at.items:
        return at.its_item
    if len(at.items) == 1 and at.items[0].variant == "returned":
        advice = await ui.read(partial(ui.brain.advice.for_item, at.items[0], "fix"))
        is_agreed = await sections.agrees_to(ui, advice)
        return WriteStep(lambda: Receipt.of(ui.brain.advice.take(advice))) if is_agreed else None
    if (
        at.is_cut_off
        and len(at.items) == 1
        and len(at.items[0].memory_ids) == 1
        and not await _agrees_to(ui, at.items[0])
    ):
        return None
    return _settle(ui, at._replace(items=[item for item in at.items if item.fixes] or at.items), "fix")


async def _agrees_to(ui: Ui, item: ReviewItem) -> bool:
    """Ask about a fix that is not all in view. A fix on several memories is asked about anyway."""
    changed = [(place, new) for place, new in zip(item.places, item.fixes, strict=False) if new != place.text]
    if not changed:
        return True
    lost = [line for place, _ in changed for line in place.text.split("\n")]
    gained = [line for _, new in changed for line in new.split("\n")]
    path = changed[0][0].path or "The memory"
    return bool(await ui.ask(ConfirmChanges([FileChange(path, PurePath(path).name, lost, gained)])))


async def merge(ui: Ui, at: Selection) -> Intent:
    if not at.items:
        return at.its_item
    if at.items[0].variant == "twins":
        return await _take_one_side(ui, at.items[0])
    if not (offer := at.items[0].offer_for("merge")):
        raise _not_for(ui, at.items[0])
    return (
        await merge_by_editing(ui, at.items[0], at.text_row) if offer.needs_text else _settle(ui, at, "merge")
    )


async def _take_one_side(ui: Ui, item: ReviewItem) -> Intent:
    def choice(verdict: str) -> Choice[Advice]:
        advice = ui.brain.advice.for_item(item, verdict, is_for_all=True)
        page = partial(loading.advice_page, advice, ui.brain.advice.changes(advice))
        return Choice(f"As in {advice.gist}", [Option("enter", "take it", advice)], preview=page)

    choices = await ui.read(lambda: [choice("old"), choice("new")])
    chosen = await ui.ask(Picker("Settle every difference", choices, layout="beside", is_wide=True))
    return WriteStep(lambda: Receipt.of(ui.brain.advice.take(chosen))) if chosen else None


async def merge_by_editing(ui: Ui, item: ReviewItem, row: int | None) -> Intent:
    def save(values: Values) -> Receipt:
        return Receipt.of(ui.brain.resolve(item, "merge", values["text"]))

    texts = [
        ui.brain.show(memory_id).content
        for memory_id in item.memory_ids[: 1 if item.is_of_lines else _MERGED]
    ]
    if item.variant == "conflict of passages":
        texts = list(item.focus)
    texts += [item.proposal.fields["content"]] if item.proposal and "content" in item.proposal.fields else []
    field = Field("text", "Text", "\n".join(dict.fromkeys(texts)), multiline=True, row=row)
    return await ui.ask(Form("Merge into one", [field], save, verb="merge"))
