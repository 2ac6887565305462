"""Editing in the editor that VISUAL or EDITOR names: a synced memory in its file, any other as a draft."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from rich.console import Group
from textual.app import App

from brain_tui.brain import Brain
from brain_tui.model.errors import BrainError
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Excerpt
from brain_tui.tui.intents import Intent, Receipt, Selection, WriteStep
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views import proofs
from brain_tui.tui.views.markdown import rendered

_FALLBACKS = ("notepad",) if os.name == "nt" else ("sensible-editor", "vim", "nano")
_VI = ("vi", "vim", "nvim", "gvim", "mvim", "nvi", "vimx")
_AT_LINE = {
    **dict.fromkeys(
        (*_VI, "nano", "pico", "emacs", "emacsclient", "micro", "kak", "sensible-editor"),
        ("+{line}", "{path}"),
    ),
    **dict.fromkeys(("code", "code-insiders", "cursor", "codium"), ("--goto", "{path}:{line}")),
    **dict.fromkeys(("subl", "hx", "helix", "zed"), ("{path}:{line}",)),
}
_SETTING = "VISUAL or EDITOR names the editor."


async def edit(ui: Ui, at: Selection) -> Intent:
    if place := next((one for one in (at.item.places if at.item else ()) if not one.memory_id), None):
        if failure := _run_editor(ui, path := Path(place.path or ""), place.line):
            raise BrainError(failure)
        return WriteStep(partial(_rescan, ui.brain, path))
    memory = await ui.read(partial(ui.brain.show, at.memory_id))
    if (chosen := await _what_to_open(ui, at, memory)) is None:
        return None
    if isinstance(chosen, Excerpt):
        line = chosen.first_line + chosen.text.count("\n", 0, chosen.start)
        if failure := _run_editor(ui, Path(chosen.file), line):
            raise BrainError(failure)
        return WriteStep(partial(_rescan, ui.brain, Path(chosen.file)))
    if memory.synced and memory.source:
        return await _edit_file(ui, memory, Path(memory.source), at.text_row or 0)
    if failure := _run_editor(ui, await ui.read(partial(ui.brain.open_draft, memory))):
        raise BrainError(f"{failure} Nothing was saved, and the draft is kept.")
    return WriteStep(lambda: Receipt.of(ui.brain.save_draft(memory), unmarks=False))


async def _what_to_open(ui: Ui, at: Selection, memory: Memory) -> Memory | Excerpt | None:
    """A memory that has proofs in the code offers those too. None if nothing is chosen."""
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


def _rescan(brain: Brain, path: Path) -> Receipt:
    brain.scan()
    return Receipt(f"Checked {path.name} again", undoable=False)


async def _edit_file(ui: Ui, memory: Memory, path: Path, row: int) -> Intent:
    brain, row = ui.brain, min(row, memory.content.count("\n"))
    data, line = await ui.read(lambda: (path.read_bytes(), brain.line_of(memory, row)))
    if failure := _run_editor(ui, path, line):
        raise BrainError(failure)

    def sync() -> Receipt:
        if path.exists() and path.read_bytes() == data:
            return Receipt(f"Nothing changed in {path.name}", undoable=False)
        result = brain.advice.note_edit(path, data)
        return Receipt(f"Edited {path.name}", notes=result.notes)

    return WriteStep(sync)


def editor_command(path: Path, line: int | None) -> list[str]:
    """The command that opens a file in the user's editor, at a line if that editor is known to take one."""
    named = shlex.split(os.environ.get("VISUAL", "")) or shlex.split(os.environ.get("EDITOR", ""))
    words = named or [next(filter(shutil.which, _FALLBACKS), "vi")]
    shape = _AT_LINE.get(Path(words[0]).stem.lower()) if line else None
    return words + [part.format(path=path.absolute(), line=line) for part in shape or ["{path}"]]


def _run_editor(app: App[None], path: Path, line: int | None = None) -> str | None:
    """Wait for the editor, and say what went wrong, if anything did."""
    try:
        words = editor_command(path, line)
    except ValueError as error:
        return f"The editor's command cannot be read: {error}. {_SETTING}"
    with ExitStack() as stack:
        # ctrl+c and ctrl+\ are for the editor. It would inherit SIG_IGN, but not a handler.
        for number in {signal.SIGINT, getattr(signal, "SIGQUIT", signal.SIGINT)}:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        if not app.is_headless:
            stack.enter_context(app.suspend())
        try:
            code = subprocess.call(words)
        except OSError as error:  # Raised through `suspend`, it would leave the UI suspended.
            return f"The editor {words[0]} could not be started: {error.strerror}. {_SETTING}"
    if code < 0:
        return f"The editor {words[0]} was {'interrupted' if code == -signal.SIGINT else 'killed'}."
    return f"The editor {words[0]} exited with code {code}." if code else None
