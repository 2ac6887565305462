"""Sessions and the identities."""

from rich.console import Group
from rich.text import Text

from brain_tui.model.errors import InvalidInput
from brain_tui.model.records import Session
from brain_tui.model.results import count
from brain_tui.search.query import quote
from brain_tui.tui.intents import Intent, Receipt, Selection
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import fit


async def project_names(ui: Ui) -> list[str]:
    return [project["name"] for project in await ui.read(ui.brain.projects)]


async def start(ui: Ui, at: Selection) -> Intent:
    def save(values: Values) -> Receipt | None:
        started = ui.brain.session_start(values["project"])
        verb = "Resumed the" if started.resumed else "Started a"
        return Receipt(f"{verb} session in {started.session.project}", undoable=not started.resumed)

    field = Field("project", "Project", ui.brain.working_project() or "", choices=await project_names(ui))
    return await ui.ask(Form("Start a session", [field], save, verb="start"))


async def end(ui: Ui, at: Selection) -> Intent:
    session = at.session if at.session and not at.session.ended else at.overview.current
    if not session:
        raise InvalidInput(f"You have no open session. {ui.keys['session_start']} starts one.")

    def save(values: Values) -> Receipt | None:
        ui.brain.session_end(values["summary"], id=session.id)
        return Receipt(f"Ended the session in {session.project}")

    saved = await ui.read(lambda: ui.brain.list(f"session:{quote(session.id)}"))
    lines = [Text(f"· {fit(memory.title, 60)}", "muted") for memory in saved[:6]]
    note = Group(Text(f"It saved {count(len(saved), 'memory')}{':' if saved else '.'}"), *lines)
    field = Field("summary", "Summary", session.summary, "What happened? Empty lists what it saved")
    return await ui.ask(
        Form(f"End the session in {session.project}", [field], save, note=note, verb="end it")
    )


async def edit_summary(ui: Ui, session: Session) -> Intent:
    def save(values: Values) -> Receipt | None:
        ui.brain.set_summary(session.id, values["summary"])
        return Receipt("Saved the summary")

    return await ui.ask(
        Form("Session summary", [Field("summary", "Summary", session.summary, multiline=True)], save)
    )


async def edit_identity(ui: Ui, at: Selection) -> Intent:
    texts = ui.brain.identity()
    fields = [
        Field("ai", "The AI", texts["ai"], "How the agent should work", multiline=True),
        Field("user", "You", texts["user"], "What the agent should know about you", multiline=True),
    ]

    def save(values: Values) -> Receipt | None:
        if changes := {who: text for who, text in values.items() if text != texts[who]}:
            ui.brain.set_identity(**changes)
            return Receipt("Saved the identity", notes=list(filter(None, [ui.brain.unheard])))
        return None

    return await ui.ask(Form("Identities", fields, save))
