"""repeated-request: a person asks for the same thing, nearly word for word, in session after session."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from brain_tui.checks.lessons.project import (
    FEWEST,
    Candidate,
    Learned,
    Project,
    Seen,
    before_and_since,
    lesson_of,
    place_of,
)
from brain_tui.checks.lessons.repeated_failure import GETS_ROUND_A_GUARD
from brain_tui.model.lessons import REPEATED_REQUEST
from brain_tui.model.memory import Memory
from brain_tui.text.secrets import REDACTED, redact
from brain_tui.text.terms import terms
from brain_tui.transcripts.requests import requests_in, telling_terms
from brain_tui.transcripts.traces import signs_of

_FEWEST_IF_SHORT, _SHORT, _ALIKE = 5, 2, 2 / 3
"""A request of two terms comes back by chance, so it needs more sessions."""


def check(project: Project) -> Iterator[Candidate]:
    by_sign, wordings = defaultdict[int, dict[str, Seen]](dict), dict[int, frozenset[int]]()
    for session in project.sessions:
        for traced in session.parts:
            for sign, asked in traced.trace.requests.items():
                by_sign[sign].setdefault(session.id, Seen(session, traced, asked.spot))
                wordings.setdefault(sign, frozenset(asked.terms))
    by_term = defaultdict[int, set[int]](set)
    for sign, own in wordings.items():
        for term in own:
            by_term[term].add(sign)
    left, denial = set(wordings), signs_of(["not"])[0]
    for sign in sorted(wordings, key=lambda one: (-len(by_sign[one]), len(wordings[one]), one)):
        if sign not in left:
            continue
        own = wordings[sign]
        # One that is alike shares most terms, and so one of the rarer half.
        rare = sorted(own, key=lambda term: len(by_term[term]))[: len(own) // 2 + 1]
        near = {other for term in rare for other in by_term[term] & left}
        alike = [
            other
            for other in sorted(near)
            if len(own & wordings[other]) >= _ALIKE * len(own | wordings[other])
            and denial not in own ^ wordings[other]
        ]
        seen = {name: one for other in (*alike, sign) for name, one in by_sign[other].items()}
        if len(seen) >= (FEWEST if len(own) > _SHORT else _FEWEST_IF_SHORT):
            left -= {*alike, *(other for other in near if own < wordings[other])}
            ordered = sorted(seen.values(), key=lambda one: one.session.began)
            worded = partial(_worded, project, alike, own, list(by_sign[sign].values()), ordered)
            yield Candidate(tuple(alike), len(seen), project.is_recent(ordered), worded)


def _worded(
    project: Project, signs: list[int], own: frozenset[int], usual: list[Seen], seen: list[Seen]
) -> Learned | None:
    turns = ((one.traced, one.traced.turn_at(one.spot.start)) for one in usual[-5:])
    wordings = [
        traced.shown(request.words)
        for traced, turn in turns
        for request in requests_in(redact(turn.prompt)[0] if turn else "")
        if set(signs_of(request.terms)) == own
    ]
    words = max(wordings, key=lambda one: (wordings.count(one), -len(one)), default="")
    return as_a_rule(project, words, signs, seen)


def as_a_rule(project: Project, words: str, signs: Sequence[int], seen: Sequence[Seen]) -> Learned | None:
    """A request as a lesson. None if it gets round a guard, which the person must ask for each time."""
    words = re.sub(r"(?<!\w)@(?=[\w./~])", "", words).rstrip(".")  # In a file, that would be an import.
    is_a_ban = re.match(r"(?i)never|do(?:n['’]?t| not)", words)
    if not words or REDACTED in words or (GETS_ROUND_A_GUARD.search(words) and not is_a_ban):
        return None
    lesson = replace(lesson_of(seen, project.sessions, signs), draft=f"{words[0].upper()}{words[1:]}.")
    opening = f"You asked for “{words}” in {lesson.sessions:,} sessions"
    found = Learned(
        REPEATED_REQUEST,
        f"{opening}, and no file says it",
        f"“{words}”",
        lesson,
        project.is_recent(seen),
    )
    if not (said := next(_saying(project.memories, words), None)):
        return found
    written, ids = project.written(said[0]), {one.session.id for one in seen}
    is_ignored = sum(one.session.began >= written for one in seen) >= FEWEST
    effect = before_and_since("asked for", project.sessions, written, ids)
    return found._replace(
        reason=f"{opening}, although {place_of(*said)} says it"
        if is_ignored
        else f"{opening}, before {place_of(*said)} said it",
        lesson=replace(lesson, effect=effect, draft=""),
        is_sure=found.is_sure and is_ignored,
        memory=said[0],
        row=said[1],
    )


def _saying(memories: Sequence[Memory], words: str) -> Iterator[tuple[Memory, int]]:
    """The lines that have a request's verb as it is, and its other terms within a few words after that."""
    wanted, verb = telling_terms(words), re.compile(rf"\b{re.escape(words.split()[0].lower())}\b")
    for memory in memories if wanted else ():
        lower = memory.content.lower()
        for row, line in enumerate(lower.split("\n") if all(term[:-1] in lower for term in wanted) else ()):
            following = (terms(line[one.start() :])[: 2 * len(wanted) + 1] for one in verb.finditer(line))
            if any(map(wanted.issubset, following)):
                yield memory, row
