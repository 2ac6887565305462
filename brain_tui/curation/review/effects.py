"""What verdicts do to memories. Each effect gives the words of its receipt."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from brain_tui.curation.core import Core, building, findings, holding, places
from brain_tui.curation.memories import audiences, comparing, duplicates, editing, homes, links, remember
from brain_tui.curation.memories.editing import Targets
from brain_tui.curation.review import evidence, kinds
from brain_tui.curation.review.checks import twins
from brain_tui.markdown.context import forbids
from brain_tui.markdown.rewriting import replaced
from brain_tui.model import fields
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput
from brain_tui.model.lessons import REPEATED_FAILURE
from brain_tui.model.memory import Link, Memory
from brain_tui.model.records import Finding, Place, Proposal
from brain_tui.model.results import count
from brain_tui.model.vocabulary import TIERS, KindName, Verb, Verdict
from brain_tui.text.judge import normalise

_COMPARED = 50
_DONE = {
    "old": "Kept the old one",
    "new": "Kept the new one",
    "both": "Kept both",
    "merge": "Merged",
    "dismiss": "Dismissed",
}


class Case(NamedTuple):
    """A verdict, and the item that it is given on as that stands now."""

    kind: KindName
    finding: Finding | None
    memories: list[Memory]
    verdict: Verdict
    edits: dict[str, Any]
    """The text that came with the verdict, if one did."""
    now: datetime
    is_bulk: bool = False
    homes: Sequence[SyncedFolder] = ()
    """Where a lesson's line goes."""

    def parts_of(self, memory: Memory) -> list[Place]:
        """The parts of a memory that are shown; none if all of it is."""
        return places.shown(self.finding, memory)


def _dismiss(core: Core, case: Case) -> str:
    findings.dismiss(core, case.finding or findings.make(case.kind, case.memories, "", case.now))
    return _DONE["dismiss"]


def _apply(core: Core, case: Case, verb: Verb) -> str:
    return editing.apply_verb(core, verb, Targets([memory.id for memory in case.memories])).message


def _verb(core: Core, case: Case) -> str:
    if case.finding:
        findings.dismiss(core, case.finding)
    if case.verdict in ("approve", "reject", "archive"):
        return _apply(core, case, case.verdict)
    _apply(core, case, "approve")
    _apply(core, case, "promote")
    return f"Kept and promoted {count(len(case.memories), 'memory')}"


def _edit(core: Core, case: Case) -> str:
    _keep(core, case.memories[0], case.edits, case.now)
    return "Edited and approved 1 memory"


def _put_back(core: Core, case: Case) -> str:
    vouched = building.vouched_text(core, memory := case.memories[0]) or memory
    _keep(core, memory, {"content": vouched.content}, case.now)
    return "Put the old text back"


def _keep_side(core: Core, case: Case) -> str:
    winner, loser = case.memories if case.verdict == "old" else case.memories[::-1]
    if case.parts_of(winner) or case.parts_of(loser):
        _take_out(core, case, loser)
        _approve_if_seen(core, case, winner)
        return _DONE[case.verdict]
    # Copies of the losing text lose with it.
    copies = [
        memory
        for memory in comparing.same_text(core, loser.content)
        if (memory.project, memory.scope) == (loser.project, loser.scope)
        and forbids(memory.context) == forbids(loser.context)
        and audiences.checkout_of(memory) in (None, audiences.checkout_of(loser))
    ]
    losers = [memory for memory in copies if memory.is_live(case.now) and memory.id != winner.id]
    _keep(core, winner, {}, case.now, replacing=losers or [loser])
    return _DONE[case.verdict]


def _keep_all(core: Core, case: Case) -> str:
    _dismiss(core, case)
    for memory in case.memories:
        _approve_if_seen(core, case, memory)
    return _DONE["both"] if len(case.memories) == 2 else f"Kept all {len(case.memories):,}"


def _merge_sides(core: Core, case: Case) -> str:
    if host := next((memory for memory in case.memories if case.parts_of(memory)), None):
        _change(core, host, _with(host, case.parts_of(host), [case.edits["content"]]))
        _take_out(core, case, next(memory for memory in case.memories if memory is not host))
        return _DONE["merge"]
    winner = _survivor(core, case.memories) or case.memories[0]
    for other in (one for one in case.memories if one is not winner and not _may_go(core, one, winner)):
        _keep(core, other, case.edits, case.now)  # Its own agents must get the merged text too.
    _merge(core, winner, [one for one in case.memories if _may_go(core, one, winner)], case.edits, case.now)
    return _DONE["merge"]


def _unite(core: Core, case: Case) -> str:
    """Merge duplicates into one. A copy goes only if its agents load the survivor too."""
    memories, edits, best = case.memories, case.edits, duplicates.best(case.memories)
    chosen = {"old": memories[0], "new": memories[-1]}.get(case.verdict)
    winner = chosen or kept_by_a_merge(core, memories)
    if not (others := [one for one in memories if one is not winner and _may_go(core, one, winner)]):
        raise InvalidInput(
            f"An agent or a teammate loads the other copy and not {winner.source or winner.id}, "
            "so nothing was merged."
        )
    is_reworded = normalise(best.content) != normalise(winner.content)
    if is_reworded and not (chosen or edits or homes.is_personal(best)):
        edits = {"content": best.content}
    _merge(core, winner, others, edits, case.now)
    return f"Merged {count(len(others) + 1, 'memory')} into one"


def _unmirror(core: Core, case: Case) -> str:
    """Merge a mirror's copies, the first half of its places, into what they repeat, the second half."""
    assert case.finding
    by_id = {memory.id: memory for memory in case.memories}
    names = [one.memory_id for one in case.finding.places]
    pairs = zip(map(by_id.get, names), map(by_id.get, names[len(names) // 2 :]), strict=False)
    going = [(copy, kept) for copy, kept in pairs if copy and kept and _may_go(core, copy, kept)]
    for copy, kept in going:
        _merge(core, core.memory(kept.id), [copy], {}, case.now)
    findings.dismiss(core, case.finding)
    return f"Merged {count(len(going), 'copy', 'copies')}"


def _fix(core: Core, case: Case) -> str:
    assert case.finding
    finding, fixes = case.finding, evidence.fixes(case.finding)
    for memory in case.memories:
        own = {
            place: new
            for place, new in zip(finding.places, fixes, strict=True)
            if place.memory_id == memory.id
        }
        if (text := _with(memory, list(own), list(own.values()))) != memory.content:
            _change(core, memory, text)
    changed = [place for place, new in zip(finding.places, fixes, strict=True) if new != place.text]
    if not all(place.memory_id for place in changed):
        core.store.findings.put(replace(core.store.findings.get(finding.id) or finding, is_mended=True))
    return f"Fixed {count(len(changed), 'passage')}"


def _list(core: Core, case: Case) -> str:
    assert case.finding
    if not holding.container_of(core, (memory := case.memories[0]).id):
        raise InvalidInput(
            "This is a copy of the note. Follow its project, so that MEMORY.md can be changed."
        )
    core.store.memories.put(memory.but(listings=memory.listings + 1))
    core.store.findings.remove(case.finding.id)
    return "Listed 1 note"


def _cut(core: Core, case: Case) -> str:
    """Cut a finding's passages. Where a note repeats an instruction, only the note's lines go."""
    memories = case.memories if case.finding and case.finding.is_by_line else case.memories[:1]
    for memory in memories:
        _take_out(core, case, memory)
    return f"Cut {count(sum(len(case.parts_of(memory)) or 1 for memory in memories), 'passage')}"


def _rewrite(core: Core, case: Case) -> str:
    _change(core, case.memories[0], case.edits["content"])
    return "Edited 1 memory"


def _confirm(core: Core, case: Case) -> str:
    _dismiss(core, case)
    for memory in case.memories:
        _approve_if_seen(core, case, memory)
    return "Kept as it is"


def _keep_apart(core: Core, case: Case) -> str:
    """Let the first difference between twins stand. Taking a side rewrites a file, and is no effect."""
    assert case.finding and case.verdict == "both"
    stored = core.store.findings.get(case.finding.id) or case.finding
    core.store.findings.put(
        replace(stored, settled=(*stored.settled, twins.key_of(*case.finding.places[:2])))
    )
    return _DONE["both"]


def _learn(core: Core, case: Case) -> str:
    """Settle a lesson, which then keeps its counts and none of its words."""
    finding, lesson = case.finding, case.finding and case.finding.lesson
    assert finding and lesson
    if case.verdict in ("reject", "dismiss"):
        became, message = [], "Rejected 1 lesson"
    elif lesson.draft:
        text = case.edits.get("content", lesson.draft)
        became, message = [_write(core, text, finding.rule, home) for home in case.homes], "Added 1 line"
    else:
        became, message = [case.memories[0].id], _rewrite(core, case)
    counts = replace(lesson, draft="", hook="", occurrences=(), seen_in=(), became=tuple(became))
    findings.dismiss(core, replace(finding, texts={}, reason="", gist="", places=(), lesson=counts))
    return message


def _write(core: Core, text: str, rule: str, home: SyncedFolder) -> str:
    given = {
        "type": "gotcha" if rule == REPEATED_FAILURE else "preference",
        "tier": "semantic",
        "ttl_days": None,
    }
    memory = remember.prepare(core, text, given, is_for_a_file=True).memory
    return core.store.memories.put(homes.housed(memory, home)).id


def _answer(core: Core, case: Case) -> str:
    """Answer a change that an agent proposes, or that a synced file has made."""
    _, finding, (old,), verdict, _, now, *_ = case
    assert finding and finding.proposal
    proposal = finding.proposal
    if verdict == "new":
        # Only a refusal is remembered: the same change may be asked for again after an edit back.
        core.store.findings.remove(finding.id)
    else:
        findings.dismiss(core, finding)
    if proposal.folder and verdict in ("old", "merge", "dismiss"):
        building.keep_declined(core, old, proposal.fields.get("content"), proposal.author, now)
    if verdict == "old":
        core.store.memories.put(old.but(confirmed=now))
    elif verdict != "dismiss" and proposal.action != "forget":
        _accept(core, case, proposal)
    elif verdict == "new" and proposal.folder:
        core.store.memories.put(old.but(**proposal.fields, updated=now))
    elif verdict == "new":
        _apply(core, case, "forget")
    return _DONE[verdict]


def _accept(core: Core, case: Case, proposal: Proposal) -> None:
    _, finding, (old,), verdict, edits, now, *_ = case
    if proposal.folder and verdict != "both":
        # It may have been retired here while its file was being edited.
        old = old.but(state="active", superseded_by=None, trashed_by=None, missing=False)
    proposed = fields.clean_fields(proposal.fields)
    if verdict == "merge" or (verdict == "new" and proposal.action == "patch"):
        _keep(core, old, edits or proposed, now)
        return
    inherited = {name: getattr(old, name) for name in ("content", "context", "project", "type", "tier")}
    new = building.build(core, inherited | proposed, now, author=proposal.author)
    new = _keep(core, new, {}, now, replacing=[old] if verdict == "new" else [])
    if verdict == "both" and finding:
        findings.dismiss(core, findings.make("conflict", [old, new], finding.reason, now))
        if proposal.folder and proposal.folder in core.store.folders:
            # The text that came from there gets an entry of its own.
            core.store.files.put(SyncedFile(proposal.folder, new.id, created=True, follows=old.id))


EFFECTS: dict[kinds.Effect, Callable[[Core, Case], str]] = {
    "dismiss": _dismiss,
    "verb": _verb,
    "check": lambda core, case: _apply(core, case, "check"),
    "edit": _edit,
    "put_back": _put_back,
    "keep_side": _keep_side,
    "keep_all": _keep_all,
    "merge": _merge_sides,
    "unite": _unite,
    "unmirror": _unmirror,
    "answer": _answer,
    "fix": _fix,
    "cut": _cut,
    "rewrite": _rewrite,
    "confirm": _confirm,
    "list": _list,
    "learn": _learn,
    "keep_apart": _keep_apart,
}


def _with(memory: Memory, parts: list[Place], texts: Sequence[str]) -> str:
    """A memory's text with parts replaced, the last first so that the rows of the others hold."""
    content = memory.content
    for part, text in sorted(zip(parts, texts, strict=True), key=lambda pair: -pair[0].row):
        content = replaced(content, part.row, part.text, text)
    return content


def _change(core: Core, memory: Memory, text: str) -> None:
    editing.edit(core, Targets([memory.id]), content=text)


def _take_out(core: Core, case: Case, memory: Memory) -> None:
    parts = case.parts_of(memory)
    # A lead-in goes with the last item of its list, which may leave nothing.
    if parts and (rest := _with(memory, parts, [""] * len(parts))).strip():
        _change(core, memory, rest)
    else:
        editing.apply_verb(core, "forget", Targets([memory.id]))


def _approve_if_seen(core: Core, case: Case, memory: Memory) -> None:
    if not (case.is_bulk or case.parts_of(memory)):
        _keep(core, memory, {}, case.now)


def _may_go(core: Core, copy: Memory, survivor: Memory) -> bool:
    """Whether a survivor can replace a copy. A survivor in no file takes the copy's place in its file."""
    in_files = all(holding.container_of(core, one.id) for one in (copy, survivor))
    return not in_files or audiences.covers(*holding.in_their_files(core, [survivor, copy]))


def kept_by_a_merge(core: Core, memories: list[Memory]) -> Memory:
    return _survivor(core, memories) or duplicates.best(memories)


def _survivor(core: Core, memories: list[Memory]) -> Memory | None:
    """Of the copies in synced files, the best of those that can stand in for the most others."""
    loaded = [memory for memory in memories if holding.container_of(core, memory.id)]
    held = holding.in_their_files(core, loaded)
    reach = {
        one.id: sum(one is other or audiences.covers(one, other) for other in held[:_COMPARED])
        for one in held
    }
    most = max(reach.values(), default=0)
    return duplicates.best(one for one in loaded if reach[one.id] == most) if loaded else None


def _keep(
    core: Core, memory: Memory, edits: dict[str, Any], now: datetime, replacing: Sequence[Memory] = ()
) -> Memory:
    """Keep the memory that a person chose, which approves it."""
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
    links.redirect(core, gone, winner.id)
