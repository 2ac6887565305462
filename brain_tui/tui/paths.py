"""What a path that is being typed names, and what it could become."""

import os
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain_tui.config import expanded
from brain_tui.text.literal import one_line


class Completions(NamedTuple):
    named: str
    """What was typed, if there is such a file or folder."""
    longer: Sequence[str]
    """The other paths that start with it. A folder ends in a slash."""
    problem: str = ""

    @property
    def every(self) -> list[str]:
        return [self.named, *self.longer] if self.named else list(self.longer)

    @property
    def completed(self) -> str:
        """As far as they agree, as in a shell."""
        is_opened = self.named.endswith(("/", os.sep)) and all(
            one.startswith(self.named) for one in self.longer
        )
        return os.path.commonprefix(self.longer if is_opened and self.longer else self.every)  # noqa: RUF071


def path_of(typed: str) -> Path:
    return Path(os.path.abspath(expanded(typed)))  # noqa: PTH100  # Path.absolute keeps `..`.


def names_in(folder: Path) -> list[str]:
    """In order, hidden ones last. A name that cannot be typed is left out."""
    with os.scandir(folder) as entries:
        names = [entry.name + os.sep * _is_folder(entry) for entry in entries]
    typable = (name for name in names if one_line(name) == name)
    return sorted(typable, key=lambda name: (name.startswith("."), name.casefold()))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def matches(typed: str, list_folder: Callable[[Path], list[str]] = names_in) -> Completions:
    """A path that was pasted with a shell's quotes or backslashes is understood too."""
    found = _matches(typed, list_folder)
    if not found.every:
        with suppress(ValueError):
            if (again := _matches(" ".join(shlex.split(typed)) or typed, list_folder)).every:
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
