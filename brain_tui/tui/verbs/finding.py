"""The filter, the sort order and the depth."""

from collections.abc import Sequence
from typing import TypeVar

from brain_tui.curation.memories.browsing import ORDERS
from brain_tui.search.query import CHOICES, value_of, with_term
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import DETAIL, MEMORIES, REVIEW, SESSIONS

T = TypeVar("T")
_LISTED_BY_ID = 200


def _after(value: object, options: Sequence[T]) -> T:
    return options[(options.index(value) + 1) % len(options) if value in options else 0]


def start_filter(home: Home) -> None:
    field = home.panes.filter
    if field.value and not field.value.endswith(" ") and not home.view.typing:
        field.value += " "
    field.cursor_position = len(field.value)
    home.panes.show_focus(MEMORIES)
    home.set_focus(field, scroll_visible=False)
    home.redraw()


def filter_key(home: Home, key: str) -> bool:
    """Keys while the filter has the focus. False leaves one to the field's own editing."""
    field = home.panes.filter
    if len(key) == 1 or key == "space":
        # Typed here and not by the field, so that the letter and its rows are painted in one frame.
        field.replace(" " if key == "space" else key, *field.selection)
        home.apply_filter()
    elif key == "tab":
        field.value = home.panes.completer.complete(field.value) or field.value
        field.cursor_position = len(field.value)
    elif key in ("up", "down"):
        home.apply_filter()
        home.panes.memories.move(1 if key == "down" else -1)
        home.redraw()
    elif key in ("enter", "escape"):
        if key == "escape":
            field.value = ""
        home.apply_filter()
        home.focus_pane(MEMORIES)
    else:
        return False
    return True


def cycle_filter(home: Home, field: str) -> None:
    value = _after(value_of(home.view.query, field), [None, *CHOICES[field]])
    home.set_query(with_term(home.view.query, field, value), follow=value is None)


def cycle_order(home: Home) -> None:
    home.set_view(home.view._replace(order=_after(home.view.order, list(ORDERS))), follow=False)


def show(home: Home, query: str) -> None:
    home.set_query(query)
    home.focus_pane(MEMORIES)


def go_to(home: Home, memory_id: str) -> None:
    """Put the cursor on a memory, changing the filter only if it hides it."""
    table = home.panes.memories
    for query in (home.view.query, "", f"id:{memory_id} is:any"):
        if query != home.view.query:
            home.set_query(query)
        if (row := table.position_of(memory_id)) is not None:
            table.move_to(row)
            break
    home.focus_pane(MEMORIES)


def open_row(home: Home) -> None:
    if item := home.item:
        show(home, item.query or f"id:{','.join(item.memory_ids[:_LISTED_BY_ID])} is:any")
    elif home.panes.leading in (SESSIONS, REVIEW):
        home.focus_pane(MEMORIES)
    elif home.overview.is_blank and home.found.memories:
        from brain_tui.tui.verbs.importing import follow

        follow(home, home.found)
    else:
        _set_depth(home, (home.ui.preferences.depth + 1) % 3)


def deepen(home: Home, change: int) -> None:
    _set_depth(home, max(0, min(2, home.ui.preferences.depth + change)))


def _set_depth(home: Home, depth: int) -> None:
    home.ui.preferences.depth = depth
    home.ui.preferences.save()
    home.redraw()


def back(home: Home) -> None:
    panes = home.panes
    if panes.has_class("-enlarged"):
        panes.remove_class("-enlarged")
    elif panes.current == DETAIL:
        home.focus_pane(panes.leading)
    elif home.marks.ids(panes.memories) or home.marks.items:
        home.marks.clear()
        panes.memories.refresh()
        panes.review.refresh()
        home.redraw()
    elif home.view.query:
        home.set_query("", follow=True)
    else:
        home.focus_pane(MEMORIES)
