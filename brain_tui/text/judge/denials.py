"""Rules for clauses of which one says yes and the other no."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause, ClauseTerm
from brain_tui.text.judge.difference import Difference, gist, opposed_terms, unrelated, weighty
from brain_tui.text.judge.judgement import LONGEST_QUOTED_WORD, Judgement, conflict, distinct, unsure
from brain_tui.text.judge.lookalikes import other_thing

_MARKS = '.,;:!?()"`'
_MOST_WORDS = 5


def other_condition(change: Difference) -> Judgement | None:
    old, new = change.old, change.new
    if bool(old.denied_conditions) != bool(new.denied_conditions) and "if" in old.keys and "if" in new.keys:
        return distinct("other-condition", "they hold under opposite conditions")
    return None


def polarity(change: Difference) -> Judgement | None:
    """One clause denies what the other states."""
    if change.same_polarity or not change.shared or opposed_terms(change) or other_thing(change):
        return None
    old, new = change.old, change.new
    no, yes = (old, new) if old.negative else (new, old)
    if _agrees_in_effect(no, yes):
        return None
    if no.denial_word == "without" and no.terms[0].lead == "with" and (change.only_old or change.only_new):
        # "Without it, frames are lost" argues for the thing.
        return None
    if "only" in yes.moods and "only" not in no.moods and (change.only_old or change.only_new):
        return None
    if (old.moods ^ new.moods) & {"question", "maybe"} or ("unless" in old.keys) != ("unless" in new.keys):
        return None
    if not _denies(no, yes, len(change.shared)):
        return None
    return _denial(no, yes, denied_first=no is old)


def _agrees_in_effect(no: Clause, yes: Clause) -> bool:
    own = unrelated(yes.terms, no)
    # "Strip the names" agrees with "never show the names".
    if any(_speaks_against(term) for term in own if term.slot != SCOPE):
        return True
    # "Resending gives it two numbers" is the reason for "do not resend".
    if len(own) > 2 and yes.terms[0].text.endswith("ing") and yes.terms[0].key in no.denied:
        return True
    # "Do not stop before two weeks" asks for two weeks.
    denies_another_verb = any(term.verb and term.key in no.denied for term in unrelated(no.terms, yes))
    return denies_another_verb and _bounds_a_step(no) and not _bounds_a_step(yes)


def _bounds_a_step(clause: Clause) -> bool:
    return "before" in clause.keys or "until" in clause.keys


def _denial(no: Clause, yes: Clause, *, denied_first: bool) -> Judgement:
    word = no.denial_word
    stated = "always" if "always" in yes.moods else yes.denial_word or _affirmer(no, yes)
    sides = (word, stated) if denied_first else (stated, word)
    if stated == "yes" or word == "not":
        return conflict(
            "polarity", f'one says "{_denying_words(no)}" and the other the opposite', gist(*sides)
        )
    return conflict("polarity", f'one says "{sides[0]}" and the other "{sides[1]}"', gist(*sides))


def objects(clause: Clause) -> bool:
    """Whether a clause speaks against something, with a denial or without one."""
    limits = clause.denied or clause.rejected or "only" in clause.moods
    return bool(limits) or any(map(_speaks_against, clause.terms))


def _speaks_against(term: ClauseTerm) -> bool:
    return term.key in lexicon.keys_of("objecting_words")


def denied_opposite(change: Difference) -> Judgement | None:
    """One clause denies the opposite of what the other states, as in "not automatic" and "manual"."""
    if change.same_polarity or not change.shared or not (pair := opposed_terms(change)):
        return None
    rest = len(change.only_old) + len(change.only_new) - 2
    if pair[0].slot in (SUBJECT, SCOPE) or rest > len(change.shared) + 1 or other_thing(change, pair):
        return None
    denied, stated = pair if change.old.negative else pair[::-1]
    return unsure("denied-opposite", f'not "{denied.text}" may mean the same as "{stated.text}"')


def _affirmer(no: Clause, yes: Clause) -> str:
    """The counterpart of a word such as "disabled"."""
    keys = {term.key for term in no.terms if term.text.lower() == no.denial_word}
    return next((term.text.lower() for term in yes.terms if term.key in keys), "yes")


def _denies(no: Clause, yes: Clause, shared: int) -> bool:
    """Whether the denial covers what is stated, or falls on something beside it."""
    narrower, besides = weighty(unrelated(no.terms, yes)), weighty(unrelated(yes.terms, no))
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


def _denying_words(clause: Clause) -> str:
    """A clause's words from the denial to the word that it falls on: "don't use tabs"."""
    words = [word.strip(_MARKS)[:LONGEST_QUOTED_WORD] for word in clause.sentence.split()]
    opening = clause.denial_word.partition(" ")[0]
    endings = ("n't", "n’t", "cannot") if opening == "not" else ()
    denied = {term.text for term in clause.terms if term.key in clause.denied}
    for start, word in enumerate(words):
        if word.lower() == opening or word.lower().endswith(endings):
            for end in range(start, min(start + _MOST_WORDS, len(words))):
                if words[end] in denied:
                    return " ".join(words[start : end + 1])
    return clause.denial_word
