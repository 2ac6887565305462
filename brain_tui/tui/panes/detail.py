"""Pane 4: the text of what is in front, and with the focus a cursor on its passages."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from brain_tui.markdown.context import SEPARATOR
from brain_tui.model.memory import Memory
from brain_tui.model.sections import document_of, store_of
from brain_tui.tui.keys import rows_moved
from brain_tui.tui.overview import Overview
from brain_tui.tui.panes.base import Pane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import Hint, file_name
from brain_tui.tui.views.page import Page
from brain_tui.tui.widgets.marking import Markable
from brain_tui.tui.widgets.pager import Pager


class Stop(NamedTuple):
    """Where the cursor can stand: on a passage of a note, or on a whole memory."""

    memory: Memory
    number: int | None
    row: int
    pieces: range
    text: str
    """What identifies the stop after a change: its first line, or its memory's id."""


class DetailPane(Pane, Markable[Stop]):
    def __init__(self, ui: Ui) -> None:
        self.pager = Pager(id="detail")
        super().__init__(ui, 4, "detail", self.pager)
        Markable.__init__(self, lambda stop: (stop.memory.id, stop.number))
        self.awaits_return = False
        """Whether the cursor should go to a passage that the next page has gained, as after an undo."""

    @property
    def chosen(self) -> list[Stop]:
        """The marked stops, else the cursor's. All the passages of a note count as the whole note."""
        stops = self.marked or list(self.items[self.cursor : self.cursor + 1])
        return (
            [stops[0]._replace(number=None)] if stops and stops[0].number and stops == self.items else stops
        )

    def row_in(self, memory_id: str) -> int | None:
        """The line of a memory's text that is under the cursor, else highlighted, else first in view."""
        if self.current:
            return self.current.row if self.current.number else None
        pieces, in_view = self.pager.page.pieces, self.pager.in_view
        own = [pieces[at] for at in in_view if pieces[at].memory_id == memory_id]
        picked = [piece for piece in own if piece.sign in ("!", "-", "+")] or (own if in_view.start else [])
        return picked[0].row if picked else None

    # The stops

    def _stops_of(self, page: Page) -> list[Stop]:
        spans: dict[str, list[int]] = defaultdict(list)
        for at, piece in enumerate(page.pieces):
            spans[piece.memory_id].append(at)
        whole = [
            Stop(m, None, 0, range(spans[m.id][0], spans[m.id][-1] + 1), m.id)
            for m in page.memories
            if spans[m.id]
        ]
        if len(whole) != 1 or document_of(memory := whole[0].memory):
            return whole
        own, text = spans[memory.id], memory.content.split("\n")
        rows = [page.pieces[at].row for at in own]
        parts = [
            Stop(memory, number, lines.start, range(own[start], own[end - 1] + 1), text[lines.start])
            for number, lines in enumerate(self.ui.brain.passages(memory), 1)
            if (start := bisect_left(rows, lines.start)) < (end := bisect_left(rows, lines.stop))
        ]
        return parts if parts[1:] else whole

    def walk(self, *, anew: bool) -> None:
        """Put the cursor on the page: at what is in question, or where it was on the page before."""
        was, old, pager = self.current, self.items, self.pager
        self.items = stops = self._stops_of(pager.page)
        if anew or not was:
            in_view, point = pager.in_view, pager.page.point
            start = point.start if point and point.start in in_view else in_view.start
            self.cursor = next(
                (at for at, stop in enumerate(stops) if stop.pieces.stop > start), len(stops) - 1
            )
        else:
            # After a cut it is on what followed.
            texts = {stop.text: at for at, stop in reversed(list(enumerate(stops)))}
            is_edited = len(stops) == len(old)
            later = (texts.get(stop.text) for stop in old[self.cursor :] if not is_edited)
            known = {stop.text for stop in old} if self.awaits_return else texts
            returned = [at for at, stop in enumerate(stops) if stop.text not in known]
            self.cursor = min(
                next((at for at in (*returned, *later) if at is not None), self.cursor), len(stops) - 1
            )
        self.awaits_return = False
        if anew or [stop.text for stop in old] != [stop.text for stop in stops]:
            self._marks, self._range_start = set(), None
        self._show_cursor(stays=bool(self.current and pager.in_view.start in self.current.pieces[1:]))

    def leave(self) -> None:
        if self.items:
            self.items = []
            self.unmark()

    # Moving and marking

    def _show_cursor(self, *, stays: bool = False) -> None:
        self.pager.cursor = self.current.pieces if self.current else range(0)
        self.pager.marked = [stop.pieces for stop in self.marked]
        if self.current and not stays:
            self.pager.reveal(self.current.pieces)
        else:
            self.pager.repaint()

    def move(self, action: str) -> None:
        """Move the passage cursor. It scrolls through a passage taller than the pane, and past the last."""
        pager, lines = self.pager, rows_moved(action, self.pager.rows)
        if not (stop := self.current):
            pager.move(lines)
        elif action in ("page_down", "page_up"):
            pager.move(lines)
            start = pager.in_view.start
            self.cursor = min(
                bisect_left(self.items, start, key=lambda one: one.pieces.start), len(self.items) - 1
            )
            pager.cursor = self.items[self.cursor].pieces
            pager.repaint()
        elif (action == "down" and (pager.runs_on(stop.pieces) or stop is self.items[-1])) or (
            action == "up" and (pager.starts_above(stop.pieces) or not self.cursor)
        ):
            pager.move(3 * lines)
        else:
            self.cursor = max(0, min(self.cursor + lines, len(self.items) - 1))
            self._show_cursor()

    def step_on(self) -> None:
        self.cursor = min(self.cursor + 1, len(self.items) - 1)
        self._show_cursor()

    def show_marks(self) -> None:
        self._show_cursor()

    # What it says

    def _where(self, memories: Sequence[Memory], overview: Overview) -> list[str]:
        page, stop = self.pager.page, self.current
        pieces = stop.pieces if stop else page.point or range(len(page.pieces))
        piece = next((page.pieces[at] for at in pieces if page.pieces[at].memory_id), None)
        memory = next((one for one in memories if piece and one.id == piece.memory_id), None)
        if not (piece and memory and memory.source and store_of(memory)):
            return []
        checkout = overview.checkouts.get(memory.project or "")
        line = self.ui.brain.line_of(memory, piece.row)
        name = file_name(memory.source, checkout) if document_of(memory) else PurePath(memory.source).name
        return [f"{name}:{line}" if line else name, (memory.context or "").rpartition(SEPARATOR)[2]]

    def redraw(self, overview: Overview) -> None:
        page, marked = self.pager.page, len(self.marked)
        position = f"{self.cursor + 1:,} of {len(self.items):,}" if self.items[1:] else self.pager.position
        about = [page.caption, *self._where(page.memories, overview)]
        self.caption(
            " ─ ".join(filter(None, about)), f"{marked:,} marked ─ {position}" if marked else position
        )

    def hints(self) -> list[Hint]:
        if not self.current:
            return self.hinted(("down", "scroll"), ("enlarge", "enlarge"), ("back", "back"))
        leaving = ("back", f"unmark {len(self.marked):,}" if self.marked else "back")
        return self.hinted(
            leaving,
            ("trash", "cut"),
            ("edit", "edit"),
            ("mark", "mark"),
            ("move", "move"),
            ("split", "split"),
            ("approve", "approve"),
        )
