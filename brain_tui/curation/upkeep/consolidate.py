"""Consolidation: promote what has proved useful, archive what has not."""

from collections import Counter
from datetime import datetime, timedelta

from brain_tui.curation.core import Core
from brain_tui.model.memory import Memory
from brain_tui.model.reports import Move, Plan
from brain_tui.model.results import count

_UNSEEN_FOR = timedelta(days=30)


def consolidate(core: Core, *, apply: bool) -> Plan:
    with core.reading() as now:
        moves = _plan(core, now)
    if apply:
        core.require_person("consolidate")
    if not (apply and moves):
        return Plan(moves, applied=apply)
    with core.operation("consolidate") as operation:
        moves = _plan(core, now)
        for move in moves:
            memory = core.memory(move.id).but(updated=now)
            if move.action == "archive":
                memory = memory.but(state="archived")
            else:
                memory = memory.but(tier=move.to, ttl_days=None if move.to == "semantic" else memory.ttl_days)
            operation.ids.append(core.store.memories.put(memory).id)
        operation.label = f"consolidate {count(len(moves), 'memory')}"
    return Plan(moves, applied=True)


def _plan(core: Core, now: datetime) -> list[Move]:
    memories = core.store.memories.all()
    synced = {memory_id for folder in core.store.folders.all() for memory_id in folder.memory_ids}
    meant: Counter[str] = Counter()
    for memory in memories:
        for link in memory.links:
            if not link.auto and link.type != "supersedes" and link.target in core.store.memories:
                meant.update((memory.id, link.target))
    moves = []
    for memory in memories:
        if not memory.in_use:
            continue
        if promotion := _promotion(memory, meant[memory.id], now):
            moves.append(Move(memory.id, memory.title, "promote", *promotion))
        elif (
            memory.type != "correction"
            and memory.id not in synced
            and (why := _reason_to_archive(memory, now))
        ):
            moves.append(Move(memory.id, memory.title, "archive", "archived", why))
    return moves


def _promotion(memory: Memory, links: int, now: datetime) -> tuple[str, str] | None:
    if not memory.is_live(now) or memory.held:
        return None
    if memory.tier == "working" and (memory.recalls >= 5 or memory.recall_sessions >= 3):
        return (
            "episodic",
            f"recalled {count(memory.recalls, 'time')} in {count(memory.recall_sessions, 'session')}",
        )
    if memory.tier == "episodic" and (memory.recalls >= 10 or links >= 3):
        return (
            "semantic",
            f"recalled {memory.recalls} times" if memory.recalls >= 10 else f"has {links} links",
        )
    return None


def _reason_to_archive(memory: Memory, now: datetime) -> str | None:
    if not memory.is_live(now):
        return "expired"
    if memory.status == "candidate" and not memory.recalls and now - memory.last_sign_of_life > _UNSEEN_FOR:
        return "a candidate for over 30 days, never recalled"
    return None
