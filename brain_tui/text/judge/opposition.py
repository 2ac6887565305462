"""Rules for clauses of which one says yes and the other no."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause, Term
from brain_tui.text.judge.difference import Difference, are_opposites, gist, unrelated
from brain_tui.text.judge.judgement import Judgement, conflict, distinct
from brain_tui.text.judge.lookalikes import other_thing

_MOST_TERMS = 8
_CLASHING_MOODS = (("only", "all"), ("only", "always"), ("must", "may"))


def other_condition(change: Difference) -> Judgement | None:
    old, new = change.old, change.new
    if bool(old.denied_conditions) != bool(new.denied_conditions) and "if" in old.keys and "if" in new.keys:
        return distinct("other-condition", "they hold under opposite conditions")
    return None


def polarity(change: Difference) -> Judgement | None:
    """One clause denies what the other states."""
    if change.same_polarity or not change.shared or _opposed_terms(change) or other_thing(change):
        return None
    old, new = change.old, change.new
    no, yes = (old, new) if old.negative else (new, old)
    if no.denial_word == "without" and no.terms[0].lead == "with" and (change.only_old or change.only_new):
        # "Without it, frames are lost" argues for the thing.
        return None
    if "only" in yes.moods and "only" not in no.moods and (change.only_old or change.only_new):
        return None
    if (old.moods ^ new.moods) & {"question", "maybe"} or ("unless" in old.keys) != ("unless" in new.keys):
        return None
    if not _denies(no, yes, len(change.shared)):
        return None
    word = no.denial_word
    stated = "always" if "always" in yes.moods else yes.denial_word or _affirmer(no, yes)
    sides = (word, stated) if no is old else (stated, word)
    return conflict("polarity", f'one says "{word}" where the other does not', gist(*sides))


def _affirmer(no: Clause, yes: Clause) -> str:
    """The counterpart of a word such as "disabled"."""
    keys = {term.key for term in no.terms if term.text.lower() == no.denial_word}
    return next((term.text.lower() for term in yes.terms if term.key in keys), "yes")


def _denies(no: Clause, yes: Clause, shared: int) -> bool:
    """Whether the denial covers what is stated, or falls on something beside it."""
    narrower, besides = _weighty(unrelated(no.terms, yes)), _weighty(unrelated(yes.terms, no))
    narrower = [term for term in narrower if term.topic not in yes.context or term.key in no.denied]
    if not narrower and not besides:
        return True
    if any(term.key in no.denied for term in narrower) and (besides or shared < 3):
        # The denied word itself is missing from the other clause.
        return shared >= 3 and len(narrower) == 1 and narrower[0].verb and len(besides) == 1
    if not narrower:
        if shared == 1:
            return bool(yes.verbs & {"use", "like", "prefer"}) and not any(
                term.slot == SUBJECT for term in besides
            )
        return len([term for term in besides if term.slot != SCOPE]) <= 2 * shared + 1
    if any(term.slot in (SUBJECT, SCOPE) or term.key in lexicon.groups("scopes") for term in narrower):
        return False
    return shared >= 2 * len(narrower) and shared >= len(besides)


def _weighty(terms: list[Term]) -> list[Term]:
    stance = lexicon.keys_of("stance_words")
    return [term for term in terms if term.key not in stance]


def _opposed_terms(change: Difference) -> tuple[Term, Term] | None:
    for old in change.only_old[:_MOST_TERMS]:
        for new in change.only_new[:_MOST_TERMS]:
            if are_opposites(old, new):
                return old, new
    return None


def antonyms(change: Difference) -> Judgement | None:
    """Opposite words said of the same thing."""
    if not change.same_polarity or not (pair := _opposed_terms(change)):
        return None
    old, new = pair
    if {old.slot, new.slot} <= {SUBJECT, SCOPE} and old.kind != "relation" and not old.verb:
        return None
    rest_old = [term for term in unrelated(change.only_old, change.new) if term is not old]
    rest_new = [term for term in unrelated(change.only_new, change.old) if term is not new]
    if other_thing(change, pair) or min(len(rest_old), len(rest_new)) * 2 > len(change.shared):
        return None
    rest_old, rest_new = _weighty(rest_old), _weighty(rest_new)
    if not change.shared or max(len(rest_old), len(rest_new)) > len(change.shared) + 1:
        return None
    if old.kind == "relation" and _order(change.old, change.shared) != _order(change.new, change.shared):
        # "A before B" is "B after A".
        return None
    return conflict("antonyms", f'"{old.text}" and "{new.text}" are opposites', gist(old.text, new.text))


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
    return conflict("antonyms", f'"{sides[0]}" and "{sides[1]}" are opposites', gist(*sides))


def _order(clause: Clause, shared: frozenset[str]) -> list[str]:
    return [term.topic for term in clause.terms if term.topic in shared]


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
                return conflict(
                    "quantifier", f'one says "{first}" and the other "{second}"', gist(first, second)
                )
    return None


def _same_claim(change: Difference, moods: tuple[str, str]) -> bool:
    only_old, only_new = unrelated(change.only_old, change.new), unrelated(change.only_new, change.old)
    if "must" in moods:
        return not only_old and not only_new
    shared = change.shared
    if len(shared) < 2 or _order(change.old, shared) != _order(change.new, shared):
        return False
    # What differs is who it holds for, so it stands on one side of the shared words.
    sides = {
        term.slot == SUBJECT or clause.terms.index(term) < clause.terms.index(_first_of(clause, shared))
        for clause, only in ((change.old, only_old), (change.new, only_new))
        for term in only
    }
    return len(sides) <= 1 and len(only_old) + len(only_new) <= 4


def _first_of(clause: Clause, topics: frozenset[str]) -> Term:
    return next(term for term in clause.terms if term.topic in topics)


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
