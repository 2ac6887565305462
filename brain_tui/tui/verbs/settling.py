"""Verdicts on the review queue. Each moves on to the next item."""

from brain_tui.model.errors import InvalidInput
from brain_tui.model.results import ReviewItem
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.views import review


def not_for(home: Home, item: ReviewItem) -> InvalidInput:
    offered = ", ".join(f"{key} {label}" for key, label in review.hints(item, home.keys))
    return InvalidInput(f"That key does not settle this {item.kind} item. Try: {offered}.")


def _item(home: Home) -> ReviewItem | None:
    """Pressed elsewhere, a verdict key only goes to the queue: nothing is decided unseen."""
    if home.item:
        return next(iter(home.marked_items), home.item)
    queue, memory = home.panes.review, home.panes.memories.current
    about = (row for row, item in enumerate(queue.items) if memory and memory.id in item.memory_ids)
    queue.move_to(next(about, queue.cursor))
    home.focus_pane(REVIEW)
    return None


def settle(home: Home, item: ReviewItem, verdict: str, text: str | None = None) -> None:
    marked = home.marked_items if text is None else []
    if unfit := next((one for one in marked or [item] if verdict not in one.verdicts), None):
        raise not_for(home, unfit)
    result = home.brain.resolve_each(marked, verdict) if marked else home.brain.resolve(item, verdict, text)
    home.marks.items = set()
    home.changed(result)


def keep(home: Home, side: str) -> None:
    if item := _item(home):
        settle(home, item, "dismiss" if side == "both" and side not in item.verdicts else side)


def merge(home: Home) -> None:
    if (item := _item(home)) and item.kind == "duplicate":
        settle(home, item, "merge")
    elif item:
        merge_by_editing(home, item)


def merge_by_editing(home: Home, item: ReviewItem) -> None:
    from brain_tui.tui.screens.form import Field, Form

    if item.kind not in ("conflict", "duplicate") or "merge" not in item.verdicts:
        raise not_for(home, item)
    texts = [home.brain.show(memory_id).content for memory_id in item.memory_ids[: review.SHOWN]]
    texts += [item.proposal.fields["content"]] if item.proposal and "content" in item.proposal.fields else []
    field = Field("text", "Text", "\n".join(dict.fromkeys(texts)), multiline=True)

    home.app.push_screen(
        Form(
            "Merge into one memory",
            [field],
            lambda values: settle(home, item, "merge", values["text"]),
            verb="merge",
        )
    )


def later(home: Home) -> None:
    if item := _item(home):
        queue = home.panes.review
        home.postponed[item.id] = max(home.postponed.values(), default=0) + 1
        queue.move_to((queue.cursor + 1) % len(queue.items))
        home.show_queue()
        home.redraw()
        home.say("Moved to the end of the queue")
