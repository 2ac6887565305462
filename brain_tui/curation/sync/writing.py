"""Carrying out moves on disk: the index first, then the files.

In that order a crash leaves a file that is still out of step, so the next sync finishes the job.
"""

from typing import NamedTuple

from brain_tui.curation.core import Progress
from brain_tui.curation.sync.folder import is_retired
from brain_tui.curation.sync.notes import Note
from brain_tui.curation.sync.outward import Move
from brain_tui.curation.sync.visit import Visit
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory, title_of
from brain_tui.text.secrets import redact

_BEFORE_HOOK = ") — "
_FLUSHED = 50
"""New files. More than these are not flushed one by one, as the brain still holds them all."""


class _Line(NamedTuple):
    """The index line that we would write for a file."""

    text: str
    title: str

    @property
    def endings(self) -> tuple[str, str, str]:
        hook = self.text.partition(_BEFORE_HOOK)[2] or self.title
        return self.text, _BEFORE_HOOK + hook, _BEFORE_HOOK + self.title


def _reworded(line: str, was: _Line, now: _Line) -> str:
    text = line.rstrip()
    for old, new in zip(was.endings, now.endings, strict=True):
        if text.endswith(old):
            line = text.removesuffix(old) + new + line[len(text) :]
            break
    return line.replace(f"[{was.title}](", f"[{now.title}](", 1)


class IndexEdit:
    """The folder's index as it is and as it will be. A layout without one has nothing to do here."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._format = visit, visit.folder.format
        self._name = self._format.index_name
        self._before = self._after = (self._name and visit.folder.read(self._name)) or b""

    def plan(self, moves: list[Move]) -> list[Move]:
        """The moves, with the lines that they take out noted in their ties."""
        if not self._name:
            return moves
        for move in sorted(moves, key=lambda move: move.tie.order, reverse=True):
            if move.new and move.memory:
                self._follow(move)
        filled = {move.new.name for move in moves if move.new}
        return [self._take_out(move, place, filled) for place, move in enumerate(moves)]

    def _follow(self, move: Move) -> None:
        tie, memory, old, new, _ = move
        assert new and memory
        if not old:
            lines = tie.lines if tie.lines is None or new.name == tie.name else None
            if lines and all(self._format.index_without(line.encode(), new.name)[0] for _, line in lines):
                lines = None  # They point at a name that it no longer has.
            self._after = self._format.index_with(self._after, new.name, memory, lines)
        elif old.data != new.data:
            self._reword(memory, old, new)

    def _reword(self, memory: Memory, old: Note, new: Note) -> None:
        """What a line repeats from its file follows the file. Someone's own words are left alone."""

        def line_for(note: Note) -> _Line:
            stated = memory.but(**{"title": title_of(note.content), "metadata": {}} | note.stated)
            return _Line(self._format.index_with(b"", new.name, stated).decode().rstrip(), stated.title)

        was, now = line_for(old), line_for(new)
        rest, found = self._format.index_without(self._after, new.name)
        lines = [(at, _reworded(line, was, now)) for at, line in found]
        if lines != list(found):
            self._after = self._format.index_with(rest, new.name, memory, lines)
        elif found and old.content != new.content:
            self._visit.warn(
                new.name, f"Its text changed; check that its line in {self._name} is still true."
            )

    def _take_out(self, move: Move, place: int, filled: set[str]) -> Move:
        tie = move.tie
        is_reused = tie.name in filled or (not move.old and tie.name in self._visit.files)
        if move.new or is_reused or not (move.old or tie.agreed.digest):
            return move
        self._after, found = self._format.index_without(self._after, tie.name)
        if not move.memory or (not found and (tie.lines or not move.old)):
            return move
        lines = tuple((at, redact(line)[0]) for at, line in found)
        return move._replace(tie=tie.but(lines=lines, order=(self._visit.core.store.revision, place)))

    def save(self) -> bool:
        """False if someone else has just changed it, in which case everything waits for the next round."""
        if self._name and self._after != self._before:
            if (self._visit.folder.read(self._name) or b"") != self._before:
                return False
            self._visit.folder.write(self._name, self._after)
        return True


def carry_out(visit: Visit, moves: list[Move], progress: Progress) -> list[SyncedFile]:
    """The new ties of the moves that were made."""
    done = []
    for number, move in enumerate(moves):
        if number % 250 == 249:
            progress("Writing", number, len(moves))
        try:
            if _make(visit, move, durable=len(moves) <= _FLUSHED):
                done.append(move.tie.but(**move.outcome))
        except (OSError, InvalidInput) as error:
            visit.fail(move.tie.name, error)
    return done


def _make(visit: Visit, move: Move, *, durable: bool) -> bool:
    folder, report, old, new = visit.folder, visit.report, move.old, move.new
    # The agent may have written to it since it was read.
    if old and not folder.is_still(old.name, old.digest):
        return False
    if new and not (old and old.name == new.name) and folder.holds(new.name):
        return False
    if old and new:
        if new.data != old.data:
            folder.write(old.name, new.data)
        if new.name != old.name:
            folder.rename(old.name, new.name)
        if is_retired(new.name) and not is_retired(old.name):
            report.removed += 1
        elif (new.name, new.data) != (old.name, old.data):
            report.written += 1
    elif new:
        folder.write(new.name, new.data, durable=durable)
        report.written += 1
    elif old:
        folder.remove(old.name)
        report.removed += 1
    return True
