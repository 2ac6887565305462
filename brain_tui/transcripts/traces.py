"""What is kept of a transcript to learn from: fingerprints, times and places in the file, and no text."""

import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePath

import msgspec

from brain_tui.model.lessons import Spot
from brain_tui.text.shell import SimpleCommand, simple_commands
from brain_tui.transcripts.failures import Failure, failure_of, has_not_run
from brain_tui.transcripts.requests import SHORT_TURN, is_typed, requests_in
from brain_tui.transcripts.turns import Result, Turn

EDITION = 2
"""Raise it when a trace would differ. Transcripts are then traced again."""
_PROSE = (".md", ".mdc", ".mdx", ".txt", ".rst")
_TRIES, _PENDING, _MOST_KEPT, _FEW_LETTERS = 3, 40, 200, 12


def sign_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def signs_of(words: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted(set(map(sign_of, words))))


class Failed(msgspec.Struct, array_like=True, gc=False):
    words: tuple[int, ...]
    """The signs of the command's words."""
    spot: Spot
    recovery: Spot | None = None
    """The like command that worked next."""
    recovery_sign: int = 0


class Asked(msgspec.Struct, array_like=True, gc=False):
    terms: tuple[int, ...]
    spot: Spot


class Ran(msgspec.Struct, array_like=True, gc=False):
    words: tuple[int, ...]
    moments: list[int]


class Trace(msgspec.Struct, omit_defaults=True, gc=False):
    """What a transcript has shown so far. A moment is in milliseconds, raised to be later than the last."""

    session: str = ""
    is_of_subagent: bool = False
    began: datetime | None = None
    size: int = 0
    modified: int = 0
    """With `size`, of the transcript when it was last read."""
    done: int = 0
    """The end of the last line that was taken."""
    moment: int = 0
    pending: dict[str, int] = {}
    """Where each call stands whose result has yet to come; -1 for one that is repeated with its result."""
    failures: dict[int, Failed] = {}
    """The first of each cause, by its sign."""
    requests: dict[int, Asked] = {}
    short_turns: list[int] = []
    """Where the person's short turns start."""
    runs: dict[int, Ran] = {}
    code_edits: list[int] = []
    """The moments at which code was edited."""
    commits: list[tuple[int, Spot]] = []
    edited: dict[int, int] = {}
    """By the sign of each file, where it was first edited."""
    failed: list[Spot] = []
    """Commands that failed for any reason."""


class Tracer:
    """Adds the turns of one transcript to its trace."""

    def __init__(self, trace: Trace, folder: str, turn_at: Callable[[int], Turn | None]) -> None:
        self.trace, self._folder, self._turn_at = trace, folder, turn_at
        self._lines: dict[str, str] = {}
        self._unrecovered: list[tuple[Failure, Failed, int]] = []

    def take(self, start: int, end: int, turn: Turn) -> None:
        trace = self.trace
        trace.done, trace.session = end, turn.session or trace.session
        trace.is_of_subagent |= turn.is_of_subagent
        if not turn.at:
            return
        at = turn.at if turn.at.tzinfo else turn.at.replace(tzinfo=UTC)
        trace.began, trace.moment = trace.began or at, max(trace.moment, int(at.timestamp() * 1000))
        if turn.prompt and not trace.is_of_subagent and is_typed(turn.prompt):
            self._take_prompt(start, turn.prompt)
        for access in turn.accesses:
            if access.written is not None:
                trace.edited.setdefault(sign_of(access.path), start)
                if _is_code(access.path, turn.folder or self._folder, self._folder):
                    trace.code_edits.append(self._next_moment())
        if turn.commands or turn.continues or turn.results:
            self._take_calls(start, turn)

    def _take_prompt(self, start: int, prompt: str) -> None:
        trace = self.trace
        if _FEW_LETTERS < len(prompt) <= SHORT_TURN and len(trace.short_turns) < _MOST_KEPT:
            trace.short_turns.append(start)
        for terms in (signs_of(request.terms) for request in requests_in(prompt)):
            if len(trace.requests) < _MOST_KEPT:
                trace.requests.setdefault(sign_of(repr(terms)), Asked(terms, Spot(start)))

    def _next_moment(self) -> int:
        self.trace.moment += 1
        return self.trace.moment

    def _take_calls(self, start: int, turn: Turn) -> None:
        pending = self.trace.pending
        for call, line in turn.commands:
            if not (pending.get(call) == -1 and any(result.call == call for result in turn.results)):
                pending[call], self._lines[call] = start, line
        for call, name in turn.continues:
            self._rename(name, call)
        for result in turn.results:
            if result.goes_on_as:
                self._rename(result.call, result.goes_on_as)
            elif (began := pending.get(result.call, -1)) >= 0:
                del pending[result.call]
                self._take_command(self._line_of(result.call, began), result, Spot(began, start, result.call))
                if began == start and result.call:
                    pending[result.call] = -1
        while len(pending) > _PENDING:
            del pending[next(iter(pending))]

    def _rename(self, old: str, new: str) -> None:
        if old in self.trace.pending:
            self._lines[new] = self._line_of(old, self.trace.pending[old])
            self.trace.pending[new] = self.trace.pending.pop(old)

    def _line_of(self, call: str, start: int) -> str:
        """A call's command line, read from the transcript again if an earlier reading met the call."""
        if call in self._lines:
            return self._lines.pop(call)
        return command_in(self._turn_at(start), call)

    def _take_command(self, line: str, result: Result, spot: Spot) -> None:
        trace, commands, output = self.trace, simple_commands(line), result.output
        if has_not_run(output):
            return
        failure = failure_of(commands, output, result.has_worked, self._folder)
        if (failure or not result.has_worked) and len(trace.failed) < _MOST_KEPT:
            trace.failed.append(spot)
        self._note_recovery(() if failure else commands, spot)
        if failure and (key := sign_of(failure.cause)) not in trace.failures:
            trace.failures[key] = failed = Failed(signs_of(failure.command.words), spot)
            self._unrecovered.append((failure, failed, _TRIES))
        for sign, words, is_a_commit in _runs_in(line):
            if not is_a_commit:
                trace.runs.setdefault(sign, Ran(words, [])).moments.append(self._next_moment())
            elif result.has_worked and not failure:
                trace.commits.append((self._next_moment(), spot))

    def _note_recovery(self, commands: Iterable[SimpleCommand], spot: Spot) -> None:
        waiting, self._unrecovered = self._unrecovered, []
        for failure, failed, tries in waiting:
            if like := like_it(failure, commands):
                failed.recovery, failed.recovery_sign = spot, sign_of(like.launcher + like.head)
            elif tries > 1:
                self._unrecovered.append((failure, failed, tries - 1))


@lru_cache(maxsize=1_024)
def _is_code(path: str, working_folder: str, top: str) -> bool:
    return PurePath(working_folder, path).is_relative_to(top) and not path.lower().endswith(_PROSE)


@lru_cache(maxsize=1_024)
def _runs_in(line: str) -> list[tuple[int, tuple[int, ...], bool]]:
    """For each command that does more than look: its sign, those of its words, and whether it commits."""
    own = ((signs_of(one.words), one) for one in simple_commands(line) if not one.only_looks)
    return [(sign_of(repr(words)), words, one.does("git", "commit")) for words, one in own]


def like_it(failure: Failure, commands: Iterable[SimpleCommand]) -> SimpleCommand | None:
    """A command that has most of the arguments of one that failed."""
    wanted = set(failure.command.arguments)
    own = (one for one in commands if 2 * len(wanted & {one.program, *one.arguments}) > len(wanted))
    return next(own, None)


def command_in(turn: Turn | None, call: str) -> str:
    """A call's command line, else the turn's first: a command left running ends under another call's id."""
    lines = dict(turn.commands) if turn else {}
    return lines.get(call) or next(iter(lines.values()), "")
