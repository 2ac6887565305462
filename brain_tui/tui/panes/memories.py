"""Pane 2: the table of memories, with its filter, order and marks."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter, eq
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from brain_tui.model.memory import Memory
from brain_tui.model.results import count
from brain_tui.model.sections import document_of, store_of
from brain_tui.model.vocabulary import ORDERS
from brain_tui.search.query import CHOICES, parse, value_of, with_term
from brain_tui.tui.overview import Rows, View, read_rows
from brain_tui.tui.panes.base import ListPane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views import proofs, rows, states
from brain_tui.tui.views.formatting import Hint
from brain_tui.tui.views.page import Page
from brain_tui.tui.views.passages import Highlights
from brain_tui.tui.widgets.completion import Completer, complete_query
from brain_tui.tui.widgets.themed import TextLine

T = TypeVar("T")
_COMPLETED_FROM = 2_000
"""How many memories supply completions, so that a large brain completes as quickly as a small one."""
_COLUMNS = {
    name: attrgetter(field)
    for name, field in {
        "Type": "type",
        "Tier": "tier",
        "Loads": "loads",
        "File": "source",
        "Imp": "importance",
    }.items()
}


def _after(value: object, options: Sequence[T]) -> T:
    return options[(options.index(value) + 1) % len(options) if value in options else 0]


class MemoriesPane(ListPane[Memory]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, 2, "memories", self._draw, attrgetter("id"))
        self.view, self._problem = View(), ""
        self._table, self._new = rows.TableLook(ui.brain.now()), set[str]()
        self._recent: list[Memory] = []
        self._completer = Completer(lambda text: complete_query(text, self._recent))
        self.filter = Input(
            placeholder="filter: words, type:, tag:, is:…",
            id="filter",
            suggester=self._completer,
            select_on_focus=False,
            classes="-typed",
        )
        self._header = TextLine(
            lambda width: rows.table_header(width - 3, self._table) if self.items else Text()
        )

    def compose(self) -> ComposeResult:
        self.filter.cursor_blink = False
        prompt = TextLine(lambda width: Text(f" {self.ui.keys['filter']}", "key"), id="filter-prompt")
        yield from (Horizontal(prompt, self.filter, id="filter-row"), self._header, self.rows)

    def _draw(self, memory: Memory, width: int) -> Text:
        is_disputed, is_new = memory.id in self.overview.disputed, memory.id in self._new
        return rows.memory_row(memory, width, self._table, is_disputed=is_disputed, is_new=is_new)

    def _alike(self) -> frozenset[str]:
        """The columns that say the same in every row, and so give their room to the text."""
        alike = {
            name
            for name, of in _COLUMNS.items()
            if self.items[1:] and all(map(partial(eq, of(self.items[0])), map(of, self.items)))
        }
        in_files = any(map(store_of, self.items))
        projects = {section.project for section in self.overview.sizes}
        unused = {
            "Project": bool(self.view.section) or len(projects) <= 1,
            "File": not in_files,
            "Tokens": not in_files,
            "Loads": not in_files,
            "Proof": not any(map(attrgetter("claims"), self.items)),
        }
        return frozenset(alike).union(name for name, is_unused in unused.items() if is_unused)

    # The rows

    def show(self, found: Rows, *, follow: bool = True) -> None:
        self.view, memories, self._problem = found
        words = [] if self._problem else parse(self.view.query, typing=True).text.split()
        self._recent = self._recent if self.view.query else memories[:_COMPLETED_FROM]
        self.rows.set_items(memories, follow=follow)
        self._table = rows.TableLook(self.ui.brain.now(), self._alike(), words)
        self._new = {event.memory.id for event in self.overview.news.events}
        self._header.redraw()

    async def _set_view(self, view: View, *, follow: bool) -> None:
        self.show(await self.ui.read(lambda: read_rows(self.ui.brain, view)), follow=follow)

    async def set_query(self, query: str, *, follow: bool = False) -> None:
        await self._set_view(self.view._replace(query=query, typing=False), follow=follow)
        self.filter.value, self.filter.cursor_position = query, len(query)

    async def apply_filter(self, typed: str | None = None) -> None:
        if (typed := self.filter.value if typed is None else typed) != self.view.query:
            await self._set_view(self.view._replace(query=typed, typing=True), follow=not typed)

    async def edit_filter(self, key: str) -> bool:
        """Handle a key in the filter. False leaves it to the field's own editing."""
        field = self.filter
        if letter := " " if key == "space" else key if len(key) == 1 else "":
            # The rows are read first, so that they and the letter are painted in one frame.
            start, end = sorted(field.selection)
            await self.apply_filter(field.value[:start] + letter + field.value[end:])
            field.replace(letter, start, end)
            return True
        if key not in ("tab", "up", "down", "enter", "escape"):
            return False
        if key in ("tab", "escape"):
            field.value = "" if key == "escape" else self._completer.complete(field.value) or field.value
            field.cursor_position = len(field.value)
        await self.apply_filter()
        self.rows.move({"down": 1, "up": -1}.get(key, 0))
        return True

    async def cycle_filter(self, field: str) -> None:
        value = _after(value_of(self.view.query, field), [None, *CHOICES[field]])
        await self.set_query(with_term(self.view.query, field, value), follow=value is None)

    async def cycle_order(self) -> None:
        await self._set_view(self.view._replace(order=_after(self.view.order, ORDERS)), follow=False)

    async def go_to(self, memory_id: str) -> None:
        """Put the cursor on a memory, changing the filter only if it hides it."""
        for query in (self.view.query, "", f"id:{memory_id} is:any"):
            if query != self.view.query:
                await self.set_query(query)
            if (row := self.rows.position_of(memory_id)) is not None:
                self.rows.move_to(row)
                return

    # What it says

    def redraw(self) -> None:
        view, shown, live = self.view, len(self.items), self.overview.size_of(self.view.section).memories
        chosen = {field: value_of(view.query, field) for field in ("type", "tier")}
        about = [f"{field}: {value or 'all'}" for field, value in chosen.items()]
        if all(chosen.values()):
            about = [" · ".join(map(str, chosen.values()))]
        about += [] if view.order == View().order else [f"by {view.order}"]
        about += [f"for {view.client}"] if view.client else []
        if self.is_narrow and not self.is_leading:
            self.caption(f"{shown:,}")
            return
        total = f"{shown:,}" if self.overview.is_read else "…"
        position = f"{self.rows.cursor + 1:,} of {total}" if shown else ""
        if view.query and 0 < shown < live:
            position += f" ({live:,} live)"
        if marked := len(self.rows.marks):
            hidden = marked - len(self.rows.marked)
            position = f"{marked:,} marked{f' ({hidden:,} not shown)' if hidden else ''} ─ {position}"
        self.caption(" ─ ".join(about), position)
        if not shown:
            self.rows.when_empty = states.no_memories(self.overview, view, self._problem, self.ui.keys)

    def detail(self, *, is_whole: bool) -> Page:
        brain, keys, depth = self.ui.brain, self.ui.keys, self.ui.preferences.depth
        if not (memory := self.rows.current) or not self.overview.is_read:
            return Page()
        if is_whole and document_of(memory):
            return memory_view.document(brain.document(memory), self.overview, memory, cites=depth == 2)
        cited = []
        if depth == 2:
            why = brain.why(memory.id) if self.ui.reads_sessions else None
            effects = brain.lessons.effects(memory.id) if self.ui.reads_sessions else []
            about = memory_view.all_about(brain.detail(memory.id), why, effects, brain.now(), keys)
            cited = list(proofs.section(memory, lambda proof: brain.proofs.excerpt(memory, proof), keys))
        else:
            about = memory_view.about(memory, depth, memory.id in self.overview.disputed, brain.now())
        highlights = Highlights(
            before=brain.earlier_text(memory), words=self._table.words, cites=is_whole and depth == 2
        )
        return memory_view.page(memory, 2 if is_whole else depth, highlights, about, keys, cited)

    def hints(self) -> list[Hint]:
        clearing = [("back", "clear filter")] if self.view.query else []
        if not (memory := self.rows.current):
            return self.hinted(
                *clearing, ("new", "new"), ("import", "import"), self.session_hint, ("quit", "quit")
            )
        trash = ("trash", "restore" if memory.state == "trashed" else "trash")
        trash = ("archive", "restore") if memory.state == "archived" else trash
        if marked := len(self.rows.marks):
            return self.hinted(
                ("back", f"unmark {marked:,}"),
                ("approve", "approve"),
                ("reject", "reject"),
                trash,
                ("fields", "set fields"),
            )
        waiting = (
            [("review", f"review {count(len(self.overview.queue), 'item')}")] if self.overview.queue else []
        )
        opening = [*clearing, ("mark_all", "mark all")] if clearing else [("filter", "filter"), *waiting]
        closing = (
            ("detail", "passages"),
            ("edit", "edit"),
            ("open", "depth"),
            ("new", "new"),
            ("quit", "quit"),
        )
        return self.hinted(*opening, ("approve", "approve"), trash, *closing)
