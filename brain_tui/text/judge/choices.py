"""Rules for clauses that fill the same place with different choices."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import PLACE, SCOPE, SUBJECT, VALUE, Clause, Term
from brain_tui.text.judge.difference import Difference, gist, is_typo, spell, unrelated
from brain_tui.text.judge.judgement import Judgement, conflict
from brain_tui.text.judge.lookalikes import other_thing

_MOST_TERMS = 12


def rejected_choice(change: Difference) -> Judgement | None:
    """One clause chooses what the other turns down."""
    if change.old.negative or change.new.negative:
        return None
    for rejecting, choosing in ((change.new, change.old), (change.old, change.new)):
        turned_down = {term.key for term in rejecting.rejected if term.kind == "word"} - set(rejecting.keys)
        chosen = [term for term in choosing.terms if term.key in turned_down]
        if not chosen or not (choosing.verbs or choosing.rejected or chosen[0].slot == VALUE):
            continue
        wanted = [
            term for term in unrelated(rejecting.terms, choosing) if term.slot == VALUE or choosing.rejected
        ]
        both_ways = {term.key for term in choosing.rejected} & set(rejecting.keys)
        wanted = [term for term in wanted if term.key in both_ways] or wanted
        if _same_purpose(change, (*chosen, *wanted), frozenset()):
            sides = [spell(chosen), spell(wanted) or "not"]
            reason = f'one chooses "{sides[0]}" and the other turns it down'
            return conflict(
                "rejected-choice", reason, gist(*(sides if choosing is change.old else sides[::-1]))
            )
    return None


def rival_choice(change: Difference) -> Judgement | None:
    """Two members of one row of the list of rivals, each chosen for the same purpose."""
    if change.old.negative or change.new.negative or _is_additive(change.old) or _is_additive(change.new):
        return None
    rivals = lexicon.groups("rivals")
    for old in [term for term in change.only_old if term.key in rivals][:_MOST_TERMS]:
        for new in change.only_new[:_MOST_TERMS]:
            rows = lexicon.shared_groups("rivals", old.key, new.key)
            if not rows:
                continue
            strict = bool(lexicon.shared_groups("scopes", old.key, new.key))
            chosen = (_is_chosen(old, change.old, strict=strict), _is_chosen(new, change.new, strict=strict))
            if not (all(chosen) or (any(chosen) and not strict and SCOPE not in (old.slot, new.slot))):
                continue
            if _same_purpose(change, (old, new), frozenset().union(*map(lexicon.kind_words, rows))):
                return _rivals("rival-choice", old.text, new.text)
    return None


def _is_additive(clause: Clause) -> bool:
    additive = lexicon.keys_of("additive_words")
    if "only" in clause.moods:
        return False
    return (
        "like" in clause.verbs
        or " also " in clause.sentence
        or any(term.verb and term.key in additive and term.key != "instal" for term in clause.terms[1:])
    )


def _is_chosen(term: Term, clause: Clause, *, strict: bool) -> bool:
    """A `strict` term, such as a language, could as well say where a claim holds."""
    if term.slot == VALUE:
        return True
    at = clause.terms.index(term)
    following = clause.terms[at + 1] if at + 1 < len(clause.terms) else None
    if term.slot == SUBJECT:
        # "Zustand handles the state" and "Redis is the cache", but not "the Redis timeout is".
        alone = following is not None and following.slot != SUBJECT
        does_job = (
            bool(clause.verbs & {"manage", "use"})
            or f" is the " in clause.sentence
            or " is our " in clause.sentence
        )
        return alone and (does_job or (following is not None and following.verb and not strict))
    if strict:
        return False
    return term.slot == PLACE or (
        term.slot != SCOPE and (following is None or bool(following.lead)) and at > 1
    )


def _same_purpose(change: Difference, choices: tuple[Term, ...], kind: frozenset[str]) -> bool:
    rests = []
    for only, other in ((change.only_old, change.new), (change.only_new, change.old)):
        rests.append(
            [term for term in unrelated(only, other) if term not in choices and term.topic not in kind]
        )
    idle = [term for rest in rests for term in rest if term.verb or term.slot == VALUE]
    named_kind = [term for term in change.only_old + change.only_new if term.topic in kind]
    if other_thing(change, (*choices, *idle, *named_kind)):
        return False
    fewer, more = sorted(([term for term in rest if term not in idle] for rest in rests), key=len)
    shared = len(change.shared)
    if not shared:
        return not more or (not fewer and change.announces_change)
    if not fewer:
        narrows = any(term.key in lexicon.groups("scopes") and term.slot != VALUE for term in more)
        return not narrows and len(more) <= 2 * shared + 1
    purposes = [any(term.slot in (SCOPE, SUBJECT) for term in rest) for rest in (fewer, more)]
    return len(fewer) < shared or (len(fewer) == shared and not all(purposes))


def other_holder(change: Difference) -> Judgement | None:
    """One thing with two owners."""
    holding = lexicon.keys_of("owner_words")
    if change.old.negative or change.new.negative:
        return None
    holders = [_holder(clause, holding) for clause in (change.old, change.new)]
    old, new = unrelated(change.only_old, change.new), unrelated(change.only_new, change.old)
    if (
        old
        and new
        and len(change.shared) >= 2
        and all(t in holders[0] for t in old)
        and all(t in holders[1] for t in new)
    ):
        first, second = spell(old), spell(new)
        return conflict(
            "other-holder", f'one names "{first}" for it and the other "{second}"', gist(first, second)
        )
    return None


def _holder(clause: Clause, holding: frozenset[str]) -> list[Term]:
    """The terms that say who holds the thing."""
    at = next(
        (at for at, term in enumerate(clause.terms) if term.topic in holding or term.key in holding), None
    )
    subject = [term for term in clause.terms if term.slot == SUBJECT]
    if at is None:
        is_role = len(subject) <= 2 and any(
            f"{term.text} is {word} " in clause.sentence for term in subject for word in ("the", "our")
        )
        return (
            subject
            if is_role
            or ("manage" in clause.verbs and not any(t.lead in ("by", "in", "with") for t in clause.terms))
            else []
        )
    word = clause.terms[at]
    passive = word.text.lower().endswith(("ed", "ship")) or word.slot == SUBJECT
    if passive and any(term.slot == VALUE for term in clause.terms[at + 1 :]):
        return [term for term in clause.terms[at + 1 :] if term.slot == VALUE]
    return clause.terms[:at]


def same_slot(change: Difference) -> Judgement | None:
    """The same sentence with another name as its value, though no list knows the two as rivals."""
    old, new = change.old, change.new
    if len(change.swaps) != 1 or old.negative or new.negative or _is_additive(old) or _is_additive(new):
        return None
    first, second = change.swaps[0].old, change.swaps[0].new
    if len(first) != len(change.only_old) or len(second) != len(change.only_new) or not change.shared:
        return None
    if (
        any(term.slot != VALUE or term.kind == "number" for term in first + second)
        or max(len(first), len(second)) > 4
    ):
        return None
    if (
        first[0].topic == second[0].topic
        or is_typo(first[0].text, second[0].text)
        or _known_apart(first, second)
    ):
        return None
    named = all(any(term.name or term.kind == "literal" for term in side) for side in (first, second))
    has_purpose = any(term.slot in (SUBJECT, SCOPE) or term.verb for term in old.terms)
    if has_purpose and (named or change.announces_change or _is_setting(old, first)):
        if named and first[0].lead == "be" and old.terms[-1] is not first[-1] and not _is_setting(old, first):
            return None
        return _rivals("same-slot", spell(first), spell(second))
    return None


def _known_apart(first: list[Term], second: list[Term]) -> bool:
    """Both are known, and known for different jobs."""
    rivals = lexicon.groups("rivals")
    return (
        first[0].key in rivals
        and second[0].key in rivals
        and not rivals[first[0].key] & rivals[second[0].key]
    )


def _is_setting(clause: Clause, value: list[Term]) -> bool:
    """The subject names something that has one value, as in "the default branch is"."""
    settings = lexicon.keys_of("setting_words")
    if value[0].lead in ("by", "in", "as") and any(
        term.verb and term.key in settings for term in clause.terms
    ):
        return True
    return value[0].lead in ("be", "to", "use") and any(
        term.key in settings for term in clause.terms if term.slot == SUBJECT
    )


def _rivals(rule: str, old: str, new: str) -> Judgement:
    return conflict(rule, f'"{old}" and "{new}" are rival choices', gist(old, new))
