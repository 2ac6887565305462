"""Rules for clauses that fill the same place with different choices."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import PLACE, SCOPE, SUBJECT, VALUE, Clause, ClauseTerm, is_past
from brain_tui.text.judge.difference import Difference, as_rivals, gist, is_typo, spell, unrelated
from brain_tui.text.judge.judgement import Judgement, conflict
from brain_tui.text.judge.lookalikes import other_scope, other_thing

_MOST_TERMS = 12


def rejected_choice(change: Difference) -> Judgement | None:
    """One clause chooses what the other turns down."""
    if change.old.negative or change.new.negative:
        return None
    for rejecting, choosing in ((change.new, change.old), (change.old, change.new)):
        turned_down = {term.key for term in rejecting.rejected if term.kind == "word"} - set(rejecting.keys)
        chosen = [term for term in choosing.terms if term.key in turned_down]
        if not chosen or not (
            choosing.verbs or choosing.rejected or chosen[0].slot == VALUE or len(change.shared) >= 2
        ):
            continue
        wanted = [
            term
            for term in unrelated(rejecting.terms, choosing)
            if term.slot in (VALUE, SCOPE) or choosing.rejected
        ]
        both_ways = {term.key for term in choosing.rejected} & set(rejecting.keys)
        wanted = [term for term in wanted if term.key in both_ways] or wanted
        if _same_purpose(change, (*chosen, *wanted), frozenset()):
            sides = [spell(chosen), spell(wanted) or "not"]
            reason = f'one chooses "{sides[0]}" and the other turns it down'
            if both_ways:
                reason = f'"{sides[0]}" and "{sides[1]}" changed places'
            return conflict(
                "rejected-choice", reason, gist(*(sides if choosing is change.old else sides[::-1]))
            )
    return None


def rival_choice(change: Difference) -> Judgement | None:
    """Two members of one row of the list of rivals, each chosen for the same purpose."""
    if change.old.negative or change.new.negative or _is_additive(change.old) or _is_additive(change.new):
        return None
    listed = lexicon.groups("rivals")
    for old in [term for term in change.only_old if term.key in listed][:_MOST_TERMS]:
        for new in change.only_new[:_MOST_TERMS]:
            rows = lexicon.shared_groups("rivals", old.key, new.key)
            if not rows:
                continue
            strict = bool(lexicon.shared_groups("scopes", old.key, new.key))
            chosen = (_is_chosen(old, change.old, strict=strict), _is_chosen(new, change.new, strict=strict))
            if not (all(chosen) or (any(chosen) and not strict and SCOPE not in (old.slot, new.slot))):
                continue
            if _same_purpose(change, (old, new), frozenset().union(*map(lexicon.kind_words, rows))):
                return as_rivals("rival-choice", old.text, new.text)
    return None


def _is_additive(clause: Clause) -> bool:
    additive = lexicon.keys_of("additive_words")
    if "only" in clause.moods:
        return False
    if clause.terms and is_past(clause.terms[0].text.lower()) and clause.terms[0].key in additive | {"met"}:
        return True
    return (
        "like" in clause.verbs
        or "also" in clause.moods
        or any(term.verb and term.key in additive and term.key != "instal" for term in clause.terms[1:])
    )


def _is_chosen(term: ClauseTerm, clause: Clause, *, strict: bool) -> bool:
    """Whether a clause chooses a term. A `strict` one, such as a language, may only give the scope."""
    if term.slot == VALUE or (clause.announces_change and term.slot == PLACE):
        return True
    at = clause.terms.index(term)
    following = clause.terms[at + 1] if at + 1 < len(clause.terms) else None
    if term.slot == SUBJECT:
        # "Zustand handles the state" and "Redis is the cache", but not "the Redis timeout is".
        if following is None or following.slot == SUBJECT:
            return False
        return clause.fills_role or bool(clause.verbs & {"manage", "use"}) or (following.verb and not strict)
    if strict or term.slot == SCOPE:
        return False
    return term.slot == PLACE or (at > 1 and (following is None or bool(following.lead)))


def _same_purpose(change: Difference, choices: tuple[ClauseTerm, ...], kind: frozenset[str]) -> bool:
    rests = [
        [term for term in only if term not in choices and term.topic not in kind] for only in change.unrelated
    ]
    idle = [term for rest in rests for term in rest if term.verb or (term.slot == VALUE and not term.name)]
    named_kind = [term for term in change.only_old + change.only_new if term.topic in kind]
    if other_thing(change, (*choices, *idle, *named_kind)):
        return False
    # "The app" or "the project" may be said or left unsaid.
    idle += [
        term
        for rest in rests
        for term in rest
        if term.key in lexicon.keys_of("container_words") and term.key not in lexicon.groups("scopes")
    ]
    fewer, more = sorted(([term for term in rest if term not in idle] for rest in rests), key=len)
    shared = len(change.shared)
    if not shared:
        return not more or (not fewer and change.announces_change)
    if not fewer:
        narrows = any(term.key in lexicon.groups("scopes") and term.slot != VALUE for term in more)
        return (shared >= 2 or not narrows) and len(more) <= 2 * shared + 1
    purposes = [any(term.slot in (SCOPE, SUBJECT) for term in rest) for rest in (fewer, more)]
    return len(fewer) < shared or (len(fewer) == shared and not all(purposes))


def other_holder(change: Difference) -> Judgement | None:
    """One thing with two owners, or one role with two holders."""
    if change.old.negative or change.new.negative or len(change.shared) < 2:
        return None
    old, new = change.unrelated
    for only, clause in ((old, change.old), (new, change.new)):
        holder = _holder(clause) if only else []
        if not holder or any(term not in holder for term in only):
            return None
    first, second = spell(old), spell(new)
    return conflict(
        "other-holder", f'one names "{first}" for it and the other "{second}"', gist(first, second)
    )


def _holder(clause: Clause) -> list[ClauseTerm]:
    """The terms that say who holds the thing."""
    holding, terms = lexicon.keys_of("owner_words"), clause.terms
    at = next((at for at, term in enumerate(terms) if term.key in holding or term.topic == "own"), None)
    if at is not None and terms[at].key == "belong to":
        return terms[at + 1 :]
    if at is not None:
        passive = terms[at].slot == SUBJECT or is_past(terms[at].text)
        return (passive and [term for term in terms[at + 1 :] if term.slot == VALUE]) or terms[:at]
    subject = [term for term in terms if term.slot == SUBJECT]
    if clause.fills_role:
        return subject if all(term.text[0].isupper() for term in subject) else []
    manages = "manage" in clause.verbs and not any(term.lead in ("by", "in", "with") for term in terms)
    return subject if manages else []


def same_slot(change: Difference) -> Judgement | None:
    """The same sentence with another value, though no list knows the two as rivals."""
    old, new = change.old, change.new
    if len(change.swaps) != 1 or old.negative or new.negative or _is_additive(old) or _is_additive(new):
        return None
    first, second = change.swaps[0].old, change.swaps[0].new
    if len(first) != len(change.only_old) or len(second) != len(change.only_new) or not change.shared:
        return None
    if _are_homes(old, first, second):
        return as_rivals("same-slot", spell(first), spell(second))
    if any(term.kind == "number" for term in first + second) or not _fills_a_slot(old, first, second):
        return None
    if max(len(first), len(second)) > 4 or _is_list_item(old, first) or _need_not_compete(first, second):
        return None
    has_purpose = any(term.slot != VALUE for term in old.terms)
    if has_purpose and (change.announces_change or _holds_one(old, first, second)):
        return as_rivals("same-slot", spell(first), spell(second))
    return None


def _are_homes(clause: Clause, first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    """Whether two products are where a thing is kept, as in "keeps its state in Redis"."""
    products = lexicon.groups("rivals")
    named = all(
        len(side) == 1 and side[0].lead == "in" and side[0].key in products for side in (first, second)
    )
    scoped = lexicon.shared_groups("scopes", first[0].key, second[0].key) if named else True
    return not scoped and "place" in clause.verbs and not _is_list_item(clause, first)


def _is_list_item(clause: Clause, value: list[ClauseTerm]) -> bool:
    after = clause.terms.index(value[-1]) + 1
    return any(term.lead in ("and", "comma") for term in [value[0], *clause.terms[after : after + 1]])


def _fills_a_slot(clause: Clause, first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    if first[0].lead == "per" or all(term.slot == VALUE for term in first + second):
        return True
    return _says_where(clause, first)


def _says_where(clause: Clause, value: list[ClauseTerm]) -> bool:
    """Whether a value is a setting, as in "estimate work in days" but not "restart workers in Berlin"."""
    sets = "place" in clause.verbs or clause.terms[0].key in lexicon.keys_of("setting_words")
    has_subject = clause.terms[0].slot == SUBJECT or clause.terms[0].lead == "be"
    return (
        sets
        and not has_subject
        and value[0].slot in (PLACE, VALUE)
        and value[0].lead in ("in", "by", "with", "as")
    )


def _are_kinds(clause: Clause, first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    """Whether two values classify the subject, as in "the scheduler is preemptive", and are no qualities."""
    if first[0].lead != "be" or second[0].lead != "be":
        return False
    if clause.terms[-1] is not first[-1]:
        return _is_qualified(clause, first, second)
    if any(term.lead for term in first[1:] + second[1:]) or any(
        t.text.endswith("ing") for t in first + second
    ):
        return False
    return not any(len(side) == 1 and side[0].key in lexicon.qualities() for side in (first, second))


def _is_qualified(clause: Clause, first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    """Whether two values answer one narrow question, as in "is voluntary for seminars"."""
    following = clause.terms[clause.terms.index(first[-1]) + 1]
    return len(first) == len(second) == 1 and following.lead in ("for", "in", "by") and not first[0].name


def _holds_one(clause: Clause, first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    """Whether the place that the two values fill has room for only one."""
    lead, terms = first[0].lead, clause.terms
    subject = [term for term in terms if term.slot == SUBJECT]
    if any(term.key in lexicon.keys_of("setting_words") for term in terms if term.verb or term in subject):
        return True
    if _says_where(clause, first) or _are_kinds(clause, first, second):
        return True
    named = all(any(term.name or term.kind == "literal" for term in side) for side in (first, second))
    if lead in ("use", "prefer"):
        # A thing can use many things, but only one for a given purpose or of a given kind.
        same_kind = terms[-1] is not first[-1] and not terms[terms.index(first[-1]) + 1].lead
        is_part = bool(subject) and subject[-1].key not in lexicon.keys_of("container_words")
        purpose = any(term.slot == SCOPE for term in terms)
        return purpose or (same_kind and bool(subject)) or (is_part and (named or "must" not in clause.moods))
    if named:
        return lead != "be" or terms[-1] is first[-1]
    return (
        bool(subject) and lead == second[0].lead and lead in ("with", "as", "in", "by", "per", "place", "run")
    )


def _need_not_compete(first: list[ClauseTerm], second: list[ClauseTerm]) -> bool:
    """Whether two values are near-synonyms, two environments, or tools known for different jobs."""
    old, new = first[0], second[0]
    if old.topic == new.topic or is_typo(old.text, new.text) or other_scope(first, second):
        return True
    rows = lexicon.groups("rivals")
    return old.key in rows and new.key in rows and not rows[old.key] & rows[new.key]
