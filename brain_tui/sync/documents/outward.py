"""Making a document follow what a person did. Only the lines of the passages concerned change."""

from collections.abc import Callable
from functools import partial
from itertools import product

from brain_tui.markdown import rewriting
from brain_tui.markdown.context import forbids, with_context
from brain_tui.markdown.document import Passage
from brain_tui.markdown.rewriting import Addition
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.sources.documents import Document
from brain_tui.sources.memory_index import lists_a_note_in
from brain_tui.sync import disk, ledger
from brain_tui.sync.documents import reading
from brain_tui.sync.documents.file import DocumentFile, agreeing
from brain_tui.sync.ledger import Line, Wording
from brain_tui.text.secrets import unredacted

_DOES_NOT_FIT = "cannot be written without changing the passages around it. Edit the file itself."


class Draft:
    """The document as it will be, with the entries that will then hold."""

    def __init__(self, file: DocumentFile, before: reading.Reading) -> None:
        self._file, self._before = file, before
        self._saved, self.entries = before.document.saved, dict(file.entries)
        self._ledger = ledger.load(file.core, file.path, before.document.lines, self._saved.new("\n"))
        self._ledger.release(before.places)
        self._ledger.made_file |= before.data is None
        starts = {passage.start: name for name, passage in before.places.items()}
        for at, line in enumerate(self._ledger.visible):
            line.starts = starts.get(at, "")

    @property
    def order(self) -> list[str]:
        return [line.starts for line in self._ledger.visible if line.starts]

    @property
    def data(self) -> bytes | None:
        text = "".join(self._ledger.lines)
        return None if self._ledger.made_file and not text else self._saved.encode(text)

    def follow(self, texts: dict[str, str | None], memories: dict[str, Memory]) -> None:
        """Give each memory's passage its text, or take it out. One that does not fit is an error."""
        there = self._before.places
        self._keep_layout()
        self._put_back({name: memories[name] for name, text in texts.items() if text and name not in there})
        present = set(self.order)
        for name, text in texts.items():
            try:
                if text and name in present:
                    self.reword(name, text)
                elif text:
                    self._add(memories[name], text)
            except InvalidInput as error:
                self._file.fail("", error)
        self.cut([name for name, text in texts.items() if not text])
        self._keep_layout()

    def cut_for_good(self, names: list[str]) -> None:
        self.cut(names)
        self._ledger.forget(names)

    def _keep_layout(self) -> None:
        """A blank line inside a passage is part of its text, and no matter of layout."""
        self._ledger.keep_layout([one.text for one in self._places().values() if "\n" in one.text])

    def save(self) -> bool:
        file, old, new = self._file, self._before.data, self.data
        if not (target := file.target):
            raise InvalidInput("It is a link to another file, so it was left as it is.")
        if old is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        swap: Callable[[], bool] = partial(disk.swap, target, old, new)
        return ledger.write(file.core, file.path, self._ledger, swap)

    def _parsed(self, lines: list[str] | None = None) -> Document:
        text = "".join(self._ledger.lines if lines is None else lines)
        return reading.parse(self._file, self._saved._replace(text=text), self.entries.values())

    def _places(self) -> dict[str, Passage]:
        visible = self._ledger.visible
        return {name: one for one in self._parsed().passages if (name := visible[one.start].starts)}

    def _put_back(self, memories: dict[str, Memory]) -> None:
        """Show their hidden lines. Those that would not be the same passage there are given up."""
        hidden = {name: lines for name in memories if (lines := self._ledger.hidden_for(name))}
        if not hidden:
            return
        before = [(line, line.is_hidden, line.owners) for line in self._ledger.every]
        is_guess = any(line.is_loose for lines in hidden.values() for line in lines)
        self._ledger.show(hidden)
        places = self._places()

        def is_intact(name: str) -> bool:
            return name in places and digest(places[name].text) == self.entries[name].name

        fitting = [name for name in hidden if is_intact(name)]
        if is_guess:
            fitting = [n for n in fitting if forbids(places[n].context) == forbids(memories[n].context)]
            fitting = fitting if all(map(is_intact, self._before.places)) else []
        if len(fitting) < len(hidden):
            self._ledger.every = [line for line, _, _ in before]
            for line, is_hidden, owners in before:
                line.is_hidden, line.owners = is_hidden, owners
            self._ledger.show(fitting)
            self._ledger.release(hidden)

    def reword(self, name: str, text: str, *, keep_secrets: bool = True) -> None:
        if not (passage := self._places().get(name)):
            raise InvalidInput(f"The text of {name} {_DOES_NOT_FIT}")
        lines, newline = self._ledger.lines, self._ledger.newline
        own, known = lines[passage.start : passage.end], self._ledger.wordings.get(name, {})
        earlier = known.get(digest(text)) if keep_secrets else None
        raw = earlier.text if earlier else unredacted(text, passage.text) if keep_secrets else text
        if raw == passage.text:
            self._agree(name, passage, text)
            return
        # A list item can hold any text, so it is the last resort.
        options = [rewriting.reworded(lines, passage, raw, newline), rewriting.as_lines(raw, "- ", newline)]
        if earlier and any(wording.lines == own for wording in known.values()):
            options.insert(0, earlier.lines)
        old_gap = [line for line in self._ledger.visible[passage.end : passage.end + 1] if line.parts == name]
        above, below = lines[: passage.start], lines[passage.end + len(old_gap) :]
        for new, gap in product(options, ([], [newline])):
            if placed := self._fitted(above, new, gap + below):
                self._keep(name, passage)
                self._ledger.every = [line for line in self._ledger.every if line not in old_gap]
                self._ledger.rewrite(passage.start, passage.end, new)
                self._ledger.insert(placed.end, [Line(line, parts=name) for line in gap])
                self._agree(name, placed, text)
                return
        raise InvalidInput(f"The text of {name} {_DOES_NOT_FIT}")

    def _fitted(self, above: list[str], new: list[str], below: list[str]) -> Passage | None:
        """The new lines as one passage, if they can be one there."""
        if not "".join(below).strip() and not self._before.document.separator:
            below = ["\n", "A fence that is left open would take this in.\n"]
        lines = _ended([*above, *new, *below], self._ledger.newline)
        return self._parsed(lines).between(len(above), len(above) + len(new))

    def _add(self, memory: Memory, text: str) -> None:
        earlier = self._ledger.wordings.get(memory.id, {}).get(digest(text))
        raw, lines, newline = earlier.text if earlier else text, self._ledger.lines, self._ledger.newline
        at, new, offset = self._addition(memory, raw)
        end = len(new) - (not new[-1].strip())
        options = (new[offset:end], rewriting.as_lines(raw, "- ", newline))
        for own, gap in product(options, (new[end:], [newline])):
            if placed := self._fitted(lines[:at] + new[:offset], own, gap + lines[at:]):
                added = [Line(line, added_for=memory.id) for line in (*new[:offset], *own, *gap)]
                added[offset].starts = memory.id
                # A new section must not take in what may return to the one above it.
                self._ledger.insert(at, added, after_hidden=offset > 1)
                self._agree(memory.id, placed, text)
                return
        raise InvalidInput(f"The text of {memory.id} {_DOES_NOT_FIT}")

    def _addition(self, memory: Memory, text: str) -> Addition:
        document, entry = self._parsed(), self.entries[memory.id]
        lines, newline = document.lines, self._ledger.newline
        if document.separator:
            opening = [document.separator + newline] if document.passages else []
            own = rewriting.as_lines(with_context(memory.context, text), "", newline)
            return Addition(len(lines), opening + own, len(opening))
        neighbour = self._places().get(entry.follows or entry.heir_of or "")
        if neighbour and forbids(neighbour.context) == forbids(memory.context):
            return rewriting.after(lines, neighbour, text, newline)
        return rewriting.under(lines, document.passages, memory.context, text, newline)

    def cut(self, names: list[str]) -> None:
        if not names:
            return
        places, visible = self._places(), self._ledger.visible
        cutter = rewriting.Cutter(self._ledger.lines, self._before.document.separator)
        for name in names:
            if passage := places.get(name):
                self._keep(name, passage, [line.text for line in visible])
                gone = self._lines_of(passage, visible, cutter)
                needed = cutter.needed_by(passage)
                self._ledger.hide(name, (visible[at] for at in gone), (visible[at] for at in needed))
            self.entries[name] = agreeing(self.entries[name], None, None)
        self._ledger.mend_ends()
        left = self._places()
        if any(name not in left or left[name].text != places[name].text for name in places.keys() - names):
            self._keep_apart(visible, {name: places[name] for name in names if name in places}, cutter.gone)

    def _keep_apart(self, lines: list[Line], cut: dict[str, Passage], gone: set[int]) -> None:
        """Leave a blank line where the passages around a cut would otherwise run together."""
        for name, passage in cut.items():
            above = next((lines[at] for at in reversed(range(passage.start)) if at not in gone), None)
            below = next((lines[at] for at in range(passage.end, len(lines)) if at not in gone), None)
            if above and below and above.text.strip() and below.text.strip():
                self._ledger.stand_in(name, lines[passage.start], self._ledger.newline)

    def _lines_of(self, passage: Passage, visible: list[Line], cutter: rewriting.Cutter) -> set[int]:
        own = range(passage.start, passage.end)
        if self._file.record.is_index and (
            listing := {at for at in own if lists_a_note_in(self._file.path.parent, visible[at].text)}
        ):
            return set(own) - listing  # A note keeps its line.
        name, own_gaps = visible[passage.start].starts, []
        if visible[passage.start].added_for:
            # What was added takes with it only what was added.
            passage = passage._replace(frames=tuple(f for f in passage.frames if visible[f.start].added_for))
            own_gaps = [at for at, line in enumerate(visible) if line.added_for == name]
        return cutter.cut(passage, own_gaps)

    def _keep(self, name: str, passage: Passage, lines: list[str] | None = None) -> None:
        if version := self.entries[name].agreed.version:
            own = (lines or self._ledger.lines)[passage.start : passage.end]
            self._ledger.wordings.setdefault(name, {})[version] = Wording(passage.text, own)

    def _agree(self, name: str, passage: Passage, text: str) -> None:
        self.entries[name] = agreeing(self.entries[name], passage.text, text, passage.blocks)
        self._keep(name, passage)


def _ended(lines: list[str], newline: str) -> list[str]:
    return [line if line.endswith("\n") else line + newline for line in lines]


def wanted_texts(file: DocumentFile) -> tuple[dict[str, str | None], dict[str, Memory]]:
    """The text for each passage that is out of step, replacements included, and their memories."""
    store, texts, memories = file.core.store, dict[str, str | None](), {}
    todo: list[SyncedFile] = list(file.entries.values())
    for entry in todo:
        memory = store.memories.get(entry.memory_id)
        if file.is_in_step(entry, memory):
            continue
        texts[entry.memory_id] = text = file.text_for(entry, memory)
        if memory:
            memories[memory.id] = memory
        if not text and (replacement := file.replacement_for(memory)) and replacement.memory_id not in texts:
            file.entries[replacement.memory_id] = replacement
            todo.append(replacement)
    return texts, memories
