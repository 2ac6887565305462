"""Scan: finding conflicts, duplicates, secrets, junk and stale notes in what is already stored."""

import zlib
from datetime import datetime

from brain_tui.curation.core import Core, building, findings, quietly
from brain_tui.curation.memories import comparing
from brain_tui.curation.review.checks import Check, Scanned, outdated, pairs, secrets
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.text.context import claim_of

CHECKS: tuple[Check, ...] = (secrets.find, outdated.find)
_RULES = 1
"""Raise it when the judge or the secret rules change, so that everything is looked at again."""


def scan(core: Core, progress: Progress = quietly) -> None:
    """The slow part holds no lock, so the UI and agents carry on meanwhile."""
    with core.reading() as now:
        if not core.store.exists:
            return
        memories = core.store.memories.by_doc_id()
    cache = core.index.cache
    seen = dict(core.index.using(lambda: cache.rows("SELECT doc, digest FROM scanned")))
    if vectors := core.vectors:
        core.index.using(lambda: vectors.update(lambda done, total: progress("Embedding", done, total)))
    digests = {doc: _digest(memory, now, bool(vectors)) for doc, memory in memories.items()}
    fresh = {doc: memories[doc] for doc, digest in digests.items() if seen.get(doc) != digest}
    live = [memory for memory in memories.values() if memory.is_live(now)]
    held = {m.id: why for m in fresh.values() if m.status == "candidate" and (why := building.junk_reason(m))}
    close = (
        pairs.find(core, [m for m in live if not m.held and m.id not in held], fresh, progress)
        if fresh
        else []
    )
    singles = [finding for check in CHECKS for finding in check(core, Scanned(live, fresh, now))]
    with core.operation("scan", undoable=False):
        store = core.store
        for memory_id, why in held.items():
            if (memory := store.memories.get(memory_id)) and memory.status == "candidate":
                store.memories.put(memory.but(held=why))
        # A memory may have been purged while we were comparing, and a reason quotes its words.
        comparing.queue(
            core, [p for p in close if p.old.id in store.memories and p.new.id in store.memories], now
        )
        for finding in singles:
            if all(memory_id in store.memories for memory_id in finding.texts):
                findings.file(core, finding)
        current = {finding.id for finding in singles}
        mended = [
            f.id
            for f in store.findings.all()
            if f.kind == "stale" and not f.dismissed and f.id not in current
        ]
        store.findings.remove(*mended)

    def note_scanned() -> None:
        with cache.writing() as database:
            database.executemany(
                "DELETE FROM scanned WHERE doc = ?", ((doc,) for doc in seen if doc not in memories)
            )
            database.executemany(
                "REPLACE INTO scanned VALUES (?, ?)", ((doc, digests[doc]) for doc in sorted(fresh))
            )

    core.index.using(note_scanned)


def _digest(memory: Memory, now: datetime, with_vectors: bool) -> int:
    facts = (
        f"{_RULES} {with_vectors} {memory.is_live(now)} {not memory.held} {memory.project} {claim_of(memory)}"
    )
    return zlib.crc32(facts.encode())
