"""Keeping the lines of a folder's MEMORY.md, if it has one, in step with its notes."""

from collections import defaultdict
from collections.abc import Iterator

from brain_tui.markdown.revision import Revision
from brain_tui.model.bookkeeping import INDEX_FORMAT, SyncedFile
from brain_tui.model.caching import cached_property
from brain_tui.model.encoding import decode
from brain_tui.model.memory import Memory, title_of
from brain_tui.sources import memory_index
from brain_tui.sources.documents import DocumentFile
from brain_tui.sources.memory_index import BEFORE_HOOK, linked_in, pointed_at, without_note
from brain_tui.sources.units import Location, Unit
from brain_tui.sync.container import Container
from brain_tui.sync.ledger import Ledger
from brain_tui.sync.writing import Write
from brain_tui.text.terms import terms


class IndexLines:
    """The index as it is, and the changes that its notes ask for."""

    def __init__(self, folder: Container) -> None:
        self._folder, self._name = folder, folder.layout.index_name
        self._changed: dict[int, tuple[str, str]] = {}
        """By line, the memory that changes it and what is left of it."""
        self._reworded: dict[int, str] = {}
        self._retitled: list[str] = []
        self._returning: list[str] = []
        self._added: dict[str, str] = {}

    @cached_property
    def _data(self) -> bytes | None:
        return self._folder.read(str(self._name))

    @cached_property
    def _file(self) -> DocumentFile:
        return DocumentFile(
            Location(self._folder.path / str(self._name), INDEX_FORMAT), decode(self._data or b"")
        )

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._folder.core, self._file.place.path, self._file.document)

    @cached_property
    def _links(self) -> dict[str, list[int]]:
        """The numbers of the index lines that link to each file."""
        found = defaultdict(list)
        for at, line in enumerate(self._file.document.lines):
            for name in dict.fromkeys(linked_in(line)):
                found[name].append(at)
        return found

    def _lines_of(self, name: str) -> list[int]:
        """The numbers of the lines that list a note. A mention in the index's own text does not count."""
        lines = self._file.document.lines
        return [at for at in self._links.get(name, ()) if without_note(lines[at], name, ()) != lines[at]]

    def unlist(self, entry: SyncedFile) -> str | None:
        """Take a note out of the index, leaving the others on its line. Gives the entry's `index_line`."""
        if not self._name:
            return None
        # A line that opens a longer passage is that memory's, which was not chosen.
        kept = {
            one.start
            for one in self._file.passages
            if not memory_index.only_lists_notes(one.text) and one.end > one.start + 1
        }
        own = [at for at in self._lines_of(entry.name) if at not in kept]
        for at in own:
            line = self._changed[at][1] if at in self._changed else self._file.document.lines[at]
            elsewhere = [name for name in linked_in(line) if self._links[name][1:]]
            self._changed[at] = entry.memory_id, without_note(line, entry.name, elsewhere)
        if own and (line := self._line_for_successor(entry)) and not self._changed[own[0]][1]:
            self._changed[own[0]] = entry.memory_id, line
        return None if own or self._ledger.holds(entry.memory_id) else ""

    def _line_for_successor(self, entry: SyncedFile) -> str:
        """Give a listed note's line to its unlisted replacement, or the agent would find neither."""
        memory = self._folder.memory_of(entry)
        heir = self._folder.successor(memory) if memory else None
        there = self._folder.entries.get(heir.id) if heir and heir.in_use and heir is not memory else None
        if not (heir and there and there.seen) or self._lines_of(there.name):
            return ""
        newline = "\r\n" if "\r\n" in self._file.document.text else "\n"
        return memory_index.line_for(there.name, heir).replace("\n", newline)

    def follow(self, entry: SyncedFile, memory: Memory, old: Unit | None, new: Unit) -> None:
        if not self._name:
            return
        if memory.listings < entry.listings:  # A person asked for its line, and has undone that.
            self.unlist(entry)
        elif self._lines_of(new.name):
            self._reword(memory, old or new, new)
        elif not old and self._ledger.holds(memory.id) and new.name == entry.name:
            self._returning.append(memory.id)
            self._added[memory.id] = memory_index.line_for(new.name, memory)
        elif memory.listings > entry.listings or (not old and entry.index_line != ""):
            earlier = entry.index_line if new.name == entry.name else None
            self._added[memory.id] = earlier or memory_index.line_for(new.name, memory)

    def _reword(self, memory: Memory, old: Unit, new: Unit) -> None:
        """Update what an index line repeats from its file. Someone's own words are left alone."""

        def parts(unit: Unit) -> tuple[str, ...]:
            said = {
                name: unit.fields[name] for name in ("content", "title", "metadata") if name in unit.fields
            }
            stated = memory.but(**{"title": title_of(said["content"]), "metadata": {}} | said)
            line = memory_index.line_for(new.name, stated).rstrip()
            return (
                line,
                BEFORE_HOOK + (line.partition(BEFORE_HOOK)[2] or stated.title),
                BEFORE_HOOK + stated.title,
                stated.title,
            )

        (*endings, title), (*new_endings, new_title) = parts(old), parts(new)
        dropped = set(terms(old.fields["content"])) - set(terms(new.fields["content"]))
        for at in self._lines_of(new.name):
            text = (line := self._file.document.lines[at]).rstrip()
            was, now = next(
                (two for two in zip(endings, new_endings, strict=True) if text.endswith(two[0])), ("", "")
            )
            reworded = (text.removesuffix(was) + now + line[len(text) :]).replace(
                f"[{title}](", f"[{new_title}](", 1
            )
            if reworded != line and pointed_at(line) == new.name:
                self._reworded[at] = reworded
                self._retitled.append(memory.id)
            elif not dropped.isdisjoint(terms(line)):
                self._folder.warn(new.name, f"Check its line in {self._name}.")

    def writes(self) -> Iterator[Write]:
        if not (self._name and (self._changed or self._reworded or self._added)):
            return
        document = self._file.document
        owners = [*self._added, *(owner for owner, _ in self._changed.values())]
        lines = self._ledger.copy_of_lines(without=set(owners) - set(self._returning))
        # A line that listed several notes returns only while what was left of it is still there.
        split = {line.added_for for line in lines if line.is_stand_in and line.is_hidden}
        returning = set(self._returning) - split
        whole = {one.start for one in document.passages if one.end == one.start + 1}
        cut = {at: f"{owner} {at}" for at, (owner, left) in self._changed.items() if at in whole and not left}
        revision = Revision(document, cut, lines)
        revision.loosen(lambda one: "](" in one.text)
        for at, text in self._reworded.items():
            revision.hide(at, "", [text])
        for at, (owner, left) in self._changed.items():
            if at not in cut:
                revision.hide(at, owner, [left] if left else ())
        revision.cut(cut.values())
        for line in lines:
            line.owners = [owner.partition(" ")[0] for owner in line.owners]
        revision.put_back(returning)
        last = max(
            (at for lines in self._links.values() for at in lines if pointed_at(document.lines[at])),
            default=len(document.lines) - 1,
        )
        last = next((one.end - 1 for one in document.passages if one.start <= last < one.end), last)
        revision.insert(
            last + 1,
            [
                line.replace("\n", revision.newline)
                for name, line in self._added.items()
                if name not in returning
            ],
        )
        revision.finish()
        after = self._ledger.close(revision, owners + self._retitled, is_absent=self._data is None)
        yield Write(
            self._name,
            self._data,
            None if after is None else self._file.saved.encode(after.text),
            keep=self._ledger.save,
            is_needed=True,
        )
