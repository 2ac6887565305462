"""Moving a whole section out of a session's start by hand, and agreeing to a piece of advice."""

from collections.abc import Sequence
from functools import partial

from brain_tui.model.advice import Advice, AdviceRule, FileSection
from brain_tui.model.errors import InvalidInput
from brain_tui.model.results import count
from brain_tui.tui.screens.dialog import ConfirmChanges
from brain_tui.tui.screens.form import Field, Form
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui

DESTINATIONS: dict[AdviceRule, str] = {
    "scope-rule": "a rule that loads only for some paths",
    "make-skill": "a skill",
    "move-reference": "a page, with a line that points there",
}


async def chosen(ui: Ui, sections: Sequence[FileSection]) -> FileSection | None:
    if not sections:
        raise InvalidInput("That file has no sections.")
    level = sections[0].depth
    choices = [
        Choice(
            "  " * (one.depth - level) + one.title,
            [Option("enter", "move it", one)],
            aside=count(one.tokens, "token"),
        )
        for one in sections
    ]
    return await ui.ask(Picker("Which section?", choices)) if sections[1:] else sections[0]


async def destination(ui: Ui, section: FileSection) -> AdviceRule | None:
    choices = [
        Choice(what, [Option("enter", "go on", rule)]) for rule, what in reversed(DESTINATIONS.items())
    ]
    return await ui.ask(Picker(f"Move “{section.title}” to", choices))


async def agreed_move(ui: Ui, section: FileSection, rule: AdviceRule) -> Advice | None:
    """The advice that moves a section, once a person has seen its changes and agreed."""
    for_section = partial(ui.brain.advice.for_section, section, rule)
    advice: Advice | None
    if rule == "scope-rule":
        field = Field("paths", "Paths", "", "such as src/api/**, or empty to guess")
        form = Form("Load it only for", [field], lambda given: for_section(given["paths"]), verb="go on")
        advice = await ui.ask(form)
    else:
        advice = await ui.read(for_section)
    return advice if advice and await agrees_to(ui, advice) else None


async def agrees_to(ui: Ui, advice: Advice) -> bool:
    changes = await ui.read(partial(ui.brain.advice.changes, advice))
    return bool(await ui.ask(ConfirmChanges(changes, advice.warning)))
