"""The kinds of review item: their order, when they arise and lapse, and what each verdict does."""

from collections.abc import Callable
from datetime import datetime
from pathlib import PurePath
from typing import Literal, NamedTuple

from brain_tui.curation.core import Core, building, findings, places
from brain_tui.curation.review import evidence
from brain_tui.model.bookkeeping import INSTRUCTIONS, PROCEDURE_FORMATS
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.results import count
from brain_tui.model.review import Offer
from brain_tui.model.times import age
from brain_tui.model.vocabulary import KindName, Verdict

Effect = Literal[
    "dismiss",
    "verb",
    "check",
    "edit",
    "put_back",
    "keep_side",
    "keep_all",
    "merge",
    "unite",
    "unmirror",
    "answer",
    "redact",
    "fix",
    "cut",
    "rewrite",
    "confirm",
    "list",
    "learn",
    "keep_apart",
]
"""Each is a function of `effects`, except `redact`, which is no undo step."""


class Kind(NamedTuple):
    name: KindName
    """As it is shown. Several kinds may share one."""
    rank: int
    """The lowest comes first."""
    effects: dict[Verdict, Effect]
    offers: tuple[Offer, ...]
    """The likeliest first. `{all}` is filled in for a folded item, which has the first two."""
    in_any_state: bool = False
    """Its finding stays open when the memory is retired."""
    lapses_when_confirmed: bool = False


_AGEING: dict[Verdict, Effect] = {
    "approve": "verb",
    "promote": "verb",
    "archive": "verb",
    "dismiss": "dismiss",
}
_AGEING_OFFERS = (
    Offer("approve", "approve", "still true", "restart the clock"),
    Offer("archive", "archive", "archive{all}", "take it out of use, and out of a synced file"),
    Offer("promote", "promote", "promote", "keep it, a tier higher"),
)
_SIDES: dict[Verdict, Effect] = {
    "old": "keep_side",
    "new": "keep_side",
    "both": "keep_all",
    "merge": "merge",
    "dismiss": "dismiss",
}
_SIDE_OFFERS = (
    Offer("keep_old", "old", "keep old", "approve old, retire new"),
    Offer("keep_new", "new", "keep new", "approve new, retire old"),
    Offer("keep_both", "both", "keep both", "both are true"),
    Offer("merge", "merge", "merge", "write one text for both", needs_text=True),
)
_PASSAGE_SIDES = (
    Offer("keep_old", "old", "keep old", "keep the old passage, cut the new"),
    Offer("keep_new", "new", "keep new", "keep the new passage, cut the old"),
    _SIDE_OFFERS[2],
    Offer("merge", "merge", "merge", "write one passage for both", needs_text=True),
)
_FIX = Offer("fix", "fix", "fix", "make the change shown")
_CUT = Offer("trash", "cut", "cut", "take out what is shown, and no more")
_EDIT = Offer("edit", "merge", "edit", "change the text yourself", needs_text=True)
ASK_AGAIN = Offer("verify", None, "ask again", "have a model check what has lost a proof")
_ON_PASSAGES: dict[Verdict, Effect] = {
    "fix": "fix",
    "cut": "cut",
    "merge": "rewrite",
    "approve": "confirm",
    "dismiss": "dismiss",
}
_ON_NOTES: dict[Verdict, Effect] = {"archive": "verb", "approve": "dismiss", "dismiss": "dismiss"}
_NOTE_OFFERS = (_AGEING_OFFERS[1], Offer("approve", "approve", "keep", "do not raise this again"))
_UNSEEN: dict[Verdict, Effect] = {"approve": "verb", "reject": "verb", "merge": "edit", "dismiss": "check"}
_UNSEEN_OFFERS = (
    Offer("approve", "approve", "approve{all}", "approve{all}; agents can then only propose changes"),
    Offer("reject", "reject", "reject{all}", "reject{all}; agents never get it again"),
    Offer("edit", "approve", "edit", "fix the text, then approve", needs_text=True),
)
_ON_LESSONS: dict[Verdict, Effect] = {"merge": "learn", "reject": "learn", "dismiss": "learn"}
_NEVER = Offer("reject", "reject", "reject", "do not raise this again")

KINDS = {
    "conflict": Kind("conflict", 0, {**_SIDES, "fix": "fix"}, (*_SIDE_OFFERS, _FIX)),
    "conflict of passages": Kind("conflict", 0, {**_SIDES, "fix": "fix"}, (*_PASSAGE_SIDES, _FIX)),
    "twins": Kind(
        "conflict",
        1,
        {**dict.fromkeys(("old", "new", "both"), "keep_apart"), "dismiss": "dismiss"},
        (
            Offer("keep_old", "old", "first", "make the second file say this too"),
            Offer("keep_new", "new", "second", "make the first file say this too"),
            Offer("keep_both", "both", "keep both", "they are meant to differ"),
            Offer("merge", None, "all at once", "take one file's side in every difference"),
        ),
    ),
    "proposed change": Kind("conflict", 0, dict.fromkeys(_SIDES, "answer"), _SIDE_OFFERS),
    "proposed removal": Kind(
        "conflict",
        0,
        {"old": "answer", "new": "answer", "dismiss": "answer"},
        (
            Offer("keep_old", "old", "keep it", "keep the memory"),
            Offer("keep_new", "new", "forget it", "let it go"),
        ),
    ),
    "back in its file": Kind(
        "conflict",
        0,
        {"old": "answer", "new": "answer"},
        (
            Offer("keep_old", "old", "take it out", "remove it from the file"),
            Offer("keep_new", "new", "keep it", "approve it"),
        ),
    ),
    "secret": Kind(
        "secret",
        1,
        {"redact": "redact", "dismiss": "dismiss"},
        (
            Offer("purge", "redact", "redact", "erase it from the brain and synced files"),
            Offer("keep_both", "dismiss", "dismiss", "leave it"),
        ),
        in_any_state=True,
    ),
    "duplicate": Kind(
        "duplicate",
        1,
        {"merge": "unite", "both": "keep_all", "old": "unite", "new": "unite", "dismiss": "dismiss"},
        (
            Offer("merge", "merge", "merge", "keep the best, uniting tags and counts"),
            Offer("keep_both", "both", "keep all", "they are different"),
            Offer("edit", "merge", "edit and merge", "write one text for all", needs_text=True),
        ),
    ),
    "mirror": Kind(
        "duplicate",
        1,
        {"merge": "unmirror", "both": "dismiss", "dismiss": "dismiss"},
        (
            Offer("merge", "merge", "merge", "take the copies out of the first file"),
            Offer("keep_both", "both", "keep both", "leave them as they are"),
        ),
    ),
    "returned": Kind(
        "duplicate",
        0,
        dict.fromkeys(("fix", "both", "dismiss"), "dismiss"),  # `fix` is a rewrite, and needs no effect.
        (
            Offer("fix", "fix", "move it out again", "move it out again, with what has changed in it"),
            Offer("keep_both", "both", "keep both", "leave them as they are"),
        ),
    ),
    "repeat": Kind(
        "duplicate",
        2,
        {"cut": "cut", "both": "dismiss", "dismiss": "dismiss"},
        (
            Offer("trash", "cut", "cut", "take it out of the note; the other stays"),
            Offer("keep_both", "both", "keep both", "leave them as they are"),
        ),
    ),
    "residue": Kind(
        "junk",
        1,
        _ON_PASSAGES,
        (_FIX, _CUT, _EDIT, Offer("approve", "approve", "keep", "it is worth keeping")),
    ),
    "left behind": Kind(
        "stale",
        1,
        {**_ON_PASSAGES, "archive": "verb", "promote": "verb"},
        (_FIX, _CUT, _EDIT, Offer("approve", "approve", "still true", "do not raise this again")),
    ),
    "log": Kind("stale", 2, _ON_NOTES, _NOTE_OFFERS),
    "unlisted": Kind(
        "stale",
        2,
        {"fix": "list", **_ON_NOTES},
        (Offer("fix", "fix", "list it", "add the line shown"), *_NOTE_OFFERS),
    ),
    "junk": Kind(
        "junk",
        1,
        _AGEING | {"dismiss": "check", "reject": "verb"},
        (
            Offer("trash", None, "trash{all}", "agents cannot bring it back"),
            Offer("approve", "approve", "keep{all}", "it is worth keeping"),
        ),
    ),
    "expired": Kind("expired", 1, _AGEING, _AGEING_OFFERS),
    "stale": Kind("stale", 1, _AGEING, _AGEING_OFFERS, lapses_when_confirmed=True),
    "unused": Kind("stale", 1, _AGEING, _AGEING_OFFERS),
    "lesson": Kind(
        "lesson",
        2,
        _ON_LESSONS | {"approve": "learn"},
        (
            Offer("approve", "approve", "add it", "add the line shown"),
            Offer("edit", "merge", "edit", "change the line or its file, then add it", needs_text=True),
            _NEVER,
        ),
    ),
    "lesson on a passage": Kind("lesson", 2, _ON_LESSONS, (_EDIT, _NEVER)),
    "candidate": Kind("candidate", 4, _UNSEEN, _UNSEEN_OFFERS),
    "changed": Kind(
        "candidate",
        3,
        _UNSEEN,
        (
            _UNSEEN_OFFERS[0],
            Offer("reject", "reject", "reject it all", "not only the change"),
            _UNSEEN_OFFERS[2],
        ),
    ),
    "rewritten": Kind(
        "candidate",
        3,
        _UNSEEN | {"old": "put_back"},
        (
            _UNSEEN_OFFERS[0],
            Offer("keep_old", "old", "old text", "put your text back in the file"),
            _UNSEEN_OFFERS[2],
            Offer("trash", None, "trash it all", "take all of it out of its file"),
        ),
    ),
}


def key_of(finding: Finding, memories: list[Memory]) -> str:
    """The row of `KINDS` for a finding."""
    if not (proposal := finding.proposal):
        is_of_passages = finding.kind == "conflict" and any(places.shown(finding, one) for one in memories)
        return finding.variant or ("conflict of passages" if is_of_passages else finding.kind)
    if proposal.action == "forget":
        return "proposed removal"
    memory = memories[0]
    is_back = proposal.folder and not memory.in_use and proposal.fields.get("content") == memory.content
    return "back in its file" if is_back else "proposed change"


def verdicts_for(
    key: str, finding: Finding, memories: list[Memory], *, has_a_fix: bool
) -> tuple[Verdict, ...]:
    """The verdicts to offer. None retires or approves a note's unshown part, or cuts what is true."""
    is_a_part = key == "left behind" and (len(memories) != 1 or bool(places.shown(finding, memories[0])))
    unfit = {
        "fix": not (has_a_fix or key == "returned"),
        "archive": is_a_part,
        "promote": is_a_part,
        "cut": finding.is_by_line and not evidence.may_be_cut(finding, memories),
        "merge": not memories and key != "lesson",
    }
    return tuple(verdict for verdict in KINDS[key].effects if not unfit.get(verdict))


def still_open(core: Core, finding: Finding, now: datetime) -> tuple[Finding, list[Memory]] | None:
    """What is open of a finding, and for which memories. None if it is settled or has lapsed."""
    if finding.dismissed:
        return None
    kind = KINDS[finding.variant or finding.kind]
    found = findings.members(core, finding, now, in_any_state=kind.in_any_state)
    if finding.variant == "twins":
        from brain_tui.curation.review.checks import twins

        left = twins.still_differing(finding, found)
        return (left, [m for m in found if m.id in {one.memory_id for one in left.places}]) if left else None
    if finding.variant == "returned":
        found = [one for one in found if one.source == finding.places[0].path]
    if finding.lesson and (found or not finding.texts):
        return finding, found
    if finding.is_by_line:
        if not (left := evidence.present(finding, found)):
            return None
        return left, [m for m in found if any(one.memory_id == m.id for one in left.evidence)]
    is_confirmed = kind.lapses_when_confirmed and any(
        m.confirmed and m.confirmed > finding.created for m in found
    )
    return (finding, found) if found and not is_confirmed else None


def waits_as(memory: Memory, now: datetime, stale_before: datetime) -> str | None:
    """The row of `WAITING` for a memory that needs a look without any finding; the most pressing."""
    if not memory.in_use:
        return None
    if memory.ttl_days and not memory.is_live(now):
        return "expired"
    if memory.held:
        return "junk"
    if memory.is_unused_since(stale_before) and not _is_an_instruction(memory):
        return "unused"
    return "candidate" if memory.status == "candidate" else None


def _is_an_instruction(memory: Memory) -> bool:
    """Whether clients load a memory without a trace, so that nothing tells if it is used."""
    return bool(memory.audience) and memory.source_format in (INSTRUCTIONS, *PROCEDURE_FORMATS)


class Waiting(NamedTuple):
    reason: Callable[[Core, Memory, datetime], str]
    query: str
    """What lists a folded group of them."""
    what: str


def _why_unseen(core: Core, memory: Memory, now: datetime) -> str:
    if any(version.reason == "patched" for version in building.past_versions(core, memory.id)):
        how = "in its file" if (memory.source or "").endswith(memory.author or "/") else f"by {memory.author}"
        return f"Changed {how}; no person has seen it"
    if memory.synced and memory.source:
        return f"New in {PurePath(memory.source).name}; no person has seen it"
    if memory.imported:
        return f"Imported from {memory.source_format or 'a file'}; no person has seen it"
    return f"Saved by {memory.author or 'an agent'}; no person has seen it"


WAITING = {
    "expired": Waiting(
        lambda core, m, now: f"It was to last {count(m.ttl_days or 0, 'day')}, and no longer reaches agents",
        "is:expired",
        "that have expired",
    ),
    "junk": Waiting(
        lambda core, m, now: f"{m.held} Agents are not given it.", "is:junk", "that look like junk"
    ),
    "unused": Waiting(
        lambda core, m, now: f"Not confirmed or recalled for {age(m.last_sign_of_life, now)}",
        "is:stale",
        "that have not been confirmed or recalled for months",
    ),
    **dict.fromkeys(
        ("candidate", "changed", "rewritten"),
        Waiting(_why_unseen, "status:candidate", "that no person has seen"),
    ),
}
