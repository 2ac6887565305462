"""Comparing notes and passages statement by statement.

The judge's rules were made for one-line memories. Between the sentences of real notes they count only
where both plainly speak of one thing, and what falls short of that is a hunch.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import product
from operator import itemgetter

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.curation.memories.audiences import are_of_two_checkouts
from brain_tui.curation.memories.sorts import are_rules_of_one_folder, heading_of, is_document, is_log
from brain_tui.markdown.context import claim_of, forbids
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.text import drift, sentences
from brain_tui.text.judge import Judgement, judge
from brain_tui.text.sentences import Sentence

SAME_THEME = 0.5
"""The share of their terms that two statements need in common to be compared."""
_CLOSE = 0.7
"""The share from which a rule that is not sure of itself still gives a hunch."""
_MOST_TERMS, _MOST_APART = 14, 3
_SURE_RULES = {
    "polarity",
    "antonyms",
    "rival-choice",
    "rejected-choice",
    "quantifier",
    "swapped-roles",
    "other-order",
    "foreign-polarity",
    "changed-value",
}
_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|without|cannot|avoid|skip|rather than|instead of"
    r"|eliminated|removed|dropped)\b|n't\b"
)
_LABEL = re.compile(r"\*\*[^*]{1,60}(?::\*\*|\*\*:) +")


def claims_of(one: Memory, other: Memory) -> tuple[str, str]:
    """Two memories' claims, without the "Name: " that makes any two facts of one entity look alike."""
    first, second = claim_of(one), claim_of(other)
    label = first.partition(": ")[0] + ": "
    if one.source_format == "mcp-memory" and first.startswith(label) and second.startswith(label):
        return first.removeprefix(label), second.removeprefix(label)
    return first, second


def statements_of(memory: Memory) -> tuple[Sentence, ...]:
    return () if is_log(memory) else sentences.sentences_of(memory.content)


def between(
    old: Memory, new: Memory, now: datetime, pairs: Iterable[tuple[Sentence, Sentence]] | None = None
) -> Iterator[Finding]:
    """Two memories' conflicts, or else their likeliest hunch. `pairs` narrows what is compared."""
    are_siblings = is_document(old) and (old.source == new.source or are_rules_of_one_folder(old, new))
    if are_of_two_checkouts(old, new):
        return
    if old.scope and new.scope and old.scope != new.scope and is_document(old) and is_document(new):
        return
    hunches, is_settled = [], False
    for one, other in product(statements_of(old), statements_of(new)) if pairs is None else pairs:
        is_a_copy = (
            one.terms == other.terms
            and one.words == other.words
            and forbids(old.context) == forbids(new.context)
        )
        if is_a_copy or (shared := sentences.shared(one, other)) < SAME_THEME:
            continue
        may_be_sure = (
            not are_siblings and _are_comparable(one, other) and _in_one_setting(old, one, new, other)
        )
        # Two files often say one thing in slightly different words.
        may_be_a_hunch = not (old.imported and new.imported) or _are_twins(old, one, new, other)
        is_judged = may_be_sure or (may_be_a_hunch and shared >= _CLOSE)
        found = _judged(_claim(old, one), _claim(new, other)) if is_judged else None
        if found and may_be_sure and _is_sure(found, one, other):
            is_settled = True
            yield replace(_conflict(old, one, new, other, found.reason, found.gist, now), rule=found.rule)
        elif not may_be_a_hunch or (are_siblings and (old.context == new.context or not found)):
            continue
        elif change := sentences.one_change(one.text, other.text):
            hunches.append((shared, one, other, _may_have_become(change), _gist(change), "one-change"))
        elif found and shared >= _CLOSE:
            hunches.append((shared, one, other, found.reason, found.gist, found.rule))
    if hunches and not is_settled:
        _, one, other, reason, gist, rule = max(hunches, key=itemgetter(0))
        yield replace(_conflict(old, one, new, other, reason, gist, now), hunch=True, rule=rule)


def _are_twins(old: Memory, one: Sentence, new: Memory, other: Sentence) -> bool:
    """Whether it is one line in two files, with only a name or a number changed."""
    if old.source == new.source or len(one.words) != len(other.words):
        return False
    changes = [pair for pair in zip(one.words, other.words, strict=True) if pair[0] != pair[1]]
    if drift.without_clients(one.text) == drift.without_clients(other.text):
        return False  # Each file names its own client.
    if len(changes) != 1 or not sentences.changes_a_value(one, other):
        return False
    # "Auto-generated" and "Machine-generated" are words, though they have capitals.
    first, second = (set(side.split("-")) for side in changes[0])
    return first.isdisjoint(second) or not all(map(str.isalpha, first | second))


def _conflict(
    old: Memory, one: Sentence, new: Memory, other: Sentence, reason: str, gist: str, now: datetime
) -> Finding:
    both = places.at(old, one.row, one.text), places.at(new, other.row, other.text)
    return findings.make(
        "conflict", [old, new], reason, now, gist=gist, focus=(one.text, other.text), places=both
    )


def changed_line(old: Memory, new: Memory, now: datetime) -> Finding | None:
    """The hunch that one memory is the other with a value, name or count changed."""
    if not (change := sentences.one_change(old.content, new.content)):
        return None
    found = findings.make("conflict", [old, new], _may_have_become(change), now, gist=_gist(change))
    return replace(found, hunch=True, rule="one-change")


def _may_have_become(change: tuple[str, str]) -> str:
    old, new = change
    return f'"{old}" may have become "{new}"' if new else f'one has "{old}" and the other does not'


def _gist(change: tuple[str, str]) -> str:
    return " / ".join(side[:13] for side in change if side)


def _claim(memory: Memory, sentence: Sentence) -> str:
    return claim_of(memory.but(content=" ".join(_LABEL.sub("", sentence.text, 1).replace("**", "").split())))


@lru_cache(maxsize=4096)
def _judged(old: str, new: str) -> Judgement | None:
    found = judge(old, new)
    return found if found.verdict == "conflict" or found.changed_value else None


def _are_comparable(one: Sentence, other: Sentence) -> bool:
    """Whether two statements are short and differ in little, and at most one denies."""
    if max(len(one.terms), len(other.terms)) > _MOST_TERMS:
        return False
    if max(len(one.terms - other.terms), len(other.terms - one.terms)) > _MOST_APART:
        return False
    both_deny = all(_DENIAL.search(side.bare) for side in (one, other))
    return one.is_a_statement and other.is_a_statement and not both_deny


def _is_sure(found: Judgement, one: Sentence, other: Sentence) -> bool:
    """Whether a conflict is sure. Apart from what is at issue, both sides must name the same things."""
    if found.changed_value and not (one.stands_alone and other.stands_alone):
        return False  # "file: a.py" and "file: b.py" are each about what stands above them.
    at_issue = found.reason.lower()
    return found.rule in _SURE_RULES and all(name in at_issue for name in one.names ^ other.names)


def _in_one_setting(old: Memory, one: Sentence, new: Memory, other: Sentence) -> bool:
    """Whether two statements apply in one place: the same scope and, for a fragment, the same heading."""
    if is_document(old) and is_document(new) and old.scope != new.scope:
        return False
    if not (old.imported and new.imported) or (one.stands_alone and other.stands_alone):
        return True
    return (one.heading or heading_of(old)) == (other.heading or heading_of(new))
