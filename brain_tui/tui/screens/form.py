"""A form. It stays open when saving fails, and never drops a draft without asking."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.timer import Timer
from textual.widgets import Input, Label, TextArea

from brain_tui.model.errors import BrainError
from brain_tui.text.literal import one_line, printable
from brain_tui.tui.screens.base import Dialog
from brain_tui.tui.screens.simple import Confirm
from brain_tui.tui.views.text import Hint
from brain_tui.tui.widgets.completion import Completer, first_fit

Values = dict[str, str]


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    choices: Sequence[str] = ()
    multiline: bool = False
    half: bool = False


class Form(Dialog):
    """`save` is given every value. It may raise, or return something to show, to keep the form open."""

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        save: Callable[[Values], RenderableType | None],
        *,
        note: RenderableType = "",
        preview: Callable[[Values], RenderableType] | None = None,
        verb: str = "save",
    ) -> None:
        self._has_text = any(field.multiline for field in fields)
        super().__init__(title, "" if self._has_text else "-small", note)
        self._fields, self._save, self._preview, self._verb = fields, save, preview, verb
        self._editors = [_editor(field) for field in fields]
        self._at_first = [_text_in(editor) for editor in self._editors]
        self._pause: Timer | None = None

    def body(self) -> ComposeResult:
        with Container(id="fields"):
            for field, editor in zip(self._fields, self._editors, strict=True):
                classes = "field" + " -half" * field.half + " -text" * field.multiline
                yield Horizontal(Label(field.label, markup=False), editor, classes=classes)

    def opened(self) -> None:
        self.set_focus(self._editors[0])
        for editor in self._editors:
            editor.cursor_blink = False
            if isinstance(editor, TextArea):
                editor.move_cursor(editor.document.end)

    def hints(self) -> Sequence[Hint]:
        moving = [("tab", "next field")] if len(self._fields) > 1 else []
        return [("ctrl+s" if self._has_text else "enter", self._verb), *moving, ("esc", "cancel")]

    @property
    def values(self) -> Values:
        """An untouched field gives back exactly what it was given, control characters included."""
        shown = zip(self._fields, map(_text_in, self._editors), self._at_first, strict=True)
        return {field.name: field.value if text == first else text for field, text, first in shown}

    @property
    def _has_draft(self) -> bool:
        return self._has_text and [_text_in(editor) for editor in self._editors] != self._at_first

    def press(self, key: str) -> bool:
        if key == "ctrl+s" or (key == "enter" and isinstance(self.focused, Input)):
            self._complete()
            if (objection := self._save(self.values)) is None:
                self.close()
            else:
                self.note.show(objection)
        elif key in ("tab", "shift+tab"):
            self._complete()
            at = self._editors.index(self.focused) if self.focused in self._editors else 0
            self.set_focus(self._editors[(at + (1 if key == "tab" else -1)) % len(self._editors)])
        elif key == "escape" and self._has_draft:
            self._ask_to_discard(self.close)
        else:
            return False
        return True

    def _complete(self) -> None:
        """A value from a closed set needs only its first letters."""
        for field, editor in zip(self._fields, self._editors, strict=True):
            if isinstance(editor, Input) and editor.value and field.name in ("type", "tier"):
                editor.value = first_fit(editor.value, editor.value, field.choices) or editor.value

    def _ask_to_discard(self, then: Callable[[], None]) -> None:
        self.app.push_screen(
            Confirm("Discard the draft?", "What you typed has not been saved.", "discard", then)
        )

    def may_quit(self) -> bool:
        if self._has_draft:
            self._ask_to_discard(self.app.exit)
        return not self._has_draft

    def on_text_area_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(0.12, self._show_preview)

    def _show_preview(self) -> None:
        if self._preview:
            try:
                self.note.show(self._preview(self.values))
            except BrainError:
                self.note.show("")  # Half-typed input is no error yet.


def _editor(field: Field) -> Input | TextArea:
    if field.multiline:
        return TextArea(
            printable(field.value),
            placeholder=field.placeholder,
            highlight_cursor_line=False,
            classes="-typed",
        )
    completer = Completer(lambda text: first_fit(text, text, field.choices))
    return Input(one_line(field.value), field.placeholder, suggester=completer, classes="-typed")


def _text_in(editor: Input | TextArea) -> str:
    return editor.value if isinstance(editor, Input) else editor.text
