"""A text area for Markdown."""

import re
from itertools import count

from rich.text import Text
from textual.message import Message
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from brain_tui.markdown.blocks import fences_in
from brain_tui.model.caching import cached_property
from brain_tui.text.literal import printable
from brain_tui.tui.widgets.themed import console_of

_SHAPES_BLOCKS = re.compile(r"```|~~~|[<>|]")
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s|$)")
_MARKS = re.compile(
    r"(?P<accent>^[ \t]*(?:[-*+•]|\d{1,9}[.)])(?=\s|$))"
    r"|(?P<secondary>``.+?``|`[^`]+`)"
    r"|(?P<bold>\*\*[^\s*].*?\*\*)"
    r"|(?P<underline>\[[^][]+\](?=\()|https?://[^\s<>)]+)"
    r"|(?P<muted>(?<=\])\([^()]*\)|^ {0,3}>)"
)
"""Each group is named after its style."""
_LONGEST_HIGHLIGHTED = 4_000
"""The longest line that is highlighted. A line is drawn anew for each row that it wraps to."""
_SEPARATORS = {"\u2028": "␤", "\u2029": "␤"}
_PRIVATE_USE = 0xF0000


class Editor(TextArea):
    """Highlights Markdown, opens at a line, and gives back the control characters that it was given."""

    class Placed(Message):
        """The cursor is at its starting place, which is known only once the editor has a size."""

    def __init__(self, text: str, placeholder: str, row: int | None) -> None:
        # TextArea would break lines at some of these, so each has a stand-in while it is edited.
        used = set(text)
        hidden = [char for char in used if char in _SEPARATORS or printable(char) != char]
        unused = (code for code in count(_PRIVATE_USE) if chr(code) not in used)
        self._originals = dict(zip(unused, hidden, strict=False))
        self._pictures = {
            code: _SEPARATORS.get(char) or printable(char) for code, char in self._originals.items()
        }
        super().__init__(
            text.translate({ord(char): code for code, char in self._originals.items()}),
            placeholder=placeholder,
            highlight_cursor_line=False,
            classes="-typed",
        )
        self.match_cursor_bracket = False  # It may search the whole text at each key.
        self._first_row, self._is_placed = row, False

    @property
    def value(self) -> str:
        return self.text.translate(self._originals) if self._originals else self.text

    def on_resize(self) -> None:
        # After TextArea has wrapped the text.
        self.call_next(self.scroll_cursor_visible if self._is_placed else self._place_cursor)

    def _place_cursor(self) -> None:
        wrapped, height = self.wrapped_document, self.size.height
        if self._first_row is not None:
            row = min(self._first_row, self.document.line_count - 1)
            self.move_cursor((row, len(self.document[row])))
            start, end = (wrapped.location_to_offset(place).y for place in ((row, 0), self.cursor_location))
            top = max(min(start, end - height // 4), end - height + 1)
            self.scroll_to(y=top, animate=False, force=True, immediate=True)
        elif wrapped.height <= height:
            self.move_cursor(self.document.end)
        self._is_placed = True
        self.post_message(self.Placed())

    def get_line(self, line_index: int) -> Text:
        line = printable(self.document[line_index].translate(self._pictures))
        text, style = Text(line, end="", no_wrap=True), console_of(self).get_style
        if name := self._fenced.get(line_index) or (_HEADING.match(line) and "heading"):
            text.stylize(style(name))
        elif len(line) <= _LONGEST_HIGHLIGHTED:
            for mark in _MARKS.finditer(line):
                text.stylize(style(mark.lastgroup or ""), *mark.span())
        return text

    @cached_property
    def _fenced(self) -> dict[int, str]:
        """The style of each line of fenced code."""
        rows = ((row, fence) for fence in fences_in(self.value) for row in range(fence.start, fence.end))
        return {row: "secondary" if row in fence.code else "muted" for row, fence in rows}

    def edit(self, edit: Edit) -> EditResult:
        """Apply an edit. Typing words within a line keeps the fences, as a long text is slow to parse."""
        (row, column), fenced = edit.top, vars(self).get("_fenced")
        before, result = self.document[row], super().edit(edit)
        in_words = edit.bottom[0] == row == result.end_location[0] and any(map(str.isalpha, before[:column]))
        if fenced is not None and in_words and not _SHAPES_BLOCKS.search(before + self.document[row]):
            self._fenced = fenced
        return result

    def _build_highlight_map(self) -> None:
        """Forget the fences. TextArea calls this at each edit, undo and redo, and drops its drawn lines."""
        super()._build_highlight_map()
        vars(self).pop("_fenced", None)
        self.refresh()
