"""Counts and findings about a brain as a whole."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from brain_tui.curation.core import Core
from brain_tui.curation.memories import links
from brain_tui.curation.review import queue
from brain_tui.curation.upkeep import doctor
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import STATES, STATUSES, TIERS, TYPES

AGES = {
    "this week": "age:<7d",
    "this month": "age:>=7d age:<30d",
    "1 to 3 months": "age:>=30d age:<90d",
    "older": "age:>=90d",
}
_GROWTH_WEEKS = 26


def _tally(names: Iterable[str], values: Iterable[str]) -> dict[str, int]:
    counted = Counter(values)
    return {name: counted[name] for name in names}


def report(core: Core) -> dict[str, Any]:
    with core.reading() as now:
        memories = core.store.memories.all()
        live = [memory for memory in memories if memory.is_live(now)]
        linked, items, folders = links.linked_ids(core), queue.items(core), core.store.folders.all()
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
        "findings": _tally(queue.VERDICTS, (item.kind for item in items)),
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
    from brain_tui.formats import claude_index_problems

    return claude_index_problems(Path(folder))


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and path.suffix != ".tmp")
