"""Marks, and which memories a verb acts on."""

from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import MEMORIES


def subject(home: Home) -> Memory:
    """The one memory in front: the cursor row, or what the review item is about."""
    if home.item and len(home.item.memory_ids) == 1:
        return home.brain.show(home.item.memory_ids[0])
    if home.item:
        raise InvalidInput(f"This item is about several memories; {home.keys['open']} lists them.")
    return _cursor_row(home)


def _cursor_row(home: Home) -> Memory:
    if home.panes.leading != MEMORIES:
        raise InvalidInput(f"That key acts on a memory; {home.keys['memories']} goes to them.")
    if not (memory := home.panes.memories.current):
        raise InvalidInput("There is no memory here to act on.")
    return memory


def targets(home: Home) -> list[str]:
    """The marks, else the cursor row."""
    marked = home.marks.ids(home.panes.memories) if home.panes.leading == MEMORIES else ()
    return sorted(marked) or [subject(home).id]


def _show(home: Home) -> None:
    home.panes.lists[home.panes.leading].refresh()
    home.redraw()


def toggle(home: Home) -> None:
    if home.item:
        home.marks.items ^= {home.item.id}
    else:
        memory = _cursor_row(home)
        home.marks.close_range(home.panes.memories)
        home.marks.fixed ^= {memory.id}
    home.panes.lists[home.panes.leading].move(1)
    _show(home)


def toggle_range(home: Home) -> None:
    _cursor_row(home)
    if home.marks.anchor is None:
        home.marks.anchor = home.panes.memories.cursor
    else:
        home.marks.close_range(home.panes.memories)
    _show(home)


def toggle_all(home: Home) -> None:
    if item := home.item:
        # Sure duplicates and mere look-alikes do not deserve one verdict.
        like = {
            one.id for one in home.panes.review.items if (one.kind, one.certain) == (item.kind, item.certain)
        }
        home.marks.items = set() if like <= home.marks.items else like
        _show(home)
        return
    home.focus_pane(MEMORIES)
    shown, marks = {memory.id for memory in home.panes.memories.items}, home.marks
    marks.close_range(home.panes.memories)
    marks.fixed = marks.fixed - shown if shown <= marks.fixed else marks.fixed | shown
    _show(home)
