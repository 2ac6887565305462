"""The dialog that shows what each client loads when a session starts: its files and the briefing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brain_tui.model.results import Briefing, Context, LoadedFile, count
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.repository.naming import real
from brain_tui.tui.intents import Intent, Selection, ShowMemory, ShowSection
from brain_tui.tui.screens.dialog import Viewer
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs.sessions import project_names
from brain_tui.tui.views.formatting import dotted, file_name, fit_path, literal, short_number, short_path
from brain_tui.tui.views.passages import drawn

Chosen = int | LoadedFile | Briefing
"""What the picker gives. A number is a step through the list of clients."""
_NAME = 30
_BAR_LABEL = 32
_AROUND_THE_CUT, _SHOWN = 12, 300
"""Lines of a file that are shown before its cut, and at most."""


async def _project(ui: Ui, at: Selection) -> str | None:
    """The project to show: the chosen one, else the one being worked in, else the cursor row's."""
    here = at.overview.current.project if at.overview.current else ui.brain.working_project()
    return at.project or (here if here in await project_names(ui) else at.row and at.row.project) or here


def _choices(
    found: Context, briefing: Briefing, every: list[Context], checkout: str | None
) -> list[Choice[Chosen]]:
    switches: list[Option[Chosen]] = [Option("tab", "next client", 1), Option("shift+tab", "", -1)]

    def row(file: LoadedFile) -> Choice[Chosen]:
        lead = Text(f"{'cut off' if file.cut_from_line else file.when:<8}", _style_of(file))
        name, options = (
            fit_path(file_name(file.path, checkout), _NAME),
            [Option("enter", "open it", file), *switches],
        )
        return Choice(name, options, lead, short_number(file.tokens), partial(_file_page, file))

    ours: Choice[Chosen] = Choice(
        "The briefing",
        [Option("enter", "read it", briefing), *switches],
        Text("start   ", "success") if found.is_briefed else Text("off     ", "muted"),
        short_number(found.briefing_tokens),
        partial(_briefing_page, found, briefing),
    )
    total = partial(_total_page, found, every, checkout)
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
                await ui.ask(Viewer(Path(file.path).name, _file_page(file), "not synced"))
            case _:
                held = f"{count(len(briefing.memories), 'memory')}, {briefing.left_out:,} left out"
                size = f"{briefing.size:,} of {briefing.budget:,} bytes ─ {held}"
                await ui.ask(
                    Viewer(f"Briefing for {project}, as {found.client} gets it", literal(briefing.text), size)
                )


def _opening(ui: Ui, at: Selection, file: LoadedFile) -> Intent:
    """The intent that opens a loaded file: a document, a note, or the notes that an index lists."""
    path = real(file.path)
    stores = {section.key: section for section in at.overview.sizes if section.by == "file"}
    document, folder = stores.get(str(path)), stores.get(str(path.parent))
    notes = ui.brain.list(within=folder) if folder else []
    if note := next((memory for memory in notes if memory.source == str(path)), None):
        return ShowMemory(note.id)
    return ShowSection(folder or document) if folder or document else None


def _style_of(file: LoadedFile) -> str:
    return "warning" if file.cut_from_line else "success" if file.when == "start" else "muted"


@dataclass
class _Bar:
    share: float

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text("■" * ceil(self.share * options.max_width), "primary")


def _bars(rows: Sequence[tuple[Text, int]]) -> Table:
    table, most = Table.grid(padding=(0, 1), expand=True), max((tokens for _, tokens in rows), default=0) or 1
    table.add_column(justify="right", no_wrap=True, min_width=6)
    table.add_column(no_wrap=True, ratio=3)
    table.add_column(no_wrap=True, ratio=2)
    for name, tokens in rows:
        table.add_row(f"{tokens:,}", name, _Bar(tokens / most))
    return table


def _cut(file: LoadedFile) -> str:
    return f"is cut off from line {file.cut_from_line:,}; the agent never sees the rest."


def _total_page(found: Context, every: Sequence[Context], checkout: str | None) -> RenderableType:
    first = [one for one in found.files if one.when == "start"]
    parts = [(Text(fit_path(file_name(one.path, checkout), _BAR_LABEL)), one.tokens) for one in first]
    parts += [(Text("The briefing"), found.briefing_tokens)] if found.is_briefed else []
    later = [one.tokens for one in found.files if one.when == "demand"]
    on_demand = f"On demand: {count(len(later), 'more file')}, {count(sum(later), 'token')}."
    return Group(
        Text(f"Each session starts with about {count(found.tokens, 'token')}", "bold"),
        *(
            literal(f"{file_name(one.path, checkout)} {_cut(one)}", "warning")
            for one in first
            if one.cut_from_line
        ),
        "",
        _bars(sorted(parts, key=lambda part: -part[1])) if parts else Text("It loads no file here.", "muted"),
        *([Text(on_demand, "muted")] if later else []),
        "",
        Text("By client", "heading"),
        _bars([(Text(one.client, "bold" if one is found else "muted"), one.tokens) for one in every]),
    )


def _file_page(file: LoadedFile) -> RenderableType:
    """A loaded file's text. If the client cuts the file off, the lines around the cut."""
    lines = file.whole_text.split("\n")
    when = "loaded at the start" if file.when == "start" else "loaded on demand"
    head = [literal(short_path(file.path), "bold"), dotted(count(file.tokens, "token"), when)]
    if not file.cut_from_line:
        more = [Text(f"… {count(len(lines) - _SHOWN, 'more line')}", "muted")] if lines[_SHOWN:] else []
        return Group(*head, "", drawn("\n".join(lines[:_SHOWN])), *more)
    at = file.cut_from_line - 1
    return Group(
        *head,
        Text(f"It {_cut(file)}", "warning"),
        "",
        literal("\n".join(lines[max(at - _AROUND_THE_CUT, 0) : at])),
        Rule(Text(f"cut off from line {file.cut_from_line:,}", "warning"), style="warning"),
        literal("\n".join(lines[at : at + _SHOWN]), "muted"),
    )


def _briefing_page(found: Context, briefing: Briefing) -> RenderableType:
    off = Text(f"It is not given yet: `brain connect {found.client}` turns it on.", "warning")
    return Group(
        Text("What brain-tui adds to the files", "bold"),
        dotted(count(found.briefing_tokens, "token"), count(len(briefing.memories), "memory")),
        *([] if found.is_briefed else [off]),
        "",
        literal(briefing.text),
    )
