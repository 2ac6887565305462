"""What a purge must take besides the memories that are listed: undone ones, and the index lines of notes."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import msgspec

from brain_tui.curation.core import Core, holding, steps
from brain_tui.curation.memories import browsing, editing
from brain_tui.curation.memories.editing import Targets
from brain_tui.model.memory import Memory
from brain_tui.search import matching
from brain_tui.search.query import Query, parse
from brain_tui.sources.memory_index import NAME, linked_in
from brain_tui.text.terms import terms


def chosen(core: Core, targets: Targets) -> list[Memory]:
    """The targets in any state, with their remnants."""
    undone = {memory.id: memory for memory in _undone(core)}
    if targets.query is None:
        found = [undone[name] for name in targets.ids if name in undone]
        targets = Targets([name for name in targets.ids if name not in undone])
    else:
        found = list(_matching(core, parse(targets.query), list(undone.values())))
    found += editing.chosen(core, targets, ["any"])
    return list({one.id: one for memory in found for one in (memory, *_index_lines(core, memory))}.values())


def _undone(core: Core) -> Iterator[Memory]:
    """The memories that only a redo would bring back."""
    for change in (change for step in steps.to_redo(core.store) for change in step.changes):
        if change.table == "memories" and change.expect is None and change.restore:
            yield msgspec.convert(change.restore, Memory)


def _matching(core: Core, query: Query, memories: list[Memory]) -> Iterator[Memory]:
    """The memories that match a query, among some that the index does not know."""
    states = {value.lower() for term in query.terms if term.field in ("is", "state") for value in term.values}
    if not memories or not states <= {"any"}:
        return
    tests = [*browsing.tests_for(core, query, core.now()), *matching.exclusions(core.index, query)]
    wanted = set(terms(query.text))
    for memory in memories if wanted or not query.text else ():
        if wanted <= set(terms(f"{memory.title} {memory.content}")) and all(test(memory) for test in tests):
            yield memory


def _index_lines(core: Core, note: Memory) -> Iterator[Memory]:
    """The items of MEMORY.md, of a shape of their own, that are about this note and no other."""
    for folder, entry in holding.entries_of(core, note.id):
        index = None if folder.is_document else core.store.folders.get(str(PurePath(folder.id, NAME)))
        for passage in filter(None, map(core.store.memories.get, index.memory_ids if index else ())):
            text = passage.content
            named = {*linked_in(text), *re.findall(r"(?<![\w(/.%-])[\w/.-]+\.md\b", text)}
            named |= {f"{name}.md" for name in re.findall(r"\[\[([^\]|]+)", text)}
            if named == {entry.name} and "\n" not in text and _repeats(text, note):
                yield passage


def _repeats(line: str, note: Memory) -> bool:
    """Whether an index line mostly repeats its note. Otherwise it is a memory of its own."""
    said = set(terms(re.sub(r"\S+\.md\b", "", line)))
    known = set(terms(f"{note.title} {note.content} {' '.join(map(str, note.metadata.values()))}"))
    return 2 * len(said & known) >= len(said)
