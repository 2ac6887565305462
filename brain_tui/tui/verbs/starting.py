"""What an agent starts with, client by client."""

from functools import partial
from pathlib import Path

from rich.text import Text

from brain_tui.checkout.naming import real
from brain_tui.model.results import Briefing, Context, LoadedFile, count
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.tui.intents import Intent, Selection, ShowMemory, ShowSection
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.screens.simple import Viewer
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs.sessions import project_names
from brain_tui.tui.views import context as view
from brain_tui.tui.views.text import file_name, fit_path, literal, short_number

Chosen = int | LoadedFile | Briefing
"""A number is the way to another client."""
_NAME = 30


async def _project(ui: Ui, at: Selection) -> str | None:
    """The chosen one, else the one being worked in, else that of the memory in front."""
    here = at.overview.current.project if at.overview.current else ui.brain.working_project()
    return at.project or (here if here in await project_names(ui) else at.row and at.row.project) or here


def _choices(
    found: Context, briefing: Briefing, every: list[Context], checkout: str | None
) -> list[Choice[Chosen]]:
    switches: list[Option[Chosen]] = [Option("tab", "next client", 1), Option("shift+tab", "", -1)]

    def row(file: LoadedFile) -> Choice[Chosen]:
        lead = Text(f"{'cut off' if file.cut_from_line else file.when:<8}", view.style_of(file))
        name, options = (
            fit_path(file_name(file.path, checkout), _NAME),
            [Option("enter", "open it", file), *switches],
        )
        return Choice(name, options, lead, short_number(file.tokens), partial(view.file, file))

    ours: Choice[Chosen] = Choice(
        "The briefing",
        [Option("enter", "read it", briefing), *switches],
        Text("start   ", "success") if found.is_briefed else Text("off     ", "muted"),
        short_number(found.briefing_tokens),
        partial(view.briefing, found, briefing),
    )
    total = partial(view.total, found, every, checkout)
    return [
        Choice("", switches, Text("In all", "bold"), short_number(found.tokens), total),
        *(row(file) for file in found.files if file.when == "start"),
        ours,
        *(row(file) for file in found.files if file.when == "demand"),
    ]


async def context(ui: Ui, at: Selection) -> Intent:
    brain, project = ui.brain, await _project(ui, at)
    every = await ui.read(lambda: [brain.context(project, client=client) for client in CLIENTS])
    client = at.session.agent if at.session else None
    number = CLIENTS.index(client) if client in CLIENTS else 0
    while True:
        found = every[number % len(every)]
        briefing = await ui.read(partial(brain.briefing, project, client=found.client))
        choices = _choices(found, briefing, every, at.overview.checkouts.get(project or ""))
        title = f"What {found.client} starts with in {found.project}"
        match await ui.ask(Picker(title, choices, layout="beside", is_wide=True)):
            case None:
                return None
            case int(step):
                number += step
            case LoadedFile() as file:
                if opening := await ui.read(partial(_opening, ui, at, file)):
                    return opening
                await ui.ask(Viewer(Path(file.path).name, view.file(file), "not synced"))
            case _:
                held = f"{count(len(briefing.memories), 'memory')}, {briefing.left_out:,} left out"
                size = f"{briefing.size:,} of {briefing.budget:,} bytes ─ {held}"
                await ui.ask(
                    Viewer(f"Briefing for {project}, as {found.client} gets it", literal(briefing.text), size)
                )


def _opening(ui: Ui, at: Selection, file: LoadedFile) -> Intent:
    """A document's passages, a note, or the notes that an index lists."""
    path = real(file.path)
    stores = {section.key: section for section in at.overview.sizes if section.by == "file"}
    document, folder = stores.get(str(path)), stores.get(str(path.parent))
    notes = ui.brain.list(within=folder) if folder else []
    if note := next((memory for memory in notes if memory.source == str(path)), None):
        return ShowMemory(note.id)
    return ShowSection(folder or document) if folder or document else None
