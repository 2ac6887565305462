"""Editing in the user's own editor: a synced memory in its file, any other as a draft."""

from functools import partial
from pathlib import Path

from rich.console import Group

from brain_tui.model.errors import BrainError
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Excerpt
from brain_tui.tui import own_editor
from brain_tui.tui.intents import Intent, Receipt, Selection, WriteStep
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views import proofs
from brain_tui.tui.views.markdown import rendered


async def edit(ui: Ui, at: Selection) -> Intent:
    if place := next((one for one in (at.item.places if at.item else ()) if not one.memory_id), None):
        return _edit_and_scan(ui, Path(place.path or ""), place.line)
    memory = await ui.read(partial(ui.brain.show, at.memory_id))
    if (chosen := await _what_to_open(ui, at, memory)) is None:
        return None
    if isinstance(chosen, Excerpt):
        line = chosen.first_line + chosen.text.count("\n", 0, chosen.start)
        return _edit_and_scan(ui, Path(chosen.file), line)
    if memory.synced and memory.source:
        return await _edit_file(ui, memory, Path(memory.source), at.text_row or 0)
    if failure := own_editor.run(ui, await ui.read(partial(ui.brain.open_draft, memory))):
        raise BrainError(f"{failure} Nothing was saved, and the draft is kept.")
    return WriteStep(lambda: Receipt.of(ui.brain.save_draft(memory), unmarks=False))


async def _what_to_open(ui: Ui, at: Selection, memory: Memory) -> Memory | Excerpt | None:
    """The memory to open, or the code of one of its proofs if the person picks that. None if they cancel."""
    own = [one for claim in memory.claims or () for one in claim.proof]
    cited = [proof for one in at.item.evidence for proof in one.proofs] if at.item else own
    choices: list[Choice[Memory | Excerpt]] = [
        Choice(
            proofs.name_of(proof),
            [Option("enter", "open the code", excerpt)],
            preview=partial(Group, *proofs.code(proof, excerpt, "match")),
        )
        for proof in dict.fromkeys(cited)
        if (excerpt := ui.brain.proofs.excerpt(memory, proof))
    ]
    if not choices:
        return memory
    itself: Choice[Memory | Excerpt] = Choice(
        memory_view.name_of(memory),
        [Option("enter", "edit the memory", memory)],
        preview=partial(rendered, memory.content),
    )
    return await ui.ask(
        Picker("Open in your editor", [*choices, itself] if at.item else [itself, *choices], layout="below")
    )


def _edit_and_scan(ui: Ui, path: Path, line: int | None) -> WriteStep:
    if failure := own_editor.run(ui, path, line):
        raise BrainError(failure)

    def scan() -> Receipt:
        ui.brain.scan()
        return Receipt(f"Checked {path.name} again", undoable=False)

    return WriteStep(scan)


async def _edit_file(ui: Ui, memory: Memory, path: Path, row: int) -> Intent:
    brain, row = ui.brain, min(row, memory.content.count("\n"))
    data, line = await ui.read(lambda: (path.read_bytes(), brain.line_of(memory, row)))
    if failure := own_editor.run(ui, path, line):
        raise BrainError(failure)

    def sync() -> Receipt:
        if path.exists() and path.read_bytes() == data:
            return Receipt(f"Nothing changed in {path.name}", undoable=False)
        result = brain.advice.note_edit(path, data)
        return Receipt(f"Edited {path.name}", notes=result.notes)

    return WriteStep(sync)
