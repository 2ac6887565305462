"""Comparing two texts clause by clause, and drawing one verdict from the results."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from brain_tui.text.judge import choices, denials, lexicon, lookalikes, opposition, restatement, values
from brain_tui.text.judge.analysis import Analysis
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, Clause
from brain_tui.text.judge.difference import Difference, differ
from brain_tui.text.judge.judgement import (
    CONFLICT,
    DISTINCT,
    DUPLICATE,
    UPDATE,
    Judgement,
    conflict,
    duplicate,
    update,
)

# In order: the first rule with an answer decides for a pair of clauses.
RULES: tuple[Callable[[Difference], Judgement | None], ...] = (
    restatement.restated,
    denials.other_condition,
    choices.rejected_choice,
    restatement.swapped_roles,
    denials.polarity,
    denials.denied_opposite,
    opposition.antonyms,
    opposition.kept_or_removed,
    opposition.other_order,
    opposition.other_direction,
    opposition.quantifiers,
    choices.rival_choice,
    values.changed_value,
    choices.other_holder,
    values.renamed,
    choices.same_slot,
    restatement.added_detail,
    restatement.dropped_detail,
    lookalikes.look_alike,
    restatement.narrower,
)
_WEAK_SIGNS = ("other-object", "other-name", lookalikes.OTHER_ACTION)
_LONGEST_CLAUSE = 80
# A topic in more clauses than this does not help to find one of them.
_COMMON = 25


class Match(msgspec.Struct, gc=False):
    """A clause of the new text, the old clause most like it, and how they stand."""

    old_at: int
    new_at: int
    old: Clause
    new: Clause
    found: Judgement | None

    @property
    def rule(self) -> str:
        return self.found.rule if self.found else ""

    @property
    def agrees(self) -> bool:
        return self.found is not None and self.found.verdict in (DUPLICATE, UPDATE)


def compare_clauses(old: Clause, new: Clause) -> Judgement | None:
    if max(len(old.terms) + len(old.rejected), len(new.terms) + len(new.rejected)) > _LONGEST_CLAUSE:
        return (
            duplicate("restated", "it says the same")
            if old.sentence == new.sentence and old.keys == new.keys
            else None
        )
    change = differ(old, new)
    for rule in RULES:
        if found := rule(change):
            return found
    return None


def compare(old: Analysis, new: Analysis) -> Judgement | None:
    if len(old.clauses) == len(new.clauses) == 1:
        return compare_clauses(old.clauses[0], new.clauses[0])
    matches = _align(old.clauses, new.clauses)
    if not matches:
        return None
    if apart := _other_subject(old, new, matches):
        # One other word in the opening is weak evidence when the rest is worded differently as well.
        weak = apart.rule in _WEAK_SIGNS and not any(match.agrees for match in matches)
        return None if weak else apart
    return _contradiction(old, new, matches) or _covered(old, new, matches) or _other_value(old, new, matches)


def _align(old: list[Clause], new: list[Clause]) -> list[Match]:
    by_topic: dict[str, list[int]] = {}
    by_keys: dict[tuple[str, ...], list[int]] = {}
    for at in reversed(range(len(old))):
        by_keys.setdefault(old[at].keys, []).append(at)
        for topic in old[at].topics:
            by_topic.setdefault(topic, []).append(at)
    matches = []
    for new_at, clause in enumerate(new):
        twins = by_keys.get(clause.keys)
        places = [twins.pop()] if twins else _likeliest(clause, new_at, by_topic)
        if not places and new_at < len(old) and (new_at == 0 or len(old) == len(new)):
            places = [new_at]
        tried = [Match(at, new_at, old[at], clause, compare_clauses(old[at], clause)) for at in places]
        if tried:
            clashes = [match for match in tried if match.found and match.found.verdict == CONFLICT]
            matches.append(clashes[0] if clashes and tried[0].found is None else tried[0])
    return matches


def _likeliest(clause: Clause, place: int, by_topic: dict[str, list[int]]) -> list[int]:
    """The old clause that shares most topics, and a runner-up if it shares several."""
    votes: dict[int, int] = {}
    for topic in clause.topics:
        found = by_topic.get(topic, ())
        for at in found if len(found) <= _COMMON else ():
            votes[at] = votes.get(at, 0) + 1
    ranked = sorted(votes, key=lambda at: (-votes[at], abs(at - place), at))
    return ranked[:1] + [at for at in ranked[1:2] if votes[at] >= 2]


def _focus(found: Judgement, old: Analysis, new: Analysis, match: Match) -> Judgement:
    if len(old.sentences) == len(new.sentences) == 1:
        return found
    return replace(found, focus=(match.old.sentence, match.new.sentence))


def _other_subject(old: Analysis, new: Analysis, matches: list[Match]) -> Judgement | None:
    """Two notes open with different subjects, so they may differ freely after that."""
    first = matches[0]
    found = first.found if first.old_at == first.new_at == 0 else None
    if found and found.verdict == CONFLICT:
        return None
    if found and found.verdict == DISTINCT and not found.close and first.old.topics & first.new.topics:
        return found
    return lookalikes.other_scope(
        [term for term in old.clauses[0].terms if term.topic not in new.topics and not term.verb],
        [term for term in new.clauses[0].terms if term.topic not in old.topics and not term.verb],
    )


def _contradiction(old: Analysis, new: Analysis, matches: list[Match]) -> Judgement | None:
    settled = {match.old_at for match in matches if match.agrees}
    for match in matches:
        found = match.found if match.old_at not in settled else None
        if found and found.verdict == CONFLICT and _stands_alone(old, new, match):
            return _focus(found, old, new, match)
    return None


def _stands_alone(old: Analysis, new: Analysis, match: Match) -> bool:
    """Whether a pair of clauses can decide for its notes. A short one needs notes on the same subject."""
    shared = len(match.old.topics & match.new.topics)
    if match.old_at == match.new_at == 0 or shared >= 3:
        return True
    if shared == 2 and (min(len(old.clauses), len(new.clauses)) == 1 or match.rule == "rival-choice"):
        return True
    common = len(old.topics & new.topics)
    return common >= 2 and common * 2 >= min(len(old.topics), len(new.topics))


def _covered(old: Analysis, new: Analysis, matches: list[Match]) -> Judgement | None:
    """One text says, in the same order, all that the other says."""
    agreed = [match for match in matches if match.agrees]
    places = [match.old_at for match in agreed]
    if not agreed or places != sorted(set(places)) or not all(map(_same_link, agreed)):
        return None
    changes = [match for match in agreed if match.found and match.found.verdict == UPDATE]
    shortened = any(match.found and match.found.rule == "already-said" for match in agreed)
    whole_old, whole_new = len(agreed) == len(old.clauses), len(agreed) == len(new.clauses)
    if whole_new and not changes:
        if whole_old and not shortened:
            return duplicate("restated", "it says the same in slightly different words")
        if _only_adds(old, set(places)):
            return duplicate("already-said", "the old text already says this, and more")
    elif whole_old and not shortened and _only_adds(new, {match.new_at for match in agreed}):
        moved = [match for match in changes if match.found and match.found.changed_value]
        if len(moved) > 1 and not any(match.new.announces_change for match in moved):
            return None
        if (match := next(iter(moved + changes), None)) and match.found:
            return _focus(match.found, old, new, match)
        return update("added-detail", "it says all that the old text says, and more", "adds detail")
    return None


def _same_link(match: Match) -> bool:
    links = {match.old.link, match.new.link}
    return len(links) == 1 or (
        not (links & {"else"} or links == {"because", "so"})
        and not (links & {"because"} and 0 in (match.old_at, match.new_at))
    )


def _only_adds(text: Analysis, kept: set[int]) -> bool:
    """Whether the other clauses leave the `kept` ones standing: no exception, heading or retraction."""
    first = min(kept)
    for at, clause in enumerate(text.clauses):
        if at in kept:
            continue
        if at < first and not (_has_subject(text.clauses[first]) and _is_statement(clause)):
            return False
        if clause.link == "but" or "question" in clause.moods or not clause.terms:
            return False
        if at - 1 in kept and _limits(clause):
            return False
    return True


def _has_subject(clause: Clause) -> bool:
    if clause.link or clause.borrows_subject:
        return False
    return len(clause.topics) >= 3 or any(term.slot == SUBJECT for term in clause.terms)


def _is_statement(clause: Clause) -> bool:
    """Whether a clause is no heading, and no opening that sets the scene for what follows."""
    scopes = lexicon.groups("scopes")
    if any(term.slot == SCOPE for term in clause.terms[:1]) or any(key in scopes for key in clause.keys):
        return False
    return len(clause.terms) >= 3 or any(term.verb or term.lead for term in clause.terms[1:])


def _limits(clause: Clause) -> bool:
    """Whether a clause limits the one before, as in ", except on Fridays" or "That is no longer true"."""
    opening = clause.terms[0]
    if clause.link in ("because", "so", "which"):
        return False
    if opening.key == "unless" or (clause.link and opening.key in ("if", "until")):
        return True
    if (
        clause.link
        and opening.slot == SCOPE
        and not clause.verbs
        and (opening.lead != "with" or clause.denied)
    ):
        return True
    if clause.link and not clause.verbs and ("only" in clause.moods or clause.denial_word == "excluding"):
        return True
    bare_aside = clause.link == "aside" and not opening.lead
    doubts = clause.denied or clause.hedges or clause.announces_change
    return len(clause.terms) <= 2 and bool(doubts or bare_aside)


def _other_value(old: Analysis, new: Analysis, matches: list[Match]) -> Judgement | None:
    """A value moved, but replacing the old text would lose the rest of it."""
    for match in matches:
        if match.found and match.found.changed_value and _stands_alone(old, new, match):
            reason = f"{match.found.reason}, but the old text says more than the new"
            return _focus(conflict("other-value", reason, match.found.gist), old, new, match)
    for match in matches:
        if match.found and match.found.close and _stands_alone(old, new, match):
            return _focus(match.found, old, new, match)
    return None
