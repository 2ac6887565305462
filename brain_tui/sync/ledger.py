"""A file's lines together with those that were taken out of it, so that each can return to its place."""

import json
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from brain_tui.curation.core import Core
from brain_tui.markdown.blocks import lines_of
from brain_tui.model.ids import digest
from brain_tui.store.private_files import read_if_there
from brain_tui.sync import kept
from brain_tui.text.secrets import redact

_LAYOUTS_KEPT = 100


class Line(msgspec.Struct, omit_defaults=True, eq=False):
    text: str = ""
    """Saved only while the line is hidden. The file has the others, and `crc` finds them there."""
    crc: int = 0
    is_hidden: bool = False
    owners: tuple[str, ...] = ()
    """The memories that were taken out, and that it must be there for when they return."""
    starts: str = ""
    """The memory whose passage starts here."""
    added_for: str = ""
    """The memory that it was added with."""
    is_stand_in: bool = False
    """It does what else the hidden lines of `added_for` did, and goes when they return."""
    parts: str = ""
    """The memory whose new text needed this blank line below it."""
    was_unended: bool = False
    """It ended the file without a line end, before something was put after it."""
    is_loose: bool = False
    """Someone has edited the file since it was hidden, so its place is a good guess."""


class Wording(msgspec.Struct, frozen=True):
    """A passage as its file had it, secrets included."""

    text: str
    lines: list[str]


class Ledger(msgspec.Struct, omit_defaults=True):
    every: list[Line] = []
    wordings: dict[str, dict[str, Wording]] = {}
    """By memory id, and then by the digest of the memory's text."""
    layouts: dict[str, str] = {}
    """Where the blank lines stood in the file's last states, by the digest of all else that it held."""
    made_file: bool = False
    newline: str = "\n"

    @property
    def visible(self) -> list[Line]:
        return [line for line in self.every if not line.is_hidden]

    @property
    def lines(self) -> list[str]:
        return [line.text for line in self.every if not line.is_hidden]

    def hidden_for(self, memory_id: str) -> list[Line]:
        return [line for line in self.every if line.is_hidden and memory_id in line.owners]

    def hide(self, memory_id: str, gone: Iterable[Line], needed: Iterable[Line] = ()) -> None:
        for line in (gone := list(gone)):
            line.is_hidden = True
        for line in (*gone, *needed):
            line.owners += (memory_id,)

    def stand_in(self, memory_id: str, hidden: Line, text: str) -> None:
        self.every.insert(self.every.index(hidden), Line(text, added_for=memory_id, is_stand_in=True))

    def show(self, ids: Collection[str]) -> None:
        self.every = [line for line in self.every if not (line.is_stand_in and line.added_for in ids)]
        for line in self.every:
            if any(owner in ids for owner in line.owners):
                line.is_hidden = line.is_loose = False
                line.owners = tuple(owner for owner in line.owners if owner not in ids)
        self.mend_ends()

    def keep_layout(self, passages: Sequence[str]) -> None:
        """If the file has had this text before, give it the blank lines of then; else note them."""
        filled, gaps = list[Line](), [list[Line]()]
        for line in self.visible:
            if line.text.strip():
                filled.append(line)
                gaps.append([])
            else:
                gaps[-1].append(line)
        state = digest("".join([*passages, *(line.text for line in filled)]))
        now = ["".join(line.text for line in gap) for gap in gaps]
        self.layouts[state] = then = self.layouts.pop(state, "|".join(now))
        self.layouts = dict(list(self.layouts.items())[-_LAYOUTS_KEPT:])
        for at, text in enumerate(then.split("|")):
            if text != now[at]:
                wanted = lines_of(text)
                for line in gaps[at][len(wanted) :]:
                    line.is_hidden = True
                added = [Line() for _ in wanted[len(gaps[at]) :]]
                place = self.every.index(filled[at - 1]) + 1 if at else 0
                self.every[place:place] = added
                for line, blank in zip(added + gaps[at], wanted, strict=False):
                    line.text = blank
        self.release(())

    def release(self, ids: Collection[str]) -> None:
        """Drop the hidden lines that were kept only for these memories."""
        for line in self.every:
            line.owners = tuple(owner for owner in line.owners if owner not in ids)
        self.every = [line for line in self.every if line.owners or not line.is_hidden]

    def forget(self, ids: Collection[str]) -> None:
        """Drop all that is kept of these memories."""
        self.release(ids)
        self.wordings = {name: known for name, known in self.wordings.items() if name not in ids}

    def insert(self, at: int, new: Sequence[Line], *, after_hidden: bool = False) -> None:
        """Before the visible line `at`, and before or after whatever is hidden there."""
        places = [place for place, line in enumerate(self.every) if not line.is_hidden]
        place = [*places, len(self.every)][at] if after_hidden else [-1, *places][at] + 1
        self.every[place:place] = new
        self.mend_ends()

    def rewrite(self, start: int, end: int, texts: Sequence[str]) -> None:
        old = self.visible[start:end]
        new = [Line(text, added_for=old[0].added_for) for text in texts]
        new[0].starts, new[-1].was_unended = old[0].starts, old[-1].was_unended
        place = self.every.index(old[0])
        self.every[place:] = new + [line for line in self.every[place:] if line not in old]
        self.mend_ends()

    def mend_ends(self) -> None:
        *above, last = self.visible or [Line()]
        for line in above:
            if not line.text.endswith("\n"):
                line.text, line.was_unended = line.text + self.newline, True
        if last.was_unended:
            last.text, last.was_unended = last.text.rstrip("\r\n"), False

    def follow(self, texts: Sequence[str]) -> None:
        """Take the file's present lines. Hidden ones stay below the line that was above them."""
        old, below = self.visible, dict[Line | None, list[Line]]()
        above = None
        for line in self.every:
            if line.is_hidden:
                below.setdefault(above, []).append(line)
            else:
                above = line
        changes = Levenshtein.opcodes([line.crc for line in old], list(map(_crc, texts))).as_list()
        self.every = list(below.get(None, ()))
        for tag, start, end, first, last in changes:
            if tag == "equal":
                for line, text in zip(old[start:end], texts[first:last], strict=True):
                    line.text = text
                    self.every += [line, *below.get(line, ())]
            else:
                self.every += map(Line, texts[first:last])
                self.every += (hidden for line in old[start:end] for hidden in below.get(line, ()))
        if any(change[0] != "equal" for change in changes):
            self.layouts = {}
            for line in self.every:
                line.is_loose = line.is_hidden

    def distance_to(self, texts: Sequence[str]) -> int:
        """How many lines differ from those that the file had when this was saved."""
        return Levenshtein.distance([line.crc for line in self.visible], list(map(_crc, texts)))

    def encoded(self) -> bytes:
        saved = [
            replace(line, text="", crc=_crc(line.text)) if line.text and not line.is_hidden else line
            for line in self.every
        ]
        # Unlike msgspec, this writes the stand-ins for bytes that are not UTF-8.
        return json.dumps(msgspec.to_builtins(replace(self, every=saved))).encode()


def _crc(text: str) -> int:
    return zlib.crc32(text.rstrip("\r\n").encode(errors="replace"))


def _paths_for(core: Core, file: Path) -> tuple[Path, Path]:
    """Of its ledger, and of the one that takes over once the file has been written."""
    name = digest(str(file))
    return kept.path_of(core, f"{name}.json"), kept.path_of(core, f"{name}-next.json")


def _read(path: Path) -> Ledger:
    try:
        return msgspec.convert(json.loads(read_if_there(path) or b"{}"), Ledger)
    except ValueError:
        return Ledger()  # What returns is then added under its headings instead.


def load(core: Core, file: Path, lines: Sequence[str], newline: str) -> Ledger:
    path, following = _paths_for(core, file)
    ledger = _read(path)
    if following.exists():
        # A write was cut short, and only the file can tell on which side.
        if (other := _read(following)).distance_to(lines) <= ledger.distance_to(lines):
            ledger = other
            following.replace(path)
        else:
            following.unlink()
    ledger.follow(lines)
    ledger.newline = newline if any(line.endswith("\n") for line in lines[:1]) else ledger.newline
    return ledger


def forget(core: Core, ids: Collection[str]) -> None:
    for path in kept.ledgers(core):
        ledger = _read(path)
        ledger.forget(ids)
        kept.save(path, ledger.encoded())


def forget_secrets(core: Core, ids: Collection[str]) -> None:
    """What held one is dropped, so that it returns as the brain has it."""
    for path in kept.ledgers(core):
        ledger = _read(path)
        hidden = {name: "".join(line.text for line in ledger.hidden_for(name)) for name in ids}
        ledger.release([name for name, text in hidden.items() if redact(text)[1]])
        ledger.wordings = {name: known for name, known in ledger.wordings.items() if name not in ids}
        kept.save(path, ledger.encoded())


def write(core: Core, file: Path, ledger: Ledger, swap: Callable[[], bool]) -> bool:
    """Both ledgers are on disk while the file changes, so that a crash loses no line."""
    path, following = _paths_for(core, file)
    kept.save(following, ledger.encoded())
    is_written = swap()
    with suppress(OSError):  # The next load tells the two apart.
        if is_written:
            following.replace(path)
        else:
            following.unlink()
    return is_written
