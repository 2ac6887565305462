"""Rules for texts on one theme that are worded too differently for their clauses to be paired.

They only ever queue a pair, so they can afford a looser match than the rules for clauses.
"""

from collections.abc import Iterator

import msgspec

from brain_tui.text.judge import choices, denials, lexicon, lookalikes
from brain_tui.text.judge.analysis import Analysis, root
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause, ClauseTerm, is_past
from brain_tui.text.judge.difference import gist, weighty
from brain_tui.text.judge.judgement import Judgement, conflict

_MOST_TERMS = 40
_SHORT = 4


class Side(msgspec.Struct, gc=False):
    """One text, with the terms of which the other has no form."""

    text: Analysis
    own: list[ClauseTerm]

    def clause_of(self, term: ClauseTerm) -> Clause:
        return next(clause for clause in self.text.clauses if any(term is its for its in clause.terms))

    def besides(self, explained: list[ClauseTerm]) -> list[ClauseTerm]:
        return weighty([term for term in self.own if term not in explained])


def compare(old: Analysis, new: Analysis) -> Judgement | None:
    shared = len(old.roots & new.roots)
    if not shared or max(len(old.terms), len(new.terms)) > _MOST_TERMS or (old.bare and new.bare):
        return None
    # Most pairs of a scan share a word or two by chance.
    if shared * 4 < min(len(old.roots), len(new.roots)) and not _same_opening(old, new):
        return None
    # Stories about people reuse a few names and feelings without being on one theme.
    if old.person and new.person and min(len(old.terms), len(new.terms)) > _SHORT:
        return None
    first, second = _side(old, new), _side(new, old)
    for rule in (_listed_rivals, _bounded_or_not, _for_and_against):
        if found := rule(first, second, shared):
            return found
    return None


def _same_opening(old: Analysis, new: Analysis) -> bool:
    """Whether the subject of either is in the other, as when two long notes argue one question."""
    return any(
        term.slot == SUBJECT and root(term) in other.roots
        for text, other in ((old, new), (new, old))
        for term in text.terms[:1]
    )


def _side(text: Analysis, other: Analysis) -> Side:
    terms = [term for clause in text.clauses for term in clause.terms if term.kind != "relation"]
    return Side(text, [term for term in terms if root(term) not in other.roots])


def _one_theme(old: Side, new: Side, explained: list[ClauseTerm]) -> bool:
    """Nothing but the `explained` terms suggests two subjects or two purposes."""
    rests = old.besides(explained), new.besides(explained)
    if lookalikes.other_scope(*rests) or lookalikes.other_number(old.text, new.text):
        return False
    modified = lookalikes.modifiers(old.text, new.text), lookalikes.modifiers(new.text, old.text)
    if any(word in rests[0] and modified[1].get(head) in rests[1] for head, word in modified[0].items()):
        return False
    openings = [
        [term for term in rest if term in side.text.clauses[0].terms and not term.verb]
        for side, rest in zip((old, new), rests, strict=True)
    ]
    return not any(
        all(any(term.slot == slot for term in terms) for terms in openings) for slot in (SUBJECT, SCOPE)
    )


def _little_else(old: Side, new: Side, explained: list[ClauseTerm], shared: int) -> bool:
    """One of them says hardly anything beyond the theme and the terms at issue."""
    fewer, more = sorted(len(side.besides(explained)) for side in (old, new))
    return fewer < shared and more <= 2 * shared + 1


def _pairs(old: Side, new: Side) -> Iterator[tuple[ClauseTerm, ClauseTerm]]:
    return ((first, second) for first in old.own for second in new.own)


def _is_stated(side: Side, term: ClauseTerm) -> bool:
    clause = side.clause_of(term)
    return not clause.denied and term.slot != SCOPE and not clause.moods & {"past", "maybe", "question"}


def _is_choice(side: Side, term: ClauseTerm) -> bool:
    clause = side.clause_of(term)
    # "Provided by" names the one provider, though a thing may provide many others.
    return _is_stated(side, term) and (term.lead == "by" or not choices.is_additive(clause))


def _listed_rivals(old: Side, new: Side, shared: int) -> Judgement | None:
    if old.text.rival_rows.isdisjoint(new.text.rival_rows):
        return None
    for first, second in _pairs(old, new):
        rows = lexicon.shared_groups("rivals", first.key, second.key)
        if not rows or first.slot == second.slot == SUBJECT:
            continue
        if lexicon.shared_groups("scopes", first.key, second.key):
            continue
        kind = frozenset().union(*map(lexicon.kind_words, rows))
        pair = [first, second, *(term for term in old.own + new.own if term.topic in kind)]
        # A long note gives its reasons as well, and those need not agree.
        argued = shared >= 2 and max(len(old.text.clauses), len(new.text.clauses)) > 1
        if (
            _is_choice(old, first)
            and _is_choice(new, second)
            and (argued or _little_else(old, new, pair, shared))
            and _one_theme(old, new, pair)
        ):
            return choices.rivals("reworded-rivals", first.text, second.text)
    return None


def _bounded_or_not(old: Side, new: Side, shared: int) -> Judgement | None:
    """As in "kept forever" against "deleted after 90 days"."""
    endless = lexicon.keys_of("endless_words")
    for free, bound in ((old, new), (new, old)):
        word = next((term for term in free.own if term.key in endless), None)
        limit = next((term for term in bound.own if term.kind == "number" and term.slot != SUBJECT), None)
        if not word or not limit or any(term.kind == "number" for term in free.own):
            continue
        pair = [word, limit]
        if _is_stated(free, word) and _little_else(old, new, pair, shared) and _one_theme(old, new, pair):
            first, second = (word.text, limit.text) if free is old else (limit.text, word.text)
            return conflict("no-limit", f'one says "{first}" and the other "{second}"', gist(first, second))
    return None


def _for_and_against(old: Side, new: Side, shared: int) -> Judgement | None:
    """One text welcomes a thing, and the other rules it out."""
    approving = lexicon.keys_of("approving_words")
    for against, favour in ((old, new), (new, old)):
        no = next((clause for clause in against.text.clauses if clause.negative), None)
        if no is None or any(map(denials.objects, favour.text.clauses)):
            continue
        yes = favour.text.clauses[0]
        if not _welcomes(yes) or not _rules_out(no):
            continue
        common = weighty([term for term in no.terms if term not in against.own and term.kind != "relation"])
        # In "the billing cache is disabled", it is the cache that is ruled out, and not billing.
        qualifying = lookalikes.qualifiers_of(against.own, no)
        common = [term for term in common if term not in qualifying]
        unmatched = [term for term in against.besides([]) if term in no.terms]
        unwelcomed = [term for term in favour.besides([]) if term in yes.terms and term.key not in approving]
        if not common or any(map(_narrows, unmatched)) or not _one_theme(old, new, []):
            continue
        denies_it = any(term.key in no.denied for term in common) or no.denial_word not in ("not", "never")
        if (denies_it and len(unmatched) <= len(common) + 1) or (len(common) >= 2 and not unwelcomed):
            return denials.denial("reworded-denial", no, yes, denied_first=against is old)
    return None


def _rules_out(clause: Clause) -> bool:
    """Unlike "can be skipped", and a denial with an exception."""
    optional = "may" in clause.moods and is_past(clause.denial_word)
    return not (optional or "unless" in clause.keys or clause.denial_word == "without")


def _narrows(term: ClauseTerm) -> bool:
    return term.slot == SCOPE or term.kind == "number" or term.lead == "with"


def _welcomes(clause: Clause) -> bool:
    approving = lexicon.keys_of("approving_words")
    return bool(
        clause.verbs & {"like", "prefer"} or clause.moods & {"always", "may"} or approving & set(clause.keys)
    )
