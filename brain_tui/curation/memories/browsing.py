"""Looking at memories. None of this counts as recall."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import compress
from operator import attrgetter, methodcaller
from typing import Any

import msgspec

from brain_tui.curation.core import Core, building, findings, holding, policy
from brain_tui.curation.memories import links
from brain_tui.model import fields
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS, PROCEDURE_FORMATS, SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory, Version
from brain_tui.model.proofs import DISPROVED, Verification
from brain_tui.model.records import Finding, Session
from brain_tui.model.results import Detail, Entity
from brain_tui.model.sections import Section, Size, document_of, store_of
from brain_tui.model.vocabulary import ORDERS
from brain_tui.search import filters, matching
from brain_tui.search.filters import Test
from brain_tui.search.query import Query, Term, parse
from brain_tui.store.projection import RecordChanges, Timed
from brain_tui.store.table import doc_id_of

_CREATED = attrgetter("created")
_SORT_KEYS: dict[str, Callable[[Memory], Any]] = {
    "importance": lambda memory: -memory.importance,
    "recalls": lambda memory: -memory.recalls,
    "type": attrgetter("type"),
}


def tests_for(core: Core, query: Query, now: datetime) -> list[Test]:
    def among(ids: set[str], wanted: bool) -> Test:
        return lambda memory: (memory.id in ids) == wanted

    flags: filters.Flags = {
        "disputed": lambda: among(findings.disputed_ids(core, now), True),
        "unlinked": lambda: among(links.linked_ids(core), False),
        "synced": lambda: among(holding.synced_ids(core), True),
        "stale": lambda: methodcaller("is_unused_since", now - timedelta(days=core.config.stale_days)),
    }
    tests = filters.tests_for(query, now, flags)
    return [*tests, policy.reaches_agents(core.config, now)] if core.caller.agent else tests


class Listing(Timed):
    """Every memory, oldest first, in lists that can be picked from without looking at each one."""

    def __init__(self, core: Core) -> None:
        store = core.store
        super().__init__(
            store.memories, store.folders, store.files, store.sessions, store.verifications, store.findings
        )
        self._core = core

    def rebuild(self) -> None:
        by_doc = self._core.store.memories.by_doc_id()
        made = dict(zip(by_doc, map(_CREATED, by_doc.values()), strict=True))
        self._docs, self.due = sorted(made, key=made.__getitem__), {}
        self._memories = holding.as_held(self._core, map(by_doc.__getitem__, self._docs))
        self._sizes: dict[Section, Size] | None = None
        self._live = [
            doc if (self._is_live(m) if m.ttl_days else m.in_use) else None
            for doc, m in zip(self._docs, self._memories, strict=True)
        ]
        """The same as `_docs`, with None for each that is not live."""

    def _is_live(self, memory: Memory) -> bool:
        if (is_live := memory.is_live(self.now)) and not memory.is_live(self.horizon):
            self.due[memory.id] = memory
        return is_live

    def apply(self, changes: RecordChanges) -> None:
        in_files: set[str] = set()
        for old, new in changes:
            if isinstance(record := new or old, Memory):
                self._replace(old, new)
            elif isinstance(record, SyncedFolder):
                in_files.update(*(one.memory_ids for one in (old, new) if one and not one.is_mirror))
            elif isinstance(record, SyncedFile):
                in_files.add(record.memory_id)
            elif isinstance(record, Verification):
                in_files.add(record.id)
            elif isinstance(record, Finding):
                in_files.update(record.texts if record.rule == DISPROVED else ())
            elif isinstance(record, Session):
                in_files |= set(old.wrote if old else ()) ^ set(new.wrote if new else ())
        for memory in filter(None, map(self._core.store.memories.get, in_files)):
            self._replace(memory, memory)

    def _replace(self, old: Memory | None, new: Memory | None) -> None:
        at = 0
        if old:
            at = self._docs.index(doc_id_of(old.id), bisect_left(self._memories, old.created, key=_CREATED))
            self.due.pop(old.id, None)
            self._count(at, -1)
        if old and new and old.created == new.created:
            self._memories[at] = holding.as_held(self._core, [new])[0]
            self._live[at] = self._docs[at] if self._is_live(new) else None
            self._count(at, 1)
            return
        if old:
            del self._docs[at], self._memories[at], self._live[at]
        if new:
            at = bisect_right(self._memories, new.created, key=_CREATED)
            self._docs.insert(at, doc_id_of(new.id))
            self._memories.insert(at, holding.as_held(self._core, [new])[0])
            self._live.insert(at, self._docs[at] if self._is_live(new) else None)
            self._count(at, 1)

    def _count(self, at: int, sign: int) -> None:
        if self._sizes is not None and self._live[at]:
            _add(self._sizes, [self._memories[at]], sign)

    def sizes(self) -> dict[Section, Size]:
        if self._sizes is None:
            self._sizes, alike = {}, defaultdict(list)
            for memory in compress(self._memories, self._live):
                alike[memory.project, memory.session, store_of(memory), memory.synced].append(memory)
            for memories in alike.values():
                _add(self._sizes, memories, 1)
        sizes = {section: size for section, size in self._sizes.items() if size.memories}
        for one in self._core.store.folders.all():  # A document also has its headings and marks.
            if one.tokens and (size := sizes.get(section := Section(one.project, "file", one.id))):
                whole = sizes[Section(one.project)]
                sizes[Section(one.project)] = whole._replace(tokens=whole.tokens + one.tokens - size.tokens)
                sizes[section] = size._replace(tokens=one.tokens)
        for section, more in self._changed_later().items():
            sizes[section] = (size := sizes.get(section, Size()))._replace(memories=size.memories + more)
        return sizes

    def _changed_later(self) -> Counter[Section]:
        """How many live memories each session wrote to that are another's."""
        memories, found = self._core.store.memories, Counter[Section]()
        for name, sessions in holding.writers(self._core).items():
            if (memory := memories.get(name)) and memory.is_live(self.now):
                first = memory.session or min(sessions.values(), key=attrgetter("started")).id
                found.update(Section(memory.project, "session", one) for one in sessions if one != first)
        return found

    def in_order(self, docs: list[int], *, only_live: bool) -> list[Memory]:
        held = dict(zip(self._live if only_live else self._docs, self._memories, strict=True))
        return [held[doc] for doc in docs if doc in held]

    def pick(self, docs: list[int] | None, *, only_live: bool) -> list[Memory]:
        """The memories with these document ids, or all of them, newest first."""
        among = self._live if only_live else self._docs
        wanted = among if docs is None else map(set(docs).__contains__, among)
        return list(compress(self._memories, wanted))[::-1]


def _add(sizes: dict[Section, Size], alike: list[Memory], sign: int) -> None:
    """Add or subtract the sizes of some memories, which are all in the same sections."""
    first, store = alike[0], store_of(alike[0])
    more = len(alike), sum(memory.tokens for memory in alike) if store else 0, len(alike) * first.synced
    project = first.project
    for section in (
        Section(project),
        Section(project, "session", first.session),
        Section(project, "file", store),
    ):
        sizes[section] = Size(*(a + sign * b for a, b in zip(sizes.get(section, Size()), more, strict=True)))


def sections(core: Core) -> dict[Section, Size]:
    core.require_person("count every memory")
    with core.reading() as now:
        return core.projection(Listing).at(now).sizes()


def _in_file_order(memories: list[Memory]) -> list[Memory]:
    """The memories with each document's passages together at its first one, and skills and the like last."""
    memories = sorted(memories, key=lambda memory: memory.source_format in PROCEDURE_FORMATS)
    if not any(map(attrgetter("line"), memories)):
        return memories
    runs: dict[str, list[Memory]] = defaultdict(list)
    for memory in memories:
        runs[document_of(memory) or memory.id].append(memory)
    return [m for run in runs.values() for m in (sorted(run, key=attrgetter("line")) if run[1:] else run)]


def _document_held_in(memory: Memory) -> list[str]:
    return [memory.source] if memory.source and memory.source_format in DOCUMENT_FORMATS else []


def document(core: Core, memory: Memory) -> list[Memory]:
    """The live passages of the memory's document, and itself, in file order. Of a note, only itself."""
    core.require_person("read a whole document")
    if not (path := document_of(memory)):
        return [memory]
    with core.reading() as now:
        container, table = core.store.folders.get(path), core.store.memories
        own = (
            map(table.get, container.memory_ids) if container else core.group(table, _document_held_in, path)
        )
        live = holding.as_held(core, (m for m in own if m and m.is_live(now) and m.id != memory.id))
    return sorted([memory, *(m for m in live if document_of(m) == path)], key=attrgetter("line"))


class _Place(msgspec.Struct, gc=False):
    """The fields of a memory that decide where it stands in a list."""

    created: datetime
    project: str | None = None


def first(core: Core, count: int, project: str | None) -> list[Memory]:
    """The start of the list in file order: of the project, or of all if it has no live memory."""
    core.require_person("list memories in file order")
    table = core.store.memories

    def start_of(places: dict[int, _Place]) -> list[Memory]:
        found: dict[str, Memory] = {}
        made = dict(zip(places, map(_CREATED, places.values()), strict=True))
        for doc in sorted(made, key=made.__getitem__)[::-1]:
            if (memory := table.at(doc)) and memory.is_live(now) and memory.id not in found:
                if memory.source_format in PROCEDURE_FORMATS:
                    continue
                run = document(core, holding.as_held(core, [memory])[0])
                found |= {one.id: one for one in run if doc_id_of(one.id) in places}
                if len(found) >= count:
                    break
        return list(found.values())[:count]

    with core.reading() as now:
        every = table.glance(_Place)
        own = {doc: place for doc, place in every.items() if place.project == project} if project else {}
        return start_of(own) or start_of(every)


def select(
    core: Core,
    text: str | Query,
    *,
    order: str = "newest",
    typing: bool = False,
    within: Section | None = None,
    client: str | None = None,
) -> list[Memory]:
    """The memories that match, by default the best or else the newest first.

    With a `client`, a memory's `loads` tells of that client alone.
    """
    query = parse(text, typing=typing) if isinstance(text, str) else text
    order, table = fields.choice(ORDERS, order, "order"), core.store.memories
    with core.reading() as now:
        tests = tests_for(core, query, now)
    docs, ranked, checks = matching.Matches(None, False, [])
    if query.words:
        docs, ranked, checks = core.index.using(lambda: matching.match_words(core.index, query))
    only_live = filters.only_live(query)
    is_ranked = docs is not None and ranked and order in ("newest", "file")
    if docs and is_ranked and typing:  # Whoever types has the listing already.
        with core.store.mutex:
            found = core.projection(Listing).at(core.now()).in_order(docs, only_live=only_live)
    elif docs is not None and is_ranked:
        found = holding.as_held(core, (m for m in table.at_each(docs) if not only_live or m.is_live(now)))
    else:
        with core.store.mutex:
            found = core.projection(Listing).at(core.now()).pick(docs, only_live=only_live)
    if client:
        found = [m.but(loading={client: m.loading.get(client, "never")}) if m.loading else m for m in found]
    for test in (*([holding.test_for(core, within)] if within else []), *tests, *checks):
        found = list(filter(test, found))
    if not only_live:
        found = [memory.seen_at(now) if memory.ttl_days else memory for memory in found]
    if order == "file" and not ranked:
        return _in_file_order(found)
    if order in _SORT_KEYS:
        return sorted(found, key=_SORT_KEYS[order])
    return found[::-1] if order == "oldest" else found


def show(core: Core, memory_id: str) -> Memory:
    with core.reading() as now:
        memory = core.memory(memory_id)
        if core.caller.agent and not policy.reaches_agents(core.config, now)(memory):
            raise NotFound(f"Memory {memory.id} is not live or awaits review, so agents cannot read it.")
        return holding.as_held(core, [memory.seen_at(now)])[0]


def history(core: Core, memory_id: str) -> list[Version]:
    """A memory's versions, oldest first, with the current text last."""
    with core.reading():
        memory = show(core, memory_id)
        return [
            *building.past_versions(core, memory.id),
            Version(memory.content, memory.updated, memory.author),
        ]


def detail(core: Core, memory_id: str) -> Detail:
    with core.reading() as now:
        memory = show(core, memory_id)
        linked = links.around(core, memory, now)
        if core.caller.agent:
            linked = [link for link in linked if policy.reaches_agents(core.config, now)(link.memory)]
        disputed = findings.is_disputed(core, memory, now)
        relations = links.relations_of(core, memory.entities, now)
        return Detail(memory, disputed, linked, history(core, memory.id), relations)


def entity(core: Core, name: str) -> Entity:
    if not (name := " ".join(name.lower().split())):
        raise InvalidInput("The name of an entity cannot be empty.")
    with core.reading() as now:
        memories = select(core, Query(terms=(Term("entity", (name,)),)))
        return Entity(name, memories, links.relations_of(core, [name], now))
