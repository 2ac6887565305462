"""Comparing notes and passages statement by statement.

The judge's rules were made for one-line memories. Between the sentences of real notes they count only
where both plainly speak of one thing, and what falls short of that is a hunch.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import product
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.text import sentences
from brain_tui.text.context import SEPARATOR, claim_of
from brain_tui.text.judge import Judgement, judge
from brain_tui.text.sentences import Sentence

SAME_THEME = 0.5
"""The share of their terms that two statements need in common to be compared."""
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


def is_log(memory: Memory) -> bool:
    """A note that tells of the past, by the name of its file."""
    name = PurePath(memory.source or "").name
    is_note = name.endswith(".md") and not is_document(memory) and memory.source_format != "markdown"
    return is_note and bool(_LOG.search(name) or _DATED.search(name)) and not _LESSON.match(name)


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
        if one.terms == other.terms and one.words == other.words and claim_of(old)[:5] == claim_of(new)[:5]:
            continue
        if (shared := sentences.shared(one, other)) < SAME_THEME:
            continue
        found = _judged(_claim(old, one), _claim(new, other))
        is_sure = (
            found is not None
            and _is_sure(found, one, other)
            and not are_siblings
            and _in_one_setting(old, one, new, other)
        )
        if not is_sure and are_siblings and (old.context == new.context or not found):
            continue
        change = None if is_sure else sentences.one_change(one.text, other.text)
        if is_sure or change or (found and shared >= 0.7):
            reason, gist = (
                (_may_have_become(change), _gist(change))
                if change
                else (found.reason, found.gist)
                if found
                else ("", "")
            )
            both = (places.at(old, one.row, one.text), places.at(new, other.row, other.text))
            finding = findings.make(
                "conflict", [old, new], reason, now, gist=gist, focus=(one.text, other.text), places=both
            )
            finding = replace(finding, hunch=not is_sure, rule=found.rule if found else "one-change")
            if is_sure:
                is_settled = True
                yield finding
            else:
                hunches.append((shared, finding))
    if hunches and not is_settled:
        yield max(hunches, key=lambda pair: pair[0])[1]


def changed_line(old: Memory, new: Memory, now: datetime) -> Finding | None:
    """The hunch that one memory is the other with a value, name or count changed."""
    if not (change := sentences.one_change(old.content, new.content)):
        return None
    found = findings.make("conflict", [old, new], _may_have_become(change), now, gist=_gist(change))
    return replace(found, hunch=True, rule="one-change")


def _may_have_become(change: tuple[str, str]) -> str:
    return f'"{change[0]}" may have become "{change[1]}"'


def _gist(change: tuple[str, str]) -> str:
    return " / ".join(side[:13] for side in change)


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


def _is_sure(found: Judgement, one: Sentence, other: Sentence) -> bool:
    """Apart from what is at issue, they name the same things."""
    if found.rule not in _SURE_RULES or max(len(one.terms), len(other.terms)) > _MOST_TERMS:
        return False
    if not (one.is_a_statement and other.is_a_statement) or all(
        _DENIAL.search(side.bare) for side in (one, other)
    ):
        return False
    if max(len(one.terms - other.terms), len(other.terms - one.terms)) > _MOST_APART:
        return False
    at_issue = found.reason.lower()
    return all(name in at_issue for name in one.names ^ other.names)


def _in_one_setting(old: Memory, one: Sentence, new: Memory, other: Sentence) -> bool:
    """A rule for a subfolder may differ from the general one, and a fragment leans on its heading."""
    if is_document(old) and is_document(new) and old.scope != new.scope:
        return False
    if not (old.imported and new.imported) or (one.stands_alone and other.stands_alone):
        return True
    return (one.heading or _heading(old)) == (other.heading or _heading(new))
