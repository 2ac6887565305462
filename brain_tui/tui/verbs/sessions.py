"""Sessions, the identities and the briefing."""

from rich.console import Group
from rich.text import Text

from brain_tui.model.errors import InvalidInput
from brain_tui.model.records import Session
from brain_tui.model.results import count
from brain_tui.search.query import quote
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import SESSIONS
from brain_tui.tui.screens.simple import Page
from brain_tui.tui.views.text import fit, literal


def _chosen(home: Home) -> Session | None:
    row = home.panes.sessions.current
    return row.session if row and home.panes.leading == SESSIONS else None


def start(home: Home) -> None:
    def save(values: Values) -> None:
        started = home.brain.session_start(values["project"])
        verb = "Resumed the" if started.resumed else "Started a"
        home.changed(f"{verb} session in {started.session.project}", undoable=not started.resumed)

    names = [project["name"] for project in home.brain.projects()]
    field = Field("project", "Project", home.brain.working_project() or "", choices=names)
    home.app.push_screen(Form("Start a session", [field], save, verb="start"))


def end(home: Home) -> None:
    chosen = _chosen(home)
    session = chosen if chosen and not chosen.ended else home.overview.current
    if not session:
        raise InvalidInput(f"You have no open session. {home.keys['session_start']} starts one.")

    def save(values: Values) -> None:
        home.brain.session_end(values["summary"], id=session.id)
        home.changed(f"Ended the session in {session.project}")

    saved = home.brain.list(f"session:{quote(session.id)}")
    lines = [Text(f"· {fit(memory.title, 60)}", "muted") for memory in saved[:6]]
    note = Group(Text(f"It saved {count(len(saved), 'memory')}{':' if saved else '.'}"), *lines)
    field = Field("summary", "Summary", session.summary, "What happened? Empty lists what it saved")
    home.app.push_screen(
        Form(f"End the session in {session.project}", [field], save, note=note, verb="end it")
    )


def edit_summary(home: Home) -> None:
    if not (session := _chosen(home)):
        raise InvalidInput("Choose a session to edit its summary.")

    def save(values: Values) -> None:
        home.brain.set_summary(session.id, values["summary"])
        home.changed("Saved the summary")

    home.app.push_screen(
        Form("Session summary", [Field("summary", "Summary", session.summary, multiline=True)], save)
    )


def edit_identity(home: Home) -> None:
    texts = home.brain.identity()
    fields = [
        Field("ai", "The AI", texts["ai"], "How the agent should work", multiline=True),
        Field("user", "You", texts["user"], "What the agent should know about you", multiline=True),
    ]

    def save(values: Values) -> None:
        if changes := {who: text for who, text in values.items() if text != texts[who]}:
            home.brain.set_identity(**changes)
            home.changed("Saved the identity")

    home.app.push_screen(Form("Identities", fields, save))


def briefing(home: Home) -> None:
    """For the chosen session, else the project of the memory in front, else the one being worked in."""
    brain, session, memory = home.brain, _chosen(home), home.panes.memories.current
    known = {project["name"] for project in brain.projects()}
    mine = home.overview.current.project if home.overview.current else brain.working_project()
    project = session.project if session else mine if mine in known or not memory else memory.project or mine
    client = (session and session.agent) or "claude-code"
    found = brain.briefing(project, client=client)
    held = f"{count(len(found.memories), 'memory')}, {found.left_out:,} left out"
    size = f"{found.size:,} of {found.budget:,} bytes ─ {held}"
    home.app.push_screen(Page(f"Briefing for {project}, as {client} gets it", literal(found.text), size))
