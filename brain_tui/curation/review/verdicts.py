"""Settling an item of the review queue. A verdict is one undo step."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import datetime
from typing import Any

from brain_tui.curation.core import Core, Operation, building, findings, holding, only
from brain_tui.curation.memories import comparing, duplicates, editing, links, purge
from brain_tui.curation.memories.editing import Targets
from brain_tui.curation.review import queue
from brain_tui.model import fields
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.memory import Link, Memory
from brain_tui.model.records import Finding, Proposal
from brain_tui.model.results import Changed, ReviewItem, count
from brain_tui.model.vocabulary import TIERS
from brain_tui.text.context import forbids
from brain_tui.text.judge import normalise

_KEPT = {"old": "Kept the old one", "new": "Kept the new one", "both": "Kept both", "merge": "Merged"}


def find_item(core: Core, item_id: str) -> ReviewItem:
    wanted = item_id.strip().lower()
    return only(
        [item for item in queue.items(core) if item.id.startswith(wanted)], item_id, "open review item"
    )


def resolve(
    core: Core, files: purge.Eraser, target: str | ReviewItem, verdict: str, text: str | None
) -> Changed:
    core.require_person("settle a review item")
    item = find_item(core, target) if isinstance(target, str) else target
    return _resolve(core, files, item, verdict, text)


def _resolve(core: Core, files: purge.Eraser, item: ReviewItem, verdict: str, text: str | None) -> Changed:
    if verdict not in item.verdicts:
        raise InvalidInput(f"This {item.kind} item takes one of these verdicts: {', '.join(item.verdicts)}.")
    if verdict == "merge" and text is None and item.kind != "duplicate":
        raise InvalidInput("Give the merged text.")
    if verdict == "redact":
        return purge.redact(core, files, item.memory_ids, item.id)
    edits = {} if text is None else building.safe_fields({"content": text})[0]
    with core.operation("resolve") as operation:
        now = core.now()
        core.index.update()
        finding = core.store.findings.get(item.id)
        if finding:
            memories = [] if finding.dismissed else findings.members(core, finding, now)
        else:
            memories = [memory for name in item.memory_ids if (memory := core.store.memories.get(name))]
        lapsed = not memories or (item.kind in ("conflict", "duplicate") and not finding)
        if lapsed or item.seen not in (None, digest(memories[0].content)):
            raise NotFound("That item was settled or has changed meanwhile.")
        message = _settle(core, item, finding, memories, verdict, edits, now)
        operation.ids = [after.id for after in core.store.memories.changed()]
        operation.label = message.lower()
    return Changed(changed=operation.ids, message=message)


def resolve_each(core: Core, files: purge.Eraser, items: Sequence[ReviewItem], verdict: str) -> Changed:
    """One verdict on many items, as one step. One that an earlier of them has settled is passed over."""
    core.require_person("settle a review item")
    core.index.update()
    results = []
    # A redaction is no step, and must have left the files before it is reported.
    with nullcontext(Operation("")) if verdict == "redact" else core.operation("resolve") as operation:
        for item in items:
            with suppress(NotFound):
                results.append(_resolve(core, files, item, verdict, None))
        operation.ids = list(dict.fromkeys(name for result in results for name in result.changed))
        operation.label = f"settle {count(len(results), 'item')}"
    notes = [note for result in results for note in result.notes]
    return Changed(
        changed=operation.ids,
        message=f"Settled {count(len(results), 'item')}",
        notes=list(dict.fromkeys(notes)),
    )


def _settle(
    core: Core,
    item: ReviewItem,
    finding: Finding | None,
    memories: list[Memory],
    verdict: str,
    edits: dict[str, Any],
    now: datetime,
) -> str:
    targets = Targets([memory.id for memory in memories])
    if finding and (verdict in ("dismiss", "both") or finding.proposal or item.kind == "stale"):
        findings.dismiss(core, finding)
    if finding and (asked := finding.proposal) and asked.folder and verdict in ("old", "merge", "dismiss"):
        building.keep_declined(core, memories[0], asked.fields.get("content"), asked.author, now)
    if verdict == "dismiss":
        if item.kind in ("candidate", "junk"):
            return editing.apply_verb(core, "check", targets).message
        if not finding:
            findings.dismiss(core, findings.make(item.kind, memories, "", now))
        return "Dismissed"
    if verdict in editing.VERBS:
        if verdict == "promote":
            editing.apply_verb(core, "approve", targets)
            editing.apply_verb(core, "promote", targets)
            return f"Kept and promoted {count(len(memories), 'memory')}"
        return editing.apply_verb(core, verdict, targets).message
    if item.kind == "candidate" and verdict == "old" and (vouched := queue.replaced_text(core, memories[0])):
        _keep(core, memories[0], {"content": vouched.content}, now)
        return "Put the old text back"
    if item.kind == "candidate":
        _keep(core, memories[0], edits, now)
        return "Edited and approved 1 memory"
    if finding and finding.proposal:
        _settle_proposal(core, finding, finding.proposal, memories[0], verdict, edits, now)
    elif verdict == "both":
        for memory in memories:
            _keep(core, memory, {}, now)
        return "Kept both" if len(memories) == 2 else f"Kept all {len(memories):,}"
    elif item.kind == "duplicate":
        winner = {"old": memories[0], "new": memories[-1]}.get(verdict)
        if not winner:
            best = duplicates.best(memories)
            winner = _loaded_one(core, memories) or best
            if not edits and normalise(best.content) != normalise(winner.content):
                edits = {"content": best.content}
        _merge(core, winner, memories, edits, now)
        return f"Merged {count(len(memories), 'memory')} into one"
    elif verdict == "merge":
        _merge(core, _loaded_one(core, memories) or memories[0], memories, edits, now)
    else:
        winner, loser = memories if verdict == "old" else memories[::-1]
        # Copies of the losing text lose with it.
        copies = [m for m in comparing.same_text(core, loser.content) if m.project == loser.project]
        copies = [memory for memory in copies if forbids(memory.context) == forbids(loser.context)]
        losers = [memory for memory in copies if memory.is_live(now) and memory.id != winner.id]
        _keep(core, winner, {}, now, replacing=losers or [loser])
    return _KEPT[verdict]


def _loaded_one(core: Core, memories: list[Memory]) -> Memory | None:
    """The copy that agents load, which outlives a merge. One that every project loads comes first."""
    loaded = [memory for memory in memories if holding.container_of(core, memory.id)]
    loaded = [memory for memory in loaded if not memory.project] or loaded
    return duplicates.best(loaded) if loaded else None


def _keep(
    core: Core, memory: Memory, edits: dict[str, Any], now: datetime, replacing: Sequence[Memory] = ()
) -> Memory:
    """A person chose this memory, which approves it."""
    for loser in replacing:
        core.store.memories.put(loser.but(state="superseded", superseded_by=memory.id, updated=now))
    kept = building.revised(core, memory, edits | {"status": "approved"}, now).but(confirmed=now)
    gone = {loser.id for loser in replacing}
    others = [link for link in kept.links if link.target not in gone | {kept.id}]
    kept = kept.but(links=(*others, *(Link("supersedes", loser.id) for loser in replacing[:5])))
    kept = building.save_revision(core, memory, kept, "merged" if replacing else "edited")
    if kept.content != memory.content:
        comparing.recheck(core, kept, now)
    return kept


def _merge(core: Core, winner: Memory, memories: list[Memory], edits: dict[str, Any], now: datetime) -> None:
    others = [memory for memory in memories if memory.id != winner.id]
    group = [winner, *others]

    def united(field: str) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(value for memory in group for value in getattr(memory, field)))

    lifetimes = [memory.ttl_days for memory in group]
    together = {
        **{field: united(field) for field in ("tags", "entities", "people", "links")},
        **{field: sum(getattr(m, field) for m in group) for field in ("frequency", "recalls")},
        **{field: max(getattr(m, field) for m in group) for field in ("importance", "recall_sessions")},
        "tier": max((memory.tier for memory in group), key=TIERS.index),
        "ttl_days": None if None in lifetimes else max(filter(None, lifetimes)),
        "metadata": {key: value for memory in reversed(group) for key, value in memory.metadata.items()},
        # If one of them was global, every project must still see it.
        "project": winner.project if all(memory.project for memory in group) else None,
    }
    gone = {memory.id for memory in others}
    _keep(core, winner, together | edits, now, replacing=others)
    for memory in core.store.memories.all():
        if memory.id not in gone and memory.id != winner.id and memory.links:
            moved = [
                Link(k.type, winner.id, k.auto) if k.target in gone and not k.auto else k
                for k in memory.links
            ]
            if tuple(moved) != memory.links:
                core.store.memories.put(memory.but(links=tuple(dict.fromkeys(moved))))
    for relation in core.store.relations.all():
        if relation.memory_id in gone:
            links.put_relation(core, relation, winner.id)


def _settle_proposal(
    core: Core,
    finding: Finding,
    proposal: Proposal,
    old: Memory,
    verdict: str,
    edits: dict[str, Any],
    now: datetime,
) -> None:
    if verdict == "old":
        core.store.memories.put(old.but(confirmed=now))
        return
    if verdict == "new":
        # Only a refusal is remembered: the same change may be asked for again after an edit back.
        core.store.findings.remove(finding.id)
    if proposal.folder and proposal.action == "forget":
        core.store.memories.put(old.but(**proposal.fields, updated=now))
        return
    if proposal.folder and verdict != "both":
        # It may have been retired here while its file was being edited.
        old = old.but(state="active", superseded_by=None, trashed_by=None, missing=False)
    if proposal.action == "forget":
        editing.apply_verb(core, "forget", Targets([old.id]))
        return
    proposed = fields.clean_fields(proposal.fields)
    if verdict == "merge" or (verdict == "new" and proposal.action == "patch"):
        _keep(core, old, edits or proposed, now)
        return
    inherited = {name: getattr(old, name) for name in ("content", "context", "project", "type", "tier")}
    new = building.build(core, inherited | proposed, now, author=proposal.author)
    new = _keep(core, new, {}, now, replacing=[old] if verdict == "new" else [])
    if verdict == "both":
        findings.dismiss(core, findings.make("conflict", [old, new], finding.reason, now))
        if proposal.folder and proposal.folder in core.store.folders:
            # The text that came from there gets an entry of its own.
            core.store.files.put(SyncedFile(proposal.folder, new.id, created=True, follows=old.id))
