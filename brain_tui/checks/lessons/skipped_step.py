"""skipped-step: a passage says to run a command before a commit, and sessions commit without it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks.lessons.project import (
    FEWEST,
    Candidate,
    Learned,
    Named,
    Project,
    Seen,
    before_and_since,
    commands_named_by,
    is_loaded_by,
    lesson_of,
    place_of,
)
from brain_tui.markdown.context import SEPARATOR, forbids
from brain_tui.model.lessons import SKIPPED_STEP
from brain_tui.repository.naming import git_folder_of, main_checkout_of
from brain_tui.repository.scripts import RUNNERS
from brain_tui.sources.walking import Walker
from brain_tui.transcripts.history import PastSession
from brain_tui.transcripts.traces import sign_of, signs_of

_WHEN = re.compile(
    r"(?i)\b(?:before|prior to) (?:\w+ ){0,3}?commit|\bpre-commit (?:checklist|checks|steps)"
    r"|\bafter (?:each|every|any|all|making)(?: \w+)? (?:change|edit|modification)"
)
_NOT_ALWAYS = re.compile(
    r"(?i)\b(?:if|unless|only|optional(?:ly)?|either|hooks?|automatically|as needed|no need)\b"
    r"|n(?:['’]|o)t run|\bwhen(?:ever)? (?!done|finished)|` or `"
)
_A_CHECK = re.compile(
    r"test|lint|check|fmt|format|tsc|vet|mypy|ruff|clippy|build|verify|spec|prettier|jest|cop|black"
)
_HOOKS = (".husky/pre-commit", ".githooks/pre-commit", ".pre-commit-config.yaml", "lefthook.yml", "hk.pkl")
_SCRIPT_FILES = {"npm": "package.json", "make": "Makefile", "just": "justfile", "mise": "mise.toml"}
_SHARE = 0.15
"""The least share of the sessions with committed edits that must have skipped a step."""


def check(project: Project) -> Iterator[Candidate]:
    known = set[tuple[str, ...]]()
    for memory in (one for one in project.memories if _WHEN.search(f"{one.context} {one.content}")):
        own = filter(is_a_step, commands_named_by(memory))
        sessions = [
            one
            for one in project.sessions
            if one.began >= project.written(memory)
            and is_loaded_by(memory, {one.parts[0].client})
            and edited_commits(one)
        ]
        steps = {one.command.words: one for one in own if one.command.words not in known}
        known.update(steps)
        skips = [(one, skipped_in(sessions, one, project.top)) for one in steps.values() if sessions]
        skips = [pair for pair in skips if len(pair[1]) >= max(FEWEST, _SHARE * len(sessions))]
        if skips := sorted(skips, key=lambda pair: -len(pair[1])):
            sign, seen = sign_of(repr(sorted(steps))), skips[0][1]
            yield Candidate(
                (sign,), len(seen), project.is_recent(seen), partial(_worded, project, sign, skips, sessions)
            )


def is_a_step(named: Named) -> bool:
    """Whether the words around a command ask for it before every commit."""
    memory, command = named.memory, named.command
    if command.only_looks or command.program == "git" or forbids(memory.context) or memory.scope:
        return False
    if not (command.program in RUNNERS or _A_CHECK.search(" ".join(command.words))) or (
        command.words[0] in RUNNERS and not command.words[1:]
    ):
        return False
    above = " ".join((memory.context or "").split(SEPARATOR)[-2:])
    if named.is_in_a_block:
        is_extra = re.search(r"(?i)\b(?:watch|specific|single|cover|dev|start|install)", named.line)
        words = "" if is_extra else f"{above} {memory.content.partition('```')[0]} {named.line}"
    else:
        sentences = re.split(r"(?<=[.!?;])\s", named.line)
        words = next((one for one in sentences if command.program in one), "")
        is_a_bare_step = re.match(r"(?i)\W*(?:\d+\W+)?(?:\w+\W+){0,3}`", words) and not _WHEN.search(words)
        words = f"{above} {words}" if is_a_bare_step and words.count("`") == 2 and "→" not in words else words
    return bool(_WHEN.search(words)) and not _NOT_ALWAYS.search(words)


def edited_commits(session: PastSession) -> list[tuple[int, int, Seen]]:
    """Each commit that followed an edit of code, with the moments of the last such edit and of itself."""
    edits = sorted(moment for one in session.parts for moment in one.trace.code_edits)
    commits = sorted((at, n, spot) for n, one in enumerate(session.parts) for at, spot in one.trace.commits)
    found, previous = [], 0
    for at, part, spot in commits:
        if (edit := max((one for one in edits if one < at), default=0)) > previous:
            found.append((edit, at, Seen(session, session.parts[part], spot)))
        previous = at
    return found


def skipped_in(sessions: Sequence[PastSession], step: Named, top: Path) -> list[Seen]:
    """Each session's first commit that skipped the step; none if a hook runs the step."""
    name, walker = step.command.words[:2][-1], Walker()
    names_it = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])").search
    hooks = (*(top / one for one in _HOOKS), git_folder_of(main_checkout_of(top)) / "hooks/pre-commit")
    if any(names_it(walker.text(path)) for path in hooks):
        return []
    ways = [set(signs_of(step.command.words[:2]))]
    for runner, file in _SCRIPT_FILES.items():
        scripts = RUNNERS[runner].parse(file, walker.text(top / file))
        ways += [set(signs_of((runner, one))) for one, body in scripts.items() if names_it(body)]
    found = []
    for session in sessions:
        runs = (ran for one in session.parts for ran in one.trace.runs.values())
        moments = [at for ran in runs if any(way.issubset(ran.words) for way in ways) for at in ran.moments]
        commits = edited_commits(session)
        found += [seen for edit, at, seen in commits if not any(edit < one < at for one in moments)][:1]
    return found


def typed(step: Named) -> str:
    command = step.command
    return command.launcher + " ".join((command.program, *command.arguments))


def effect_of(step: Named, project: Project) -> str:
    sessions = list(filter(edited_commits, project.sessions))
    skipped = {one.session.id for one in skipped_in(sessions, step, project.top)}
    return before_and_since("was skipped", sessions, project.written(step.memory), skipped)


def _worded(
    project: Project, sign: int, skips: list[tuple[Named, list[Seen]]], sessions: list[PastSession]
) -> Learned:
    (step, seen), others = skips[0], skips[1:]
    more = "".join(f"; {len(its):,} did not run `{typed(one)}`" for one, its in others)
    reason = (
        f"{place_of(step.memory, step.row)} says to run `{typed(step)}` before a commit; "
        f"{len(seen):,} of {len(sessions):,} sessions that committed edits did not{more}"
    )
    in_order = sorted((one for one, _ in skips), key=lambda one: (one.memory.line or 0, one.row))
    steps = " && ".join(map(typed, in_order))
    lesson = replace(
        lesson_of(seen, sessions, [sign]), hook=f"#!/bin/sh\n{steps}\n", effect=effect_of(step, project)
    )
    gist = f"`{typed(step)}` is skipped"
    return Learned(SKIPPED_STEP, reason, gist, lesson, project.is_recent(seen), step.memory, step.row)
