"""What undo needs to give a file back its bytes. It may hold secrets, so it lies apart, in `kept/`."""

import json
import re
import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path

import msgspec
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from brain_tui.curation.core import Core
from brain_tui.markdown.blocks import MARKER, lines_of
from brain_tui.markdown.document import Document
from brain_tui.markdown.revision import Line, Revision
from brain_tui.model.ids import digest
from brain_tui.store.private_files import make_private_folder, read_if_there, write_atomic

_PATCHES_KEPT = 2_000
_NO_WORD = re.compile(r"[\W_]+")


class Wording(msgspec.Struct, frozen=True):
    """The lines of a passage that held a secret, as its file had them."""

    lines: list[str]


class Patch(msgspec.Struct, frozen=True):
    """How to take back one write."""

    after: str
    before: str
    """Digests of the file's text. `before` is empty if there was no file."""
    meaning: str
    """A digest of the passages that it had before."""
    edits: list[tuple[int, int, str]]
    owners: list[str]


class Saved(msgspec.Struct, omit_defaults=True):
    every: list[Line] = []
    wordings: dict[str, dict[str, Wording]] = {}
    """By memory id, and then by the digest of the memory's text."""
    patches: list[Patch] = []
    contexts: dict[str, str | None] = {}
    """By memory id, what a passage stood under when it was cut."""


class Ledger:
    """A document's lines with those that were cut from it, and the writes since anyone else changed it."""

    def __init__(self, core: Core, file: Path, document: Document) -> None:
        self._path, self._document = path_of(core, file), document
        self._saved, now = _read(self._path), digest(document.text)
        # The ledger is saved first, so the last write may never have been made.
        self._is_ahead = any(last.before == now != last.after for last in self._saved.patches[-1:])
        if self._is_ahead:
            self._saved = _read(_previous(self._path))
        if self._saved.patches and self._saved.patches[-1].after != now:
            self._saved.patches = []
        self._saved.every = _aligned(self._saved.every, document)
        self._owners = {owner for line in self._saved.every if line.is_hidden for owner in line.owners}

    def holds(self, memory_id: str) -> bool:
        return memory_id in self._owners

    @property
    def contexts(self) -> dict[str, str | None]:
        return self._saved.contexts

    def copy_of_lines(self, without: Collection[str]) -> list[Line]:
        """The lines for a revision, without those that are hidden only for these memories."""
        lines = (
            replace(line, owners=[one for one in line.owners if one not in without])
            for line in self._saved.every
        )
        return [line for line in lines if line.owners or not line.is_hidden]

    def wording(self, memory_id: str, text: str) -> list[str] | None:
        known = self._saved.wordings.get(memory_id, {}).get(digest(text))
        return known.lines if known else None

    def keep_wording(self, memory_id: str, text: str, lines: list[str]) -> None:
        self._saved.wordings.setdefault(memory_id, {})[digest(text)] = Wording(lines)

    def close(self, revision: Revision, owners: list[str], *, is_absent: bool) -> Document | None:
        """The document to write for a finished revision; None for no file.

        If the file had these very passages before one of our writes, it gets the layout of then back.
        """
        before, saved, text = self._document, self._saved, revision.document.text
        meaning, is_gone = _meaning(revision.document), False
        saved.every = revision.lines
        if matches := [at for at, patch in enumerate(saved.patches) if patch.meaning == meaning]:
            text, is_gone = before.text, not saved.patches[matches[-1]].before
            for patch in reversed(saved.patches[matches[-1] :]):
                text = _patched(text, patch.edits)
            if text != revision.document.text:
                saved.every = _aligned(_without_texts(saved.every), before.rewritten(text))
        patch = Patch(
            digest(text),
            "" if is_absent else digest(before.text),
            _meaning(before),
            _edits(text, before.text),
            owners,
        )
        saved.patches = [*saved.patches[1 - _PATCHES_KEPT :], patch]
        return None if is_gone or (is_absent and not text) else before.rewritten(text)

    def save(self) -> None:
        if not self._is_ahead and (data := read_if_there(self._path)):
            write_atomic(_previous(self._path), data)
        _write(self._path, replace(self._saved, every=_without_texts(self._saved.every)))


def path_of(core: Core, file: Path) -> Path:
    return _folder(core) / f"{digest(str(file))}.json"


def _previous(path: Path) -> Path:
    return path.with_suffix(".old")


def _folder(core: Core) -> Path:
    return core.store.folder / "kept"


def _read(path: Path) -> Saved:
    try:
        return msgspec.convert(json.loads(read_if_there(path) or b"{}"), Saved)
    except ValueError:
        return Saved()  # What returns is then added under its headings instead.


def _write(path: Path, saved: Saved) -> None:
    make_private_folder(path.parent)
    # Unlike msgspec, this writes the stand-ins for bytes that are not UTF-8.
    write_atomic(path, json.dumps(msgspec.to_builtins(saved)).encode())


def _meaning(document: Document) -> str:
    return digest("\0".join(f"{one.context}\0{one.text}" for one in document.passages))


@lru_cache(maxsize=2**16)
def _fingerprint(line: str) -> int:
    """A checksum of a line that survives restyling and renumbering. It is 0 for a blank line."""
    marker = MARKER.match(line)
    words = _NO_WORD.sub("", line[marker.end() if marker else 0 :]) or line.strip()
    return zlib.crc32(words.encode(errors="replace"))


def _without_texts(lines: Sequence[Line]) -> list[Line]:
    """The lines with a fingerprint in place of each visible text, which the file itself holds."""
    return [
        replace(line, text="", starts="", crc=_fingerprint(line.text))
        if line.text and not line.is_hidden
        else line
        for line in lines
    ]


def _aligned(saved: Sequence[Line], document: Document) -> list[Line]:
    """A document's present lines, with each hidden line below the one that it was below."""
    old, texts = [line for line in saved if not line.is_hidden], document.lines
    lines = list(map(Line, texts))
    if len(old) == len(saved) and not any(line.owners or line.is_stand_in for line in old):
        return lines
    now_at, before, after = list(range(len(old))), [line.crc for line in old], list(map(_fingerprint, texts))
    is_unchanged = before == after
    for tag, start, end, first, last in Levenshtein.opcodes(before, after).as_list():
        for at in range(start, end):
            now_at[at] = min(first + at - start, last - 1)
            if tag == "equal" or end - start == last - first:
                lines[now_at[at]] = replace(
                    old[at], text=texts[now_at[at]], is_stand_in=old[at].is_stand_in and tag == "equal"
                )
    # Someone may have wrapped the passage above anew, and nothing may return into the middle of it.
    ends = {
        at: one.end - 1
        for one in ([] if is_unchanged else document.top_blocks)
        for at in range(one.start, one.end)
    }
    newlines = {line[len(line.rstrip("\r\n")) :] for line in texts} - {""}
    hidden: dict[int, list[Line]] = {}
    above, place = (ends.get(at, at) for at in now_at), -1
    for line in saved:
        if not line.is_hidden:
            place = next(above)
            continue
        if len(newlines) == 1 and line.text.endswith("\n"):
            line.text = line.text.rstrip("\r\n") + min(newlines)
        hidden.setdefault(place, []).append(line)
    return [
        *hidden.get(-1, ()),
        *(one for at, line in enumerate(lines) for one in (line, *hidden.get(at, ()))),
    ]


def _edits(new: str, old: str) -> list[tuple[int, int, str]]:
    """The edits from one text to another, with no word of a line that was only renumbered or indented."""
    ours, theirs = lines_of(new), lines_of(old)
    offsets, edits = [0, *accumulate(map(len, ours))], []
    for tag, start, end, first, last in Levenshtein.opcodes(
        list(map(_fingerprint, ours)), list(map(_fingerprint, theirs))
    ).as_list():
        if tag != "equal":
            edits.append((offsets[start], offsets[end], "".join(theirs[first:last])))
            continue
        for at, line in enumerate(theirs[first:last], start):
            if line != ours[at]:
                head = len(commonprefix([line, ours[at]]))  # noqa: RUF071
                tail = len(commonprefix([line[head:][::-1], ours[at][head:][::-1]]))  # noqa: RUF071
                edits.append((offsets[at] + head, offsets[at + 1] - tail, line[head : len(line) - tail]))
    return edits


def _patched(text: str, edits: Sequence[tuple[int, int, str]]) -> str:
    parts, done = [], 0
    for start, end, old in edits:
        parts += [text[done:start], old]
        done = end
    return "".join(parts) + text[done:]


def save_note(core: Core, memory_id: str, data: bytes) -> None:
    make_private_folder(_folder(core))
    write_atomic(_folder(core) / f"{memory_id}-{digest(data)}.note", data)


def notes_of(core: Core, memory_id: str) -> list[bytes]:
    """The files of a memory that held secrets when they were replaced or removed, newest first."""
    paths = sorted(_folder(core).glob(f"{memory_id}-*.note"), key=lambda path: -path.stat().st_mtime_ns)
    return [path.read_bytes() for path in paths]


def forget(core: Core, ids: Collection[str]) -> None:
    """Drop all that is kept of these memories, and whatever a crash left half written."""
    for path in sorted(_folder(core).glob("*")):
        if path.name.partition("-")[0] in ids or path.name.endswith((".tmp", ".old", "-next.json")):
            path.unlink()
        elif path.suffix == ".json":
            saved = _read(path)
            for line in saved.every:
                line.owners = [owner for owner in line.owners if owner not in ids]
            last = max(
                (at for at, one in enumerate(saved.patches) if any(map(ids.__contains__, one.owners))),
                default=-1,
            )
            saved.every = [line for line in saved.every if line.owners or not line.is_hidden]
            saved.wordings = {name: known for name, known in saved.wordings.items() if name not in ids}
            saved.contexts = {name: known for name, known in saved.contexts.items() if name not in ids}
            _write(path, replace(saved, patches=saved.patches[last + 1 :]))
