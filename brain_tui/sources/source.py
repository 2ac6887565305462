"""A file or folder under examination. Each view of it is worked out once, when a format first asks."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from brain_tui.markdown import frontmatter
from brain_tui.markdown.blocks import fenced_lines, fences_in
from brain_tui.model import json_text
from brain_tui.model.caching import cached_property
from brain_tui.model.encoding import Text, decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.vocabulary import MAX_FILE_BYTES
from brain_tui.sources import files
from brain_tui.sources.mapping import Raw, UnitKeys, listed, skipping
from brain_tui.sources.units import Bundle, Unit
from brain_tui.text.secrets import REDACTED, redact

_SAMPLE = 25
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"]|\]\s*\Z))')
# Our own exports put up to this many levels around a memory's metadata.
_OUR_WRAPPING = 5
_OURS = re.compile(r'"format": *"brain-tui"')


class Source:
    def __init__(self, path: Path, named: bool = True, data: bytes | None = None) -> None:
        """With `data`, nothing is read from `path`, which is then only a name."""
        self.path, self._data = path, data
        self.named = named
        """The user gave this exact path, so a format may recognise it on weaker evidence."""
        self.is_folder = data is None and path.is_dir()
        self.is_a_file = data is None and not self.is_folder
        self.keys = UnitKeys(path if data is None else Path("/", path, digest(data)))
        self.fault: InvalidInput | None = None
        """The parse error, if the file looks like JSON but is not valid."""
        self.warnings: list[str] = []
        self._secrets: list[str] = []
        self._tables: dict[tuple[str, ...], dict[str, list[dict[str, Any]]]] = {}

    def redact(self) -> None:
        """Take the secrets out of the whole text, before it is parsed."""
        text, self._secrets = redact(self.text)
        if self._secrets:
            self.saved = self.saved._replace(text=text)
            for view in ("pasted", "note", "header"):
                vars(self).pop(view, None)

    def mark_secrets(self, units: Iterable[Unit]) -> None:
        for unit in units if self._secrets else ():
            unit.secrets = self._secrets if REDACTED in str(unit.fields) else []

    def bundle(self, format: str) -> Bundle:
        return Bundle(format=format, path=str(self.path))

    @cached_property
    def is_database(self) -> bool:
        return self.is_a_file and files.load(self.path, 16) == b"SQLite format 3\0"

    def tables(self, *names: str) -> dict[str, list[dict[str, Any]]]:
        if self.is_database and names not in self._tables:
            from brain_tui.sources import database

            self._tables[names] = database.tables(self.path, *names)
        return self._tables.get(names, {})

    @cached_property
    def saved(self) -> Text:
        if self.is_folder or self.is_database:
            return Text("")
        saved = decode(_unpacked(files.load(self.path) if self._data is None else self._data))
        self.warnings += saved.warnings
        return saved

    @property
    def text(self) -> str:
        return self.saved.text

    @cached_property
    def pasted(self) -> str:
        """The text without the code fences that a chat puts around data. Its lines keep their numbers."""
        if not self.named or not (fences := fences_in(self.text)):
            return self.text
        lines = self.text.split("\n")
        code = {at for fence in fences for at in fence.code}
        fenced = fenced_lines(self.text)
        kept = "\n".join(line if at in code else "" for at, line in enumerate(lines))
        inside = kept.strip()
        around = "".join(line for at, line in enumerate(lines) if at not in fenced).strip()
        is_data = re.match(r"(?:[-*•\d.]+ )?[\[{]", inside) and not files.is_markdown(self.path.name)
        if not inside or (around and not (is_data and 3 * len(inside) > len(around))):
            return self.text
        self.warnings += ["What stands outside its code fence was left out."] if around else []
        return kept

    @cached_property
    def note(self) -> frontmatter.Parsed:
        return frontmatter.parse(self.text)

    @cached_property
    def header(self) -> Raw:
        return Raw(self.note.values)

    @cached_property
    def document(self) -> Any:
        """The file as one JSON value, or None."""
        meant = _JSON_START.match(self.pasted) or (self.pasted and self.path.suffix.lower() == ".json")
        if not meant or len(self._sampled_lines) > 1:
            return None
        wrapping = _OUR_WRAPPING if _OURS.search(self.pasted, 0, 200) else int(bool(self._sampled_lines))
        try:
            return json_text.loads(self.pasted, wrapping)
        except json_text.TooDeep as error:
            self.fault = error
        except InvalidInput as error:
            self.fault = error
            if not self._sampled_lines and (mended := json_text.mend_cut(self.pasted)):
                with suppress(InvalidInput):
                    value = json_text.loads(mended, wrapping)
                    self.warnings.append("The JSON is cut short; only its whole records were read.")
                    return value
        return None

    @cached_property
    def top(self) -> Raw:
        """The JSON document's own keys."""
        return Raw(self.document if isinstance(self.document, dict) else {})

    @cached_property
    def _sampled_lines(self) -> list[Raw]:
        found: list[Raw] = []
        for at, (_, line) in enumerate(islice(json_text.numbered_lines(self.pasted), _SAMPLE)):
            if at == 0 and (line in ("{", "[") or line.startswith(("[{", "---")) or line.endswith("[")):
                break
            if line[0] == "{" and (found or at == 0 or not files.is_markdown(self.path.name)):
                with suppress(InvalidInput):
                    found.append(Raw(json_text.loads(line, 1)))
        return found

    @property
    def first_rows(self) -> list[Raw]:
        """The first objects of a JSON Lines file, also if it was saved again as an array."""
        items = listed(self.document)[:_SAMPLE] or [self.document]
        return self._sampled_lines or [Raw(item) for item in items if isinstance(item, dict)]

    def listing(self, *keys: str) -> list[Any]:
        """The JSON document's records: a bare array, or the list under one of these keys."""
        return listed(self.document) or listed(self.top.get(*keys))

    def each_row(self, bundle: Bundle, take: Callable[[Raw, str], None]) -> None:
        """Call `take` with each object of a JSON Lines file. A line that fails is recorded as skipped."""
        if not self._sampled_lines and self.document is not None:
            self.each_item(bundle, listed(self.document) or [self.document], take)
            return
        for number, line in json_text.numbered_lines(self.pasted):
            with skipping(bundle, where := f"{self.path}:{number}"):
                take(Raw(json_text.loads(line, 1)), where)

    def each_item(
        self, bundle: Bundle, items: object, take: Callable[[Raw, str], None], noun: str = "item"
    ) -> None:
        for number, item in enumerate(listed(items), 1):
            with skipping(bundle, where := f"{self.path}, {noun} {number}"):
                take(Raw(item), where)

    @cached_property
    def notes(self) -> list["Source"]:
        """A sample of the readable Markdown files directly in this folder."""
        names = [entry.name for entry in files.entries(self.path)] if self.is_folder else []
        names = [name for name in names if files.is_markdown(name) and name.lower() != "readme.md"]
        return list(_readable(self.path / name for name in names[:: len(names) // _SAMPLE + 1]))

    def is_mostly(self, test: Callable[[Raw], bool]) -> bool:
        """Whether this file's frontmatter passes, or that of at least half of this folder's files."""
        if not self.is_folder:
            return test(self.header)
        passed = sum(test(note.header) for note in self.notes)
        if passed == 0 or passed * 2 >= len(self.notes):
            return passed > 0
        # Files with no frontmatter count against a repository's root, but not in a folder of notes alone.
        shown = (entry.name for entry in files.entries(self.path) if not entry.name.startswith("."))
        return passed * 2 >= sum(bool(note.header.rest) for note in self.notes) and all(
            map(files.is_markdown, shown)
        )


def has_keys(items: list[Any], *keys: str) -> bool:
    """Whether one of the first few items is an object with all of these keys."""
    objects = (
        item if isinstance(item, Raw) else Raw(item)
        for item in items[:_SAMPLE]
        if isinstance(item, dict | Raw)
    )
    return any(item.has(*keys) for item in objects)


def _readable(paths: Iterator[Path]) -> Iterator[Source]:
    for path in paths:
        with suppress(InvalidInput, OSError):
            source = Source(path, named=False)
            if not source.is_folder and source.note:
                yield source


def _unpacked(data: bytes) -> bytes:
    """The bytes inside a gzip file (Engram's chunks) or a zip (OpenMemory's backup); else unchanged."""
    if not data.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        return data
    import gzip
    import zipfile
    import zlib

    packed = io.BytesIO(data)
    try:
        with gzip.open(packed) if data[0] == 0x1F else zipfile.ZipFile(packed).open("memories.json") as file:
            inner: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise InvalidInput("It is not text, nor an archive of memories that can be opened.") from None
    files.check_size(len(inner))
    return inner
