"""Looking at memories. None of this counts as recall."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from itertools import compress, count, repeat
from operator import and_, attrgetter
from typing import Any

from brain_tui.curation.core import Core, building, findings, holding
from brain_tui.curation.memories import links
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory, Version
from brain_tui.model.results import Detail, Entity
from brain_tui.search import filters, matching
from brain_tui.search.filters import Test
from brain_tui.search.query import Query, Term, parse

ORDERS: dict[str, Callable[[Memory], Any] | None] = {
    "newest": None,
    "oldest": None,
    "importance": lambda memory: -memory.importance,
    "recalls": lambda memory: -memory.recalls,
    "type": attrgetter("type"),
}


def reaches_agents(core: Core, now: datetime) -> Test:
    gate = core.config.gate
    return lambda m: m.is_live(now) and not m.held and not (gate and m.status == "candidate")


def stale_test(core: Core, now: datetime) -> Test:
    cutoff = now - timedelta(days=core.config.stale_days)
    return lambda m: (
        m.created <= cutoff and (m.imported or cutoff) <= cutoff and m.last_sign_of_life <= cutoff
    )


def tests_for(core: Core, query: Query, now: datetime) -> list[Test]:
    def among(ids: set[str], wanted: bool) -> Test:
        return lambda memory: (memory.id in ids) == wanted

    flags: filters.Flags = {
        "disputed": lambda: among(findings.disputed_ids(core, now), True),
        "unlinked": lambda: among(links.linked_ids(core), False),
        "synced": lambda: among(set(holding.holders(core)), True),
        "stale": lambda: stale_test(core, now),
    }
    tests = filters.tests_for(query, now, flags)
    return [*tests, reaches_agents(core, now)] if core.caller.agent else tests


class _Shelf:
    """Every memory, newest first, in lists that can be picked from without looking at each one."""

    def __init__(self, by_doc: dict[int, Memory]) -> None:
        made = dict(zip(by_doc, map(attrgetter("created"), by_doc.values()), strict=True))
        self._docs = sorted(made, key=made.__getitem__)[::-1]
        self._memories = list(map(by_doc.__getitem__, self._docs))
        self._standing = [m.state == "active" and m.status != "rejected" for m in self._memories]
        self._expiring = list(compress(count(), map(attrgetter("ttl_days"), self._memories)))

    def pick(self, docs: list[int] | None, live_at: datetime | None) -> list[Memory]:
        wanted: Iterable[bool] = repeat(True)
        if live_at:
            wanted = live = self._standing.copy()
            for place in self._expiring:
                live[place] = self._memories[place].is_live(live_at)
        if docs is not None:
            wanted = map(and_, wanted, map(set(docs).__contains__, self._docs))
        return list(compress(self._memories, wanted))


def _held_by_doc(core: Core) -> dict[int, Memory]:
    by_doc = core.store.memories.by_doc_id()
    if not holding.holders(core):
        return by_doc
    return dict(zip(by_doc, holding.as_held(core, by_doc.values()), strict=True))


def select(
    core: Core, text: str | Query = "", *, order: str = "newest", typing: bool = False
) -> list[Memory]:
    """Every match. In the default order, words put the best match first."""
    query = parse(text, typing=typing) if isinstance(text, str) else text
    order, table = fields.choice(ORDERS, order, "order"), core.store.memories
    with core.reading() as now:
        tests = tests_for(core, query, now)
    docs, ranked, checks = matching.Matches(None, False, [])
    if query.words:
        docs, ranked, checks = core.index.using(lambda: matching.match_words(core.index, query))
    only_live = filters.only_live(query)
    if docs is not None and ranked and order == "newest":
        found = holding.as_held(core, (m for m in table.at_each(docs) if not only_live or m.is_live(now)))
    else:
        shelf = core.derived("shelf", [table, core.store.folders], lambda: _Shelf(_held_by_doc(core)))
        found = shelf.pick(docs, now if only_live else None)
    for test in (*tests, *checks):
        found = list(filter(test, found))
    if not only_live:
        found = [memory.seen_at(now) if memory.ttl_days else memory for memory in found]
    key = ORDERS[order]
    return found[::-1] if order == "oldest" else sorted(found, key=key) if key else found


def show(core: Core, memory_id: str) -> Memory:
    with core.reading() as now:
        memory = core.memory(memory_id)
        if core.caller.agent and not reaches_agents(core, now)(memory):
            raise NotFound(f"Memory {memory.id} is not live or awaits review, so agents cannot read it.")
        return holding.as_held(core, [memory.seen_at(now)])[0]


def history(core: Core, memory_id: str) -> list[Version]:
    """Oldest first, the current text last."""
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
            linked = [link for link in linked if reaches_agents(core, now)(link.memory)]
        disputed = findings.is_disputed(core, memory, now)
        relations = links.relations_of(core, memory.entities, now)
        return Detail(memory, disputed, linked, history(core, memory.id), relations)


def entity(core: Core, name: str) -> Entity:
    if not (name := " ".join(name.lower().split())):
        raise InvalidInput("The name of an entity cannot be empty.")
    with core.reading() as now:
        memories = select(core, Query(terms=(Term("entity", (name,)),)))
        return Entity(name, memories, links.relations_of(core, [name], now))
