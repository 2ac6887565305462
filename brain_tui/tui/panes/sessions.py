"""Pane 1: the projects, with their sessions or their files. Its row narrows the table and the queue."""

from operator import attrgetter

from brain_tui.model.records import Session
from brain_tui.model.sections import Section
from brain_tui.tui.panes.base import ListPane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory, review, sections
from brain_tui.tui.views.formatting import Hint
from brain_tui.tui.views.page import Page
from brain_tui.tui.views.sections import SectionRow, Tab

_FEW = 3
"""Up to this many projects all start unfolded."""


class SessionsPane(ListPane[SectionRow]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(
            ui,
            1,
            "sessions",
            lambda row, width: sections.row_text(row, width, ui.brain.now()),
            attrgetter("section"),
        )
        self._tab: Tab | None = None
        self._unfolded: dict[str | None, bool] = {}

    @property
    def section(self) -> Section | None:
        return self.rows.current.section if self.rows.current else None

    @property
    def session(self) -> Session | None:
        return self.rows.current.session if self.rows.current else None

    @property
    def tab(self) -> Tab:
        """The chosen tab. Until one is chosen, Files if there are files and no sessions."""
        has_only_files = not self.overview.sessions and self.overview.size_of(None).tokens
        return self._tab or ("file" if has_only_files else "session")

    def show(self, chosen: Section | None) -> None:
        if chosen and (chosen.by != "project" or (self.section is None and not self.rows.active)):
            self._unfolded[chosen.project] = True
        if chosen and chosen.by != "project":
            self._tab = chosen.by
        projects = {section.project for section in self.overview.sizes} | {
            one.project for one in self.overview.sessions.values()
        }
        unfolded = {
            name for name in (*projects, *self._unfolded) if self._unfolded.get(name, len(projects) <= _FEW)
        }
        self.rows.set_items(list(sections.rows(self.overview, self.tab, unfolded, chosen)))
        self.rows.move_to(self.rows.position_of(chosen) or 0)

    def switch_tab(self) -> Section | None:
        """Switch between sessions and files, and return the project that the cursor goes to."""
        self._tab = "file" if self.tab == "session" else "session"
        return self._to_project(is_unfolded=True)

    def fold(self) -> Section | None:
        return self._to_project(is_unfolded=bool(self.rows.current and self.rows.current.mark == "▸"))

    def _to_project(self, *, is_unfolded: bool) -> Section | None:
        if not self.section:
            return None
        self._unfolded[self.section.project] = is_unfolded
        return Section(self.section.project)

    def redraw(self) -> None:
        self.heading = "1 [Sessions] Files" if self.tab == "session" else "1 Sessions [Files]"
        self.caption()

    def detail(self, *, is_whole: bool) -> Page:
        brain, row = self.ui.brain, self.rows.current
        if not row:
            return Page()
        if row.session:
            work, doings = brain.work_of(row.session.id), brain.lessons.doings(row.session.id)
            return sections.session_page(row.session, work, doings, self.overview, brain.now())
        if (
            row.section
            and row.section.by == "file"
            and row.section.key
            and (own := brain.list(within=row.section))
        ):
            around = brain.document(own[0])
            shown = around if around[1:] else own[: review.LISTED]
            page = memory.document(shown, self.overview, cites=self.ui.preferences.depth == 2)
            if row.is_uncommitted and not is_whole:
                return sections.uncommitted_page(brain.sync.uncommitted(row.section.key), page)
            return page
        verified = brain.list("-verified:none", within=row.section)
        return sections.project_page(self.overview, row, [one for m in verified for one in m.claims or ()])

    def hints(self) -> list[Hint]:
        row = self.rows.current
        folding = [("mark", "unfold" if row.mark == "▸" else "fold")] if row and row.mark in "▸▾" else []
        is_a_file = bool(self.section and self.section.by == "file" and self.section.key)
        return self.hinted(
            ("open", "follow it" if row and row.mark == "+" else "its memories"),
            *([("detail", "prune it")] if is_a_file else folding),
            ("sessions", "files" if self.tab == "session" else "sessions"),
            self.session_hint,
            *([("edit", "edit summary")] if self.session else []),
            ("briefing", "agent's start"),
            ("identity", "identity"),
        )
