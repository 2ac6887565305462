"""repeated-failure: a command fails for the same reason in session after session."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from brain_tui.checks.lessons.project import (
    FEWEST,
    Candidate,
    Learned,
    Named,
    Project,
    Seen,
    before_and_since,
    lesson_of,
    place_of,
)
from brain_tui.markdown.context import forbids
from brain_tui.model.lessons import REPEATED_FAILURE
from brain_tui.transcripts.failures import Failure
from brain_tui.transcripts.traces import like_it

GETS_ROUND_A_GUARD = re.compile(
    r"(?i)--no-verify|--force|--break-system|--dangerously|--no-gpg-sign|--no-sandbox|--insecure|--admin\b"
    r"|\bsudo\b|(?<!\S)-f\b|\bchmod\b|\b(?:HUSKY|LEFTHOOK)=0|\bSKIP=|hooksPath"
    r"|\b(?:skip|bypass|disable)\w* .*hook"
)
_WARNS = re.compile(r"(?i)\b(?:never|not|no|avoid|fails?|broken|wrong|instead of|rather than)\b|n['’]t\b|❌")
_ORDERS = re.compile(r"(?i)\b(?:always|must|every|all)\b")
_OF_THIS_MACHINE = re.compile(
    r"(?i)docker daemon|externally.managed|not (?:logged in|authenticated)|^\(eval\)|^zsh"
)
_SYSTEM_TOOLS = ("date", "readlink", "xargs", "ps", "du", "cp", "base64", "tar", "mktemp", "realpath")
_QUOTED = 90


def check(project: Project) -> Iterator[Candidate]:
    by_sign = defaultdict[int, dict[str, Seen]](dict)
    for session in project.sessions:
        for traced in session.parts:
            for sign, failed in traced.trace.failures.items():
                by_sign[sign].setdefault(session.id, Seen(session, traced, failed.spot))
    for sign, own in by_sign.items():
        if len(seen := list(own.values())) >= FEWEST:
            yield Candidate(
                (sign,), len(seen), project.is_recent(seen), partial(_worded, project, sign, seen)
            )


def _worded(project: Project, sign: int, seen: list[Seen]) -> Learned | None:
    usual = Counter(one.traced.trace.failures[sign].words for one in seen).most_common(1)[0][0]
    typical = next(one for one in reversed(seen) if one.traced.trace.failures[sign].words == usual)
    if not (failure := typical.traced.failure_at(typical.spot)):
        return None
    shown, error = typical.traced.shown(failure.shown, 80), typical.traced.shown(failure.error, 160)
    draft = typical.traced.shown(_draft(failure, error) + _advice(failure, sign, seen), 300)
    lesson = replace(
        lesson_of(seen, project.sessions, [sign]),
        draft=f"`{failure.command.program}` fails here." if GETS_ROUND_A_GUARD.search(draft) else draft,
        is_personal=_is_of_this_machine(failure),
    )
    reason = f"`{shown}` failed in {len(seen):,} sessions, last on {lesson.last:%Y-%m-%d}: {error}"
    found = Learned(REPEATED_FAILURE, reason, f"`{shown}` fails", lesson, project.is_recent(seen))
    if not (named := _passage_behind(project, failure, seen)):
        return found
    written, place = project.written(named.memory), place_of(named.memory, named.row)
    effect = before_and_since("failed", project.sessions, written, {one.session.id for one in seen})
    warns = _warns(named)
    return found._replace(
        reason=f"{reason.rstrip('.')}. {place} {'warns of' if warns else 'prescribes'} it: it {effect}",
        lesson=replace(lesson, effect=effect, draft="" if warns else lesson.draft),
        is_sure=found.is_sure and not (warns and sum(one.session.began >= written for one in seen) < FEWEST),
        memory=named.memory,
        row=named.row,
    )


def _draft(failure: Failure, error: str) -> str:
    """A line that warns of a failure. An error is untrusted text, so only its first clause is quoted."""
    said = re.split(r"(?<=[.!?;])\s", re.sub(r"(?i)^(?:[\w.()/-]+:(?:\d+:)? )+", "", error))[0].rstrip(".")
    said = said.replace('"', "'").replace("`", "'").replace("@", "").lstrip("* ")
    quoted = "" if len(said) > _QUOTED or GETS_ROUND_A_GUARD.search(said) else f' with "{said}"'
    is_typed = failure.culprit in (failure.command.program, *failure.command.launcher.split())
    drafts = {
        "program": f"`{failure.culprit}` is not on this machine's PATH"
        + ("." if is_typed else f", and `{failure.shown}` needs it."),
        "glob": 'Quote arguments that hold `[`, `?` or `*`, or zsh stops with "no matches found".',
        "ignored": f"`{failure.culprit}` is ignored by git, so do not add or commit it.",
        "module": f"`{failure.culprit}` cannot be imported here, so `{failure.shown}` fails.",
        "stray": f"`{failure.shown}` also picks up the files in `{failure.culprit}`, and fails on them.",
    }
    fails = "often fails" if failure.kind == "other" else "fails"
    return drafts.get(failure.kind, f"`{failure.shown}` {fails} here{quoted}.")


def _advice(failure: Failure, sign: int, seen: Sequence[Seen]) -> str:
    """What worked afterwards, if that was another command, and the same one in half of the sessions."""
    own = [(one.traced, one.traced.trace.failures[sign]) for one in seen]
    usual, times = Counter(failed.recovery_sign for _, failed in own).most_common(1)[0]
    traced, failed = next(pair for pair in reversed(own) if pair[1].recovery_sign == usual)
    if not failed.recovery or 2 * times < len(seen) or failure.kind in ("glob", "ignored", "stray"):
        return ""
    its = traced.failure_at(failed.spot)
    worked = its and like_it(its, traced.commands_at(failed.recovery))
    if not (its and worked) or GETS_ROUND_A_GUARD.search(traced.run_at(failed.recovery)[0]):
        return ""
    is_the_same_job = worked.head.split()[1:] == its.command.head.split()[1:]
    new, old = (
        one.launcher + (one.program if is_the_same_job else one.head) for one in (worked, its.command)
    )
    return "" if new == old else f" `{new}` works."


def _is_of_this_machine(failure: Failure) -> bool:
    is_a_system_tool = failure.command.only_looks or failure.command.program in _SYSTEM_TOOLS
    return (
        failure.kind in ("program", "glob")
        or (failure.kind == "usage" and is_a_system_tool)
        or bool(_OF_THIS_MACHINE.search(failure.error) and "cd:" not in failure.error)
    )


def _warns(named: Named) -> bool:
    return forbids(named.memory.context) or bool(_WARNS.search(re.split(r"(?<=[.!?])\s", named.line)[0]))


def _passage_behind(project: Project, failure: Failure, seen: Sequence[Seen]) -> Named | None:
    """A passage that names the failed command, or ordered its program for everything before the failures."""
    if failure.kind not in ("program", "usage"):
        return None
    typed = [failure.culprit] if failure.kind == "program" else failure.shown.split()
    named = project.commands(typed[0])
    for one in named:
        words = [*one.command.launcher.split(), one.command.program, *one.command.arguments]
        is_whole = failure.kind == "program" or failure.culprit in {word.lstrip("-") for word in typed}
        if is_whole and set(typed) <= {word.partition("=")[0] for word in words[: None if typed[1:] else 1]}:
            return one
    for one in () if failure.command.only_looks else named:
        if one.command == ("", failure.command.program, ()) and _ORDERS.search(one.line) and not _warns(one):
            earlier = sum(each.session.began < project.written(one.memory) for each in seen)
            if 5 * earlier <= len(seen):
                return one
    return None
