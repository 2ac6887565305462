"""The second opinion: whom to ask, what will be sent, and cancelling it."""

import shutil
from threading import Event

from brain_tui.model.keywords import Progress
from brain_tui.model.results import Question
from brain_tui.tui.intents import Background, Intent, Receipt, Say, Selection, ShowItem
from brain_tui.tui.screens.dialog import Confirm
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.ui import Ui


async def ask(ui: Ui, at: Selection) -> Intent:
    if ui.cancel_opinion:
        ui.cancel_opinion.set()
        return None

    def prepare(values: Values) -> Question:
        return ui.brain.question(values["program"].strip(), values["project"].strip() or None)

    program = ui.preferences.program or next(filter(shutil.which, ("claude", "codex")), "")
    project = at.item.project if at.item else at.row and at.row.project
    fields = [Field("program", "Program", program), Field("project", "Project", project or "")]
    form = Form("Second opinion from claude, codex or a command", fields, prepare, verb="go on")
    if not (question := await ui.ask(form)):
        return None
    if not question.prompts:
        return Say(f"There is nothing that {question.program} has not seen", "")
    caveat = f"Its findings only join the queue. {ui.keys['second_opinion']} cancels."
    if not await ui.ask(Confirm("Second opinion", f"{question.message}\n\n{caveat}", "send")):
        return None
    ui.preferences.program, cancel = question.program, Event()
    ui.preferences.save()

    def work(progress: Progress) -> Receipt:
        ui.cancel_opinion = cancel
        try:
            result = ui.brain.second_opinion(question, progress, cancel=cancel)
        finally:
            ui.cancel_opinion = None
        return Receipt(
            result.message, False, then=ShowItem(lambda item: bool(item.said_by)) if result.queued else None
        )

    return Background(work, is_write=False)
