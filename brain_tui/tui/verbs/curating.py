"""One-key verdicts on memories, and taking them back."""

from collections.abc import Callable

from brain_tui.model.results import Changed, count
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.screens.simple import Confirm
from brain_tui.tui.verbs import marking, settling
from brain_tui.tui.views.text import fit


def _ids(home: Home) -> list[str]:
    if item := home.item:
        if item.kind in ("conflict", "duplicate"):
            raise settling.not_for(home, item)
        return list(item.memory_ids)
    return marking.targets(home)


def _done(home: Home, result: Changed) -> None:
    if not home.item:
        home.marks.clear()
    home.changed(result)


def judge(home: Home, verb: str) -> None:
    if (item := home.item) and verb in item.verdicts:
        settling.settle(home, item, verb)
    else:
        _done(home, getattr(home.brain, verb)(*_ids(home)))


def trash(home: Home) -> None:
    ids = _ids(home)
    restoring = all(home.brain.show(memory_id).state == "trashed" for memory_id in ids)
    _done(home, home.brain.restore(*ids) if restoring else home.brain.forget(*ids))


def restore(home: Home) -> None:
    _done(home, home.brain.restore(*_ids(home)))


def purge(home: Home) -> None:
    brain, item = home.brain, home.item
    if item and item.kind == "secret":
        warning = "It is removed from the memory, its history, backups and a synced file."
        _destroy(home, "redact", "the secret", warning, lambda: brain.resolve(item, "redact"))
        return
    ids = _ids(home)
    first = fit(brain.show(ids[0]).title, 60).rstrip() + f"\n… and {len(ids) - 1:,} more" * (len(ids) > 1)
    warning = f"{first}\n\nThe text is erased from the store, its history, backups and synced folders."
    _destroy(home, "purge", count(len(ids), "memory"), warning, lambda: brain.purge(*ids))


def _destroy(home: Home, verb: str, what: str, warning: str, work: Callable[[], Changed]) -> None:
    def finished(result: Changed) -> None:
        home.marks.clear()
        home.changed(result, undoable=False)

    def start() -> None:
        home.attempt(lambda: home.in_background(lambda progress: work(), finished))

    home.app.push_screen(
        Confirm(f"{verb.capitalize()} {what}?", f"{warning} This cannot be undone.", verb, start)
    )


def _travelled(home: Home, result: Changed) -> None:
    before = {item.id for item in home.overview.queue}
    home.changed(result, undoable=False)
    # The cursor goes to what came back, so that it can be decided again.
    returned = next((item.id for item in home.panes.review.items if item.id not in before), None)
    rows = home.panes.lists[home.panes.leading]
    row = rows.position_of(returned if home.panes.leading == REVIEW else next(iter(result.changed), ""))
    if row is not None:
        rows.move_to(row)
    home.redraw()


def undo(home: Home) -> None:
    _travelled(home, home.brain.undo())


def redo(home: Home) -> None:
    _travelled(home, home.brain.redo())
