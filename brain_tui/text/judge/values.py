"""Rules for clauses that differ in a number, a path or a version."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, VALUE, Clause, Term
from brain_tui.text.judge.difference import Difference, gist, spell, unrelated
from brain_tui.text.judge.judgement import Judgement, conflict, unsure, update
from brain_tui.text.judge.lookalikes import other_thing
from brain_tui.text.judge.restatement import same_leads, same_verbs

_BOUNDS = ("above", "below", "least", "around")
# Kinds of value of which one thing can have many: it may support two versions, or open two ports.
_COUNTABLE = frozenset({"version", "setting", "path", "identifier", "date", "address", "size"})
_ALIKE = ({"time", "months"}, {"path", "identifier"}, {"time", "m"}, {"length", "m"}, {"count", "times"})


def changed_value(change: Difference) -> Judgement | None:
    old, new = change.old, change.new
    before = [term for term in change.only_old if term.kind in ("number", "literal")]
    after = [term for term in change.only_new if term.kind in ("number", "literal")]
    if not before or not after or len(before) > 3 or len(after) > 3 or not change.same_polarity:
        return None
    if not _are_values(change, before, after) or other_thing(change, (*before, *after)):
        return None
    first, second = spell(before), spell(after)
    label = gist(first, second)
    if len(before) == len(after) == 1 or change.announces_change:
        if _keeps_the_rest(change, before, after):
            return update("changed-value", f'"{first}" became "{second}"', label, changed_value=True)
    lost = [term for term in unrelated(change.only_old, new) if term not in before]
    gained = [term for term in unrelated(change.only_new, old) if term not in after]
    if min(len(lost), len(gained)) > len(change.shared) or not (change.shared or change.announces_change):
        return None
    if _narrows(lost) or _narrows(gained):
        return None
    if not gained and len(lost) > 1 and len(change.shared) >= 2:
        return conflict("other-value", f'one says "{first}" and the other "{second}"', label)
    return unsure("maybe-changed-value", f'"{first}" may have become "{second}"', label)


def _narrows(terms: list[Term]) -> bool:
    return any(
        term.key in lexicon.groups("scopes") and term.topic not in ("limit", "minimum") for term in terms
    )


def _are_values(change: Difference, before: list[Term], after: list[Term]) -> bool:
    kinds = (
        [_value_kind(term, change.old) for term in before],
        [_value_kind(term, change.new) for term in after],
    )
    if change.announces_change and len(before) == len(after) == 1 and after[0].slot == VALUE:
        # "Moved to" is evidence enough, as long as the old one is not the subject.
        if before[0].kind == after[0].kind and before[0].slot != SUBJECT and (kinds[0][0] or kinds[1][0]):
            return True
    if not all(kinds[0]) or not all(kinds[1]):
        return False
    both = {kinds[0][0], kinds[1][0]}
    if len(both) > 1 and both not in _ALIKE and not both <= {"setting", "version", "count"}:
        return False
    if both & _COUNTABLE and not change.announces_change:
        additive = lexicon.keys_of("additive_words")
        if change.old.negative or " also " in change.new.sentence:
            return False
        return not any(
            term.key in additive and term.slot != SUBJECT and term.slot != SCOPE and term.verb
            for term in change.old.terms
        )
    return True


def _value_kind(term: Term, clause: Clause) -> str:
    """What sort of value a term is, or "" when it may as well say which thing is meant."""
    terms = clause.terms
    at = terms.index(term)
    previous = terms[at - 1] if at and not term.lead else None
    following = terms[at + 1] if at + 1 < len(terms) and not terms[at + 1].lead else None
    if term.kind == "literal":
        return term.dimension if _is_location(term, clause) else ""
    if term.slot == SUBJECT or (term.slot == SCOPE and not (term.dimension == "time" and term.lead == "for")):
        return ""
    if at == 0 and term.slot != VALUE:
        return ""
    if previous and previous.key in lexicon.keys_of("value_words") and (at > 1 or previous.slot == VALUE):
        return term.dimension or "setting"
    if term.dimension in ("date", "version", "address"):
        return term.dimension if term.slot == VALUE or term.lead in ("to", "until", "least") else ""
    if term.dimension:
        return term.dimension
    if previous and not previous.verb:
        known = previous.key in lexicon.groups("rivals") or previous.key == "node"
        product = known or (previous.name and previous.key not in lexicon.keys_of("id_words"))
        if product and term.slot == VALUE and previous.lead != "be":
            return "version"
        if previous.kind != "relation" and previous.key not in ("last", "top", "first"):
            return ""
    if following and following.kind == "word" and any(t.text.endswith("s") for t in terms[at + 1 : at + 3]):
        return "count"
    if term.lead in ("be", "to", "at", *_BOUNDS) or (following and term.lead in ("have", "with", "use")):
        return "setting"
    named = at and terms[at - 1].key in lexicon.keys_of("value_words")
    return "setting" if named or (term.lead == "in" and term.slot == VALUE) else ""


def _is_location(term: Term, clause: Clause) -> bool:
    """A literal given as where something is kept, or as what it is called."""
    subject = any(other.slot == SUBJECT for other in clause.terms)
    if term.key.startswith("-") or not (subject or clause.announces_change):
        return False
    if term.dimension == "path":
        return term.slot == VALUE and term.lead not in ("use", "with", "by")
    return term.slot == VALUE and (
        term.lead in ("be", "from") or "place" in clause.verbs or clause.announces_change
    )


def _keeps_the_rest(change: Difference, before: list[Term], after: list[Term]) -> bool:
    """Whether the new clause can replace the old one with nothing lost but the value."""
    old, new = change.old, change.new
    if len(before) != len(after) or len(old.denied) != len(new.denied) or old.rejected:
        return False
    if old.denied_conditions != new.denied_conditions:
        return False
    moods = (old.moods ^ new.moods) - {"must", "all"}
    if moods - {"past"} or (
        not change.announces_change and (moods or _is_event(old) or not same_verbs(old, new))
    ):
        return False
    rest_old = [term for term in old.terms if term not in before]
    rest_new = [term for term in new.terms if term not in after]
    if change.announces_change:
        # "Was raised to" stands in for the verb, and "version" only says what the number is.
        idle = lexicon.keys_of("value_words")
        rest_old = [
            term for term in rest_old if term.key in new.keys or not (term.verb or term.key == "project")
        ]
        rest_new = [term for term in rest_new if term.key in old.keys or term.key not in idle & {"version"}]
        return bool(rest_old) and sorted(term.key for term in rest_old) == sorted(
            term.key for term in rest_new
        )
    same_place = old.terms.index(before[0]) == new.terms.index(after[0])
    if not same_place or [term.key for term in rest_old] != [term.key for term in rest_new]:
        return False
    return bool(rest_old) and same_leads(old.terms, new.terms)


def _is_event(clause: Clause) -> bool:
    """Two things that happened can both be true."""
    past = any(
        (term.verb or term is clause.terms[0])
        and term.lead != "be"
        and term.slot != SUBJECT
        and term.text.lower().endswith(("ed", "took", "paid", "spent", "ran", "bought"))
        for term in clause.terms
    )
    return past or "past" in clause.moods
