"""Documents: files such as CLAUDE.md, in which each passage is a memory."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from brain_tui.markdown import frontmatter
from brain_tui.markdown.blocks import lines_of
from brain_tui.markdown.conflicts import split_conflict
from brain_tui.markdown.document import FindSecrets, Passage, parsed, passages_of
from brain_tui.model.bookkeeping import INDEX_FORMAT, INSTRUCTIONS
from brain_tui.model.caching import cached_property
from brain_tui.model.encoding import Text, decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.json_text import TooDeep
from brain_tui.model.memory import Audience
from brain_tui.model.vocabulary import MAX_NESTING, REDACTED
from brain_tui.repository.naming import checkout_of
from brain_tui.sources import files, memory_index
from brain_tui.sources.mapping import Raw, UnitKeys, listed, storable
from brain_tui.sources.modes import mode_of
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Location, Unit
from brain_tui.text.secrets import redact, spans_in, unclosed_private

_SUFFIXES = (".md", ".markdown", ".mdc", ".txt", "")
_AGENT_FILE = re.compile(r"(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md")
_CODEX_HEADINGS = ("keywords", "rollout_summary_files")
_CODEX_LINES = re.compile(r"v\d+$|(?:scope|applies_to):")
_CODEX_FOLDER = re.compile(r"applies_to:.*?\bcwd=([^;,\n]+)")


class DocumentFile:
    """A document as its tool means it: which passages are memories, and what holds for them all."""

    def __init__(self, place: Location, saved: Text, find_secrets: FindSecrets = spans_in) -> None:
        self.place, self.saved = place, saved
        if "<<<<<<<" in saved.text and split_conflict(saved.encode(saved.text)):
            raise InvalidInput("It holds git conflict markers. Settle them first.")
        header = saved.text[: frontmatter.parse(saved.text).body_at]
        self._values = frontmatter.parse(redact(header)[0]).values
        self._is_always = mode_of(place.path, header) == "always"
        separator = "§" if place.format == "hermes" else ""
        self.document = parsed(saved.text, find_secrets, len(lines_of(header)), separator)
        if any(block.depth > MAX_NESTING for block in self.document.blocks):
            raise TooDeep

    @cached_property
    def passages(self) -> list[Passage]:
        """The passages that are memories."""
        return [
            one for one in self.document.passages if one.text != REDACTED and not self._is_bookkeeping(one)
        ]

    def _is_bookkeeping(self, passage: Passage) -> bool:
        if self.place.format == "codex-memory":
            under_one = any(frame.text.lower() in _CODEX_HEADINGS for frame in passage.frames)
            return under_one or bool(_CODEX_LINES.match(passage.text))
        if self.place.format != INDEX_FORMAT or not memory_index.only_lists_notes(passage.text):
            return False
        # A line whose note is missing is all that is left of it, so it can be reviewed and cut.
        return any(
            memory_index.lists_a_note_in(self.place.path.parent, line) for line in passage.text.split("\n")
        )

    @cached_property
    def scope(self) -> str | None:
        """The paths that a rule is for, else the folder of a document below the top of its checkout."""
        paths = Raw(self._values).get("paths", "globs", "applyTo", "fileMatchPattern")
        if self.place.path.suffix != ".mdc" and self._is_always:
            return self.place.scope
        return ", ".join(map(str, listed(paths) or filter(None, [paths]))) or self.place.scope

    @cached_property
    def audience(self) -> Audience | None:
        own = self.place.audience
        return own and replace(own, is_at_start=own.is_at_start and self._is_always)

    def passage_near(self, line: int) -> int:
        """The number of the passage that answers for a line: the one on it, else the next, else the last."""
        return min(bisect_right(self.passages, line, key=lambda one: one.end), len(self.passages) - 1)

    def units(self) -> list[Unit]:
        place, keys, secrets = self.place, UnitKeys(self.place.path), defaultdict(list)
        for line, kind in self.document.secrets:
            if line not in self.document.private:
                secrets[self.passage_near(line)].append(kind)
        shared: dict[str, Any] = {"scope": self.scope, "project": place.project}
        metadata, units = storable(dict(self._values), []), []
        for number, passage in enumerate(self.passages):
            heading = next((frame.text for frame in reversed(passage.frames) if frame.level), None)
            about = metadata | {"heading": heading} if heading else metadata
            own = {"content": passage.text, "context": passage.context, "metadata": about}
            units.append(
                Unit(
                    key=keys.of(passage.text),
                    where=f"{place.path}:{passage.start + 1}",
                    fields={name: value for name, value in (shared | own).items() if value},
                    digest=digest(passage.text),
                    secrets=secrets.get(number, []),
                    document=str(place.path),
                    lines=range(passage.start, passage.end),
                    is_step=passage.is_step,
                    audience=self.audience,
                    checkout=self._checkout_for(passage),
                )
            )
        return units

    def _checkout_for(self, passage: Passage) -> Path | None:
        """The checkout of a passage in Codex's one file for all projects, which names it above each group."""
        if self.place.format == "codex-memory" and passage.frames:
            group = "".join(self.document.safe[passage.frames[0].end : passage.start])
            if (found := _CODEX_FOLDER.search(group)) and re.match(r"[/~]|[A-Za-z]:", found[1]):
                return checkout_of(Path(found[1].strip().replace("\\", "/")))
        return None


def recognises(source: Source) -> bool:
    """Whether a source is a document. In a folder only agents' files count, or every README would come in."""
    if source.path.suffix.lower() not in _SUFFIXES:
        return False
    if _AGENT_FILE.fullmatch(source.path.name) or (source.named and source.path.suffix == ".mdc"):
        return True
    return source.named and any(passage.marker for passage in passages_of(source.note.body))


def read(source: Source, place: Location | None = None) -> Bundle:
    place = place or Location(source.path, INSTRUCTIONS)
    file = DocumentFile(place, source.saved)
    bundle = Bundle(
        format=place.format, path=str(source.path), units=file.units(), documents=[str(source.path)]
    )
    if file.document.secrets and not file.passages:
        line, kind = file.document.secrets[0]
        if line not in file.document.private:
            bundle.warnings.append(f"{source.path}:{line + 1} holds a secret ({kind}).")
    if hidden := unclosed_private(file.saved.text):
        bundle.warnings.append(f"{source.path}:{hidden[0]} never closes <private>, so the rest is not read.")
    return bundle


def date(units: Iterable[Unit]) -> None:
    """Date each passage by its newest line: when that was committed, else when its file was saved."""
    from brain_tui.repository import git

    by_document = defaultdict(list)
    for unit in (unit for unit in units if unit.document):
        by_document[Path(str(unit.document))].append(unit)
    for path, own in by_document.items():
        lines, saved = lines_of(decode(files.load(path)).text), files.modified(path.stat())
        dates = git.line_dates(path, lines)
        for unit in own:
            filled = [at for at in unit.lines if "".join(lines[at : at + 1]).strip()]
            unit.is_committed = all(at in dates for at in filled)
            unit.fields["created"] = max((dates.get(at, saved) for at in filled), default=saved)
