"""Remembering: the one path by which the UI, the command line, Python and MCP store a memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, building, findings, holding, policy, projects
from brain_tui.curation.memories import comparing, homes, links
from brain_tui.curation.memories.answers import answer
from brain_tui.curation.memories.comparing import Pair
from brain_tui.markdown.context import claim_of
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.memory import Link, Memory
from brain_tui.model.records import Proposal, Session
from brain_tui.model.results import Preview, Remembered
from brain_tui.text import quoting, structure
from brain_tui.text.classify import guess_type
from brain_tui.text.judge import normalise
from brain_tui.text.lead_in import drop_lead_in

_WORTH_SHOWING = 0.3
_LISTS = {"tags", "entities", "people"}
_ECHO_MEMORY = 8
"""In how many past sessions an agent's repeat is still known for an echo."""


@dataclass
class Statement:
    """What a caller said, cleaned and classified but not yet stored."""

    memory: Memory
    given: dict[str, Any]
    redacted: list[str]
    session: Session | None


def prepare(
    core: Core, content: str, given: Mapping[str, object], *, is_for_a_file: bool = False
) -> Statement:
    agent = core.caller.agent
    stated = {name: value for name, value in given.items() if value is not None or name == "ttl_days"}
    text = drop_lead_in(validate.content(content))
    fields, redacted = building.safe_fields(stated | {"content": text})
    building.refuse_verdicts_from_agents(core, fields)
    values = dict(fields)
    if "scope" not in fields and core.config.default_scope:
        values = validate.clean_fields({"scope": core.config.default_scope}) | fields
    if is_for_a_file:
        values = {"tier": structure.of_passage(fields["content"], None).tier, "ttl_days": None} | values
    with core.reading() as now:
        session = sessions.current(core, values.get("project"))
        if "project" not in values:
            values["project"] = projects.working_project(core) if agent else session and session.project
        values.setdefault("status", "candidate" if agent else "approved")
        values.setdefault("method", "session-capture" if agent else "manual")
        memory = building.build(
            core,
            values,
            now,
            author=core.caller.author,
            session=session.id if session else None,
            reinforced_in=(session.id,) if agent and session else (),
        )
    return Statement(memory.but(held=building.junk_reason(memory)), fields, redacted, session)


def preview(core: Core, content: str, given: Mapping[str, object], *, is_for_a_file: bool) -> Preview:
    memory, now = prepare(core, content, given, is_for_a_file=is_for_a_file).memory, core.now()
    pairs = [pair for pair in comparing.surroundings(core, memory) if pair.old.is_live(now)]
    telling = [pair for pair in pairs if pair.judgement.verdict != "distinct"]
    telling = telling or [pair for pair in pairs if pair.judgement.similarity >= _WORTH_SHOWING]
    if not telling:
        return Preview(memory)
    return Preview(memory, telling[0].old, telling[0].judgement.verdict, telling[0].judgement.reason)


def remember(
    core: Core,
    content: str,
    given: Mapping[str, object],
    supersedes: str | None = None,
    relation: Sequence[str] | None = None,
    home: SyncedFolder | None = None,
) -> Remembered:
    text = validate.content(content)
    said = quoting.without_echo(text, lambda quoted: bool(comparing.same_text(core, quoted)))
    statement = prepare(core, said or text, given, is_for_a_file=bool(home))
    if home:
        core.require_person("write into a file")
        statement.memory = homes.housed(statement.memory, home)
    edge = links.relation_from(relation, statement.memory.project) if relation else None
    if not said:
        return answer(core, "skipped", statement.memory, "it repeats the briefing", stored=False)
    if edge:
        entities = dict.fromkeys((*statement.memory.entities, edge.subject, edge.object))
        statement.memory = statement.memory.but(entities=tuple(entities))
    core.index.update()  # Before the lock, in case it has to be built.
    with core.operation("remember", "remember") as operation:
        now = core.now()
        statement.memory = statement.memory.but(created=now, updated=now)
        replaced = core.memory(supersedes) if supersedes else None
        result = _decide(core, statement, replaced, now)
        if result.memory_id:
            operation.ids = [result.memory_id]
            if edge and result.conflict_with != result.memory_id:
                links.state_relation(core, edge, result.memory_id, now)
        if core.caller.agent:
            projects.note_checkout(core, statement.memory.project)
    if statement.redacted:
        result.redacted = statement.redacted
        result.message += f" Redacted: {', '.join(statement.redacted)}."
    return result


def _decide(core: Core, statement: Statement, replaced: Memory | None, now: datetime) -> Remembered:
    new = statement.memory
    around = comparing.surroundings(core, new)
    pairs = [pair for pair in around if not replaced or pair.old.id != replaced.id]
    live = [pair for pair in pairs if pair.old.is_live(now)]
    standing = [pair for pair in pairs if not pair.old.refusal and _repeats(core, statement, pair)]
    standing = [pair for pair in standing if not _stays_apart(core, pair.old, new)]
    standing.sort(key=lambda pair: not pair.old.is_live(now))
    if core.caller.agent and not (standing and standing[0].old.is_live(now)):
        reworded = ((p.old.refusal, p.old) for p in around if p.old.refusal and _repeats(core, statement, p))
        if refusal := comparing.refusal(core, new.content, new.project) or next(reworded, None):
            verdict, refused = refusal
            return answer(
                core, "skipped", refused or new, f"a person {verdict} this text", stored=bool(refused)
            )
    if replaced:
        return _supersede(core, new, replaced, live, now)
    if standing:
        return _reinforce(core, statement, standing[0], now)
    update = next((pair for pair in live if _updates(core, statement, pair)), None)
    if update and not any(pair.judgement.verdict == "conflict" for pair in live):
        return _patch(core, statement, update, now)
    return _add(core, new, live, now)


def _stays_apart(core: Core, old: Memory, new: Memory) -> bool:
    """Whether a repeat stays apart, so as not to return to a file or revive what a person retired."""
    if new.home:
        container = holding.container_of(core, old.id)
        return not container or container.id != new.home
    return not old.in_use and (
        old.is_missing
        or policy.is_in_a_file(core.store, old)
        or policy.must_propose(core.store, core.caller, old)
    )


def _one_type(statement: Statement, old: Memory) -> bool:
    """Whether two types agree. A guess of `fact` only means that there was no cue, so it agrees with any."""
    new = statement.memory
    guessed = "type" not in statement.given
    return new.type == old.type or (
        guessed and ("fact" in (new.type, old.type) or guess_type(old.content) == new.type)
    )


def _repeats(core: Core, statement: Statement, pair: Pair) -> bool:
    old, new, judgement = pair
    if old.project not in (new.project, None) and not old.refusal:
        return False  # A project's memory does not cover a global claim.
    if normalise(claim_of(old)) == normalise(new.content):
        return True
    alike = judgement.verdict == "duplicate" and judgement.similarity >= core.config.skip_threshold
    return alike and (bool(old.refusal) or _one_type(statement, old))


def _updates(core: Core, statement: Statement, pair: Pair) -> bool:
    old, new, judgement = pair
    alike = judgement.verdict == "update" and judgement.similarity >= core.config.patch_threshold
    if not (alike and old.project == new.project and _one_type(statement, old)):
        return False
    # A person who remembers something has not asked for a line of a document to be rewritten.
    return bool(core.caller.agent) or not (new.home or (old.line and policy.is_in_a_file(core.store, old)))


def _reinforce(core: Core, statement: Statement, pair: Pair, now: datetime) -> Remembered:
    old, agent = pair.old, core.caller.agent
    revived = not old.is_live(now)
    memory = old.but(state="active", trashed_by=None)
    occasion = statement.session.id if statement.session else f"{agent} {now:%Y-%m-%d}"
    if not agent or revived or occasion not in old.reinforced_in:
        heard_in = (*old.reinforced_in, occasion)[-_ECHO_MEMORY:] if agent else old.reinforced_in
        memory = memory.but(frequency=old.frequency + 1, reinforced=now, reinforced_in=heard_in)
    if not agent:
        # What the person says about it now is added; its text and its project stay.
        given = statement.given
        more = {name: given[name] for name in given.keys() - {"content", "project", "scope", "metadata"}}
        more |= {
            name: tuple(dict.fromkeys(getattr(old, name) + given[name])) for name in more.keys() & _LISTS
        }
        more["metadata"] = given.get("metadata", {}) | old.metadata
        memory = building.revised(core, memory, more | {"status": statement.memory.status}, now)
    if revived:
        comparing.recheck(core, memory, now)
    core.store.memories.put(memory)
    building.keep_wording(core, old, statement.memory.content, now)
    return answer(core, "skipped", memory, pair.judgement.reason + (", and is live again" if revived else ""))


def _patch(core: Core, statement: Statement, pair: Pair, now: datetime) -> Remembered:
    old, new, judgement = pair
    changes = dict(statement.given)
    if "metadata" in changes:
        changes["metadata"] = old.metadata | changes["metadata"]
    if policy.must_propose(core.store, core.caller, old):
        return _propose(core, old, Proposal("patch", core.caller.agent, changes), judgement.reason, now)
    memory = building.revised(core, old, changes | {"status": new.status}, now).but(reinforced=now)
    memory = building.save_revision(core, old, memory, "patched")
    return answer(core, "patched", memory, judgement.reason, patched_from=old.content)


def _supersede(core: Core, new: Memory, old: Memory, live: list[Pair], now: datetime) -> Remembered:
    if policy.must_propose(core.store, core.caller, old):
        stated = {
            name: value for name, value in msgspec.to_builtins(new).items() if name in validate.SETTABLE
        }
        return _propose(core, old, Proposal("supersede", core.caller.agent, stated), "", now)
    if not old.refusal:
        core.store.memories.put(old.but(state="superseded", superseded_by=new.id, updated=now))
    return _add(core, new.but(links=(Link("supersedes", old.id),)), live, now, f"it supersedes {old.id}")


def _propose(core: Core, old: Memory, proposal: Proposal, why: str, now: datetime) -> Remembered:
    finding = findings.propose(core, old, proposal, why, now)
    if finding.dismissed:
        return answer(core, "skipped", old, "a person has already declined this change")
    return answer(core, "conflict", old, finding.reason, conflicts=[old.id])


def _add(core: Core, new: Memory, live: list[Pair], now: datetime, reason: str = "") -> Remembered:
    close = [p for p in live if p.judgement.similarity >= core.config.link_threshold and not p.clashes]
    linked = [pair.old for pair in close[: core.config.max_links]]
    memory = new.but(links=(*new.links, *(Link("related", other.id, auto=True) for other in linked)))
    core.store.memories.put(memory)
    if disputed := comparing.queue(core, live, now):
        rivals = [pair.old.id for pair in disputed]
        return answer(core, "conflict", memory, disputed[0].judgement.reason, linked=linked, conflicts=rivals)
    if not reason and (twin := next((pair for pair in live if pair.is_duplicate and not new.held), None)):
        reason = f"queued as a possible duplicate of {twin.old.id}"
    return answer(core, "new", memory, reason, linked=linked)
