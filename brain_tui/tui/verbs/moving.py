"""Moving the cursor and the focus."""

from brain_tui.search.query import with_term
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import DETAIL, SESSIONS


def step(home: Home, rows: int) -> None:
    panes = home.panes
    panes.widgets[panes.current].move(rows)
    if panes.current == SESSIONS and (chosen := panes.sessions.current):
        home.set_query(with_term(home.view.query, "session", chosen.key))
    elif panes.current != DETAIL:
        if home.marks.anchor is not None:
            panes.memories.refresh()
        home.redraw()


def page(home: Home, direction: int) -> None:
    step(home, direction * max(1, home.panes.widgets[home.panes.current].size.height // 2))


def scroll_detail(home: Home, lines: int) -> None:
    home.panes.detail.move(lines)


def focus(home: Home, pane: int) -> None:
    home.focus_pane(pane)


def cycle_panes(home: Home, direction: int) -> None:
    home.focus_pane((home.panes.current + direction) % len(home.panes.widgets))


def enlarge(home: Home) -> None:
    home.panes.toggle_class("-enlarged")
