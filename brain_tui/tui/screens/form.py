"""A form. It stays open when saving fails, and never drops a draft without asking."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from rich.console import RenderableType
from textual import widgets, work
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Input

from brain_tui.model.errors import BrainError
from brain_tui.text.literal import one_line
from brain_tui.tui.screens.dialog import Confirm, Dialog, agreed
from brain_tui.tui.ui import in_thread
from brain_tui.tui.views.formatting import Hint
from brain_tui.tui.widgets.completion import Completer, first_fit
from brain_tui.tui.widgets.editor import Editor

T = TypeVar("T")
Values = dict[str, str]


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    choices: Sequence[str] = ()
    multiline: bool = False
    half: bool = False
    row: int | None = None
    """The line of a multiline text at whose end the cursor starts, from 0."""


class Objection(Exception):
    """Raised by a form's `save` to keep the form open and show why."""

    def __init__(self, shown: RenderableType) -> None:
        self.shown = shown


class Form(Dialog[T]):
    """A form that gives what `save` returns, and stays open if that raises. `save` runs in a thread."""

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        save: Callable[[Values], T | None],
        *,
        note: RenderableType = "",
        preview: Callable[[Values], RenderableType] | None = None,
        verb: str = "save",
    ) -> None:
        self._has_text = any(field.multiline for field in fields)
        super().__init__(title, "-full -writing" if self._has_text else "-small", note)
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-usual")]
        self.note.set_class(preview is not None, "-preview")
        self._fields, self._save, self._preview, self._verb = fields, save, preview, verb
        self._editors = [_editor(field) for field in fields]
        self._at_first = [editor.value for editor in self._editors]

    def body(self) -> ComposeResult:
        texts, small = [], []
        for field, editor in zip(self._fields, self._editors, strict=True):
            label = widgets.Label(field.label, markup=False)
            if field.multiline:
                label.display = sum(other.multiline for other in self._fields) > 1
                texts.append(Vertical(label, editor, classes="field -text"))
            else:
                small.append(Horizontal(label, editor, classes="field -half" if field.half else "field"))
        yield from texts
        if small:
            yield Container(*small, id="fields")

    def opened(self) -> None:
        self.set_focus(self._editors[0])
        for editor in self._editors:
            editor.cursor_blink = False

    def get_ready(self) -> None:
        """Start taking keys, unless an editor has the focus and has yet to place its cursor."""
        if not isinstance(self.focused, Editor):
            self.ready.set()

    def on_editor_placed(self) -> None:
        self.ready.set()

    def hints(self) -> Sequence[Hint]:
        moving = [("tab", "next field")] if len(self._fields) > 1 else []
        return [("ctrl+s" if self._has_text else "enter", self._verb), *moving, ("esc", "cancel")]

    @property
    def values(self) -> Values:
        """Each field's text. An untouched field gives exactly what it was given, control characters too."""
        shown = zip(self._fields, (editor.value for editor in self._editors), self._at_first, strict=True)
        return {field.name: field.value if text == first else text for field, text, first in shown}

    @property
    def _has_draft(self) -> bool:
        return self._has_text and [editor.value for editor in self._editors] != self._at_first

    async def press(self, key: str) -> bool:
        if key == "ctrl+s" or (key == "enter" and isinstance(self.focused, Input)):
            self._complete()
            try:
                self.dismiss(await agreed(self.ui, partial(self._save, self.values)))
            except Objection as objection:
                self.note.show(objection.shown)
        elif key in ("tab", "shift+tab"):
            self._complete()
            at = self._editors.index(self.focused) if self.focused in self._editors else 0
            self.set_focus(self._editors[(at + (1 if key == "tab" else -1)) % len(self._editors)])
        elif key == "escape" and self._has_draft:
            if await self.may_quit():
                self.dismiss(None)
        else:
            return False
        return True

    def _complete(self) -> None:
        """Complete the type and tier fields from their first letters."""
        for field, editor in zip(self._fields, self._editors, strict=True):
            if isinstance(editor, Input) and editor.value and field.name in ("type", "tier"):
                editor.value = first_fit(editor.value, editor.value, field.choices) or editor.value

    async def may_quit(self) -> bool:
        question = Confirm("Discard the draft?", "What you typed has not been saved.", "discard")
        return not self._has_draft or bool(await self.ui.ask(question))

    def on_text_area_changed(self) -> None:
        self._show_preview()

    @work(exclusive=True, exit_on_error=False)
    async def _show_preview(self) -> None:
        if self._preview:
            await asyncio.sleep(0.12)  # For a pause in the typing.
            try:
                self.note.show(await in_thread(partial(self._preview, self.values)))
            except BrainError:
                self.note.show("")  # Half-typed input is no error yet.


def _editor(field: Field) -> Input | Editor:
    if field.multiline:
        return Editor(field.value, field.placeholder, field.row)
    completer = Completer(lambda text: first_fit(text, text, field.choices))
    return Input(one_line(field.value), field.placeholder, suggester=completer, classes="-typed")
