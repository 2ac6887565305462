"""Changing memories, one or many. Each call is one undo step."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from brain_tui.curation.core import Core, building, findings, holding, policy
from brain_tui.curation.memories import browsing, comparing, homes
from brain_tui.model import fields as validate
from brain_tui.model.errors import InvalidInput, NotAllowed
from brain_tui.model.memory import Memory
from brain_tui.model.records import Proposal
from brain_tui.model.results import Changed, count
from brain_tui.model.vocabulary import TIERS, Verb
from brain_tui.search.query import Term, parse, quote

_RECHECKED = 20
"""Larger restores leave finding conflicts to the next scan."""


class Targets(NamedTuple):
    ids: Sequence[str] = ()
    query: str | None = None


def query_for(query: str | None, containing: str | None, type_: str | None) -> str | None:
    if containing is not None and not containing.strip():
        raise InvalidInput("The text to look for is empty.")
    terms = [f"{name}:{quote(value)}" for name, value in (("content", containing), ("type", type_)) if value]
    return " ".join([*terms, query or ""]) if terms else query


def chosen(core: Core, targets: Targets, unless_asked: Sequence[str] = ()) -> list[Memory]:
    """The memories named. A query with no `is:` looks in the states `unless_asked`, else at live ones."""
    if targets.query is None:
        return list({(memory := core.memory(name)).id: memory for name in targets.ids}.values())
    if targets.ids:
        raise InvalidInput("Give ids or a query, not both.")
    query = parse(targets.query)
    if not query.words and not query.terms:
        raise InvalidInput("The query is empty. To mean every live memory, say is:live.")
    if unless_asked and all(term.field not in ("is", "state", "status") for term in query.terms):
        query = query._replace(terms=(*query.terms, Term("is", tuple(unless_asked))))
    return [core.memory(memory.id) for memory in browsing.select(core, query)]


def _approved(memory: Memory, now: datetime) -> Memory:
    state = "active" if memory.state == "archived" and not memory.is_missing else memory.state
    return memory.but(status="approved", state=state, held=None, confirmed=now)


def _restored(memory: Memory, now: datetime) -> Memory:
    if memory.is_live(now):
        return memory
    if memory.state == "trashed" and (memory.superseded_by or memory.status == "rejected"):
        # Out of the trash, and no further.
        return memory.but(state="superseded" if memory.superseded_by else "active", trashed_by=None)
    status = "candidate" if memory.status == "rejected" else memory.status
    back = memory.but(state="active", status=status, superseded_by=None, trashed_by=None, missing=False)
    return back if back.is_live(now) else back.but(confirmed=now)


def _moved(step: int) -> Callable[[Memory, datetime], Memory]:
    def move(memory: Memory, now: datetime) -> Memory:
        tier = TIERS[max(0, min(len(TIERS) - 1, TIERS.index(memory.tier) + step))]
        if step < 0 or tier == memory.tier:
            return memory.but(tier=tier)
        return memory.but(tier=tier, confirmed=now, ttl_days=None if tier == "semantic" else memory.ttl_days)

    return move


class _Job(NamedTuple):
    past: str
    """The verb of its receipt."""
    change: Callable[[Memory, datetime], Memory]


VERBS: dict[Verb, _Job] = {
    "approve": _Job("Approved", _approved),
    "check": _Job("Checked", lambda memory, now: memory.but(status="reviewed", held=None, confirmed=now)),
    "reject": _Job("Rejected", lambda memory, now: memory.but(status="rejected")),
    "forget": _Job(
        "Trashed", lambda memory, now: memory.but(state="trashed", trashed_by=None, missing=False)
    ),
    "archive": _Job("Archived", lambda memory, now: memory.but(state="archived", missing=False)),
    "restore": _Job("Restored", _restored),
    "promote": _Job("Promoted", _moved(1)),
    "demote": _Job("Demoted", _moved(-1)),
}


def apply_verb(core: Core, verb: Verb, targets: Targets, *, dry_run: bool = False) -> Changed:
    if verb != "forget":
        core.require_person(f"{verb} a memory")
    past, change = VERBS[verb]

    def step(memory: Memory, now: datetime) -> Memory:
        changed = change(memory, now)
        if changed == memory:
            return memory
        return changed.but(updated=now, trashed_by=core.caller.agent or changed.trashed_by)

    retired = ("trashed", "archived", "expired") if verb == "restore" else ()
    return _run(core, verb, _Job(past, step), lambda: chosen(core, targets, retired), dry_run)


def edit(
    core: Core,
    targets: Targets,
    *,
    add_tags: Sequence[str] | str = (),
    remove_tags: Sequence[str] | str = (),
    add_metadata: dict[str, Any] | None = None,
    dry_run: bool = False,
    **given: object,
) -> Changed:
    fields, redacted = building.safe_fields(given)
    building.refuse_verdicts_from_agents(core, fields)
    added = building.safe_fields({"tags": add_tags})[0]["tags"]
    removed = validate.names(remove_tags, "tags")
    more = building.safe_fields({"metadata": add_metadata})[0]["metadata"]
    if not (fields or added or removed or more):
        raise InvalidInput("Nothing to change. Give a new text or a field.")

    def step(memory: Memory, now: datetime) -> Memory:
        changes: dict[str, Any] = dict(fields)
        if added or removed:
            tags = dict.fromkeys((*fields.get("tags", memory.tags), *added))
            changes["tags"] = tuple(tag for tag in tags if tag not in removed)
        if more:
            changes["metadata"] = fields.get("metadata", memory.metadata) | more
        new = building.revised(core, memory, changes, now)
        moved = (new.content, new.project) != (memory.content, memory.project)
        if core.caller.agent and moved and (refusal := comparing.refusal(core, new.content, new.project)):
            raise NotAllowed(f"A person {refusal[0]} this text, so an agent cannot bring it back.")
        if new.project and new.project != memory.project and not core.caller.agent:
            home = homes.best_for(core, memory, new.project)
            return homes.rehoused(core, new, home) if home else new
        return new

    if core.caller.agent:
        core.index.update()  # Before the lock, in case it has to be built.
    result = _run(core, "edit", _Job("Edited", step), lambda: chosen(core, targets), dry_run)
    if redacted:
        result.notes.append(f"Redacted: {', '.join(redacted)}.")
    return result


def edited(core: Core, name: str) -> Memory:
    """The answer to an edit, which an agent gets even if it may no longer read the memory."""
    with core.reading() as now:
        return holding.as_held(core, [core.memory(name).seen_at(now)])[0]


Revision = tuple[Memory, Memory]


def _proposal(core: Core, old: Memory, new: Memory) -> Proposal:
    """The proposal that stands in for an agent's change to a guarded memory."""
    if new.state == "trashed" and old.state != "trashed":
        return Proposal("forget", core.caller.agent)
    changed = {
        name: value for name in validate.SETTABLE if (value := getattr(new, name)) != getattr(old, name)
    }
    return Proposal("patch", core.caller.agent, changed)


def _run(core: Core, name: str, job: _Job, find: Callable[[], list[Memory]], dry_run: bool) -> Changed:
    def plan(now: datetime) -> tuple[list[Revision], list[Revision]]:
        moves = [(old, new) for old in find() if (new := job.change(old, now)) != old]
        if not core.caller.agent:
            return moves, []
        moves = [move for move in moves if move[0].is_live(now)]
        guarded = {old.id for old, _ in moves if policy.must_propose(core.store, core.caller, old)}
        return [m for m in moves if m[0].id not in guarded], [m for m in moves if m[0].id in guarded]

    with core.reading() as now:
        if dry_run or not core.store.exists:
            return _report(job, *plan(now), dry_run)
    with core.operation(name) as operation:
        now = core.now()
        moves, barred = plan(now)
        reborn = [
            new
            for old, new in moves
            if (old.content, old.project) != (new.content, new.project) or not old.is_live(now)
        ]
        if len(reborn) > _RECHECKED:
            reborn = []
        if reborn:
            core.index.update()
        for old, new in moves:
            building.save_revision(core, old, new, "edited")
        for memory in reborn:
            comparing.recheck(core, memory, now)
        for old, new in barred:
            findings.propose(core, old, _proposal(core, old, new), "", now)
        result = _report(job, moves, barred, dry_run)
        operation.ids, operation.label = result.changed + result.proposed, result.message.lower()
        if not core.caller.agent:
            altered = (old for old, new in moves if (old.content, old.in_use) != (new.content, new.in_use))
            result.notes += _files_unchanged(core, altered)
    return result


def _files_unchanged(core: Core, memories: Iterable[Memory]) -> list[str]:
    if not (sources := holding.unsynced_sources(core, memories)):
        return []
    named = f"{sources[0]} is" if len(sources) == 1 else f"{sources[0]} and {len(sources) - 1:,} more are"
    return [f"That was a copy: {named} unchanged. `brain project add` follows a checkout's files."]


def _report(job: _Job, moves: list[Revision], barred: list[Revision], dry_run: bool) -> Changed:
    message = f"{f'Would have {job.past.lower()}' if dry_run else job.past} {count(len(moves), 'memory')}"
    if barred:
        message += f"; {len(barred):,} that only a person may change went to the review queue as a proposal"
    elif not moves:
        message = "Nothing to change"
    changed, proposed = [old.id for old, _ in moves], [old.id for old, _ in barred]
    return Changed(
        changed=changed, proposed=proposed, message=message, dry_run=dry_run, is_nothing=not (moves or barred)
    )
