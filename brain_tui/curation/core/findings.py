"""Stored findings. Whether one is open is worked out from its memories, so trash and undo need not know."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from brain_tui.curation.core import Core, building
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import Memory
from brain_tui.model.records import Diagnostic, Finding, Place, Proposal
from brain_tui.model.vocabulary import OF_WHOLE_FILES, KindName

EDITION = 8
"""Raise it when a rule changes. A scan then looks at everything again, and drops what older rules found."""


def make(
    kind: KindName,
    memories: Sequence[Memory],
    reason: str,
    now: datetime,
    *,
    gist: str = "",
    focus: tuple[str, ...] = (),
    proposal: Proposal | None = None,
    places: tuple[Place, ...] = (),
    evidence: tuple[Diagnostic, ...] = (),
) -> Finding:
    """A new finding. Its id follows from what was found, so finding it again adds nothing."""
    texts = {memory.id: digest(memory.content) for memory in memories}
    asked = proposal and (proposal.action, proposal.fields.get("content") or proposal.fields)
    where = [proposal.folder, proposal.fields] if proposal and proposal.folder else []
    shown = [*(place.text for place in places), *(one.reference for one in evidence)]
    seed = msgspec.json.encode([kind, texts, asked, *where, *shown], order="deterministic")
    return Finding(
        id=id_from(seed),
        kind=kind,
        texts=texts,
        reason=reason,
        created=now,
        gist=gist,
        focus=focus,
        proposal=proposal,
        places=places,
        evidence=evidence,
        edition=EDITION,
    )


def file(core: Core, finding: Finding) -> Finding:
    """Store a finding unless it is known. Gives the stored one, which may have been dismissed."""
    known = core.store.findings.get(finding.id)
    if (
        not known
        and finding.places
        and not (finding.evidence or finding.lesson or finding.variant in OF_WHOLE_FILES)
    ):
        known = next((old for old in about(core, finding.places[0].memory_id) if _covers(old, finding)), None)
    if known and (known.dismissed or known.proposal):
        return known
    # The same finding may have better grounds by now, such as a fix.
    if known:
        finding = msgspec.structs.replace(finding, created=known.created, settled=known.settled)
    return known if known == finding else core.store.findings.put(finding)


def _covers(old: Finding, new: Finding) -> bool:
    """Whether a dismissal covers a new finding. It holds for the passages shown, whatever else changes."""
    if not old.dismissed or old.kind != new.kind or old.proposal:
        return False
    if not old.places:
        return old.texts == new.texts and old.focus in ((), new.focus)
    return {(one.memory_id, one.text) for one in new.places} <= {
        (one.memory_id, one.text) for one in old.places
    }


def dismiss(core: Core, finding: Finding) -> None:
    core.store.findings.put(msgspec.structs.replace(finding, dismissed=True))


def members(core: Core, finding: Finding, now: datetime, *, in_any_state: bool = False) -> list[Memory]:
    """The memories that are still as a finding found them; none if only one of several is left."""
    # A change that a synced file already shows matters for a retired memory too.
    in_any_state = in_any_state or bool(finding.proposal and finding.proposal.folder)
    found = [
        memory
        for memory_id, text in finding.texts.items()
        if (memory := core.store.memories.get(memory_id))
        and (in_any_state or memory.is_live(now))
        and (finding.proposal is not None or finding.is_by_line or digest(memory.content) == text)
    ]
    is_enough = finding.is_by_line or finding.variant == "twins" or len(found) >= min(2, len(finding.texts))
    return found if is_enough else []


def _memory_ids(finding: Finding) -> dict[str, str]:
    return finding.texts


def about(core: Core, memory_id: str) -> list[Finding]:
    return core.group(core.store.findings, _memory_ids, memory_id)


def lapsed_by_editing(core: Core, memory_ids: Sequence[str]) -> list[Finding]:
    """The unsettled findings on the text that each of these memories had before its last edit."""
    return [
        finding
        for memory_id in memory_ids
        for finding in about(core, memory_id)
        if not (finding.dismissed or finding.proposal)
        and (texts := building.replaced_texts(core, memory_id))
        and finding.texts[memory_id] == digest(texts[-1].content)
    ]


def _disputes(finding: Finding) -> bool:
    return finding.kind == "conflict" and not (
        finding.dismissed or finding.hunch or finding.said_by or finding.variant == "twins"
    )


def is_disputed(core: Core, memory: Memory, now: datetime) -> bool:
    return any(_disputes(finding) and members(core, finding, now) for finding in about(core, memory.id))


def disputed_ids(core: Core, now: datetime) -> set[str]:
    conflicts = filter(_disputes, core.store.findings.all())
    return {memory.id for finding in conflicts for memory in members(core, finding, now)}


def was_dismissed(core: Core, kind: KindName, *memories: Memory) -> bool:
    return any(
        finding.dismissed
        and finding.kind == kind
        and not (finding.proposal or finding.places)
        and all(finding.texts.get(memory.id) == digest(memory.content) for memory in memories)
        for finding in about(core, memories[0].id)
    )


def propose(core: Core, target: Memory, proposal: Proposal, why: str, now: datetime) -> Finding:
    verb = {"patch": "change", "supersede": "replace", "forget": "forget"}[proposal.action]
    whose = target.status if target.protected else "synced" if target.line or target.home else "edited"
    reason = f"{proposal.author} proposes to {verb} this {whose} memory" + (f": {why}" if why else "")
    return file(
        core, make("conflict", [target], reason, now, gist=_gist(target, proposal), proposal=proposal)
    )


def _gist(target: Memory, proposal: Proposal) -> str:
    from brain_tui.text.judge import judge  # Readers of findings, such as hooks, need no judge.

    text = proposal.fields.get("content")
    return judge(target.content, text).gist if text else ""
