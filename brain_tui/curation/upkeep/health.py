"""Counts and findings about a brain as a whole."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter
from pathlib import Path

from brain_tui.curation import sessions
from brain_tui.curation.core import Core
from brain_tui.curation.memories import links
from brain_tui.curation.review import queue
from brain_tui.curation.sessions import identity
from brain_tui.curation.upkeep import doctor
from brain_tui.model.memory import Memory
from brain_tui.model.reports import Health, Stats, Status
from brain_tui.model.review import counted
from brain_tui.model.vocabulary import AGES, KIND_NAMES, STATES, STATUSES, TIERS, TYPES
from brain_tui.search.embedder import why_off

_GROWTH_WEEKS = 26


def _tally(names: Iterable[str], values: Iterable[str]) -> dict[str, int]:
    counted = Counter(values)
    return {name: counted[name] for name in names}


def health(core: Core) -> Health:
    with core.reading() as now:
        memories = core.store.memories.all()
        live = [memory for memory in memories if memory.is_live(now)]
        linked, items, folders = links.linked_ids(core), counted(queue.items(core)), core.store.folders.all()
    checkup = doctor.doctor(core, repair=False)
    edges, labels = [timedelta(days=days) for days in (7, 30, 90)], list(AGES)
    return {
        "memories": len(live),
        "total": len(memories),
        "by_type": _tally(TYPES, (memory.type for memory in live)),
        "by_tier": _tally(TIERS, (memory.tier for memory in live)),
        "by_status": _tally(STATUSES, (memory.status for memory in memories if memory.state == "active")),
        "by_state": _tally(STATES, (memory.state_at(now) for memory in memories)),
        "by_age": _tally(AGES, (labels[bisect_right(edges, now - memory.created)] for memory in live)),
        "growth": _growth(memories, now),
        "findings": _tally(KIND_NAMES, (item.kind for item in items)),
        "empty": sum(memory.is_empty for memory in live),
        "unlinked": sum(memory.id not in linked for memory in live),
        "unused": sum(not memory.recalls for memory in live),
        "folders": [
            problem
            for folder in folders
            if folder.format == "claude-memory"
            for problem in _index_problems(folder.id)
        ],
        "store": {
            "path": checkup.path,
            "bytes": _size(core.store.folder),
            "ok": checkup.ok,
            "problems": checkup.problems,
        },
    }


def _growth(memories: list[Memory], now: datetime) -> list[int]:
    """How many memories had been made by the end of each of the last weeks."""
    made = sorted(memory.created for memory in memories)
    return [bisect_right(made, now - timedelta(weeks=back)) for back in reversed(range(_GROWTH_WEEKS))]


def _index_problems(folder: str) -> list[str]:
    from brain_tui.sources import memory_index, registry

    return memory_index.problems(Path(folder), registry.folder_format("claude-memory"))


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and path.suffix != ".tmp")


def stats(core: Core) -> Stats:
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
            "review": len(counted(queue.items(core))),
            "by_type": dict(Counter(map(attrgetter("type"), live)).most_common()),
            "by_tier": dict(Counter(map(attrgetter("tier"), live)).most_common()),
        }


def status(core: Core) -> Status:
    with core.reading():
        off = core.shared.model_problem or why_off(core.config)
        return {
            **stats(core),
            "open_sessions": [sessions.counted(core, session) for session in sessions.open_sessions(core)],
            "identity": identity.show(core),
            "path": str(core.store.folder),
            "mode": "lexical" if off else "semantic",
            "mode_note": off,
        }
