"""Scan: finding conflicts, duplicates, secrets, junk and stale notes in what is already stored."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from brain_tui.curation.core import Core, building, findings, projects, quietly
from brain_tui.curation.memories import audiences, comparing
from brain_tui.curation.review import heads
from brain_tui.curation.review.checks import (
    Check,
    Scanned,
    indexes,
    notes,
    outdated,
    pairs,
    references,
    secrets,
)
from brain_tui.markdown.context import claim_of
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Evidence, Finding
from brain_tui.repository.history import GitLog
from brain_tui.repository.witness import Witness

CHECKS: tuple[Check, ...] = (secrets.find, outdated.find, references.find, indexes.find, notes.find)


def scan(core: Core, progress: Progress = quietly) -> dict[Path, str]:
    """Gives, by checkout, why it may have found less than it should.

    The slow part holds no lock, so the UI and agents carry on meanwhile.
    """
    with core.reading() as now:
        if not core.store.exists:
            return {}
        memories, was_dismissed = core.store.memories.by_doc_id(), _dismissals(core)
    cache = core.index.cache
    seen = dict(core.index.using(lambda: cache.rows("SELECT doc, digest FROM scanned")))
    if vectors := core.vectors:
        core.index.using(lambda: vectors.update(lambda done, total: progress("Embedding", done, total)))
    digests = {doc: _digest(memory, now, bool(vectors)) for doc, memory in memories.items()}
    fresh = {doc: memories[doc] for doc, digest in digests.items() if seen.get(doc) != digest}
    held = {m.id: why for m in fresh.values() if m.status == "candidate" and (why := building.junk_reason(m))}
    live = [m.but(held=held[m.id]) if m.id in held else m for m in memories.values() if m.is_live(now)]
    fresh_ids = {memory.id for memory in fresh.values()}
    close = pairs.find(core, [m for m in live if not m.held], fresh_ids, progress) if fresh else []
    stamp, witnesses = heads.stamp(core), _witnesses(core, progress)
    by_path, paths = {str(top): witness for top, witness in witnesses.items()}, projects.checkouts(core)

    def witness_for(memory: Memory) -> Witness | None:
        return by_path.get(audiences.checkout_of(memory) or "") or by_path.get(
            paths.get(memory.project or "", "")
        )

    scanned = Scanned(
        live,
        list(fresh.values()),
        now,
        witness_for,
        lambda m: building.past_versions(core, m.id),
        was_dismissed,
    )
    checks = (check for check in CHECKS if check is not references.find or not core.caller.is_hook)
    found = [finding for check in checks for finding in check(scanned)]
    with core.operation("scan", undoable=False):
        store = core.store
        for memory_id, why in held.items():
            if (memory := store.memories.get(memory_id)) and memory.status == "candidate":
                store.memories.put(memory.but(held=why))
        current = {finding.id for finding in found}
        store.findings.remove(
            *(f.id for f in store.findings.all() if f.id not in current and _is_over(core, f, now))
        )
        # A memory may have been purged while we were comparing, and a reason quotes its words.
        comparing.queue(
            core, [p for p in close if p.old.id in store.memories and p.new.id in store.memories], now
        )
        for finding in found:
            if all(memory_id in store.memories for memory_id in finding.texts):
                findings.file(core, finding)
        for finding in store.findings.all() if witnesses else ():
            if finding.kind == "conflict" and not finding.dismissed:
                members = findings.members(core, finding, now)
                findings.file(
                    core, pairs.borne_out(finding, next(filter(None, map(witness_for, members)), None))
                )

    def note_scanned() -> None:
        with cache.writing() as database:
            database.executemany(
                "DELETE FROM scanned WHERE doc = ?", ((doc,) for doc in seen if doc not in memories)
            )
            database.executemany(
                "REPLACE INTO scanned VALUES (?, ?)", ((doc, digests[doc]) for doc in sorted(fresh))
            )
        cache.keep(_to_keep(witnesses, stamp))

    core.index.using(note_scanned)
    return {top: witness.caveat for top, witness in witnesses.items() if witness.caveat}


def _is_over(core: Core, finding: Finding, now: datetime) -> bool:
    """For one that this scan did not find. What is stale is looked for anew each time, and the rest once."""
    # A secret may be in the file alone, where no scan would find it again.
    if finding.dismissed or finding.proposal or finding.said_by or finding.kind == "secret":
        return False
    if finding.edition < findings.EDITION:
        return True
    # One that has lapsed stays, since an undo may open it again.
    is_rechecked = finding.kind == "stale" and not core.caller.is_hook
    return is_rechecked and bool(findings.members(core, finding, now))


def _dismissals(core: Core) -> Callable[[Memory, Evidence], bool]:
    dismissed = (finding for finding in core.store.findings.all() if finding.dismissed)
    known = {
        (name, one.reference) for finding in dismissed for one in finding.evidence for name in finding.texts
    }
    return lambda memory, evidence: (memory.id, evidence.reference) in known


def _digest(memory: Memory, now: datetime, with_vectors: bool) -> int:
    place = f"{memory.project} {memory.audience}"
    facts = f"{with_vectors} {memory.is_live(now)} {not memory.held} {place} {claim_of(memory)}"
    return zlib.crc32(f"{findings.EDITION} {facts}".encode())


def _witnesses(core: Core, progress: Progress) -> dict[Path, Witness]:
    def earlier(top: Path) -> GitLog:
        with suppress(msgspec.DecodeError):
            saved = core.index.kept(f"history {top}")
            return msgspec.json.decode(saved or "{}", type=GitLog)
        return GitLog()

    return {
        top: Witness(top, earlier(top), lambda done, total: progress("Reading history", done, total))
        for top in heads.folders(core)
    }


def _to_keep(witnesses: dict[Path, Witness], stamp: str) -> dict[str, str]:
    """Rows for the index's table of state."""
    histories = {
        f"history {one.top}": msgspec.json.encode(one.history).decode() for one in witnesses.values()
    }
    # A hook's stamp is empty, so the next sync asks git about what the hook brought in.
    return {**histories, heads.KEY: stamp}
