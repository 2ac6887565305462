"""Keeping a folder's MEMORY.md in step with its notes. A layout without an index has nothing to do here."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import NamedTuple

from brain_tui.markdown.blocks import lines_of
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.encoding import decode
from brain_tui.model.memory import Memory, title_of
from brain_tui.sources import memory_index
from brain_tui.sources.memory_index import BEFORE_HOOK, linked_in, pointed_at
from brain_tui.sync import ledger
from brain_tui.sync.folders.folder import Folder
from brain_tui.sync.folders.notes import Note
from brain_tui.sync.folders.outward import Write
from brain_tui.sync.ledger import Ledger, Line
from brain_tui.text.terms import terms


class _Entry(NamedTuple):
    """The index line that we would write for a file."""

    text: str
    title: str

    @property
    def endings(self) -> tuple[str, str, str]:
        hook = self.text.partition(BEFORE_HOOK)[2] or self.title
        return self.text, BEFORE_HOOK + hook, BEFORE_HOOK + self.title


def _reworded(line: str, was: _Entry, now: _Entry) -> str:
    text = line.rstrip()
    for old, new in zip(was.endings, now.endings, strict=True):
        if text.endswith(old):
            line = text.removesuffix(old) + new + line[len(text) :]
            break
    return line.replace(f"[{was.title}](", f"[{now.title}](", 1)


class Index:
    """The index as it is and as it will be."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._name = folder, folder.format.index_name or ""
        self._data = folder.read(self._name) if self._name else None
        self._saved = decode(self._data or b"")

    @cached_property
    def _ledger(self) -> Ledger:
        folder, saved = self._folder, self._saved
        return ledger.load(folder.core, folder.path / self._name, lines_of(saved.text), saved.new("\n"))

    @cached_property
    def _linked(self) -> set[str]:
        return set(linked_in("".join(self._ledger.lines)))

    def follow(self, writes: list[Write], standing: Iterable[tuple[SyncedFile, Memory]]) -> list[Write]:
        """Gives the writes, with the entries of removed notes that had no line marked as such.

        `standing` are notes that are there and wanted. One that lost its line to us gets it back.
        """
        if not self._name:
            return writes
        for write in sorted(writes, key=lambda write: write.entry.order, reverse=True):
            if write.new and write.memory and not write.old:
                self._list(write.entry, write.memory, write.new.name)
            elif write.new and write.memory and write.old and write.old.data != write.new.data:
                self._reword(write.memory, write.old, write.new)
        taken_out = {owner for line in self._ledger.every for owner in line.owners}
        for entry, memory in standing:
            if memory.listings != entry.listings:
                self._follow_listing(entry, memory)
            elif entry.lines or memory.id in taken_out or self._replaces_one(memory, writes):
                self._list(entry.but(lines=entry.lines or None), memory, entry.name)
                self._folder.core.store.files.put(entry.but(lines=None))
        filled = {write.new.name for write in writes if write.new}
        return [self._take_out(write, filled) for write in writes]

    def _follow_listing(self, entry: SyncedFile, memory: Memory) -> None:
        """Add the line that a person asked for, or take it away again after an undo."""
        book = self._ledger
        if memory.listings < entry.listings:
            book.every = [line for line in book.every if line.added_for != memory.id or line.is_stand_in]
            book.mend_ends()
        elif not self._lists(entry.name):
            last = max((at for at, line in enumerate(book.lines) if pointed_at(line)), default=-1)
            text = memory_index.line_for(entry.name, memory).replace("\n", book.newline)
            book.insert(last + 1, [Line(text, added_for=memory.id)])
        vars(self).pop("_linked", None)
        self._folder.core.store.files.put(entry.but(listings=memory.listings))

    def _take_out(self, write: Write, filled: set[str]) -> Write:
        entry, _, old, new, _ = write
        is_reused = entry.name in filled or (not old and entry.name in self._folder.files)
        if new or is_reused or not (old or entry.agreed.digest):
            return write
        self.unlist(entry)
        return (
            write if self._ledger.hidden_for(entry.memory_id) else write._replace(entry=entry.but(lines=()))
        )

    def _lists(self, name: str) -> bool:
        """A mention in the index's own text is no line for the note."""
        lines = self._ledger.lines if name in self._linked else ()
        return any(memory_index.without_note(line, name, ()) != line for line in lines)

    def _replaces_one(self, memory: Memory, writes: list[Write]) -> bool:
        return any(m.memory and m.memory.superseded_by == memory.id and not m.new for m in writes)

    def _list(self, entry: SyncedFile, memory: Memory, name: str) -> None:
        book = self._ledger
        hidden = book.hidden_for(memory.id)
        stand_ins = [line for line in book.every if line.added_for == memory.id and line.is_stand_in]
        is_intact = not any(line.is_hidden for line in stand_ins)
        if not self._lists(name) and (hidden or entry.lines != ()):
            if is_intact and any(name in linked_in(line.text) for line in hidden):
                book.show([memory.id])
            else:
                earlier = [(at, text) for at, text in entry.lines or () if pointed_at(text) == name]
                for at, text in earlier or [(len(book.every), memory_index.line_for(name, memory))]:
                    line = Line(text if earlier else text.replace("\n", book.newline))
                    book.insert(min(at, len(book.lines)), [line], after_hidden=True)
            self._linked.add(name)
        if hidden:
            book.release([memory.id])

    def _reword(self, memory: Memory, old: Note, new: Note) -> None:
        """What a line repeats from its file follows the file. Someone's own words are left alone."""

        def entry_for(note: Note) -> _Entry:
            stated = memory.but(**{"title": title_of(note.content), "metadata": {}} | note.stated)
            return _Entry(memory_index.line_for(new.name, stated).rstrip(), stated.title)

        was, now = entry_for(old), entry_for(new)
        own = [line for line in self._ledger.visible if pointed_at(line.text) == new.name]
        texts = [line.text for line in own]
        for line in own:
            line.text = _reworded(line.text, was, now)
        dropped = set(terms(old.content)) - set(terms(new.content))
        if texts == [line.text for line in own] and not dropped.isdisjoint(terms("".join(texts))):
            self._folder.warn(new.name, f"Check its line in {self._name}.")

    def unlist(self, entry: SyncedFile, *, for_good: bool = False) -> None:
        """A line that lists other notes too is replaced by one that lists only them."""
        if not self._name or entry.name not in self._linked:
            return
        book = self._ledger
        book.release([entry.memory_id])
        for line in [
            line for line in book.visible if "](" in line.text and entry.name in linked_in(line.text)
        ]:
            elsewhere = linked_in("".join(other.text for other in book.visible if other is not line))
            if (rest := memory_index.without_note(line.text, entry.name, elsewhere)) != line.text:
                book.hide(entry.memory_id, [line])
                if rest:
                    book.stand_in(entry.memory_id, line, rest)
        book.release([entry.memory_id] if for_good else [])
        book.mend_ends()
        del self._linked

    def save(self) -> bool:
        """False if someone else has just changed it, in which case everything waits for the next round."""
        if "_ledger" not in vars(self) or (text := "".join(self._ledger.lines)) == self._saved.text:
            return True
        folder = self._folder
        swap = partial(folder.swap, self._name, self._data, self._saved.encode(text))
        return ledger.write(folder.core, folder.path / self._name, self._ledger, swap)
