"""The runs of lines in which twins differ, and giving one file the other's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from brain_tui.checks.advice import moves
from brain_tui.checks.advice.parts import File
from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import Document
from brain_tui.markdown.numbering import NewLine, renumbered
from brain_tui.model.errors import InvalidInput, WouldChangeMeaning
from brain_tui.text import drift


class Difference(NamedTuple):
    """A run in which twins differ, with an entry per file. A file that lacks it has an empty range there."""

    lines: tuple[range, ...]
    texts: tuple[str, ...]
    """With their secrets redacted."""


class _Part(NamedTuple):
    """A passage, or a line between passages such as a heading, with the blank lines above it."""

    lines: range
    meaning: str
    passage: int | None


class Twins:
    """Two clients' files. Raises OSError or InvalidInput if one cannot be read."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.files = [File(Path(path).parent, Path(path)) for path in paths]
        self._documents = [file.document for file in self.files]
        one, other = ([(own.context, own.text) for own in document.passages] for document in self._documents)
        self._elsewhere = _moved_out(*self.files)
        self.compared = drift.compared(one, other, self._elsewhere)

    def differences(self) -> list[Difference]:
        """The differences in file order, without passages that moved, here or out, or are for one client."""
        if not self.compared:
            return []
        pairs = {(one, other) for one, other in self.compared.differing if None not in (one, other)}
        differing = [{pair[side] for pair in self.compared.differing} - {None} for side in (0, 1)]
        found = []
        paired = [{pair[side] for pair in (*self.compared.same, *pairs)} for side in (0, 1)]
        apart = [own - its for own, its in zip(self._elsewhere, paired, strict=True)]
        for sides in self._runs(pairs):
            if any(part.passage in its for own, its in zip(sides, apart, strict=True) for part in own):
                continue
            lines = tuple(range(own[0].lines.start, own[-1].lines.stop) for own in sides)
            texts = [
                document.passages[part.passage].text
                for document, own, numbers in zip(self._documents, sides, differing, strict=True)
                for part in own
                if part.passage is not None and part.passage in numbers
            ]
            one, other = shown = tuple(map(_shown, self._documents, lines))
            has_passages = texts and (all(lines) or not all(map(drift.is_for_one_client, texts)))
            # A heading alone matters where it turns what stands under it into a prohibition.
            if one != other and (has_passages or (not texts and forbids(one) != forbids(other))):
                found.append(Difference(lines, shown))
        return found

    def _runs(self, pairs: set[tuple[int | None, int | None]]) -> Iterator[tuple[list[_Part], list[_Part]]]:
        """The parts that do not line up. Two passages that are alike are a run of their own."""
        one, other = (
            list(_parts(document, {pair[side]: f"\0{pair}" for pair in pairs}))
            for side, document in enumerate(self._documents)
        )
        matcher = SequenceMatcher(None, [p.meaning for p in one], [p.meaning for p in other], autojunk=False)
        for change, start, stop, other_start, other_stop in matcher.get_opcodes():
            first, second = one[start:stop], other[other_start:other_stop]
            if change == "equal":
                yield from (
                    ([a], [b]) for a, b in zip(first, second, strict=True) if (a.passage, b.passage) in pairs
                )
            elif change == "replace" and _stand_apart(first, second, one[stop : stop + 1]):
                yield from ((first, _nothing(other, other_start)), (_nothing(one, stop), second))
            else:
                yield first or _nothing(one, start), second or _nothing(other, other_start)

    def taking(self, side: int, chosen: Sequence[Difference]) -> bytes:
        """The other file, with this side's lines for each of these differences."""
        source, target = self._documents[side], self._documents[1 - side]
        starts = [{one.start for one in document.passages} for document in (source, target)]
        lines = [NewLine(text, at, at in starts[1]) for at, text in enumerate(target.lines)]
        wanted, saved = Counter(one.text for one in target.passages), self.files[1 - side].saved
        for difference in reversed(chosen):
            given, replaced = difference.lines[side], difference.lines[1 - side]
            for file, own in zip(self.files, difference.lines, strict=True):
                _require_plain(file, own)
            lines[replaced.start : replaced.stop] = [
                NewLine(saved.new(source.lines[at].rstrip("\r\n") + "\n"), None, at in starts[0])
                for at in given
            ]
            wanted.subtract(one.text for one in target.passages if one.start in replaced)
            wanted.update(one.text for one in source.passages if one.start in given)
        ended = (
            line if line.endswith("\n") else line + saved.new("\n") for line in renumbered(target, lines)
        )
        result = target.rewritten("".join(ended))
        meanings = _meanings(source) | _meanings(target)
        if Counter(one.text for one in result.passages) != wanted or not _meanings(result) <= meanings:
            raise WouldChangeMeaning(
                "that would also change a passage beside it", str(self.files[1 - side].path)
            )
        return saved.encode(result.text)


def _moved_out(*files: File) -> list[set[int]]:
    """For each twin, its passages under the headings that were moved out of either, and their pointers."""
    found = [set[int]() for _ in files]
    for title in {section.title for file in files for section in file.sections}:
        for home in moves.homes_for(title, files):
            headings = {one.heading.text for one in home.sections}
            for file, own in zip(files, found, strict=True):
                lines = [one.lines for one in file.sections if one.title == title]
                own |= {
                    number
                    for number, one in enumerate(file.document.passages)
                    if any(one.start in its for its in lines)
                    and headings.intersection([frame.text for frame in one.frames if frame.level][-1:])
                }
    return found


def _meanings(document: Document) -> set[tuple[str, bool]]:
    return {(one.text, forbids(one.context)) for one in document.passages}


def _parts(document: Document, alike: dict[int | None, str]) -> Iterator[_Part]:
    """A document's parts. `alike` has a meaning for each passage that it shares with its counterpart."""
    starts = {one.start: (number, one) for number, one in enumerate(document.passages)}
    done = at = document.top_blocks[0].start
    while at < len(document.lines):
        number, passage = starts.get(at, (None, None))
        text, at = (passage.text, passage.end) if passage else (document.lines[at], at + 1)
        if text.strip():
            yield _Part(range(done, at), alike.get(number) or drift.without_clients(text), number)
            done = at


def _stand_apart(first: list[_Part], second: list[_Part], following: list[_Part]) -> bool:
    """Whether a file can have both runs: they are passages under one heading, or whole sections."""
    if all(part.passage is not None for part in (*first, *second)):
        return True
    has_passages = all(any(part.passage is not None for part in run) for run in (first, second))
    return has_passages and all(part.meaning.startswith("#") for part in (first[0], second[0], *following))


def _nothing(parts: Sequence[_Part], at: int) -> list[_Part]:
    """An empty run, before the part with that number."""
    line = parts[at - 1].lines.stop if at else parts[0].lines.start
    return [_Part(range(line, line), "", None)]


def _shown(document: Document, lines: range) -> str:
    return "".join(document.safe[lines.start : lines.stop]).replace("\r\n", "\n").strip("\n")


def _require_plain(file: File, lines: range) -> None:
    document = file.document
    if document.lines[lines.start : lines.stop] != document.safe[lines.start : lines.stop]:
        raise InvalidInput(f"That part of {file.name} holds a secret or private text. Edit it in the file.")
    if lines and file.is_generated(lines):
        raise InvalidInput(f"A tool writes that part of {file.name}, so it was left as it is.")
