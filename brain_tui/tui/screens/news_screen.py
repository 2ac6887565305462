"""The dialog "Since you were here": what others changed since the last visit, and the person's own steps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from rich.console import Group
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from brain_tui.brain import Brain
from brain_tui.markdown.context import headline
from brain_tui.model.news import Event, OwnStep
from brain_tui.model.results import count
from brain_tui.model.sections import Section, store_of
from brain_tui.model.times import age, ago
from brain_tui.model.transfers import FoundProject
from brain_tui.tui.overview import Discovery, Overview
from brain_tui.tui.screens.dialog import Dialog
from brain_tui.tui.ui import in_thread
from brain_tui.tui.views import memory, sections, states, welcome
from brain_tui.tui.views.formatting import Hint, dotted, file_name, fit, literal, notice, pairs
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.passages import Highlights, folded, signed, text_of
from brain_tui.tui.widgets.pager import Pager
from brain_tui.tui.widgets.themed import TextLine
from brain_tui.tui.widgets.virtual_list import VirtualList

_STYLES = {"new": "success", "changed": "warning", "gone": "error"}
_SHOWN, _NEW_ROWS = 50, 5
_AROUND, _CREDITED = 2, 6


class NewsRow(NamedTuple):
    """A row of the news: one event, or the heading of a project or of a session with all its events."""

    label: str
    events: Sequence[Event] = ()
    is_heading: bool = False
    project: str | FoundProject | None = None
    """The project that the row announces as new or grown."""


def _rows(overview: Overview) -> Iterator[NewsRow]:
    for name in overview.news.projects:
        yield NewsRow(f"New project: {name}", is_heading=True, project=name)
    for found in overview.newly_offered:
        yield NewsRow(f"New project: {welcome.project_name(found)}", is_heading=True, project=found)
    gains = {name: sum(own.values()) for name, own in overview.grown.items()}
    for name, gain in sorted(gains.items(), key=lambda pair: -pair[1]):
        yield NewsRow(f"{name} has grown by {count(gain, 'token')}", is_heading=True, project=name)
    groups: dict[tuple[str | None, str | None], list[Event]] = defaultdict(list)
    for event in overview.news.events:
        groups[event.memory.project, event.session].append(event)
    for (project, session_id), events in groups.items():
        session = overview.sessions.get(session_id or "")
        where = sections.session_title(session) if session else "outside a session"
        yield NewsRow(f"{project or 'Global'} · {where}", events, is_heading=True)
        # What is new also waits in the queue, so a flood of it need not hide the other projects.
        events.sort(key=lambda one: one.what == "new")
        listed = events[: sum(one.what != "new" for one in events) + _NEW_ROWS]
        yield from (NewsRow(headline(one.memory.context, one.memory.title), [one]) for one in listed)
        if rest := events[len(listed) :]:
            yield NewsRow(f"  … and {len(rest):,} more", rest, is_heading=True)


def _row_text(row: NewsRow, width: int, now: datetime) -> Text:
    if row.is_heading:
        return Text(" " + fit(row.label, width - 1), "bold")
    event = row.events[0]
    when = f" {age(event.at, now):>3}"
    return Text.assemble(
        (f"   {event.what:<8}", _STYLES[event.what]), fit(row.label, width - 11 - len(when)), (when, "muted")
    )


def _named(step: OwnStep) -> str:
    return step.label[:1].upper() + step.label[1:]


def _step_text(step: OwnStep, width: int, now: datetime) -> Text:
    when, label = f" {age(step.at, now):>3}", _named(step)
    first = step.events[0].memory if step.events else None
    about = f" · {name}" if first and (name := first.project if step.events[1:] else first.title) else ""
    text = Text(" " + fit(label + about, width - 1 - len(when)))
    text.stylize("muted", len(label) + 1)
    return text + Text(when, "muted")


def _heading(event: Event) -> Text:
    own = event.memory
    return dotted(
        Text(event.what, _STYLES[event.what]),
        literal(own.title, "bold") if own.has_own_title else None,
        *memory.place(own),
        None if store_of(own) else own.author,
    )


def _pieces(event: Event) -> list[Piece]:
    sign = {"new": "+", "gone": "-"}.get(event.what, "")
    return folded(text_of(event.memory, Highlights(before=event.earlier, sign=sign)))


def _one_after_another(events: Sequence[Event]) -> Iterator[Piece]:
    """The pieces for several events. A long text shows only what changed, or how it starts."""
    for event in events[:_SHOWN]:
        pieces = _pieces(event)
        changed = signed(pieces) if event.earlier is not None else range(_AROUND, 4 * _AROUND)
        shown = pieces[max(0, changed.start - _AROUND) : changed.stop + _AROUND]
        more = [Piece(Text("  ⋯", "muted"))] if pieces[changed.stop + _AROUND :] else []
        yield from (Piece(_heading(event)), *shown, *more, GAP)
    if events[_SHOWN:]:
        yield Piece(Text(f"… and {len(events) - _SHOWN:,} more", "muted"))


def _growth_page(row: NewsRow, overview: Overview, brain: Brain) -> Page:
    """The stores that a project has grown by, the largest gain first, each with its cause."""
    name, lines = str(row.project), list[tuple[str, Text]]()
    for path, gain in sorted(overview.grown[name].items(), key=lambda pair: -pair[1])[:_CREDITED]:
        lines.append((f"{gain:+,}", literal(file_name(path, overview.checkouts.get(name)))))
        lines += (
            [("", literal(by, "muted"))] if (by := brain.credit_for_growth(path, overview.news.since)) else []
        )
    return Page(pieces=[Piece(pairs(lines))], head=literal(row.label, "bold"), subject=row.label)


def _row_page(row: NewsRow, overview: Overview, brain: Brain) -> Page:
    if isinstance(row.project, FoundProject):
        opening = Text("Your agents have worked in it, and it is not followed.", "muted")
        return Page.of("", opening, "", welcome.stores(Discovery([row.project], [])), subject=row.label)
    if row.project in overview.grown:
        return _growth_page(row, overview, brain)
    if row.project:
        section = Section(row.project)
        return sections.project_page(
            overview, sections.SectionRow(section, row.project, overview.size_of(section))
        )
    credit = partial(brain.credit, since=overview.news.since)
    if row.is_heading:
        commits = dict.fromkeys(filter(None, map(credit, row.events[:_CREDITED])))
        head = Group(literal(row.label, "bold"), *(literal(one, "muted") for one in list(commits)[:3]))
        return Page(pieces=list(_one_after_another(row.events)), head=head, subject=row.label)
    pieces = _pieces(event := row.events[0])
    return Page(
        pieces=pieces,
        head=Group(_heading(event), *([literal(by, "muted")] if (by := credit(event)) else [])),
        point=signed(pieces),
        subject=event.memory.id,
    )


def _step_page(step: OwnStep, later: int, now: datetime) -> Page:
    undoing = (
        f"Undoing it also undoes the {count(later, 'step')} after it." if later else "It is your last step."
    )
    head = Group(dotted(literal(_named(step), "bold"), ago(step.at, now)), Text(undoing, "muted"))
    return Page(pieces=list(_one_after_another(step.events)), head=head, subject=step.number)


class TakeBack(NamedTuple):
    """The choice to reverse one step, and keep those after it."""

    step: OwnStep


class NewsScreen(Dialog[NewsRow | OwnStep | TakeBack]):
    """The news dialog. It gives the row to go to, or the step to undo back to."""

    def __init__(self, overview: Overview, steps: Sequence[OwnStep]) -> None:
        super().__init__("Since you were here", "-full")
        self._overview, self.pager = overview, Pager()
        self.changes = VirtualList[NewsRow](lambda row, width: _row_text(row, width, self.ui.brain.now()), id)
        self.steps = VirtualList[OwnStep](
            lambda step, width: _step_text(step, width, self.ui.brain.now()), id
        )
        self.changes.items, self.steps.items = list(_rows(overview)), steps
        self.changes.when_empty = notice("Nothing has changed.", style="muted")
        self.steps.when_empty = notice("There is nothing to undo.", style="muted")
        self.changes.active = bool(self.changes.items or not steps)
        self.steps.active = not self.changes.active
        self.changes.can_focus = self.steps.can_focus = self.pager.can_focus = False

    def body(self) -> ComposeResult:
        counts = states.news_counts(self._overview)
        with Container(id="news"):
            with Vertical():
                yield TextLine(
                    lambda width: Text.assemble(("Changes  ", "heading"), (fit(counts, width - 9), "muted"))
                )
                yield self.changes
                yield TextLine(lambda width: Text("Your steps", "heading"))
                yield self.steps
            yield self.pager

    def on_pager_resized(self) -> None:
        self._follow_cursor()

    def on_virtual_list_clicked(self, message: VirtualList.Clicked) -> None:
        message.rows.move_to(message.row)
        self._activate(is_steps=message.rows is self.steps)

    def _activate(self, *, is_steps: bool) -> None:
        self.changes.active, self.steps.active = not is_steps, is_steps
        self.changes.refresh()
        self.steps.refresh()
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        self.hint_bar.refresh()
        self._show_page()

    @work(exclusive=True)
    async def _show_page(self) -> None:
        page = Page()
        if self.steps.active and (step := self.steps.current):
            page = _step_page(step, self.steps.cursor, self.ui.brain.now())
        elif self.changes.active and (row := self.changes.current):
            page = await in_thread(partial(_row_page, row, self._overview, self.ui.brain))
        self.pager.show(page, self.pager.size.width)
        self.pager.fit(self.pager.size.height)

    @property
    def _separable(self) -> OwnStep | None:
        """The step under the cursor, if it can be taken back without the later ones."""
        step = self.steps.current
        return step if self.steps.active and step and step.rewrite else None

    def hints(self) -> Sequence[Hint]:
        keys = self.ui.keys
        if self.steps.active:
            own = [(keys["undo"], "undo back to here")] if self.steps.items else []
            own += [(keys["trash"], "only this one")] if self._separable else []
            own.append(("tab", "changes"))
        else:
            own = [*([("enter", "go to it")] if self.changes.items else []), ("tab", "your steps")]
        moving = (f"{keys['down']} {keys['up']}", "move"), (keys["mark"], "read on")
        return [*own, *moving, ("esc", "close")]

    async def press(self, key: str) -> bool:
        action, rows = self.ui.keys.action_for(key), self.steps if self.steps.active else self.changes
        if key in ("tab", "shift+tab"):
            self._activate(is_steps=not self.steps.active)
        elif rows.current and (action == "undo" if self.steps.active else key == "enter"):
            self.dismiss(rows.current)
        elif action == "trash" and (step := self._separable):
            self.dismiss(TakeBack(step))
        elif action == "news":
            self.dismiss(None)
        elif action == "mark":
            self.pager.turn()
        elif self.move(key, rows, self.pager):
            self._follow_cursor()
        else:
            return False
        return True
