"""Rules for clauses with opposite words, quantifiers, orders or directions."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause, ClauseTerm
from brain_tui.text.judge.difference import Difference, as_opposites, gist, opposed_terms, unrelated, weighty
from brain_tui.text.judge.judgement import Judgement, conflict
from brain_tui.text.judge.lookalikes import other_thing
from brain_tui.text.judge.tokens import tokenise

_CLASHING_MOODS = (("only", "all"), ("only", "always"), ("must", "may"))


def antonyms(change: Difference) -> Judgement | None:
    """Opposite words said of the same thing."""
    if not change.same_polarity or not (pair := opposed_terms(change)):
        return None
    old, new = pair
    # "Higher scores are better" is a claim; "the internal API" only says which one is meant.
    compares = old.key in lexicon.keys_of("comparing_words")
    if {old.slot, new.slot} <= {SUBJECT, SCOPE} and old.kind != "relation" and not (old.verb or compares):
        return None
    if _picks_out(old, change.old) and _picks_out(new, change.new):
        return None
    rest_old, rest_new = ([t for t in only if t is not old and t is not new] for only in change.unrelated)
    if other_thing(change, pair) or min(len(rest_old), len(rest_new)) * 2 > len(change.shared):
        return None
    rest_old, rest_new = weighty(rest_old), weighty(rest_new)
    if not change.shared or max(len(rest_old), len(rest_new)) > len(change.shared) + 1:
        return None
    if old.kind == "relation" and not change.keeps_the_order:
        # "A before B" is "B after A".
        return None
    return as_opposites("antonyms", old.text, new.text)


def _picks_out(term: ClauseTerm, clause: Clause) -> bool:
    """Whether a term only says which thing is meant, as in "the north depot"."""
    following = clause.terms[clause.terms.index(term) + 1 :][:1]
    return term.key in lexicon.keys_of("side_words") and any(not after.lead for after in following)


def kept_or_removed(change: Difference) -> Judgement | None:
    """As in "keep the logs" against "delete the logs"."""
    old, new = change.old, change.new
    if old.keeps == new.keeps or not change.same_polarity or not change.shared:
        return None
    keeping, other = (old, new) if old.keeps else (new, old)
    own = unrelated(other.terms, keeping)
    if unrelated(keeping.terms, other) or len(own) != 1 or ("keep", own[0].key) not in lexicon.opposites():
        return None
    if any(term.kind in ("relation", "number") for term in change.only_old + change.only_new):
        return None
    sides = ("keep", own[0].text) if keeping is old else (own[0].text, "keep")
    return as_opposites("antonyms", *sides)


def quantifiers(change: Difference) -> Judgement | None:
    """As in "only admins" against "any user", and "must" against "may"."""
    old, new = change.old, change.new
    if old.denied or new.denied:
        return None
    for pair in _CLASHING_MOODS:
        for first, second in (pair, pair[::-1]):
            if (
                first in old.moods - new.moods
                and second in new.moods - old.moods
                and _same_claim(change, pair)
            ):
                said = _mood_word(old, first), _mood_word(new, second)
                return conflict("quantifier", f'one says "{said[0]}" and the other "{said[1]}"', gist(*said))
    return None


def _same_claim(change: Difference, moods: tuple[str, str]) -> bool:
    only_old, only_new = change.unrelated
    if "must" in moods:
        return not only_old and not only_new
    shared = change.shared
    if len(shared) < 2 or not change.keeps_the_order:
        return False
    # What differs is who it holds for, so it stands on one side of the shared words.
    sides = {
        term.slot == SUBJECT or clause.terms.index(term) < clause.terms.index(_last_of(clause, shared))
        for clause, only in ((change.old, only_old), (change.new, only_new))
        for term in only
    }
    return len(sides) <= 1 and len(only_old) + len(only_new) <= 4


def _last_of(clause: Clause, topics: frozenset[str]) -> ClauseTerm:
    return next(term for term in reversed(clause.terms) if term.topic in topics)


def other_order(change: Difference) -> Judgement | None:
    """Two steps, put in opposite orders."""
    old, new = _steps(change.old), _steps(change.new)
    if not old or not new or change.old.denied or change.new.denied:
        return None
    delayed, hastened = (old[0] - old[1]) & (new[1] - new[0]), (old[1] - old[0]) & (new[0] - new[1])
    if not delayed or not hastened or 2 * len(change.shared) < len(change.only_old + change.only_new) + 2:
        return None
    if len(delayed | hastened) * 2 <= len(change.shared) or other_thing(change):
        return None
    first = next(term.text for term in change.old.terms if term.topic in delayed)
    second = next(term.text for term in change.new.terms if term.topic in hastened)
    return conflict("other-order", f'one puts "{first}" first and the other "{second}"', gist(first, second))


def _steps(clause: Clause) -> tuple[set[str], set[str]] | None:
    """The topics of the earlier step and of the later one."""
    at = next((at for at, key in enumerate(clause.keys) if key in ("before", "after", "then")), None)
    if at is None:
        return None
    main, side = clause.terms[:at], clause.terms[at + 1 :]
    if not main:
        main, side = [t for t in side if t.slot != SCOPE], [t for t in side if t.slot == SCOPE]
    steps = {term.topic for term in main}, {term.topic for term in side}
    return steps[::-1] if clause.keys[at] == "after" else steps


def other_direction(change: Difference) -> Judgement | None:
    """The same thing, raised in one and lowered in the other."""
    if change.only_old or change.only_new or not change.old.terms:
        return None
    old, new = (clause.verbs & {"up", "down"} for clause in (change.old, change.new))
    if len(old) == len(new) == 1 and old != new:
        return conflict("antonyms", "it went up in one and down in the other", gist(*old, *new))
    return None


def _mood_word(clause: Clause, mood: str) -> str:
    """The word that gave a clause its mood: "any" for "all", "can" for "may"."""
    tokens = tokenise(clause.sentence)
    return next((t.text.lower() for t in tokens if t.key == mood and t.role in ("mood", "modal")), mood)
