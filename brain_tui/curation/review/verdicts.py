"""Settling an item of the review queue. A verdict is one undo step."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress

from brain_tui.curation.core import Core, Operation, building, only
from brain_tui.curation.memories import purge
from brain_tui.curation.review import kinds, queue
from brain_tui.curation.review.effects import EFFECTS, Case, kept_by_a_merge
from brain_tui.curation.review.kinds import KINDS, WAITING
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.results import Changed, count
from brain_tui.model.review import ReviewItem


def find_item(core: Core, item_id: str) -> ReviewItem:
    wanted = item_id.strip().lower()
    return only(
        [item for item in queue.items(core) if item.id.startswith(wanted)], item_id, "open review item"
    )


def survivor(core: Core, item: ReviewItem) -> str:
    with core.reading():
        return kept_by_a_merge(core, list(map(core.memory, item.memory_ids))).id


def is_a_rewrite(item: ReviewItem, verdict: str) -> bool:
    """Whether a verdict rewrites whole files and changes no record, as taking a side of twins does."""
    return (item.variant, verdict) in (("twins", "old"), ("twins", "new"), ("returned", "fix"))


def resolve(
    core: Core,
    files: purge.SyncedFiles,
    item: ReviewItem,
    verdict: str,
    text: str | None,
    homes: Sequence[SyncedFolder],
) -> Changed:
    """Give a verdict on an item. `homes` are the containers that a lesson's line goes to."""
    core.require_person("settle a review item")
    return _resolve(core, files, item, verdict, text, homes)


def _resolve(
    core: Core,
    files: purge.SyncedFiles,
    item: ReviewItem,
    given: str,
    text: str | None,
    homes: Sequence[SyncedFolder] = (),
    *,
    is_bulk: bool = False,
) -> Changed:
    if not (verdict := next((one for one in item.verdicts if one == given), None)):
        raise InvalidInput(f"This {item.kind} item takes one of these verdicts: {', '.join(item.verdicts)}.")
    effect = KINDS[item.variant].effects[verdict]
    if verdict == "merge" and text is None and effect not in ("unite", "unmirror"):
        raise InvalidInput("Give the merged text.")
    if effect == "redact":
        return purge.redact(core, files, item.memory_ids, item.id)
    edits = {} if text is None else building.safe_fields({"content": text})[0]
    with core.operation("resolve") as operation:
        now, finding = core.now(), core.store.findings.get(item.id)
        core.index.update()
        if item.variant in WAITING:
            memories = [memory for name in item.memory_ids if (memory := core.store.memories.get(name))]
        else:
            finding, memories = (finding and kinds.still_open(core, finding, now)) or (None, [])
        is_open = memories or (finding and (finding.is_by_line or finding.lesson))
        if not is_open or (item.seen and item.seen != digest(memories[0].content)):
            raise NotFound("That item was settled or has changed meanwhile.")
        message = EFFECTS[effect](
            core, Case(item.kind, finding, memories, verdict, edits, now, is_bulk, homes)
        )
        operation.ids = [] if is_bulk else [after.id for after in core.store.memories.changed()]
        operation.label = message.lower()
    return Changed(changed=operation.ids, message=message)


def resolve_each(core: Core, files: purge.SyncedFiles, items: Sequence[ReviewItem], verdict: str) -> Changed:
    """Give one verdict on many items as one step, skipping any that an earlier one has settled."""
    core.require_person("settle a review item")
    if len(items) > 1 and verdict not in ("dismiss", "both", "approve") and any(item.hunch for item in items):
        raise InvalidInput(
            "A hunch may be wrong, so hunches are settled one at a time or dismissed together."
        )
    if verdict == "approve" and any(item.lesson for item in items):
        raise InvalidInput("A lesson writes a line, so lessons are approved one at a time.")
    if any(is_a_rewrite(item, verdict) for item in items):
        raise InvalidInput("Twins and returned text rewrite whole files, so they are settled one at a time.")
    core.index.update()
    results = []
    # A redaction is no step, and must have left the files before it is reported.
    with nullcontext(Operation("")) if verdict == "redact" else core.operation("resolve") as operation:
        for item in items:
            with suppress(NotFound):
                results.append(_resolve(core, files, item, verdict, None, is_bulk=len(items) > 1))
        changed = [name for result in results for name in result.changed]
        operation.ids = list(dict.fromkeys([*changed, *(one.id for one in core.store.memories.changed())]))
        operation.label = f"settle {count(len(results), 'item')}"
    notes = [note for result in results for note in result.notes]
    return Changed(
        changed=operation.ids,
        message=f"Settled {count(len(results), 'item')}",
        notes=list(dict.fromkeys(notes)),
    )
