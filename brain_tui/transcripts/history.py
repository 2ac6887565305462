"""A project's traced sessions, and reading the words at a place in their transcripts."""

import re
from collections.abc import Iterable
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from brain_tui import transcripts
from brain_tui.model.lessons import Doings, Example, Lesson, Spot
from brain_tui.repository.naming import main_checkout_of
from brain_tui.text.literal import one_line
from brain_tui.text.secrets import SEARCHED_BEYOND, redact, safe
from brain_tui.text.shell import SimpleCommand, simple_commands
from brain_tui.transcripts.failures import Failure, failure_of, relative_to
from brain_tui.transcripts.traces import Trace, Tracer, command_in, sign_of
from brain_tui.transcripts.turns import Turn

_HOME = re.compile(
    r"""(?P<relative>(?<![^\s'"`=(])(?:\./|\w[\w.-]*/)[\w./-]*)"""  # As in `src/pages/home/index.tsx`.
    r"""|(?:/Users|/home|[A-Za-z]:\\+Users)[/\\]+[^/\\\s'":]+|/root\b"""
)
_HOME_IN_A_SLUG = re.compile(r"-(?:Users|home)-[\w.]+")
_COMMITTED = re.compile(r"^\[[^\]\n]* ([0-9a-f]{7,12})\] (.*)", re.MULTILINE)
_SHOWN, _LISTED = 200, 30


class Traced(NamedTuple):
    """A transcript with its trace."""

    client: str
    path: str
    folder: str
    trace: Trace

    @property
    def sign(self) -> int:
        """A number that identifies the transcript, even after it is archived."""
        return sign_of(PurePath(self.path).name)

    @property
    def began(self) -> datetime:
        return self.trace.began or datetime.min.replace(tzinfo=UTC)

    def turn_at(self, start: int) -> Turn | None:
        return transcripts.turn_at(self.client, self.path, start)

    def shown(self, text: str, length: int = _SHOWN) -> str:
        """A text on one line, without secrets, and with no path of the checkout or of a home."""
        text = relative_to(self.folder, redact(text[: length + SEARCHED_BEYOND])[0])
        if len(self.folder) > 1:
            text = re.sub(rf"(?<![\w.-]){re.escape(self.folder)}(?![\w-])", ".", text)
        if len(home := str(Path.home())) > 1:
            text = re.sub(rf"{re.escape(home)}(?!\w)", "~", text)
        text = _HOME_IN_A_SLUG.sub("~", _HOME.sub(lambda found: found["relative"] or "~", text))
        return safe(one_line(text).strip(), length)

    def run_at(self, spot: Spot) -> tuple[str, str, bool]:
        """A command, its output, and whether it worked."""
        ending = self.turn_at(spot.result)
        result = next((one for one in (ending.results if ending else ()) if one.call == spot.call), None)
        line = command_in(self.turn_at(spot.start), spot.call)
        return (line, result.output, result.has_worked) if result else (line, "", True)

    def failure_at(self, spot: Spot) -> Failure | None:
        """The failure at a spot, from redacted texts: a part of a line may not show that it is a secret."""
        line, output, has_worked = self.run_at(spot)
        return failure_of(
            simple_commands(redact(line)[0]), redact(output[:100_000])[0], has_worked, self.folder
        )

    def commands_at(self, spot: Spot) -> tuple[SimpleCommand, ...]:
        return simple_commands(redact(self.run_at(spot)[0])[0])

    def example(self, spot: Spot) -> Example | None:
        """What happened at a spot, as an example. None if the transcript no longer has it."""
        if not ((turn := self.turn_at(spot.start)) and turn.at):
            return None
        if not spot.result:
            return Example(self.trace.session, turn.at, words=self.shown(turn.prompt, 2 * _SHOWN))
        line, output, has_worked = self.run_at(spot)
        failure = self.failure_at(spot)
        last = "" if has_worked else redact(output[-SEARCHED_BEYOND:])[0].strip().rpartition("\n")[2]
        return Example(
            self.trace.session, turn.at, self.shown(line), self.shown(failure.error if failure else last)
        )


class PastSession(NamedTuple):
    id: str
    parts: list[Traced]
    """Its own transcript, and those of its subagents."""

    @property
    def began(self) -> datetime:
        return self.parts[0].began

    def has_any(self, signs: Iterable[int]) -> bool:
        return any(
            sign in one.trace.failures or sign in one.trace.requests for one in self.parts for sign in signs
        )

    def doings(self) -> Doings:
        edits = [(one, start) for one in self.parts for start in one.trace.edited.values()]
        commits = [(one, spot) for one in self.parts for _, spot in one.trace.commits]
        failed = [(one, spot) for one in self.parts for spot in one.trace.failed]
        files = (
            one.shown(access.path)
            for one, start in edits[:_LISTED]
            for access in getattr(one.turn_at(start), "accesses", ())
            if access.written is not None
        )
        return Doings(
            list(dict.fromkeys(files)),
            [one.shown(_commit_at(one, spot)) for one, spot in commits[:_LISTED]],
            list(islice(filter(None, (one.example(spot) for one, spot in failed)), _LISTED // 3)),
            (len({sign for one in self.parts for sign in one.trace.edited}), len(commits), len(failed)),
        )


def _commit_at(traced: Traced, spot: Spot) -> str:
    line, output, _ = traced.run_at(spot)
    return " ".join(found.groups()) if (found := _COMMITTED.search(output)) else line


def sessions_of(traced: Iterable[Traced]) -> list[PastSession]:
    """Traced transcripts grouped into sessions, oldest first."""
    found: dict[str, PastSession] = {}
    for one in sorted(
        (one for one in traced if one.trace.began and one.trace.session), key=lambda one: one.began
    ):
        found.setdefault(one.trace.session, PastSession(one.trace.session, [])).parts.append(one)
    return list(found.values())


def tracer_for(transcript: transcripts.Transcript, folder: str, before: Trace | None) -> Tracer:
    """A tracer that goes on from a copy of an earlier trace, unless the transcript has been rewritten."""
    client, path, size, modified = transcript
    trace = deepcopy(before) if before and before.size < size else Trace()
    trace.size, trace.modified = size, modified
    return Tracer(trace, folder, partial(transcripts.turn_at, client, path))


def traced(transcript: transcripts.Transcript, folder: str, before: Trace | None = None) -> Traced:
    client, path, size, modified = transcript
    if before and (before.size, before.modified) == (size, modified):
        return Traced(client, path, folder, before)
    tracer = tracer_for(transcript, folder, before)
    for start, end, turn in transcripts.read_turns(client, path, tracer.trace.done, size):
        tracer.take(start, end, turn)
    return Traced(client, path, folder, tracer.trace)


def sessions_at(top: Path) -> list[PastSession]:
    """The past sessions of a checkout and its worktrees, traced from their start."""
    main, folders = main_checkout_of(top), {one: transcripts.folder_of(one) for one in transcripts.listed()}
    own = {folder for folder in set(folders.values()) if transcripts.checkout_at(folder) == main}
    return sessions_of(traced(one, folder) for one, folder in folders.items() if folder in own)


def examples_of(lesson: Lesson, among: Iterable[Traced]) -> tuple[Example, ...]:
    by_sign = {one.sign: one for one in among}
    own = ((by_sign.get(one.transcript), one.spot) for one in lesson.occurrences)
    return tuple(filter(None, (traced.example(spot) for traced, spot in own if traced)))
