"""The dialog that shows what each client loads when a session starts: its files and the briefing."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.model.advice import Advice
from brain_tui.model.reports import Briefing, Context, LoadedFile
from brain_tui.model.results import Changed, count
from brain_tui.model.sections import Section
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.repository.naming import real
from brain_tui.tui.intents import Intent, Receipt, Selection, ShowClient, ShowMemory, ShowSection
from brain_tui.tui.screens.dialog import Viewer
from brain_tui.tui.screens.form import Field, Form
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import sections
from brain_tui.tui.verbs.sessions import project_names
from brain_tui.tui.views import loading
from brain_tui.tui.views.formatting import file_name, fit_path, literal, short_number, title_of

Chosen = int | LoadedFile | Briefing | tuple[str, Advice | LoadedFile | None]
"""What the picker gives. A number is a step through the list of clients, and a text an action."""
_NAME = 30
_LEADS = {
    "scope-rule": "scope",
    "make-skill": "skill",
    "move-reference": "move",
    "twins": "join",
    "make-global": "global",
}


class _Start(NamedTuple):
    """What one client starts with in a project, beside the others."""

    found: Context
    every: list[Context]
    briefing: Briefing


def _read(brain: Brain, project: str | None, client: str) -> _Start:
    every = [brain.context(project, client=one, advise=one == client) for one in CLIENTS]
    return _Start(every[CLIENTS.index(client)], every, brain.briefing(project, client=client))


async def _project(ui: Ui, at: Selection) -> str | None:
    """The project to show: the chosen one, else the one being worked in, else the cursor's."""
    here = at.overview.current.project if at.overview.current else ui.brain.working_project()
    pointed_at = at.item or at.row
    return (
        at.project or (here if here in await project_names(ui) else pointed_at and pointed_at.project) or here
    )


def _choices(ui: Ui, start: _Start, at: Selection, *, may_undo: bool) -> list[Choice[Chosen]]:
    keys, (found, every, briefing) = ui.keys, start
    common: list[Option[Chosen]] = [Option("tab", "next client", 1), Option("shift+tab", "", -1)]
    checkout, has_others = at.overview.checkouts.get(found.project or ""), len(at.overview.checkouts) > 1
    common += [Option(keys["sessions"], "project", ("project", None))] if has_others else []
    common += [Option(keys["undo"], "undo", ("undo", None))] if may_undo else []

    def moving(file: LoadedFile | None) -> list[Option[Chosen]]:
        return [Option(keys["move"], "move a section", ("move", file))] if file and file.sections else []

    def row(file: LoadedFile) -> Choice[Chosen]:
        lead = Text(f"{'cut off' if file.cut_from_line else file.when:<8}", _style_of(file))
        name = fit_path(file_name(file.path, checkout), _NAME, keep=1 + file.path.endswith("SKILL.md"))
        options = [Option("enter", "open it", file), *moving(file), *common]
        return Choice(
            name.rstrip(),
            options,
            lead,
            short_number(file.tokens),
            partial(loading.file_page, file, keys["move"]),
        )

    def advised(advice: Advice) -> Choice[Chosen]:
        options: list[Option[Chosen]] = [Option(keys["fix"], "take it", ("fix", advice))]
        options += [Option(keys["edit"], "describe it first", ("edit", advice))] if advice.description else []
        lead, spared = Text(f"{_LEADS[advice.rule]:<8}", "accent"), f"-{short_number(advice.tokens)}"

        def page() -> RenderableType:
            return loading.advice_page(advice, ui.brain.advice.changes(advice))

        return Choice(advice.gist, [*options, *common], lead, spared if advice.tokens else "", page)

    ours: Choice[Chosen] = Choice(
        "The briefing",
        [Option("enter", "read it", briefing), *common],
        Text("start   ", "success") if found.is_briefed else Text("off     ", "muted"),
        short_number(found.briefing_tokens),
        partial(loading.briefing_page, found, briefing),
    )
    total = partial(loading.total_page, found, every, checkout, keys["move"])
    for_all = [*moving(loading.largest_document(found)), *common]
    files = sorted(found.files, key=lambda file: -file.tokens)
    return [
        Choice("", for_all, Text("In all", "bold"), short_number(found.tokens), total),
        *map(advised, found.advice),
        *(row(file) for file in files if file.when == "start"),
        ours,
        *(row(file) for file in files if file.when == "demand"),
    ]


def _title(found: Context) -> str:
    return f"What {found.client} starts with in {found.project}"


class StartScreen(Picker[Chosen]):
    """The dialog. It stays open while advice is taken, and closes for a file that the table can show."""

    def __init__(self, ui: Ui, at: Selection, project: str | None, start: _Start) -> None:
        self._at, self._project, self.start = at, project, start
        self.receipt: Receipt | None = None
        self.opening: ShowMemory | ShowSection | None = None
        self._taken, self._unseen_until = 0, 0
        """The steps that `u` can undo here; the number of the last key typed before the rows changed."""
        choices = _choices(ui, start, self._at, may_undo=False)
        super().__init__(_title(start.found), choices, layout="beside", is_wide=True)

    async def choose(self, value: Chosen) -> None:
        ui, client = self.ui, self.start.found.client
        match value:
            case int(step):
                await self._show(CLIENTS[(CLIENTS.index(client) + step) % len(CLIENTS)], 0)
            case LoadedFile() as file:
                self.opening = await ui.read(partial(_opening, ui, self._at, file))
                if self.opening:
                    self.dismiss(None)
                else:
                    await ui.ask(
                        Viewer(Path(file.path).name, loading.file_page(file, ui.keys["move"]), "not synced")
                    )
            case Briefing() as briefing:
                held = f"{count(len(briefing.memories), 'memory')}, {briefing.left_out:,} left out"
                size = f"{briefing.size:,} of {briefing.budget:,} bytes ─ {held}"
                title = f"Briefing for {self._project}, as {client} gets it"
                await ui.ask(Viewer(title, literal(briefing.text), size))
            case ("project", _):
                overview = self._at.overview
                names = sorted(overview.checkouts, key=lambda name: -overview.size_of(Section(name)).tokens)
                choices = [Choice(name, [Option("enter", "show it", name)]) for name in names]
                self._project = await ui.ask(Picker("Which project?", choices)) or self._project
                await self._show(client, 0)
            case ("fix", _) if ui.keys_typed - len(ui.typed_ahead) <= self._unseen_until:
                said = f"{self.receipt.message}\n" if self.receipt else ""
                early = "The next key came before this advice was shown, so it did nothing."
                self.note.show(literal(said, "success") + literal(early, "warning"))
            case (action, about):
                if done := await _carry_out(ui, action, about):
                    self.receipt = Receipt.of(done, undoable=bool(about))
                    self._taken += 1 if about else -1
                    stays = not isinstance(about, Advice) or self._has_more_advice()
                    await self._show(client, self.rows.cursor if stays else 0)
                    self.note.show(literal(" ".join([self.receipt.message, *done.notes]), "success"))
                    self._unseen_until = ui.keys_typed

    def _has_more_advice(self) -> bool:
        """Whether the row that moves up under the cursor spares tokens too. Else `f` would surprise."""
        following = self.start.found.advice[self.rows.cursor :]
        return bool(following and following[0].tokens)

    async def _show(self, client: str, row: int) -> None:
        self.start = await self.ui.read(partial(_read, self.ui.brain, self._project, client))
        self.box.border_title = title_of(_title(self.start.found))
        self.replace(_choices(self.ui, self.start, self._at, may_undo=self._taken > 0), row)


async def context(ui: Ui, at: Selection) -> Intent:
    """Show what each client loads. Afterwards the table's Loads column is for the client last chosen."""
    project, wanted = await _project(ui, at), (at.session and at.session.agent) or at.client
    first = next((one for one in CLIENTS if one == wanted), CLIENTS[0])
    screen = StartScreen(ui, at, project, await ui.read(partial(_read, ui.brain, project, first)))
    await ui.ask(screen)
    last = screen.start.found.client
    then = screen.opening or (ShowClient(last) if last != first else None)
    return screen.receipt._replace(then=then) if screen.receipt else then


async def _carry_out(ui: Ui, action: str, about: Advice | LoadedFile | None) -> Changed | None:
    if not about:
        return await ui.wait_for(ui.write(ui.brain.undo))
    advice = await _by_hand(ui, about) if isinstance(about, LoadedFile) else about
    if not advice:
        return None
    if action != "edit":
        return await ui.wait_for(ui.write(partial(ui.brain.advice.take, advice)))
    field = Field("description", "Description", advice.description, multiline=True)
    title = "When should an agent use this skill?"
    return await ui.ask(
        Form(
            title, [field], lambda given: ui.brain.advice.take(advice, " ".join(given["description"].split()))
        )
    )


async def _by_hand(ui: Ui, file: LoadedFile) -> Advice | None:
    section = await sections.chosen(ui, await ui.read(partial(ui.brain.advice.sections_of, file.path)))
    rule = section and await sections.destination(ui, section)
    return await sections.agreed_move(ui, section, rule) if section and rule else None


def _opening(ui: Ui, at: Selection, file: LoadedFile) -> ShowMemory | ShowSection | None:
    """The intent that opens a loaded file: a document, a note, or the notes that an index lists."""
    path = real(file.path)
    stores = {section.key: section for section in at.overview.sizes if section.by == "file"}
    document, folder = stores.get(str(path)), stores.get(str(path.parents[path.name == "SKILL.md"]))
    notes = ui.brain.list(within=folder) if folder else []
    if note := next((memory for memory in notes if memory.source == str(path)), None):
        return ShowMemory(note.id)
    return ShowSection(folder or document) if folder or document else None


def _style_of(file: LoadedFile) -> str:
    return "warning" if file.cut_from_line else "success" if file.when == "start" else "muted"
