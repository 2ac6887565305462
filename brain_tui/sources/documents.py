"""Documents: files such as CLAUDE.md, in which each passage is a memory."""

import re
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from brain_tui.checkout.naming import project_of
from brain_tui.markdown import frontmatter
from brain_tui.markdown.blocks import lines_of
from brain_tui.markdown.conflicts import split_conflict
from brain_tui.markdown.document import (
    NOTHING_KNOWN,
    Known,
    Passage,
    entries_of,
    passage_between,
    passages_of,
)
from brain_tui.model.bookkeeping import INDEX_FORMAT
from brain_tui.model.encoding import Text
from brain_tui.model.errors import InvalidInput
from brain_tui.sources import files, memory_index
from brain_tui.sources.known_places import INSTRUCTIONS
from brain_tui.sources.mapping import Raw, UnitKeys, adapt, listed, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Location, Unit

_SUFFIXES = (".md", ".markdown", ".mdc", ".txt", "")
_AGENT_FILE = re.compile(r"(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md")
_CODEX_HEADINGS = ("keywords", "rollout_summary_files")
_CODEX_LINES = re.compile(r"v\d+$|(?:scope|applies_to):")
_CODEX_FOLDER = re.compile(r"applies_to:.*?\bcwd=([^;,\n]+)")


class Document:
    """One reading of a document."""

    def __init__(self, location: Location, saved: Text, known: Known = NOTHING_KNOWN) -> None:
        self.location, self.saved, self.lines = location, saved, lines_of(saved.text)
        if "<<<<<<<" in saved.text and split_conflict(saved.encode(saved.text)):
            raise InvalidInput("It holds git conflict markers. Settle them first.")
        self._note = frontmatter.parse(saved.text)
        self.separator = "§" if location.format == "hermes" else ""
        self._first = len(lines_of(saved.text[: self._note.body_at]))
        if self.separator:
            every = entries_of(saved.text, self.separator)
        else:
            every = passages_of(saved.text, self._first, known)
        self.passages = [passage for passage in every if not self._is_bookkeeping(passage)]

    def between(self, start: int, end: int) -> Passage | None:
        """These lines as one passage, if they can be one and leave the others whole."""
        if self.separator:
            return next((one for one in self.passages if (one.start, one.end) == (start, end)), None)
        passage = passage_between(self.saved.text, self._first, start, end)
        return passage if passage and not self._is_bookkeeping(passage) else None

    def _is_bookkeeping(self, passage: Passage) -> bool:
        if self.location.format == "codex-memory":
            under_one = any(frame.text.lower() in _CODEX_HEADINGS for frame in passage.frames)
            return under_one or bool(_CODEX_LINES.match(passage.text))
        if self.location.format != INDEX_FORMAT or not memory_index.only_lists_notes(passage.text):
            return False
        # A line whose note is missing is all that is left of it, so it can be reviewed and cut.
        folder = self.location.path.parent
        return any(memory_index.lists_a_note_in(folder, line) for line in passage.text.split("\n"))

    @cached_property
    def scope(self) -> str | None:
        """The paths that a rule is for, else the folder of a document below the top of its checkout."""
        paths = Raw(self._note.values).get("paths", "globs", "applyTo")
        return ", ".join(map(str, listed(paths) or filter(None, [paths]))) or self.location.scope

    def record(self, passage: Passage, key: str) -> Unit:
        location = self.location
        given: dict[str, Any] = {
            "content": passage.text,
            "context": passage.context,
            "project": self._project_of(passage),
            "scope": self.scope,
            "tier": "semantic" if location.format == INSTRUCTIONS and location.when else None,
        }
        heading = next((frame.text for frame in reversed(passage.frames) if frame.level), None)
        where = f"{location.path}:{passage.start + 1}"
        record = adapt(key, where, given, self._note.values, {"heading": heading})
        record.document, record.line = str(location.path), passage.start + 1
        return record

    def date_of(self, passage: Passage) -> datetime:
        """When its newest line was committed, else when the file was saved."""
        filled = (at for at in range(passage.start, passage.end) if self.lines[at].strip())
        return max(self._dates.get(at) or self._saved_at for at in filled)

    @cached_property
    def _dates(self) -> dict[int, datetime]:
        from brain_tui.checkout import git

        return git.line_dates(self.location.path, self.lines)

    @cached_property
    def _saved_at(self) -> datetime:
        return files.modified(self.location.path.stat())

    def _project_of(self, passage: Passage) -> str | None:
        """Codex keeps all projects in one file, and names the folder at the top of each group."""
        if self.location.format == "codex-memory" and passage.frames:
            group = "".join(self.lines[passage.frames[0].end : passage.start])
            if (found := _CODEX_FOLDER.search(group)) and re.match(r"[/~]|[A-Za-z]:", found[1]):
                return project_of(Path(found[1].strip().replace("\\", "/")))
        return self.location.project


def recognises(source: Source) -> bool:
    """Inside a folder only the files that agents load count, or every README would be imported."""
    if source.path.suffix.lower() not in _SUFFIXES:
        return False
    if _AGENT_FILE.fullmatch(source.path.name) or (source.named and source.path.suffix == ".mdc"):
        return True
    return source.named and any(passage.marker for passage in passages_of(source.note.body))


def read(source: Source, location: Location | None = None) -> Bundle:
    location = location or Location(source.path, INSTRUCTIONS)
    bundle = source.bundle(location.format)
    add_passages(bundle, source, location)
    return bundle


def add_passages(bundle: Bundle, source: Source, location: Location) -> None:
    document, keys = Document(location, source.saved), UnitKeys(source.path)
    bundle.documents.append(str(source.path))
    for passage in document.passages:
        with skipping(bundle, f"{source.path}:{passage.start + 1}"):
            record = document.record(passage, keys.of(passage.text))
            record.fields["created"] = document.date_of(passage)
            bundle.records.append(record)
