"""A brain's counts, as `brain status` and a starting session get them."""

from collections import Counter
from operator import attrgetter
from typing import Any

from brain_tui.curation import sessions
from brain_tui.curation.core import Core
from brain_tui.curation.memories import links
from brain_tui.curation.review import queue
from brain_tui.curation.sessions import identity


def stats(core: Core) -> dict[str, Any]:
    with core.reading() as now:
        memories = core.store.memories.all()
        live = [memory for memory in memories if memory.is_live(now)]
        relations = len(links.relations_of(core, None, now))
        ids = set(map(attrgetter("id"), memories))
        edges = sum(link.target in ids for memory in memories for link in memory.links)
        return {
            "memories": len(live),
            "total": len(memories),
            "sessions": len(core.store.sessions),
            "links": edges + relations,
            "relations": relations,
            "runs": len(core.store.runs),
            "review": len(queue.items(core)),
            "by_type": dict(Counter(map(attrgetter("type"), live)).most_common()),
            "by_tier": dict(Counter(map(attrgetter("tier"), live)).most_common()),
        }


def status(core: Core) -> dict[str, Any]:
    from brain_tui.search.embedder import why_off

    with core.reading():
        off = core.shared.model_problem or why_off(core.config)
        return stats(core) | {
            "open_sessions": [sessions.counted(core, session) for session in sessions.open_sessions(core)],
            "identity": identity.show(core),
            "path": str(core.store.folder),
            "mode": "lexical" if off else "semantic",
            "mode_note": off,
        }
