"""The dialog that shows what each client loads when a session starts: its files and the briefing."""

from functools import partial
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.advice import Advice
from brain_tui.model.results import Briefing, Changed, Context, LoadedFile, count
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.repository.naming import real
from brain_tui.tui.intents import Intent, Receipt, Selection, ShowClient, ShowMemory, ShowSection
from brain_tui.tui.screens.dialog import Viewer
from brain_tui.tui.screens.form import Field, Form
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs.sessions import project_names
from brain_tui.tui.views import loading
from brain_tui.tui.views.formatting import file_name, fit_path, literal, short_number

Chosen = int | LoadedFile | Briefing | tuple[str, Advice | None]
"""What the picker gives. A number is a step through the list of clients, and a text an action."""
_NAME = 30
_LEADS = {
    "scope-rule": "scope",
    "make-skill": "skill",
    "move-reference": "move",
    "twins": "join",
    "make-global": "global",
}


async def _project(ui: Ui, at: Selection) -> str | None:
    """The project to show: the chosen one, else the one being worked in, else the cursor row's."""
    here = at.overview.current.project if at.overview.current else ui.brain.working_project()
    return at.project or (here if here in await project_names(ui) else at.row and at.row.project) or here


def _choices(
    ui: Ui, found: Context, briefing: Briefing, every: list[Context], checkout: str | None, may_undo: bool
) -> list[Choice[Chosen]]:
    keys = ui.keys
    common: list[Option[Chosen]] = [Option("tab", "next client", 1), Option("shift+tab", "", -1)]
    common += [Option(keys["undo"], "undo", ("undo", None))] if may_undo else []

    def row(file: LoadedFile) -> Choice[Chosen]:
        lead = Text(f"{'cut off' if file.cut_from_line else file.when:<8}", _style_of(file))
        name = fit_path(file_name(file.path, checkout), _NAME, keep=1 + file.path.endswith("SKILL.md"))
        options = [Option("enter", "open it", file), *common]
        return Choice(
            name.rstrip(), options, lead, short_number(file.tokens), partial(loading.file_page, file)
        )

    def advised(advice: Advice) -> Choice[Chosen]:
        options: list[Option[Chosen]] = [Option(keys["fix"], "take it", ("fix", advice))]
        options += [Option(keys["edit"], "describe it first", ("edit", advice))] if advice.description else []
        lead, spared = Text(f"{_LEADS[advice.rule]:<8}", "accent"), f"-{short_number(advice.tokens)}"

        def page() -> RenderableType:
            return loading.advice_page(advice, ui.brain.advice.changes(advice))

        return Choice(advice.gist, [*options, *common], lead, spared * bool(advice.tokens), page)

    ours: Choice[Chosen] = Choice(
        "The briefing",
        [Option("enter", "read it", briefing), *common],
        Text("start   ", "success") if found.is_briefed else Text("off     ", "muted"),
        short_number(found.briefing_tokens),
        partial(loading.briefing_page, found, briefing),
    )
    total = partial(loading.total_page, found, every, checkout)
    files = sorted(found.files, key=lambda file: -file.tokens)
    return [
        Choice("", common, Text("In all", "bold"), short_number(found.tokens), total),
        *map(advised, found.advice),
        *(row(file) for file in files if file.when == "start"),
        ours,
        *(row(file) for file in files if file.when == "demand"),
    ]


async def context(ui: Ui, at: Selection) -> Intent:
    """Show what each client loads. Afterwards the table's Loads column is for the client last chosen."""
    brain, project, checkouts = ui.brain, await _project(ui, at), at.overview.checkouts
    client = (at.session and at.session.agent) or at.client
    first = number = CLIENTS.index(client) if client in CLIENTS else 0
    row, taken, receipt = 0, 0, None

    def read(chosen: str) -> tuple[list[Context], Briefing]:
        every = [brain.context(project, client=one, advise=one == chosen) for one in CLIENTS]
        return every, brain.briefing(project, client=chosen)

    while True:
        every, briefing = await ui.read(partial(read, CLIENTS[number]))
        found = every[number]
        choices = _choices(ui, found, briefing, every, checkouts.get(project or ""), bool(taken))
        title, said = (
            f"What {found.client} starts with in {found.project}",
            receipt.message if receipt else "",
        )
        picker = Picker(title, choices, layout="beside", is_wide=True, row=row, said=said)
        chosen, row = await ui.ask(picker), picker.rows.cursor
        match chosen:
            case None:
                then = ShowClient(found.client) if number != first else None
                return receipt._replace(then=then) if receipt else then
            case int(step):
                number, row = (number + step) % len(CLIENTS), 0
            case LoadedFile() as file:
                if opening := await ui.read(partial(_opening, ui, at, file)):
                    return opening
                await ui.ask(Viewer(Path(file.path).name, loading.file_page(file), "not synced"))
            case Briefing():
                held = f"{count(len(briefing.memories), 'memory')}, {briefing.left_out:,} left out"
                size = f"{briefing.size:,} of {briefing.budget:,} bytes ─ {held}"
                title = f"Briefing for {project}, as {found.client} gets it"
                await ui.ask(Viewer(title, literal(briefing.text), size))
            case (action, advice):
                if done := await _carry_out(ui, action, advice):
                    receipt, taken = Receipt.of(done, undoable=bool(advice)), taken + (1 if advice else -1)


async def _carry_out(ui: Ui, action: str, advice: Advice | None) -> Changed | None:
    if not advice:
        return await ui.wait_for(ui.write(ui.brain.undo))
    if action == "fix":
        return await ui.wait_for(ui.write(partial(ui.brain.advice.take, advice)))
    field = Field("description", "Description", advice.description, multiline=True)
    title = "When should an agent use this skill?"
    return await ui.ask(
        Form(
            title, [field], lambda given: ui.brain.advice.take(advice, " ".join(given["description"].split()))
        )
    )


def _opening(ui: Ui, at: Selection, file: LoadedFile) -> Intent:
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
