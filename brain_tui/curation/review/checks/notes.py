"""Notes and passages that contradict each other, and notes that repeat an instruction file."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.curation.memories import audiences, sorts, statements
from brain_tui.curation.memories.comparing import Pair
from brain_tui.curation.review.checks import Scanned
from brain_tui.markdown.context import forbids
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.results import count
from brain_tui.search.neighbours import near_pairs
from brain_tui.sources.known_places import LOADING_CLIENTS
from brain_tui.text.judge import judge
from brain_tui.text.sentences import Sentence

Pairs = list[tuple[Sentence, Sentence]]
_TELLING = 4
"""The terms that a statement needs for its repetition to matter."""


def find(scanned: Scanned) -> Iterator[Finding]:
    fresh, live = {memory.id for memory in scanned.fresh}, [m for m in scanned.live if not m.held]
    for project in {memory.project for memory in live if memory.id in fresh}:
        own = [m for m in live if project is None or m.project in (project, None)]
        wanted = {memory.id for memory in own if memory.id in fresh and memory.project == project}
        repeats: dict[str, dict[Sentence, tuple[Memory, Sentence]]] = defaultdict(dict)
        for old, new, pairs in _near(own, wanted):
            yield from statements.between(old, new, scanned.now, pairs)
            yield from _much_alike(old, new, pairs, scanned.now)
            for note, rule, sides in ((old, new, pairs), (new, old, [pair[::-1] for pair in pairs])):
                if _may_repeat(note, rule):
                    repeats[note.id] |= {
                        said: (rule, stated) for said, stated in sides if _repeats(said, stated)
                    }
        for note in own:
            if repeats.get(note.id) and (found := _repetition(note, repeats[note.id], scanned.now)):
                yield found


def _near(memories: list[Memory], wanted: set[str]) -> Iterator[tuple[Memory, Memory, Pairs]]:
    """The pairs of memories with close statements. Two plain memories are left to be judged whole."""
    if all(sorts.is_plain(memory) and not sorts.is_document(memory) for memory in memories):
        return
    memories = sorted(memories, key=lambda memory: memory.created)
    owned = [(at, one) for at, memory in enumerate(memories) for one in statements.statements_of(memory)]
    asked = [number for number, (at, _) in enumerate(owned) if memories[at].id in wanted]
    held = {(memories[at].source, one.bare) for at, one in owned if sorts.is_document(memories[at])}
    found: dict[tuple[int, int], Pairs] = defaultdict(list)
    for numbers in near_pairs([one.terms for _, one in owned], asked, statements.SAME_THEME):
        (first, one), (second, other) = (owned[number] for number in sorted(numbers))
        # Where a file has both statements, they are two rules, and not one that has drifted.
        sources = memories[first].source, memories[second].source
        is_crosswise = (
            sources[0] != sources[1]
            and {(sources[0], other.bare), (sources[1], one.bare)} <= held
            and one.bare != other.bare
        )
        if first != second and not (is_crosswise or sorts.are_plain(memories[first], memories[second])):
            found[first, second].append((one, other))
    for (first, second), pairs in sorted(found.items(), key=lambda entry: entry[0]):
        old, new = memories[first], memories[second]
        if (old.content, old.context) != (new.content, new.context):
            yield old, new, pairs


def _much_alike(old: Memory, new: Memory, pairs: Pairs, now: datetime) -> Iterator[Finding]:
    """Find a long note that has most of its statements in another. Short notes are judged whole."""
    if any(sorts.is_document(one) or not sorts.is_long(one) for one in (old, new)):
        return
    same = {one.terms for one, other in pairs if one.terms == other.terms}
    if 2 * len(same) > min(len({one.terms for one in statements.statements_of(side)}) for side in (old, new)):
        pair = Pair(old, new, judge(*statements.claims_of(old, new)))
        if pair.is_duplicate:
            yield replace(
                findings.make("duplicate", [old, new], pair.judgement.reason, now), certain=pair.is_same
            )


def _may_repeat(note: Memory, rule: Memory) -> bool:
    is_instruction = rule.source_format == "claude-md" and not rule.scope and not forbids(rule.context)
    is_another = note.content != rule.content and not sorts.is_document(note)
    # A note that any agent may read is not replaced by the rules of one editor.
    is_for_all = PurePath(rule.source or "").name.startswith(("CLAUDE", "AGENTS", "GEMINI"))
    reaches_its_readers = is_for_all or ".claude" in PurePath(rule.source or "").parts
    return (
        is_instruction
        and is_another
        and reaches_its_readers
        and not audiences.are_of_two_checkouts(note, rule)
        and _is_read_with(rule, note)
    )


def _is_read_with(rule: Memory, note: Memory) -> bool:
    """Whether a note is read beside a rule. Notes that no client loads, like Serena's, go with any."""
    if note.audience and any(reader in LOADING_CLIENTS for reader in note.audience.readers):
        return audiences.covers(rule, note)
    return not rule.audience or rule.audience.is_shared or not (note.audience and note.audience.is_shared)


def _repeats(said: Sentence, stated: Sentence) -> bool:
    """Whether a statement says nothing that the instruction does not, and denies no more and no less."""
    denials = [not {"not", "never", "no", "t", "avoid"}.isdisjoint(one.words) for one in (said, stated)]
    is_telling = len(said.terms) >= _TELLING and not said.bare.endswith(":")
    return is_telling and said.terms <= stated.terms and denials[0] == denials[1]


def _repetition(
    note: Memory, repeats: dict[Sentence, tuple[Memory, Sentence]], now: datetime
) -> Finding | None:
    """The finding for a note that repeats instructions, beyond the few that a long note shares by chance."""
    in_order = sorted(repeats, key=lambda said: said.row)
    rule = repeats[in_order[0]][0]
    file, total = PurePath(rule.source or "").name, len(statements.statements_of(note))
    own = [places.at(note, said.row, said.text) for said in in_order]
    rules = [
        places.at(other, stated.row, stated.text) for other, stated in map(repeats.__getitem__, in_order)
    ]
    is_sure = 3 * len(own) >= total or (len(own) >= 3 and 12 * len(own) >= total)
    if len(own) == 1 and not is_sure:
        return None
    reason = f"{len(own)} of its {count(total, 'statement')} say what {file} already says"
    found = findings.make(
        "duplicate",
        [note, rule],
        reason,
        now,
        gist=f"repeats {file}",
        places=(*own, *rules),
    )
    return replace(found, variant="repeat", rule="repeats-instruction", hunch=not is_sure)
