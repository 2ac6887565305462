"""Editing in a person's own editor."""

from contextlib import nullcontext

import click

from brain_tui.model.errors import BrainError
from brain_tui.tui.intents import Intent, Receipt, Selection, Write
from brain_tui.tui.ui import Ui


def edit(ui: Ui, at: Selection) -> Intent:
    memory, failure = ui.brain.show(at.memory_id), ""
    path = ui.brain.open_draft(memory)
    with nullcontext() if ui.is_headless else ui.suspend():
        try:
            click.edit(filename=str(path))
        except (click.ClickException, ValueError) as error:
            failure = str(error)  # Raised in here, it would leave the terminal suspended.
    if failure:
        raise BrainError(
            f"{failure}. Nothing was saved, and the draft is kept. VISUAL or EDITOR names the editor."
        )
    return Write(lambda: Receipt.of(ui.brain.save_draft(memory), unmarks=False))
