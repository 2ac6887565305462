"""Judging a text against the memories around it, and queueing what needs a person."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.curation.core import Core, findings, tombstones
from brain_tui.curation.memories import duplicates, sorts, statements
from brain_tui.curation.memories.audiences import are_of_two_checkouts
from brain_tui.model import fields
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.search.neighbours import comparable, nearest
from brain_tui.store.table import doc_id_of
from brain_tui.text.judge import Judgement, judge, normalise

VECTOR_FLOOR = 0.5
_VECTOR_NEIGHBOURS = 4


class Pair(NamedTuple):
    old: Memory
    new: Memory
    judgement: Judgement

    @property
    def clashes(self) -> bool:
        """Whether the two conflict when nothing is patched, in which case a changed value counts too."""
        return self.judgement.verdict == "conflict" or self.judgement.changed_value

    @property
    def is_same(self) -> bool:
        """Whether each memory says all that the other does."""
        return self.judgement.verdict == "duplicate" and self.judgement.rule != "already-said"

    @property
    def overlaps(self) -> bool:
        return not self.clashes and (self.judgement.verdict != "distinct" or self.judgement.close)

    @property
    def is_plain(self) -> bool:
        return sorts.are_plain(self.old, self.new)

    @property
    def is_duplicate(self) -> bool:
        """Whether the two are duplicates. Documents' passages are often alike on purpose, so need a copy."""
        is_loose = not (sorts.is_document(self.old) or sorts.is_document(self.new))
        return self.overlaps and (self.is_same or is_loose) and sorts.are_copies(self.old, self.new)


def compare(core: Core, old: str, new: str) -> Judgement:
    old, new = fields.content(old), fields.content(new)
    vectors = core.vectors
    return judge(old, new, cosine=float(vectors.embed(old) @ vectors.embed(new)) if vectors else None)


def judged(core: Core, old: Memory, new: Memory) -> Pair:
    cosine = None
    if vectors := core.vectors:
        cosine = float(
            vectors.of(doc_id_of(old.id), old.content) @ vectors.of(doc_id_of(new.id), new.content)
        )
    return Pair(old, new, judge(*statements.claims_of(old, new), cosine=cosine))


def same_text(core: Core, text: str) -> list[Memory]:
    wording = normalise(text)
    found = core.index.using(lambda: core.index.with_wording(wording))
    return [memory for memory in found if normalise(memory.content) == wording]


def refusal(core: Core, text: str, project: str | None) -> tuple[str, Memory | None] | None:
    """Why an agent may not store this text here: `purged`, `rejected` or `trashed`, and which memory."""
    same = [memory for memory in same_text(core, text) if comparable(memory.project, project)]
    if any(memory.is_live(core.now()) and memory.project in (project, None) for memory in same):
        return None
    if tombstones.was_purged(core, text):
        return "purged", None
    return next(((memory.refusal, memory) for memory in same if memory.refusal), None)


def surroundings(core: Core, new: Memory) -> list[Pair]:
    """The closest memories in any state but superseded, each judged against the new one; closest first."""

    def accept(memory: Memory) -> bool:
        return (
            memory.id != new.id and memory.state != "superseded" and comparable(memory.project, new.project)
        )

    def look() -> list[Memory]:
        found = nearest(core.index, new.content, accept)
        if any(memory.state != "active" for memory in found):
            # A heap of retired look-alikes must not hide the live one.
            found += nearest(core.index, new.content, lambda m: m.state == "active" and accept(m))
        if vectors := core.vectors:
            vectors.update()
            found += vectors.closest(vectors.embed(new.content), accept, _VECTOR_NEIGHBOURS, VECTOR_FLOOR)
        return found

    close = {m.id: m for m in (*filter(accept, same_text(core, new.content)), *core.index.using(look))}
    pairs = [judged(core, old, new) for old in close.values()]
    return sorted(
        pairs, key=lambda pair: (-pair.judgement.similarity, not pair.old.protected, pair.old.created)
    )


def queue(core: Core, pairs: Iterable[Pair], now: datetime) -> list[Pair]:
    """File conflicts, duplicates and hunches. Gives the pairs that are now in open conflict."""
    pairs = [pair for pair in pairs if not (pair.old.held or pair.new.held)]
    alike = sorted((pair for pair in pairs if pair.is_duplicate), key=lambda pair: -pair.judgement.similarity)
    certain, doubtful = (
        [(p.old, p.new, p.judgement.reason) for p in alike if p.is_same == sure] for sure in (True, False)
    )
    duplicates.file(core, certain, doubtful, now)
    disputed: dict[tuple[str, ...], Pair] = {}
    for pair, finding in conflicts_in(pairs, now):
        if not findings.file(core, finding).dismissed and not finding.hunch:
            disputed.setdefault(
                tuple(finding.texts), pair._replace(judgement=replace(pair.judgement, reason=finding.reason))
            )
    return list(disputed.values())


def conflicts_in(pairs: Iterable[Pair], now: datetime) -> list[tuple[Pair, Finding]]:
    sides: dict[tuple[object, ...], list[tuple[Pair, Finding]]] = {}
    for pair in pairs:
        # Copies of one text are one side of one conflict.
        if not sides.get(key := (normalise(pair.old.content), pair.old.project, pair.new.id)):
            sides[key] = [(pair, finding) for finding in _conflicts_of(pair, now)]
    found = [one for own in sides.values() for one in own]
    # Three lines that differ in one place are a list, and not a line that was edited.
    hunches = Counter(name for _, finding in found if finding.hunch for name in finding.texts)
    return [(pair, f) for pair, f in found if not f.hunch or all(hunches[name] == 1 for name in f.texts)]


def _conflicts_of(pair: Pair, now: datetime) -> Iterator[Finding]:
    """A pair's conflicts. Two plain memories are judged whole, and any others statement by statement."""
    old, new, judgement = pair
    if are_of_two_checkouts(old, new):
        return
    if not pair.is_plain:
        yield from statements.between(old, new, now)
    elif pair.clashes:
        found = findings.make(
            "conflict", [old, new], judgement.reason, now, gist=judgement.gist, focus=judgement.focus
        )
        yield replace(found, rule=judgement.rule)
    elif (
        not pair.overlaps
        and judgement.rule != "other-scope"
        and (hunch := statements.changed_line(old, new, now))
    ):
        yield hunch


def recheck(core: Core, memory: Memory, now: datetime) -> None:
    """Queue what a memory's new text, or its return to life, disagrees with."""
    if memory.is_live(now):
        others = [pair.old for pair in surroundings(core, memory) if pair.old.is_live(now)]
        ordered = [sorted((other, memory), key=lambda one: one.created) for other in others]
        pairs = (judged(core, old, new) for old, new in ordered)
        queue(core, [pair for pair in pairs if not pair.overlaps], now)
