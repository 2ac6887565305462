"""One-key verdicts on memories, and taking them back."""

from collections.abc import Callable
from functools import partial

from brain_tui.model.results import Changed, count
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.screens.simple import Confirm
from brain_tui.tui.verbs import marking, settling
from brain_tui.tui.views.text import fit


def _ids(home: Home) -> list[str]:
    if item := home.item:
        items = home.marked_items or [item]
        if paired := next((one for one in items if one.kind in ("conflict", "duplicate")), None):
            raise settling.not_for(home, paired)
        return [memory_id for one in items for memory_id in one.memory_ids]
    return marking.targets(home)


def _done(home: Home, result: Changed) -> None:
    home.marks.clear()
    home.changed(result)


def judge(home: Home, verb: str) -> None:
    if (item := next(iter(home.marked_items), home.item)) and verb in item.verdicts:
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
        secrets = [one for one in home.marked_items if one.kind == "secret"]
        warning = "It leaves the brain, its backups and synced files, but not a file that you only imported."
        work = (
            partial(brain.resolve_each, secrets, "redact")
            if secrets
            else partial(brain.resolve, item, "redact")
        )
        _destroy(home, "redact", count(len(secrets), "secret") if secrets else "the secret", warning, work)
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
