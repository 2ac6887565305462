"""Rules for a clause that has all the words of another: restated, with roles swapped, or with more detail."""

from collections import Counter

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause, ClauseTerm, is_past
from brain_tui.text.judge.difference import Difference, gist, spell
from brain_tui.text.judge.judgement import Judgement, conflict, distinct, duplicate, update

_PREPOSITIONS = frozenset({"in", "to", "from", "for", "with", "by", "as"})
_INTERCHANGEABLE = ({"in", "with"}, {"with", "by"}, {"in", "as"})
_ADDING = ("with", "and", "comma", "use")
_JOINERS = ("and", "or", "comma")
_SEQUENCE_KEYS = frozenset(
    {"order", "sequenc", "prioriti", "preced", "first", "then", "step", "respect", "rank"}
)


def restated(change: Difference) -> Judgement | None:
    old, new = change.old, change.new
    if change.only_old or change.only_new or not old.terms or not _same_stance(old, new):
        return None
    if _rejected_keys(old) != _rejected_keys(new):
        return None
    if old.keys == new.keys and same_leads(old.terms, new.terms):
        return duplicate("restated", "it says the same in slightly different words")
    if _phrase_moved(old, new) or _phrase_moved(new, old) or _list_reordered(old, new):
        return duplicate("reordered", "it says the same in another order")
    if _is_passive_of(old, new) or _is_passive_of(new, old):
        return duplicate("passive", "it says the same with the verb turned round")
    return None


def _same_stance(old: Clause, new: Clause) -> bool:
    """Whether two clauses have the same denials, hedges and kind of verb."""
    if old.denied != new.denied or old.denied_conditions != new.denied_conditions:
        return False
    if old.persons and new.persons and old.persons != new.persons:
        return False
    if "must" in old.moods ^ new.moods and all(_describes(clause) for clause in (old, new)):
        # "The cache must be warm" is a rule; "the cache is warm" is a report.
        return False
    return old.hedges == new.hedges and same_verbs(old, new)


def _describes(clause: Clause) -> bool:
    return any(term.lead == "be" and not term.verb and term.kind == "word" for term in clause.terms)


def same_verbs(old: Clause, new: Clause) -> bool:
    first, second = old.verbs, new.verbs
    if first == second:
        return True
    if (first ^ second) & {"move", "up", "down"}:
        return False
    taste = {"like", "prefer"}
    if (first | second) & taste:
        # "I do not prefer X" is milder than "I dislike X".
        return bool(first & taste and second & taste) and not old.denied
    return first <= {"use"} or second <= {"use"} or first | second == {"place", "run"}


def same_leads(old: list[ClauseTerm], new: list[ClauseTerm]) -> bool:
    """Whether no term has moved under a preposition that gives it another role."""
    for first, second in zip(old, new, strict=False):
        leads = {first.lead, second.lead}
        if len(leads) == 1:
            continue
        if leads & {"from", "or"} or (leads <= _PREPOSITIONS and leads not in _INTERCHANGEABLE):
            return False
        # "A is called by B" against "A calls B"; "X is used for Y" against "X uses Y".
        if leads & {"by", "for", "and"} and not leads <= {"by", "with", "use", "and", "comma"}:
            return False
        if leads == {"by", "use"} or leads == {"and", "use"}:
            return False
    return True


def _rejected_keys(clause: Clause) -> list[str]:
    return [term.key for term in clause.rejected]


def _phrase_moved(fronted: Clause, plain: Clause) -> bool:
    """Whether only an opening phrase moved, as in "On Fridays we rest" and "We rest on Fridays"."""
    opening = fronted.terms[0]
    if opening.slot != SCOPE or len(fronted.keys) != len(plain.keys):
        return False
    at = plain.keys.index(opening.key)
    head, tail = plain.terms[:at], plain.terms[at:]
    if at == 0 or tail[0].lead != opening.lead:
        return False
    rest = fronted.terms[len(tail) :]
    if fronted.keys[: len(tail)] != plain.keys[at:] or not same_leads(fronted.terms, tail):
        return False
    if fronted.keys[len(tail) :] == plain.keys[:at]:
        return same_leads(rest[1:], head[1:])
    return _items_reordered(rest, head)


def _is_passive_of(passive: Clause, active: Clause) -> bool:
    """Whether one clause is the other's passive: "Scans are archived weekly", "We archive scans weekly"."""
    terms = passive.terms
    at = next((at for at, term in enumerate(terms) if term.slot != SUBJECT), 0)
    if not at or terms[at].lead != "be" or not is_past(terms[at].text) or len(terms) != len(active.terms):
        return False
    rest = terms[at + 1 :]
    agent = []
    if rest and rest[0].lead == "by" and active.keys[0] == rest[0].key:
        size = next((size for size, term in enumerate(rest) if size and term.lead), len(rest))
        agent, rest = rest[:size], rest[size:]
    if tuple(term.key for term in (*agent, terms[at], *terms[:at], *rest)) != active.keys:
        return False
    verb, patient = active.terms[len(agent) : len(agent) + 2]
    return verb.lead != "be" and not patient.lead and same_leads(rest, active.terms[len(terms) - len(rest) :])


def _list_reordered(old: Clause, new: Clause) -> bool:
    return len(old.keys) == len(new.keys) and _items_reordered(old.terms, new.terms)


def _items_reordered(old: list[ClauseTerm], new: list[ClauseTerm]) -> bool:
    joiners = [{term.lead for term in terms if term.lead in ("and", "or")} for terms in (old, new)]
    if len(joiners[0]) != 1 or joiners[0] != joiners[1] or any(term.key in _SEQUENCE_KEYS for term in old):
        return False
    if _halves_exchanged(_items(old), _items(new)):
        return True
    start, end = 0, len(old)
    while start < end and old[start].key == new[start].key:
        start += 1
    while end > start and old[end - 1].key == new[end - 1].key:
        end -= 1
    first, second = _items(old[start:end]), _items(new[start:end])
    if len(first) < 2 or sorted(first) != sorted(second):
        return False
    # In "tabs in Go and Rust in CI" what stands before and after the list may belong to one item.
    leads = {term.lead for term in old[end:]} & {term.lead for term in old[: start + 1]}
    return (
        not leads & _PREPOSITIONS and same_leads(old[: start + 1], new) and same_leads(old[end:], new[end:])
    )


def _items(terms: list[ClauseTerm]) -> list[list[str]]:
    items: list[list[str]] = []
    for term in terms:
        if not items or term.lead in _JOINERS:
            items.append([term.key])
        else:
            items[-1] += [term.lead, term.key] if term.lead in _PREPOSITIONS else [term.key]
    return items


def _halves_exchanged(old: list[list[str]], new: list[list[str]]) -> bool:
    """Whether two halves changed places in a text such as "A expires after 5 and B after 7"."""
    if len(old) != 2 or len(new) != 2 or min(len(old[1]), len(new[1])) < 2:
        return False
    left_out = _remainder(old[0], new[1])
    return left_out is not None and left_out == _remainder(new[0], old[1])


def _remainder(whole: list[str], part: list[str]) -> list[str] | None:
    """What is left of `whole` without `part`, if it holds that in order."""
    left, at = [], 0
    for key in whole:
        if at < len(part) and key == part[at]:
            at += 1
        else:
            left.append(key)
    return left if at == len(part) else None


def swapped_roles(change: Difference) -> Judgement | None:
    """The same words in the same frame, with two of them exchanged."""
    old, new = change.old, change.new
    if change.only_old or change.only_new or not change.same_polarity or old.keys == new.keys:
        return None
    if Counter(old.keys) != Counter(new.keys) or _frame(old) != _frame(new):
        return None
    moved = [at for at, key in enumerate(old.keys) if key != new.keys[at]]
    start, end = moved[0], moved[-1] + 1
    first, second = old.terms[start:end], new.terms[start:end]
    between = {term.lead for term in first[1:]} - {""}
    if between and between <= {"be", "of", *_JOINERS} and len(moved) == end - start:
        # "A is B" and "A and B" read the same from both ends.
        return None
    if not between and not _reversed_around_a_word(first, second):
        return None
    if (first[0].slot == SUBJECT and old.verbs != new.verbs) or (first[0].slot == SCOPE) != (
        second[0].slot == SCOPE
    ):
        return None
    one, other = spell(first[:1]), spell(second[:1])
    return conflict("swapped-roles", f'"{one}" and "{other}" changed places', gist(one, other))


def _frame(clause: Clause) -> list[str]:
    return [term.lead for term in clause.terms if term.lead]


def _reversed_around_a_word(old: list[ClauseTerm], new: list[ClauseTerm]) -> bool:
    """Whether three terms stand in reverse order, as in "A calls B" and "B calls A"."""
    place = {term.key: at for at, term in enumerate(new)}
    highest = middle = -1
    for term in old:
        at = place.get(term.key, -1)
        if at < middle:
            return True
        if at < highest:
            middle = at
        highest = max(highest, at)
    return False


def added_detail(change: Difference) -> Judgement | None:
    if not change.only_old and not change.announces_change and (extra := _extra(change.old, change.new)):
        return update("added-detail", f'it adds "{spell(extra)}"', "adds detail")
    return None


def dropped_detail(change: Difference) -> Judgement | None:
    # A shorter list may mean that an item has gone.
    if (
        not change.only_new
        and (extra := _extra(change.new, change.old))
        and extra[0].lead not in ("and", "comma")
    ):
        return duplicate("already-said", "the old text already says this, and more")
    return None


def _extra(short: Clause, long: Clause) -> list[ClauseTerm]:
    """What `long` adds at its end, if that leaves the claim of `short` standing."""
    size = len(short.keys)
    if not size or long.keys[:size] != short.keys or not _same_stance(short, long):
        return []
    if not same_leads(short.terms, long.terms) or not {t.key for t in short.rejected} <= {
        t.key for t in long.rejected
    }:
        return []
    extra = long.terms[size:]
    if not extra:
        return long.rejected if not short.rejected else []
    # "Never deploy with a red build" and "only A and B" take back part of the shorter claim.
    if short.denied or "only" in short.moods or {"if", "unless", "until"} & set(long.keys[size:]):
        return []
    opening = next((term for term in extra[:3] if term.lead), None)
    if opening is None or opening.lead not in _ADDING or (opening is not extra[0] and size < 2):
        return []
    # "Fails with Node 18" and "is slow with big files" say when, not how.
    return [] if opening.lead in ("with", "use") and _reports_behaviour(short) else extra


def _reports_behaviour(clause: Clause) -> bool:
    last = clause.terms[-1]
    has_quality = last.lead == "be" and not last.verb
    return has_quality or not lexicon.keys_of("additive_words").isdisjoint(clause.keys[1:])


def narrower(change: Difference) -> Judgement | None:
    """One clause limits the other to an environment or a platform."""
    if change.only_old and change.only_new:
        return None
    for term in change.only_old or change.only_new:
        if (
            term.key in lexicon.groups("scopes")
            and not term.verb
            and not _heads_subject(term, change)
            and len(change.only_old + change.only_new) <= 2
        ):
            return distinct("narrower-scope", f'only one of them is limited to "{term.text}"')
    return None


def _heads_subject(term: ClauseTerm, change: Difference) -> bool:
    """Whether a term is the thing spoken of, as in "the unit for readings", and so limits nothing."""
    terms = change.old.terms if change.only_old else change.new.terms
    return terms[0] is term and not term.lead and len(terms) > 1 and terms[1].lead in ("for", "of")
