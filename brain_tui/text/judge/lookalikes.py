"""Rules that show two similar clauses to be about different things."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Term
from brain_tui.text.judge.difference import Difference, Swap, gist, is_typo, spell, unrelated
from brain_tui.text.judge.judgement import Judgement, distinct


def other_scope(only_old: list[Term], only_new: list[Term]) -> Judgement | None:
    """Staging against production, iOS against Android, minimum against maximum."""
    scopes = lexicon.groups("scopes")
    rows = {row: term for term in only_old if term.key in scopes for row in scopes[term.key]}
    for term in only_new if rows else ():
        for row in scopes.get(term.key, ()):
            if row in rows:
                return _apart("other-scope", rows[row].text, term.text)
    return None


def other_thing(change: Difference, explained: tuple[Term, ...] = ()) -> Judgement | None:
    """Any sign of another subject, leaving aside the terms that a rule has `explained`."""
    only_old = [term for term in unrelated(change.only_old, change.new) if term not in explained]
    only_new = [term for term in unrelated(change.only_new, change.old) if term not in explained]
    if not only_old or not only_new:
        return None
    if found := other_scope(only_old, only_new):
        return found
    for swap in change.swaps:
        old = [term for term in swap.old[:8] if term in only_old]
        new = [term for term in swap.new[:8] if term in only_new]
        if old and new and _contrasts(Swap(old, new, swap.exact)):
            numbered = any(letter.isdigit() for letter in old[-1].key)
            rule = "other-subject" if old[0].slot in (SUBJECT, SCOPE) else "other-object"
            return _apart("other-id" if numbered else rule, spell(old), spell(new))
    return other_name(only_old, only_new)


def _contrasts(swap: Swap) -> bool:
    old, new = swap.old, swap.new
    if len(old) == len(new) == 1 and is_typo(old[0].text, new[0].text):
        return False
    if old[0].slot == new[0].slot == SUBJECT:
        return True
    # A paraphrase seldom keeps the frame around the words that it changes.
    return old[0].lead == new[0].lead or not swap.exact


def other_name(only_old: list[Term], only_new: list[Term]) -> Judgement | None:
    """Each text has a name, literal or number that the other lacks."""
    for kind in ("word", "literal", "number"):
        old = next((term for term in only_old if term.kind == kind and _is_specific(term)), None)
        new = next((term for term in only_new if term.kind == kind and _is_specific(term)), None)
        if old and new and not is_typo(old.text, new.text):
            return _apart("other-id" if kind == "number" else "other-name", spell([old]), spell([new]))
    return None


def _is_specific(term: Term) -> bool:
    return term.name or term.kind != "word"


def _apart(rule: str, old: str, new: str) -> Judgement:
    return distinct(rule, f'one is about "{old}" and the other about "{new}"', gist(old, new))
