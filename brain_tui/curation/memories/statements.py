"""Comparing notes and passages statement by statement.

The judge's rules were made for one-line memories. Between the sentences of real notes they count only
where both plainly speak of one thing, and what falls short of that is a hunch.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import product
from operator import itemgetter
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.text import sentences
from brain_tui.text.context import SEPARATOR, claim_of, forbids
from brain_tui.text.judge import Judgement, judge
from brain_tui.text.sentences import Sentence

SAME_THEME = 0.5
"""The share of their terms that two statements need in common to be compared."""
_CLOSE = 0.7
"""The share from which a rule that is not sure of itself still gives a hunch."""
_LONGEST_PLAIN, _MOST_TERMS, _MOST_APART = 300, 14, 3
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
_LOG = re.compile(
    r"(?i)progress|journal|changelog|work.?log|session.?(?:log|notes|summary)|history|retrospective"
)
_LESSON = re.compile(r"(?i)feedback|reference|user|decision|adr|lesson|gotcha|rule")
_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|none|without|cannot|avoid|skip|eliminated|removed|dropped)\b|n't\b"
)
_LABEL = re.compile(r"\*\*[^*]{1,60}(?::\*\*|\*\*:) +")
_DATED = re.compile(r"(20\d\d)[-_]?(0[1-9]|1[0-2])[-_]?(0[1-9]|[12]\d|3[01])(?!\d)")


def is_plain(memory: Memory) -> bool:
    """A short statement in prose that stands alone."""
    text = memory.content
    return len(text) <= _LONGEST_PLAIN and not (
        memory.context or "`" in text or "**" in text or "\n\n" in text
    )


def are_plain(one: Memory, other: Memory) -> bool:
    """Whether the judge may take them whole. Two passages are often items of one list."""
    return is_plain(one) and is_plain(other) and not (is_document(one) and is_document(other))


def is_document(memory: Memory) -> bool:
    return memory.source_format in DOCUMENT_FORMATS


def date_in_name(memory: Memory) -> datetime | None:
    found = _DATED.search(PurePath(memory.source or "").name)
    return found and datetime(int(found[1]), int(found[2]), min(int(found[3]), 28), tzinfo=UTC)


def name_of_note(memory: Memory) -> str:
    """Of its own Markdown file, without the ending; empty if it has none that an agent or a person named."""
    name = PurePath(memory.source or "").name
    is_note = name.endswith(".md") and not is_document(memory) and memory.source_format != "markdown"
    return name.removesuffix(".md") if is_note else ""


def is_log(memory: Memory) -> bool:
    """A note that tells of the past, by the name of its file."""
    name = name_of_note(memory)
    return bool(_LOG.search(name) or _DATED.search(name)) and not _LESSON.match(name)


def are_loaded_together(one: Memory, other: Memory) -> bool:
    if not (one.source and other.source and one.imported and other.imported):
        return True
    from brain_tui.formats.places import clients_of

    first, second = clients_of(one.source), clients_of(other.source)
    return not (first and second) or not first.isdisjoint(second)


def _heading(memory: Memory) -> str:
    return (memory.context or "").rpartition(SEPARATOR)[2].lower()


def are_copies(one: Memory, other: Memory) -> bool:
    """Whether one of two equal texts could go. A short passage means what its heading makes of it."""
    if not (is_document(one) or is_document(other)):
        return True
    if one.scope != other.scope or not are_loaded_together(one, other):
        return False
    if one.source == other.source:
        return one.context == other.context
    if _are_rules_of_one_folder(one, other):
        return False
    return (
        _heading(one) == _heading(other)
        or not (one.context and other.context)
        or len(one.content.split()) > 7
    )


def claims_of(one: Memory, other: Memory) -> tuple[str, str]:
    """For two facts of one entity, without the "Name: " that they share, which makes any two look alike."""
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
    """Their conflicts, and failing those their likeliest hunch. `pairs` narrows what is compared."""
    are_siblings = is_document(old) and (old.source == new.source or _are_rules_of_one_folder(old, new))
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
        found = _judged(_claim(old, one), _claim(new, other)) if may_be_sure or shared >= _CLOSE else None
        if found and may_be_sure and _is_sure(found, one, other):
            is_settled = True
            yield replace(_conflict(old, one, new, other, found.reason, found.gist, now), rule=found.rule)
        elif are_siblings and (old.context == new.context or not found):
            continue
        elif change := sentences.one_change(one.text, other.text):
            hunches.append((shared, one, other, _may_have_become(change), _gist(change), "one-change"))
        elif found and shared >= _CLOSE:
            hunches.append((shared, one, other, found.reason, found.gist, found.rule))
    if hunches and not is_settled:
        _, one, other, reason, gist, rule = max(hunches, key=itemgetter(0))
        yield replace(_conflict(old, one, new, other, reason, gist, now), hunch=True, rule=rule)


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


def _are_rules_of_one_folder(one: Memory, other: Memory) -> bool:
    """Each file of such a folder is about a subject of its own."""
    first, second = (PurePath(memory.source or "").parent for memory in (one, other))
    return first == second and first.name.endswith(("rules", "instructions"))


def _claim(memory: Memory, sentence: Sentence) -> str:
    return claim_of(memory.but(content=" ".join(_LABEL.sub("", sentence.text, 1).replace("**", "").split())))


@lru_cache(maxsize=4096)
def _judged(old: str, new: str) -> Judgement | None:
    found = judge(old, new)
    return found if found.verdict == "conflict" or found.changed_value else None


def _are_comparable(one: Sentence, other: Sentence) -> bool:
    """Two short statements that differ in little, of which at most one denies."""
    if max(len(one.terms), len(other.terms)) > _MOST_TERMS:
        return False
    if max(len(one.terms - other.terms), len(other.terms - one.terms)) > _MOST_APART:
        return False
    both_deny = all(_DENIAL.search(side.bare) for side in (one, other))
    return one.is_a_statement and other.is_a_statement and not both_deny


def _is_sure(found: Judgement, one: Sentence, other: Sentence) -> bool:
    """Apart from what is at issue, they name the same things."""
    if found.changed_value and not (one.stands_alone and other.stands_alone):
        return False  # "file: a.py" and "file: b.py" are each about what stands above them.
    at_issue = found.reason.lower()
    return found.rule in _SURE_RULES and all(name in at_issue for name in one.names ^ other.names)


def _in_one_setting(old: Memory, one: Sentence, new: Memory, other: Sentence) -> bool:
    """A rule for a subfolder may differ from the general one, and a fragment leans on its heading."""
    if is_document(old) and is_document(new) and old.scope != new.scope:
        return False
    if not (old.imported and new.imported) or (one.stands_alone and other.stands_alone):
        return True
    return (one.heading or _heading(old)) == (other.heading or _heading(new))
