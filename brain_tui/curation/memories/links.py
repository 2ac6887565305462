"""Typed links between memories, and named relations between entities."""

from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.core.building import safe_text
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Link, Memory
from brain_tui.model.records import Relation
from brain_tui.model.results import LinkedMemory


def _word(value: str, name: str) -> str:
    word = " ".join(safe_text(value, name).lower().split())
    if not 0 < len(word) <= 200:
        raise InvalidInput(f"{name} must be 1 to 200 characters.")
    return word


def _link_type(given: str) -> str:
    return _word(given, "The type of a link").replace(" ", "-")


def _targets(memory: Memory) -> list[str]:
    return [link.target for link in memory.links]


def linked_ids(core: Core) -> set[str]:
    incoming = core.grouped(core.store.memories, _targets)
    return set(incoming).union(*incoming.values())


def around(core: Core, memory: Memory, now: datetime) -> list[LinkedMemory]:
    """Links in both directions. A target that was purged or undone is left out."""
    targets = [(link, core.store.memories.get(link.target)) for link in memory.links]
    sources = sorted(
        core.group(core.store.memories, _targets, memory.id), key=lambda one: (one.created, one.id)
    )
    return [LinkedMemory(link.type, other.seen_at(now), False) for link, other in targets if other] + [
        LinkedMemory(link.type, other.seen_at(now), True)
        for other in sources
        for link in other.links
        if link.target == memory.id
    ]


def relate(core: Core, source_id: str, link_type: str, target_id: str) -> Memory:
    word = _link_type(link_type)
    with core.operation("relate", "link two memories") as operation:
        source, target = core.memory(source_id), core.memory(target_id)
        if source.id == target.id:
            raise InvalidInput("A memory cannot be linked to itself.")
        if source.protected:
            core.require_person(f"change the links of a memory that is {source.status}")
        kept = [old for old in source.links if old.target != target.id or not (old.auto or old.type == word)]
        operation.ids = [source.id, target.id]
        return core.store.memories.put(source.but(links=(*kept, Link(word, target.id))))


def unrelate(core: Core, one_id: str, other_id: str, link_type: str | None) -> Memory:
    """Remove the links between two memories, whichever way they point."""
    core.require_person("remove a link")
    # An imported link keeps its type as that was spelled.
    types = (link_type, _link_type(link_type)) if link_type else ()
    with core.operation("unrelate", "remove a link") as operation:
        one, other = core.memory(one_id), core.memory(other_id)
        for source, target in ((one, other), (other, one)):
            kept = [
                link
                for link in source.links
                if link.target != target.id or (link_type is not None and link.type not in types)
            ]
            if len(kept) < len(source.links):
                operation.ids.append(core.store.memories.put(source.but(links=tuple(kept))).id)
        if not operation.ids:
            raise NotFound(f"There is no such link between {one.id} and {other.id}.")
        return core.memory(one.id)


def _stated_by(relation: Relation) -> list[str | None]:
    return [relation.memory_id]


def redirect(core: Core, gone: set[str], heir: str) -> None:
    """The links and relations of merged memories pass to the one that is kept."""
    memories, relations = core.store.memories, core.store.relations
    for memory in {one.id: one for name in gone for one in core.group(memories, _targets, name)}.values():
        moved = tuple(Link(k.type, heir) if k.target in gone and not k.auto else k for k in memory.links)
        if memory.id not in gone and memory.id != heir and moved != memory.links:
            memories.put(memory.but(links=tuple(dict.fromkeys(moved))))
    for relation in [one for name in gone for one in core.group(relations, _stated_by, name)]:
        put_relation(core, relation, heir)


def relation_from(parts: Sequence[str], project: str | None) -> Relation:
    if isinstance(parts, str) or len(parts) != 3:
        raise InvalidInput("A relation is three texts: an entity, a type and another entity.")
    subject, type_, object_ = (_word(part, "Each part of a relation") for part in parts)
    return Relation(subject, type_, object_, fields.project(project))


def put_relation(core: Core, relation: Relation, memory_id: str) -> None:
    core.store.relations.put(replace(relation, memory_id=memory_id))


def state_relation(core: Core, relation: Relation, memory_id: str, now: datetime) -> None:
    """Tie a relation to the memory that it will live as long as. An agent cannot take over a standing one."""
    known = core.store.relations.get(relation.id)
    if not (core.caller.agent and known and _stands(core, known, now)):
        put_relation(core, relation, memory_id)


def _stands(core: Core, relation: Relation, now: datetime) -> bool:
    memory = core.store.memories.get(relation.memory_id) if relation.memory_id else None
    return relation.memory_id is None or (memory is not None and memory.is_live(now))


def relations_of(core: Core, names: Collection[str] | None, now: datetime) -> list[Relation]:
    """The relations of some entities, or of all. One that a memory states lives as long as it does."""
    every = core.store.relations.all()
    named = (r for r in every if names is None or r.subject in names or r.object in names)
    return [relation for relation in named if _stands(core, relation, now)]
