"""A verdict with the files that it changes: a side of twins, a lesson's line, a fix or a piece of advice."""

from collections.abc import Sequence
from os import PathLike

from brain_tui.curation.core import Core
from brain_tui.curation.review import verdicts
from brain_tui.model.errors import NotFound
from brain_tui.model.results import Changed
from brain_tui.model.review import ReviewItem
from brain_tui.sync import Sync, stepping
from brain_tui.sync.advising import Advising
from brain_tui.sync.erasing import Eraser
from brain_tui.sync.lessons import Lessons


def resolve(
    core: Core, given: str | ReviewItem, verdict: str, text: str | None, file: str | PathLike[str] | None
) -> Changed:
    """Settle an item. An id may also be that of a piece of advice, which `fix` and `merge` take."""
    core.require_person("settle a review item")
    _catch_up(core, [given])
    try:
        item = verdicts.find_item(core, given) if isinstance(given, str) else given
    except NotFound:
        if verdict in ("fix", "merge") and (advice := Advising(core).find(str(given))):
            return Advising(core).take(advice, text)
        raise
    if verdicts.is_a_rewrite(item, verdict):
        result = Advising(core).take(advice := Advising(core).for_item(item, verdict))
        result.notes += filter(None, [advice.warning])
        return result
    homes = Lessons(core).homes_for(item, verdict, file) if item.lesson or file else []
    return stepping.take(
        core,
        lambda own: verdicts.resolve(own, Eraser(core), item, verdict, text, homes),
        settling=[item.id],
        sides=2 if text else 1,
    )


def resolve_each(core: Core, items: Sequence[ReviewItem], verdict: str) -> Changed:
    _catch_up(core, items)
    return stepping.take(
        core,
        lambda own: verdicts.resolve_each(own, Eraser(core), items, verdict),
        settling=[item.id for item in items],
    )


def _catch_up(core: Core, items: Sequence[str | ReviewItem]) -> None:
    """Sync before a verdict, since a finding may rest on a file or a branch that has changed."""
    if stepping.writes_files(core) and any(isinstance(one, str) or one.kind != "candidate" for one in items):
        Sync(core).read_files()
