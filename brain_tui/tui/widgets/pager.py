"""A page that scrolls. It draws only the pieces in view, so that its length costs nothing."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType
from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from brain_tui.tui.views.page import Page
from brain_tui.tui.views.proofs import MARKS
from brain_tui.tui.widgets.themed import Themed, console_of, strips_of

Spot = tuple[int, int]
"""A piece, and one of its lines."""
_SIGN_STYLES = {"-": "error", "+": "success", "!": "warning", "●": "accent", "▌": "primary"} | {
    glyph: style for glyph, style, _ in MARKS.values()
}
_TINTS = {"-": "removed_line", "+": "added_line"}
_MARGIN, _WIDEST, _ABOVE, _OVERLAP, _ROOM_FOR_A_FOOT = 2, 120, 4, 2, 24


class Pager(Themed, can_focus=True, inherit_bindings=False):
    class Scrolled(Message):
        """The mouse wheel has scrolled the page."""

    class Resized(Message):
        pass

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.page, self.room = Page(), Size(80, 24)
        self.cursor, self.marked = range(0), list[range]()
        self._top: Spot = (0, 0)
        self._is_moved = False
        """Whether the page was scrolled. Until then it is positioned anew whenever its room changes."""
        self._drawn: dict[int | str, list[Strip]] = {}
        self._shown: list[Strip] = []

    def show(self, page: Page, width: int) -> None:
        """Set the page and its width. The caller must then call `fit` with the height."""
        if page is not self.page or width != self.room.width:
            old, self.page, self._drawn = self.page, page, {}
            self.room = self.room.with_width(width)
            self._is_moved &= page.subject == old.subject
            self._top = self._same_spot(old) if self._is_moved else (0, 0)

    def _same_spot(self, old: Page) -> Spot:
        at, line = self._top
        was, pieces = old.pieces[at][1:3] if old.pieces else None, self.page.pieces
        alike = (n for n, piece in enumerate(pieces) if piece.memory_id and piece[1:3] == was)
        at = min(alike, key=lambda n: abs(n - self._top[0]), default=min(at, len(pieces) - 1))
        return (at, min(line, len(self._lines(at)) - 1)) if pieces else (0, 0)

    def fit(self, height: int) -> None:
        self.room = self.room.with_height(height)
        if self._is_moved:
            self._go(self._top)
        elif self._has_room_for(range(self.page.point.stop)):
            self._go((0, 0))
        else:
            spare = self.rows - self._height(self.page.point, self.rows)
            self._go(self._step((self.page.point.start, 0), -max(min(spare // 2, 2 * _ABOVE), 1)))

    # Measuring

    def _strips(self, key: int | str, shown: RenderableType) -> list[Strip]:
        if key not in self._drawn:
            self._drawn[key] = strips_of(self, shown, min(self.room.width - _MARGIN - 1, _WIDEST))
        return self._drawn[key]

    def _lines(self, at: int) -> list[Strip]:
        return self._strips(at, self.page.pieces[at].shown) or [Strip([], 0)]

    @property
    def _head(self) -> list[Strip]:
        lines = self._strips("head", self.page.head) if self.page.head else []
        gap = [Strip([], 0)] if lines and self.room.height > 2 * len(lines) + 6 else []
        return lines[: self.room.height // 2] + gap

    @property
    def _foot(self) -> list[Strip]:
        has_room = self.page.foot and self.room.height >= _ROOM_FOR_A_FOOT
        return [Strip([], 0), *self._strips("foot", self.page.foot)] if has_room else []

    @property
    def rows(self) -> int:
        """How many lines of the pieces are in view."""
        return max(1, self.room.height - len(self._head) - len(self._foot))

    def _spots(self, start: Spot, end: int | None = None) -> Iterator[Spot]:
        for at in range(start[0], len(self.page.pieces) if end is None else end):
            first = start[1] if at == start[0] else 0
            yield from ((at, line) for line in range(first, len(self._lines(at))))

    def _height(self, pieces: range, most: int) -> int:
        return sum(1 for _ in islice(self._spots((pieces.start, 0), pieces.stop), most))

    def _has_room_for(self, pieces: range) -> bool:
        return len(pieces) <= self.rows and self._height(pieces, self.rows + 1) <= self.rows

    def needs(self, most: int) -> int:
        """The height of the page's head and of the pieces in question, the latter counted up to `most`."""
        head = len(self._strips("head", self.page.head)) + 1 if self.page.head else 0
        return head + self._height(self.page.point or range(len(self.page.pieces)), most)

    @property
    def in_view(self) -> range:
        spots = list(islice(self._spots(self._top), self.rows))
        return range(spots[0][0], spots[-1][0] + 1) if spots else range(0)

    def runs_on(self, pieces: range | None = None) -> bool:
        """Whether any of these pieces, by default the whole page, lies below what is in view."""
        return any(islice(self._spots(self._top, pieces.stop if pieces else None), self.rows, None))

    def starts_above(self, pieces: range) -> bool:
        return self._top > (pieces.start, 0)

    @property
    def position(self) -> str:
        if self.runs_on():
            return f"{min(99, 100 * self.in_view.stop // len(self.page.pieces))}% ↓"
        return "end" if self._top > (0, 0) else ""

    # Moving

    def _step(self, spot: Spot, lines: int) -> Spot:
        at, line = spot[0], spot[1] + lines
        while line < 0 < at:
            at -= 1
            line += len(self._lines(at))
        while at < len(self.page.pieces) - 1 and line >= len(self._lines(at)):
            at, line = at + 1, line - len(self._lines(at))
        return at, max(line, 0)

    def _ending_at(self, end: int) -> Spot:
        return self._step((end - 1, len(self._lines(end - 1)) - 1), 1 - self.rows) if end else (0, 0)

    def _go(self, top: Spot) -> None:
        self._top = top
        if top > (0, 0) and not self.runs_on():
            self._top = self._ending_at(len(self.page.pieces))
        self.repaint()

    def move(self, lines: int) -> None:
        self._is_moved = True
        if abs(lines) > 100 * self.rows:
            self._go(self._ending_at(len(self.page.pieces)) if lines > 0 else (0, 0))
        else:
            self._go(self._step(self._top, lines))

    def turn(self) -> None:
        self.move(max(1, self.rows - _OVERLAP))

    def reveal(self, pieces: range) -> None:
        """Scroll some pieces into view with a little around them, or their start if they do not fit."""
        self._is_moved = True
        highest = self._step((pieces.start, 0), -_OVERLAP)
        lowest = self._ending_at(min(pieces.stop + 1, len(self.page.pieces)))
        self._go(min(max(self._top, lowest), highest))

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.move(2)
        self.post_message(self.Scrolled())

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.move(-2)
        self.post_message(self.Scrolled())

    # Drawing

    def forget_drawing(self) -> None:
        self._drawn = {}
        self.call_later(self.repaint)

    def _line(self, strip: Strip, sign: str = "", *, is_current: bool = False) -> Strip:
        style, console = self.base_style, console_of(self)
        signs = f"{sign}▌" if is_current and sign != "▌" else sign
        margin = [Segment(one, style + console.get_style(_SIGN_STYLES[one])) for one in signs]
        line = Strip([*margin, Segment(" " * (_MARGIN - len(signs)), style), *strip]).adjust_cell_length(
            self.room.width, style
        )
        if behind := "idle_cursor" if is_current else _TINTS.get(sign):
            return Strip(Segment.apply_style(line, None, console.get_style(behind)))
        return line

    def _piece_line(self, at: int, line: int) -> Strip:
        piece, is_current = self.page.pieces[at], at in self.cursor
        sign = piece.sign or (MARKS[piece.mark][0] if piece.mark and not line else "")
        is_marked = any(at in pieces for pieces in self.marked)
        return self._line(self._lines(at)[line], "●" if is_marked else sign, is_current=is_current)

    def repaint(self) -> None:
        body = [self._piece_line(*spot) for spot in islice(self._spots(self._top), self.rows)]
        old, self._shown = self._shown, [*map(self._line, self._head), *body, *map(self._line, self._foot)]
        if old != self._shown:
            self.refresh(Region(0, 0, self.room.width, max(len(old), len(self._shown))))

    def render_line(self, y: int) -> Strip:
        strip = self._shown[y] if y < len(self._shown) else Strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.base_style)
