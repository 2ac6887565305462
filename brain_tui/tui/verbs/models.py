"""Asking the user's own model, to verify or for a second opinion: whom, what it gets, and cancelling."""

from collections.abc import Callable
from threading import Event

from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.model.lessons import SessionsQuestion
from brain_tui.model.proofs import DISPROVED, PROOF_LOST, Which
from brain_tui.model.review import Question, Task
from brain_tui.repository import executables
from brain_tui.tui.intents import Background, Intent, Receipt, Say, Selection, ShowItem
from brain_tui.tui.screens.dialog import Confirm
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.ui import Ui

_WHICH: dict[str, Which] = {"new or changed": "due", "all": "all"}


def _project(at: Selection) -> str:
    return (at.item.project if at.item else at.project or (at.row and at.row.project)) or ""


def _fields(ui: Ui, at: Selection) -> list[Field]:
    program = ui.preferences.program or next(filter(executables.find, ("claude", "codex")), "")
    return [
        Field("program", "Program", program, "claude, codex or a command"),
        Field("project", "Project", _project(at), choices=list(at.overview.checkouts)),
    ]


def _checkout(at: Selection, project: str) -> str:
    """A project's checkout. The row's own comes first, since a project may have several."""
    own = at.row.audience.checkout if at.row and at.row.audience and at.row.project == project else None
    if not (path := own or at.overview.checkouts.get(project)):
        raise InvalidInput(
            f"Name a project that has a checkout: {', '.join(at.overview.checkouts) or 'none has'}."
        )
    return path


def _is_on_a_lost_proof(at: Selection) -> bool:
    if not (item := at.item):
        return False
    own = [item] if item.verdicts else [one for one in at.overview.hunches if one.project == item.project]
    return any(one.rule == PROOF_LOST for one in own)


async def verify(ui: Ui, at: Selection) -> Intent:
    if ui.cancel_model:
        ui.cancel_model.set()
        return None
    brain, is_lost = ui.brain, _is_on_a_lost_proof(at)

    def prepare(values: Values) -> tuple[str, Task]:
        which = "lost" if is_lost else _WHICH.get(values["which"].strip())
        if not (which and values["program"].strip()):
            raise InvalidInput(f"Name a program, and as passages {' or '.join(map(repr, _WHICH))}.")
        return values["program"].strip(), brain.proofs.task(_checkout(at, values["project"].strip()), which)

    fields = _fields(ui, at)
    fields += [] if is_lost else [Field("which", "Passages", next(iter(_WHICH)), choices=list(_WHICH))]
    chosen: tuple[str, Task] | None
    if is_lost and ui.preferences.program:
        chosen = await ui.read(lambda: prepare({field.name: field.value for field in fields}))
    else:
        chosen = await ui.ask(Form("Verify against the code", fields, prepare, verb="go on"))
    if not chosen:
        return None
    program, task = chosen
    if not task.prompts:
        return Say("No passage is new, changed or has lost a proof", "")

    def work(progress: Progress, cancel: Event) -> Receipt:
        tally = brain.proofs.verify(task, program, progress, cancel=cancel)
        then = ShowItem(lambda item: item.rule == DISPROVED) if tally.items else None
        return Receipt(tally.message, False, tally.notes, then=then)

    return await _run(ui, "Verify", task.question(program), program, work)


async def second_opinion(ui: Ui, at: Selection) -> Intent:
    def prepare(values: Values) -> Question:
        return ui.brain.question(values["program"].strip(), values["project"].strip() or None)

    if not (question := await ui.ask(Form("Second opinion", _fields(ui, at), prepare, verb="go on"))):
        return None
    if not question.prompts:
        return Say(f"There is nothing that {question.program} has not seen", "")

    def work(progress: Progress, cancel: Event) -> Receipt:
        result = ui.brain.second_opinion(question, progress, cancel=cancel)
        then = ShowItem(lambda item: item.rule == "second-opinion") if result.queued else None
        return Receipt(result.message, False, then=then)

    return await _run(ui, "Second opinion", question.message, question.program, work)


async def corrections(ui: Ui, at: Selection) -> Intent:
    def prepare(values: Values) -> SessionsQuestion:
        return ui.brain.lessons.question(values["program"].strip(), values["project"].strip() or None)

    title = "Corrections that you keep making"
    if not (question := await ui.ask(Form(title, _fields(ui, at), prepare, verb="go on"))):
        return None
    if not question.prompts:
        return Say("There are too few sessions to compare", "")

    def work(progress: Progress, cancel: Event) -> Receipt:
        result = ui.brain.lessons.ask(question, progress, cancel=cancel)
        then = ShowItem(lambda item: bool(item.lesson and item.said_by)) if result.queued else None
        return Receipt(result.message, False, then=then)

    return await _run(ui, title, question.message, question.program, work)


async def _run(
    ui: Ui, title: str, question: str, program: str, work: Callable[[Progress, Event], Receipt]
) -> Intent:
    caveat = f"What it finds only joins the queue. {ui.keys['verify']} cancels."
    if not await ui.ask(Confirm(title, f"{question}\n\n{caveat}", "go ahead")):
        return None
    ui.preferences.program = program
    ui.preferences.save()

    def cancellable(progress: Progress) -> Receipt:
        ui.cancel_model = cancel = Event()
        try:
            return work(progress, cancel)
        finally:
            ui.cancel_model = None

    return Background(cancellable, is_write=False)
