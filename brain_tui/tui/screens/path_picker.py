"""A picker whose field takes a path and completes it. While it is empty, rows can be marked."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.widgets import Input

from brain_tui.config import expanded
from brain_tui.repository import executables
from brain_tui.text.literal import one_line
from brain_tui.tui.screens.picker import Choice, Picker
from brain_tui.tui.views.formatting import Hint, literal

T = TypeVar("T")
_LISTED = 200
_PREVIEW_KEY = "ctrl+p"
_EDITING = ("backspace", "delete", "left", "right")


class Completions(NamedTuple):
    named: str
    """The typed path if it exists, else empty."""
    longer: Sequence[str]
    """The other paths that start with it. A folder ends in a slash."""
    problem: str = ""

    @property
    def every(self) -> list[str]:
        return [self.named, *self.longer] if self.named else list(self.longer)

    @property
    def completed(self) -> str:
        """The longest start that all the matching paths share."""
        is_opened = self.named.endswith(("/", os.sep)) and all(
            one.startswith(self.named) for one in self.longer
        )
        return os.path.commonprefix(self.longer if is_opened and self.longer else self.every)  # noqa: RUF071


def path_of(typed: str) -> Path:
    return Path(os.path.abspath(expanded(typed)))  # noqa: PTH100  # Path.absolute keeps `..`.


def names_in(folder: Path) -> list[str]:
    """A folder's names in order, hidden ones last. A name that cannot be typed is left out."""
    with os.scandir(folder) as entries:
        names = [entry.name + os.sep * _is_folder(entry) for entry in entries]
    typable = (name for name in names if one_line(name) == name)
    return sorted(typable, key=lambda name: (name.startswith("."), name.casefold()))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def matches(typed: str, list_folder: Callable[[Path], list[str]] = names_in) -> Completions:
    """The paths that start with what was typed, which may have a shell's quotes or backslashes."""
    found = _matches(typed, list_folder)
    if not found.every:
        with suppress(ValueError):
            if (again := _matches(" ".join(executables.words(typed)) or typed, list_folder)).every:
                return again
    return found


def _matches(typed: str, list_folder: Callable[[Path], list[str]]) -> Completions:
    start = os.path.basename(typed)  # noqa: PTH119  # Path drops a last slash or dot.
    folder, named = typed.removesuffix(start), typed if os.path.exists(expanded(typed)) else ""  # noqa: PTH110
    if named and start and path_of(named).is_dir():
        named += os.sep
    try:
        names = list_folder(path_of(folder))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Completions("", [], f"{folder} is not a folder.")
    except OSError as error:
        return Completions(named, [], f"{folder or '.'} cannot be read: {error.strerror}.")
    longer = [folder + name for name in names if name.startswith(start) and folder + name != named]
    if not (named or longer):
        return Completions("", [], f"{typed} does not exist.")
    return Completions(named, [] if typed == "~" else longer)


class PathPicker(Picker[T]):
    search: Input

    def __init__(
        self,
        title: str,
        known: Sequence[Choice[T]],
        at_path: Callable[[str], Choice[T]],
        together: Callable[[Sequence[int]], Choice[T]],
        *,
        markable: int,
        search: str,
        empty: str,
    ) -> None:
        """The first `markable` of the `known` rows can be marked; `together` makes them one choice."""
        super().__init__(title, known, search=search, layout="below", empty=empty)
        self._known, self._at_path, self._together, self._markable = known, at_path, together, markable
        self._list_folder = lru_cache(maxsize=4)(names_in)
        self._matches, self._listed = Completions("", []), list[Choice[T]]()
        self._has_moved, self._when_empty = False, self.rows.when_empty
        self.search.select_on_focus = False

    def _catch_up(self) -> None:
        """Show the known rows when the dialog opens. Rows for a typed path come from `_look`."""
        if self._searched is None:
            super()._catch_up()

    def _text_changed(self) -> None:
        self.ui.later(self._look)

    def _find(self, typed: str) -> tuple[Completions, list[Choice[T]]]:
        found = matches(typed, self._list_folder) if typed else Completions("", [])
        return found, [self._at_path(path) for path in found.every[:_LISTED]]

    async def _look(self) -> None:
        """Show the rows for what is typed. The disk is read in a thread, while the keys wait."""
        if not self.is_attached or not self.is_current or (typed := self.search.value) == self._searched:
            return
        self._matches, self._listed = await self.ui.read(partial(self._find, typed))
        self._searched = typed
        problem, more = self._matches.problem, len(self._matches.every) - _LISTED
        self.rows.when_empty = literal(f" {problem}", "warning") if typed else self._when_empty
        self.rows.set_items(self._listed if typed else self._known, follow=False)
        note = problem if self._listed else ""
        if more > 0:
            note = f"and {more:,} more; type on to narrow them"
        self.note.show(literal(note, "warning" if problem else "muted"))
        self._follow_cursor()
        self._has_moved = False

    def _follow_cursor(self) -> None:
        self._has_moved, marked = self._searched != "", len(self.rows.marked)
        self.box.border_subtitle = f"{marked} marked" if marked else ""
        super()._follow_cursor()

    @property
    def _can_mark(self) -> bool:
        return not self._searched and self.rows.cursor < self._markable

    @property
    def _slow_preview(self) -> Callable[[], RenderableType] | None:
        return self._listed[self.rows.cursor].slow_preview if self._listed else None

    @property
    def _choice(self) -> Choice[T] | None:
        marked = [row for row in range(len(self.rows.items)) if self.rows.is_marked(row)]
        return self._together(marked) if marked else super()._choice

    def hints(self) -> Sequence[Hint]:
        hints = [(option.key, option.label) for option in self._options]
        hints += [("space", "mark")] if self._can_mark and self._markable > 1 else []
        hints += [("tab", "complete")] if self._listed else []
        hints += [(_PREVIEW_KEY, "preview")] if self._slow_preview else []
        hints += [("↑ ↓", "move")] if len(self.rows.items) > 1 else []
        return [*hints, ("esc", "unmark" if self.rows.marked else "close")]

    async def press(self, key: str) -> bool:
        if len(key) == 1 or key in _EDITING or (key == "space" and self.search.value):
            return False
        await self._look()
        if key == "tab":
            await self._complete()
        elif key == "space":
            if self._can_mark:
                self.rows.toggle_mark()
            self.rows.move(1)
            self._follow_cursor()
        elif key == "escape" and self.rows.marked:
            self.rows.unmark()
            self._follow_cursor()
        elif key == _PREVIEW_KEY and self._slow_preview:
            self.scroller.show(Text("Reading…", "muted"))
            self._show_preview(self._slow_preview)
        else:
            return key in ("shift+tab", _PREVIEW_KEY) or await super().press(key)
        return True

    async def _complete(self) -> None:
        """Complete the field to the row that the cursor was moved to, else as far as the rows agree."""
        if self._listed:
            found = self._matches
            self.search.value = found.every[self.rows.cursor] if self._has_moved else found.completed
            self.search.cursor_position = len(self.search.value)
            await self._look()
