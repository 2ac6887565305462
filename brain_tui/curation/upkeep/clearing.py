"""Clearing a whole part of a brain, as one undo step."""

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.memories import editing
from brain_tui.curation.memories.editing import Targets
from brain_tui.curation.sessions import identity
from brain_tui.model import fields
from brain_tui.model.results import Changed, count
from brain_tui.model.vocabulary import IDENTITIES, TYPE_ALIASES, TYPES

PARTS = ("all", *TYPES, "sessions", "identity", "index")


def part_named(name: str) -> str:
    return fields.choice(PARTS, TYPE_ALIASES.get(name.lower(), name), "part of the brain")


def clear(core: Core, name: str) -> Changed:
    core.require_person("clear a brain")
    part = part_named(name)
    if part == "index":
        core.index.cache.erase()
        return Changed(message="Cleared the search index; it is rebuilt when next needed")
    done = []
    with core.operation("clear", f"clear {part}") as operation:
        if part == "all" or part in TYPES:
            query = "-is:trashed" + ("" if part == "all" else f" type:{part}")
            operation.ids += editing.apply_verb(core, "forget", Targets(query=query)).changed
            done.append(f"trashed {count(len(operation.ids), 'memory')}")
        if part in ("all", "sessions"):
            ids = [session.id for session in core.store.sessions.all()]
            core.store.sessions.remove(*ids)
            core.store.findings.remove(*(one.id for one in core.store.findings.where(kind="lesson")))
            for followed in core.store.followed.all():
                core.store.followed.put(replace(followed, cleared=core.now()))
            operation.ids += ids
            done.append(f"removed {count(len(ids), 'session')}")
        if part in ("all", "identity"):
            operation.ids += [who for who, text in identity.show(core).items() if text]
            identity.change(core, dict.fromkeys(IDENTITIES, ""))
            done.append("emptied both identities")
    return Changed(changed=operation.ids, message=", ".join(done).capitalize())
