"""Editing in a person's own editor: a synced memory in its file, any other as a draft."""

from functools import partial
from pathlib import Path

from brain_tui.brain import Brain
from brain_tui.model.errors import BrainError
from brain_tui.model.memory import Memory
from brain_tui.sync import SyncReport
from brain_tui.tui import own_editor
from brain_tui.tui.intents import Intent, Receipt, Selection, Write
from brain_tui.tui.ui import Ui


async def edit(ui: Ui, at: Selection) -> Intent:
    memory = await ui.read(partial(ui.brain.show, at.memory_id))
    if memory.synced and memory.source:
        return await _edit_file(ui, memory, Path(memory.source), at.text_row or 0)
    if failure := own_editor.run(ui, await ui.read(partial(ui.brain.open_draft, memory))):
        raise BrainError(f"{failure} Nothing was saved, and the draft is kept.")
    return Write(lambda: Receipt.of(ui.brain.save_draft(memory), unmarks=False))


async def _edit_file(ui: Ui, memory: Memory, path: Path, row: int) -> Intent:
    brain, row = ui.brain, min(row, memory.content.count("\n"))
    data, line, before = await ui.read(
        lambda: (path.read_bytes(), brain.line_of(memory, row), _memories_in(brain, path))
    )
    if failure := own_editor.run(ui, path, line):
        raise BrainError(failure)

    def sync() -> Receipt:
        report = brain.sync.run()
        if path.exists() and path.read_bytes() == data:
            return Receipt(f"Nothing changed in {path.name}", undoable=False, notes=report.errors)
        # Counted here, because the sync in the background may have been first.
        after = _memories_in(brain, path)
        own = SyncReport(
            added=len(after.keys() - before.keys()),
            updated=sum(before[key] != after[key] for key in before.keys() & after.keys()),
            archived=len(before.keys() - after.keys()),
            conflicts=report.conflicts,
        )
        outcome = own.message if own.changed else "No memory changed"
        return Receipt(
            f"Edited {path.name}. {outcome}", undoable=False, notes=report.errors + report.warnings
        )

    return Write(sync)


def _memories_in(brain: Brain, path: Path) -> dict[str, object]:
    """What the file says of each, by id."""
    found = (memory for memory in brain.list("is:synced") if memory.source == str(path))
    return {memory.id: (memory.content, memory.title, memory.summary, memory.type) for memory in found}
