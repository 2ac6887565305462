"""Comparing two texts clause by clause, and drawing one verdict from the results."""

from collections import Counter
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from brain_tui.text.judge import choices, detail, lookalikes, opposition, restatement, values
from brain_tui.text.judge.clauses import SUBJECT, Clause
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
from brain_tui.text.judge.reading import Reading

# In order: the first rule with an answer decides for a pair of clauses.
RULES: tuple[Callable[[Difference], Judgement | None], ...] = (
    restatement.restated,
    opposition.other_condition,
    choices.rejected_choice,
    restatement.swapped_roles,
    opposition.polarity,
    opposition.antonyms,
    opposition.quantifiers,
    choices.rival_choice,
    values.changed_value,
    choices.other_holder,
    choices.same_slot,
    detail.added_detail,
    detail.dropped_detail,
    lookalikes.other_thing,
    detail.narrower,
)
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


def compare(old: Reading, new: Reading) -> Judgement | None:
    if len(old.clauses) == len(new.clauses) == 1:
        return compare_clauses(old.clauses[0], new.clauses[0])
    matches = _align(old.clauses, new.clauses)
    if not matches:
        return None
    return (
        _other_subject(old, new, matches)
        or _contradiction(old, new, matches)
        or _covered(old, new, matches)
        or _other_value(old, new, matches)
        or _look_alike(matches)
    )


def _align(old: list[Clause], new: list[Clause]) -> list[Match]:
    by_topic: dict[str, list[int]] = {}
    by_keys: dict[tuple[str, ...], list[int]] = {}
    for at, clause in enumerate(old):
        by_keys.setdefault(clause.keys, []).append(at)
        for topic in clause.topics:
            by_topic.setdefault(topic, []).append(at)
    for twins in by_keys.values():
        twins.reverse()
    matches = []
    for new_at, clause in enumerate(new):
        if twins := by_keys.get(clause.keys, []):
            best = twins.pop()
        else:
            votes = Counter(
                at
                for topic in clause.topics
                if len(found := by_topic.get(topic, ())) <= _COMMON
                for at in found
            )
            if not votes and new_at >= len(old):
                continue
            best = max(votes, key=lambda at: (votes[at], -abs(at - new_at), -at), default=new_at)
        matches.append(Match(best, new_at, old[best], clause, compare_clauses(old[best], clause)))
    return matches


def _focus(found: Judgement, old: Reading, new: Reading, match: Match) -> Judgement:
    if len(old.sentences) == len(new.sentences) == 1:
        return found
    return replace(found, focus=(match.old.sentence, match.new.sentence))


def _other_subject(old: Reading, new: Reading, matches: list[Match]) -> Judgement | None:
    """Notes that open with different subjects may differ freely after that."""
    first = matches[0]
    found = first.found if first.old_at == first.new_at == 0 else None
    if (
        found
        and found.rule in ("other-subject", "other-scope", "other-id")
        and first.old.topics & first.new.topics
    ):
        return found
    if (
        found
        and found.verdict == DISTINCT
        and len(matches) > 1
        and not found.close
        and first.old.topics & first.new.topics
    ):
        return found
    if any(
        match.found and match.found.verdict == CONFLICT and match.old_at == match.new_at == 0
        for match in matches
    ):
        return None
    return lookalikes.other_scope(
        [term for term in old.clauses[0].terms if term.topic not in new.topics and not term.verb],
        [term for term in new.clauses[0].terms if term.topic not in old.topics and not term.verb],
    )


def _contradiction(old: Reading, new: Reading, matches: list[Match]) -> Judgement | None:
    settled = {match.old_at for match in matches if match.agrees}
    for match in matches:
        if match.found and match.found.verdict == CONFLICT and match.old_at not in settled:
            if _stands_alone(old, new, match):
                return _focus(match.found, old, new, match)
    return None


def _stands_alone(old: Reading, new: Reading, match: Match) -> bool:
    """A short clause deep in a note is about whatever the note is about."""
    shared = len(match.old.topics & match.new.topics)
    if match.old_at == match.new_at == 0 or shared >= 3:
        return True
    common = len(old.topics & new.topics)
    return common >= 2 and common * 2 >= min(len(old.topics), len(new.topics))


def _covered(old: Reading, new: Reading, matches: list[Match]) -> Judgement | None:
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
    return (
        len(links) == 1
        or not (links & {"else"} or links == {"because", "so"})
        and not (links & {"because"} and 0 in (match.old_at, match.new_at))
    )


def _only_adds(text: Reading, kept: set[int]) -> bool:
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
    return not clause.link and (len(clause.topics) >= 3 or any(term.slot == SUBJECT for term in clause.terms))


def _is_statement(clause: Clause) -> bool:
    return len(clause.terms) >= 3 or any(term.verb or term.lead for term in clause.terms[1:])


def _limits(clause: Clause) -> bool:
    """As in ", except on Fridays", "(staging only)" and "That is no longer true"."""
    opening = clause.terms[0]
    if clause.link in ("because", "so", "which"):
        return False
    if clause.link and (opening.key in ("if", "unless", "until") or opening.slot == "scope"):
        return True
    return len(clause.terms) <= 2 and bool(
        clause.denied or "only" in clause.moods or clause.link == "aside" or clause.announces_change
    )


def _other_value(old: Reading, new: Reading, matches: list[Match]) -> Judgement | None:
    """A value moved, but replacing the old text would lose the rest of it."""
    for match in matches:
        if match.found and match.found.changed_value and _stands_alone(old, new, match):
            reason = f"{match.found.reason}, but the old text says more than the new"
            return _focus(conflict("other-value", reason, match.found.gist), old, new, match)
    return next(
        (
            _focus(m.found, old, new, m)
            for m in matches
            if m.found and m.found.close and _stands_alone(old, new, m)
        ),
        None,
    )


def _look_alike(matches: list[Match]) -> Judgement | None:
    """The same note but for a word or a number that names another thing."""
    apart = [match.found for match in matches if match.found and match.found.verdict == DISTINCT]
    if apart and len(apart) + sum(match.agrees for match in matches) == len(matches):
        return (
            next((found for found in apart if not found.close), None) if len(apart) < len(matches) else None
        )
    return None
