"""What the formats of one Markdown file per memory have in common."""

import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain_tui.markdown import frontmatter, frontmatter_edit
from brain_tui.markdown.conflicts import split_conflict
from brain_tui.model.bookkeeping import INDEX_FORMAT
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.sources.mapping import skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Location, Unit
from brain_tui.text.secrets import redact

_NAME_LENGTH = 60
Header = dict[str, Any]


def slug_name(memory: Memory, prefix: str = "") -> str:
    """A file name of lower-case ASCII that ends in the id, so it is unique and never a reserved name."""
    letters = unicodedata.normalize("NFKD", memory.title).encode("ascii", "ignore").decode().lower()
    ending = f"-{memory.id}.md"
    words = prefix + ("-".join(re.findall(r"[a-z0-9]+", letters)) or "memory")
    return words[: _NAME_LENGTH - len(ending)].rstrip("-") + ending


def read_each(
    bundle: Bundle,
    folder: Path,
    names: Iterable[str],
    parse: Callable[[Path, str, bytes], Unit],
    load: Callable[[str], bytes] | None = None,
) -> None:
    """Add a unit for each file, dated by the file if it has no date of its own."""
    for name in names:
        with skipping(bundle, path := f"{folder}{os.sep}{name}"):
            data = load(name) if load else files.load(path)
            if b"<<<<<<<" in data and split_conflict(data):
                raise InvalidInput("It holds git conflict markers. Settle them first.")
            unit = parse(folder, name, data)
            with suppress(FileNotFoundError):  # A file is also parsed before it is first written.
                unit.fields.setdefault("created", files.modified(Path(path).stat()))
            bundle.units.append(unit)


class NoteFolder(ABC):
    """A format of one note per file. A subclass maps headers to fields; listing and editing are shared."""

    name: str
    index_name: str | None = None

    def __init__(self) -> None:
        self._known: dict[Path, tuple[str, str | None]] = {}

    @abstractmethod
    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit: ...

    @abstractmethod
    def header_of(self, memory: Memory) -> Header: ...

    def project_of(self, folder: Path) -> str | None:
        return None

    def is_memory(self, name: str) -> bool:
        return files.is_markdown(name) and name.lower() not in ("readme.md", (self.index_name or "").lower())

    def list_files(self, folder: Path) -> dict[str, os.stat_result]:
        self._known.pop(folder, None)
        found = {}
        try:
            for name, entry in files.files_below(folder):
                if self.is_memory(name):
                    with suppress(FileNotFoundError):
                        found[name] = entry.stat(follow_symlinks=False)
        except OSError as error:
            raise NotFound(f"{error.filename or folder}: {files.cause(error)}") from None
        return found

    def parse(self, folder: Path, name: str, data: bytes) -> Unit:
        if folder not in self._known:  # Too slow to work out for every file; each listing refreshes it.
            self._known[folder] = (str(folder.resolve()), self.project_of(folder))
        resolved, project = self._known[folder]
        saved = decode(data)
        safe, secrets = redact(saved.text)
        note = frontmatter.parse(safe)
        record = self.record(note, f"{resolved}/{name}", f"{folder}{os.sep}{name}")
        text = record.fields["content"]
        if text[:4] in ("---", "---\n") and "\n---" not in text and data.count(b"---") == text.count("---"):
            raise InvalidInput("Its frontmatter is never closed, so it may be half written.")
        record.name, record.digest, record.secrets = name, digest(data), secrets
        record.warnings += saved.warnings + note.warnings
        if project:
            record.fields.setdefault("project", project)
        return record

    def read(self, source: Source) -> Bundle:
        folder = source.path if source.is_folder else source.path.parent
        self._known.pop(folder, None)
        names = list(self.list_files(folder)) if source.is_folder else [source.path.name]
        bundle = source.bundle(self.name)
        notes = (name for name in names if name != self.index_name)
        read_each(bundle, folder, notes, self.parse)
        if self.index_name and (source.is_folder or source.path.name == self.index_name):
            self._add_index(bundle, folder / self.index_name)
        if (
            self.index_name
            and source.is_folder
            and "README.md" not in names
            and (folder / "README.md").exists()
        ):
            bundle.warnings.append(f"{folder / 'README.md'} was left out; name it to import it.")
        return bundle

    def _add_index(self, bundle: Bundle, index: Path) -> None:
        """Add the passages of an index that do more than list a note."""
        from brain_tui.sources import documents

        if index.exists():
            with skipping(bundle, str(index)):
                location = Location(index, INDEX_FORMAT, self.project_of(index.parent))
                passages = documents.read(Source(index), location)
                bundle.units += passages.units
                bundle.documents += passages.documents

    def file_name(self, memory: Memory) -> str:
        return slug_name(memory)

    def render(self, memory: Memory, previous: bytes | None) -> bytes:
        if previous is not None:
            with suppress(InvalidInput):  # An empty or unreadable file has nothing to keep.
                return self._edited(memory, previous)
        return self.compose(memory).encode()

    def compose(self, memory: Memory) -> str:
        return frontmatter_edit.compose(self.header_of(memory), memory.content)

    def _edited(self, memory: Memory, previous: bytes) -> bytes:
        saved = decode(previous)
        note = frontmatter.parse(saved.text)
        stated = self.record(note, "", "")
        text = saved.text
        for path, value in self.changes(memory, stated, note).items():
            text = frontmatter_edit.with_value(saved, text, path, value, remove=value is ...)
        if stated.fields["content"] != memory.content:
            text = frontmatter_edit.with_body(saved, text, memory.content)
        return previous if text == saved.text else saved.encode(text)

    def changes(self, memory: Memory, stated: Unit, note: frontmatter.Parsed) -> dict[tuple[str, ...], Any]:
        """New values by their path in the header; `...` removes one.

        Where a file says nothing the memory holds our own guess, which is no reason to rewrite the file.
        """
        said = {name: value for name, value in stated.fields.items() if value != ()}
        old, new = self.header_of(memory.but(**said)), self.header_of(memory)
        return {(key,): new.get(key, ...) for key in new | old if old.get(key, ...) != new.get(key, ...)}


def read_notes(source: Source, format: str, add: Callable[[Bundle, Source], None]) -> Bundle:
    """Read a note, or all below a folder. `add` appends the units of one note to the bundle."""
    bundle = source.bundle(format)
    notes = [source]
    if source.is_folder:
        notes = [
            Source(Path(entry)) for name, entry in files.files_below(source.path) if files.is_markdown(name)
        ]
    for note in notes:
        with skipping(bundle, str(note.path)):
            first = len(bundle.units)
            note.redact()
            add(bundle, note)
            note.mark_secrets(bundle.units[first:])
            bundle.warnings += [f"{note.path}: {warning}" for warning in note.warnings + note.note.warnings]
            for record in bundle.units[first:]:
                record.fields.setdefault("created", files.modified(note.path.stat()))
    return bundle
