"""What is left of two clauses when the words they share are taken away."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import Clause, ClauseTerm
from brain_tui.text.judge.judgement import Judgement, conflict, distinct

_GIST_SIDE = 13
_MOST_TERMS = 8
_NEGATING = ("un", "non", "in", "im", "ir", "dis", "de")
_DIRECTIONS = (("up", "down"), ("over", "under"), ("in", "ex"))
_Runs = list[tuple[str, list[ClauseTerm], ClauseTerm | None]]


class Swap(msgspec.Struct, gc=False):
    """Words of the old clause in whose place the new one has others."""

    old: list[ClauseTerm]
    new: list[ClauseTerm]
    # Both neighbours agree, and not only the word that follows.
    exact: bool


class Difference(msgspec.Struct, gc=False):
    old: Clause
    new: Clause
    only_old: list[ClauseTerm]
    only_new: list[ClauseTerm]
    swaps: list[Swap]

    @property
    def shared(self) -> frozenset[str]:
        return self.old.topics & self.new.topics

    @property
    def unrelated(self) -> tuple[list[ClauseTerm], list[ClauseTerm]]:
        """`only_old` and `only_new`, without the terms that have a near-synonym in the other clause."""
        return unrelated(self.only_old, self.new), unrelated(self.only_new, self.old)

    @property
    def keeps_the_order(self) -> bool:
        """Whether the shared topics stand in the same order in both clauses."""
        shared = self.shared
        old, new = ([t.topic for t in one.terms if t.topic in shared] for one in (self.old, self.new))
        return old == new

    @property
    def same_polarity(self) -> bool:
        return self.old.negative == self.new.negative

    @property
    def announces_change(self) -> bool:
        return self.new.announces_change and not self.old.announces_change


def differ(old: Clause, new: Clause) -> Difference:
    old_keys, new_keys = set(old.keys), set(new.keys)
    only_old = [term for term in old.terms if term.key not in new_keys]
    only_new = [term for term in new.terms if term.key not in old_keys]
    swaps = _swaps(_runs(old, new_keys), _runs(new, old_keys)) if only_old and only_new else []
    return Difference(old, new, only_old, only_new, swaps)


def _runs(clause: Clause, shared: set[str]) -> _Runs:
    """Each stretch of unshared terms, with the key before it and the term after it."""
    runs: _Runs = []
    before = ""
    run: list[ClauseTerm] = []
    for term in clause.terms:
        if term.key not in shared:
            run.append(term)
            continue
        if run:
            runs.append((before, run, term))
            run = []
        before = term.key
    return [*runs, (before, run, None)] if run else runs


def _swaps(old_runs: _Runs, new_runs: _Runs) -> list[Swap]:
    by_next = {after.key if after else "": (before, run, after) for before, run, after in new_runs}
    swaps = []
    for before, run, after in old_runs:
        if found := by_next.get(after.key if after else ""):
            new_before, new_run, new_after = found
            same_head = bool(after and new_after and not after.lead and not new_after.lead)
            if before == new_before or same_head:
                swaps.append(Swap(run, new_run, before == new_before))
    return swaps


def unrelated(terms: list[ClauseTerm], other: Clause) -> list[ClauseTerm]:
    """The terms for which the other clause has not even a near-synonym."""
    return [term for term in terms if term.topic not in other.topics and term.kind != "relation"]


def weighty(terms: list[ClauseTerm]) -> list[ClauseTerm]:
    stance = lexicon.keys_of("stance_words")
    return [term for term in terms if term.key not in stance]


def opposed_terms(change: Difference) -> tuple[ClauseTerm, ClauseTerm] | None:
    return next(opposite_pairs(change.only_old[:_MOST_TERMS], change.only_new[:_MOST_TERMS]), None)


def are_opposites(first: ClauseTerm, second: ClauseTerm) -> bool:
    if (first.key, second.key) in lexicon.opposites():
        return True
    return _negates(first, second) or _negates(second, first) or _point_apart(first.key, second.key)


def opposite_pairs(old: list[ClauseTerm], new: list[ClauseTerm]) -> Iterator[tuple[ClauseTerm, ClauseTerm]]:
    """The pairs of terms that are opposites. A word that can have none is not tried against all."""
    negating = [term for term in new if _negated_by(term.text)]
    for first in old:
        for second in new if _may_oppose(first.key, first.text) else negating:
            if are_opposites(first, second):
                yield first, second


@lru_cache(maxsize=50_000)
def _may_oppose(key: str, text: str) -> bool:
    directed = key.startswith(tuple(start for pair in _DIRECTIONS for start in pair))
    return key in lexicon.qualities() or directed or bool(_negated_by(text))


def _point_apart(first: str, second: str) -> bool:
    """Whether two words differ only in a prefix of direction, as "upregulated" and "downregulated" do."""
    if len(first) < 6 or first[-4:] != second[-4:]:
        return False
    return any(
        one.startswith(start) and other == opposite + one.removeprefix(start)
        for one, other in ((first, second), (second, first))
        for start, opposite in _DIRECTIONS
    )


@lru_cache(maxsize=50_000)
def _negated_by(word: str) -> frozenset[str]:
    """The keys that a word denies, as "unsigned" does "signed", and "lossless" does "loss"."""
    word = word.lower()
    bases = [word.removeprefix(prefix).lstrip("-") for prefix in _NEGATING if word.startswith(prefix)]
    bases += [word.removesuffix(ending) for ending in ("less", "-free") if word.endswith(ending)]
    return frozenset(lexicon.vocabulary().key(base) for base in bases if len(base) > 1)


def _negates(term: ClauseTerm, other: ClauseTerm) -> bool:
    return (
        other.key in _negated_by(term.text)
        and len(other.key) >= 3
        and term.kind == "word"
        and other.text[:3].lower() in term.text.lower()
    )


def is_typo(first: str, second: str) -> bool:
    """Whether two long words differ by one letter left out, or by two exchanged."""
    short, long = sorted((first.lower(), second.lower()), key=len)
    if len(short) < 5 or len(long) - len(short) > 1 or short[0] != long[0] or not long.isalpha():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]


def spell(terms: list[ClauseTerm]) -> str:
    text = " ".join(term.text for term in terms[:6])
    return text if len(text) <= 80 else f"{text[:79]}…"


def gist(old: str, new: str) -> str:
    """Two words side by side, short enough for a list row."""
    if len(old) + len(new) > 2 * _GIST_SIDE - 1:
        old, new = _shorten(old, _GIST_SIDE - 1), _shorten(new, _GIST_SIDE)
    return f"{old} / {new}"


def as_rivals(rule: str, old: str, new: str) -> Judgement:
    return conflict(rule, f'"{old}" and "{new}" are rival choices', gist(old, new))


def as_opposites(rule: str, old: str, new: str) -> Judgement:
    return conflict(rule, f'"{old}" and "{new}" are opposites', gist(old, new))


def as_apart(rule: str, old: str, new: str) -> Judgement:
    return distinct(rule, f'one is about "{old}" and the other about "{new}"', gist(old, new))


def _shorten(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    # Paths differ at the end.
    return f"…{text[1 - width :]}" if "/" in text else f"{text[: width - 1]}…"
