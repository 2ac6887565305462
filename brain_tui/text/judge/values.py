"""Rules for clauses that differ in a number, a path or a version."""

import re

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, VALUE, Clause, ClauseTerm, is_past
from brain_tui.text.judge.difference import Difference, gist, spell
from brain_tui.text.judge.judgement import Judgement, conflict, unsure, update
from brain_tui.text.judge.lookalikes import other_thing
from brain_tui.text.judge.restatement import same_leads, same_verbs

_VALUES = ("number", "literal")
_BOUNDS = ("above", "below", "least", "around")
# "Coverage must be above 80%" sets a bound. "Orders over $50" picks out cases, perhaps one tier of two.
_SETS_A_BOUND = re.compile(
    r"(?i)\b(?:be|is|are|stays?|remains?|requires?|needs?) (?:over|above|under|below|at|\w+ than)\b"
)
# Kinds of value of which one thing can have many: it may support two versions, or open two ports.
_COUNTABLE = frozenset({"version", "setting", "path", "identifier", "date", "address", "size"})
_DURATIONS = ("time", "months", "epochs", "steps", "iterations")
_ALIKE = ({"time", "months"}, {"path", "identifier"}, {"time", "m"}, {"length", "m"}, {"count", "times"})


def changed_value(change: Difference) -> Judgement | None:
    old, new = change.old, change.new
    before = [term for term in change.only_old if term.kind in _VALUES]
    after = [term for term in change.only_new if term.kind in _VALUES]
    if not before or not after or len(before) > 3 or len(after) > 3 or not change.same_polarity:
        return None
    if "also" in new.moods ^ old.moods:
        return None
    if not _are_values(change, before, after) or other_thing(change, (*before, *after)):
        return None
    first, second = spell(before), spell(after)
    label = gist(first, second)
    # Two numbers that differ at once more often describe two cases than one change.
    one_change = len(before) == len(after) == 1 or change.announces_change
    may_be_a_tier = before[0].lead in _BOUNDS[:3] and not (
        change.announces_change or _SETS_A_BOUND.search(old.sentence)
    )
    if one_change and not may_be_a_tier and _keeps_the_rest(change, before, after):
        return update("changed-value", f'"{first}" became "{second}"', label, changed_value=True)
    lost, gained = ([term for term in only if term.kind not in _VALUES] for only in change.unrelated)
    if min(len(lost), len(gained)) > len(change.shared) or not (change.shared or change.announces_change):
        return None
    if _narrows(lost) or _narrows(gained):
        return None
    if not gained and len(lost) > 1 and len(change.shared) >= 2:
        return conflict("other-value", f'one says "{first}" and the other "{second}"', label)
    return unsure("maybe-changed-value", f'"{first}" may have become "{second}"', label, changed_value=True)


def renamed(change: Difference) -> Judgement | None:
    """The same thing is said to be called something else."""
    old, new = change.old, change.new
    if "name" not in new.verbs or old.verbs - {"name"} or old.denied or new.denied or old.rejected:
        return None
    subjects = [[term.key for term in clause.terms if term.slot == SUBJECT] for clause in (old, new)]
    if not subjects[0] or subjects[0] != subjects[1] or (old.hedges | new.hedges) - {"past"}:
        return None
    names = [clause.terms[len(subjects[0]) :] for clause in (old, new)]
    for name in names:
        if not 0 < len(name) <= 3 or name[0].lead not in ("be", "to") or any(term.lead for term in name[1:]):
            return None
    if not change.only_old or names[1][-1].text.endswith("ly"):
        return None
    if "name" not in old.verbs and names[0][0].kind == "word" and not names[0][0].name:
        return None
    first, second = spell(names[0]), spell(names[1])
    return update("renamed", f'"{first}" is now called "{second}"', gist(first, second), changed_value=True)


def _narrows(terms: list[ClauseTerm]) -> bool:
    return any(
        term.key in lexicon.groups("scopes") and term.topic not in ("limit", "minimum") for term in terms
    )


def _are_values(change: Difference, before: list[ClauseTerm], after: list[ClauseTerm]) -> bool:
    kinds = (
        [_value_kind(term, change.old) for term in before],
        [_value_kind(term, change.new) for term in after],
    )
    moved = change.announces_change and len(before) == len(after) == 1 and after[0].slot == VALUE
    # After "moved to", evidence on one side is enough, as long as the old one is not the subject.
    if moved and before[0].kind == after[0].kind and before[0].slot != SUBJECT and any(map(any, kinds)):
        return True
    if not all(kinds[0]) or not all(kinds[1]):
        return False
    both = {kinds[0][0], kinds[1][0]}
    if len(both) > 1 and both not in _ALIKE and not both <= {"setting", "version", "count"}:
        return False
    if both & _COUNTABLE and not change.announces_change:
        additive = lexicon.keys_of("additive_words")
        if change.old.negative:
            return False
        return not any(
            term.key in additive and (term.verb or ("version" in both and term.key != "test"))
            for term in change.old.terms
        )
    return True


def _value_kind(term: ClauseTerm, clause: Clause) -> str:
    """What sort of value a term is, or "" when it may as well say which thing is meant."""
    terms = clause.terms
    at = terms.index(term)
    previous = terms[at - 1] if at and not term.lead else None
    following = terms[at + 1] if at + 1 < len(terms) and not terms[at + 1].lead else None
    if term.kind == "literal":
        return term.dimension if _is_location(term, clause) else ""
    if term.slot == SUBJECT or (
        term.slot == SCOPE and not (term.dimension in _DURATIONS and term.lead == "for")
    ):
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
        known = previous.key in lexicon.groups("rivals") or previous.text in ("Node", "iOS", "Android")
        product = known or (previous.name and previous.key not in lexicon.keys_of("id_words"))
        required = at > 1 and terms[at - 2].key == "requir"
        if product and (term.slot == VALUE or required) and not (previous.lead == "be" and not known):
            return "version"
        unlisted_verb = at > 1 and previous.text.endswith("s") and previous.text.islower()
        if not unlisted_verb and previous.key not in ("last", "top", "first"):
            return ""
    if following and following.kind == "word" and any(t.text.endswith("s") for t in terms[at + 1 : at + 3]):
        return "count"
    if term.lead in ("be", "to", "at", *_BOUNDS) or (following and term.lead in ("have", "with", "use")):
        return "setting"
    named = at and terms[at - 1].key in lexicon.keys_of("value_words")
    return "setting" if named or (term.lead == "in" and term.slot == VALUE) else ""


def _is_location(term: ClauseTerm, clause: Clause) -> bool:
    """Whether a literal says where something is kept, or what it is called."""
    if (
        "place" in clause.verbs
        and term.dimension == "path"
        and term.lead == "in"
        and term is not clause.terms[0]
    ):
        return term.slot != SCOPE
    subject = any(other.slot == SUBJECT for other in clause.terms)
    if term.key.startswith("-") or not (subject or clause.announces_change):
        return False
    if term.dimension == "path":
        return term.slot == VALUE and term.lead not in ("use", "with", "by")
    return term.slot == VALUE and (
        term.lead in ("be", "from") or "place" in clause.verbs or clause.announces_change
    )


def _keeps_the_rest(change: Difference, before: list[ClauseTerm], after: list[ClauseTerm]) -> bool:
    """Whether the new clause can replace the old one with nothing lost but the value."""
    old, new = change.old, change.new
    if len(before) != len(after) or len(old.denied) != len(new.denied) or old.rejected or _is_event(old):
        return False
    if old.denied_conditions != new.denied_conditions or (
        old.persons and new.persons and old.persons != new.persons
    ):
        return False
    rest_old = [term for term in old.terms if term not in before]
    rest_new = [term for term in new.terms if term not in after]
    if change.announces_change:
        hedges = {mood for mood in new.hedges if mood != "past" and not mood.startswith("dated")}
        # "Was raised to" stands in for the verb, and "version" only says what the number is.
        old_keys = [t.key for t in rest_old if t.key in new.keys or not _is_idle(t)]
        new_keys = [t.key for t in rest_new if t.key in old.keys or t.key not in ("version", "project")]
        return old.hedges == hedges and bool(old_keys) and old_keys == new_keys
    if old.hedges != new.hedges or not same_verbs(old, new) or not rest_old:
        return False
    if [term.key for term in rest_old] != [term.key for term in rest_new]:
        return False
    if old.terms.index(before[0]) == new.terms.index(after[0]):
        return same_leads(old.terms, new.terms)
    return before[0].lead == after[0].lead == "be" and same_leads(rest_old, rest_new)


def _is_idle(term: ClauseTerm) -> bool:
    """Whether a term can be dropped without losing a fact, once the new text gives the value."""
    measures = term.key in ("last", "take", "cost") or term.key in lexicon.keys_of("choosing_verbs")
    return term.key == "project" or (term.verb and measures)


def _is_event(clause: Clause) -> bool:
    """Whether a clause reports something that happened. Two such reports can both be true."""
    if any(mood == "past" or mood.startswith("dated") for mood in clause.moods):
        return True
    verb = next((term for term in clause.terms if is_past(term.text.lower())), None)
    if verb is None or any(term.lead == "be" for term in clause.terms):
        return False
    return verb.verb or (not clause.verbs and not any(term.verb for term in clause.terms))
