"""Scan: finding conflicts, duplicates, secrets, junk and stale notes in what is already stored."""

import zlib
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from brain_tui.curation.core import Core, building, findings, holding, quietly
from brain_tui.curation.memories import comparing
from brain_tui.curation.memories.comparing import Pair
from brain_tui.curation.review import kinds
from brain_tui.curation.review.checkouts import Checkouts
from brain_tui.curation.review.checks import (
    Check,
    Scanned,
    indexes,
    mirrors,
    notes,
    outdated,
    pairs,
    returned,
    secrets,
    twins,
)
from brain_tui.curation.review.checks.wholes import Wholes
from brain_tui.markdown.context import claim_of
from brain_tui.model.bookkeeping import PROCEDURE_FORMATS
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.vocabulary import OF_WHOLE_FILES

CHECKS: tuple[Check, ...] = (
    secrets.find,
    outdated.find,
    indexes.find,
    mirrors.find,
    notes.find,
    twins.find,
    returned.find,
)


def scan(
    core: Core, progress: Progress = quietly, *, after: Collection[str] | None = None
) -> dict[Path, str]:
    """Scan the brain. Gives, by checkout, why the scan may have found less than it should.

    `after` are the memories whose change calls for it: only their projects are then checked against code.
    The slow part holds no lock, so the UI and agents carry on meanwhile.
    """
    with core.reading() as now:
        if not core.store.exists:
            return {}
        every = core.store.memories.by_doc_id().items()
        # The rules read skills from their files, and no two of them are loaded together.
        memories = {doc: memory for doc, memory in every if memory.source_format not in PROCEDURE_FORMATS}
        skills = [one for doc, one in every if doc not in memories and one.is_live(now)]
        changed = None if after is None else {one.project for _, one in every if one.id in after}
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
    scanned = Scanned(
        holding.in_their_files(core, live),
        list(fresh.values()),
        now,
        lambda m: building.past_versions(core, m.id),
        skills,
    )
    found = [finding for check in CHECKS for finding in check(scanned)]
    wholes = Wholes(found)
    close = [pair for pair in close if not wholes.cover((pair.old.id, pair.new.id))]
    found = list(filter(wholes.spare, found))
    with Checkouts(core, now) as checkouts:
        found += checkouts.check(live, progress, changed)
        _store(core, found, close, held, checkouts, now)

    def note_scanned() -> None:
        with cache.writing() as database:
            database.executemany(
                "DELETE FROM scanned WHERE doc = ?", ((doc,) for doc in seen if doc not in memories)
            )
            database.executemany(
                "REPLACE INTO scanned VALUES (?, ?)", ((doc, digests[doc]) for doc in sorted(fresh))
            )
        cache.keep(checkouts.to_keep)

    core.index.using(note_scanned)
    return checkouts.caveats


def _store(
    core: Core,
    found: list[Finding],
    close: list[Pair],
    held: dict[str, str],
    checkouts: Checkouts,
    now: datetime,
) -> None:
    """Store a scan's results. `held` has the reason for each memory that looks like junk."""
    with core.operation("scan", undoable=False):
        store = core.store
        for memory_id, why in held.items():
            if (memory := store.memories.get(memory_id)) and memory.status == "candidate":
                store.memories.put(memory.but(held=why))
        checkouts.store_verifications()
        current = {finding.id for finding in found}
        missed = (one for one in store.findings.all() if one.id not in current)
        sought = (one for one in missed if one.checkout not in checkouts.skipped)
        store.findings.remove(*(one.id for one in sought if _is_over(core, one, now)))
        # A memory may have been purged while we were comparing, and a reason quotes its words.
        comparing.queue(
            core, [p for p in close if p.old.id in store.memories and p.new.id in store.memories], now
        )
        for finding in found:
            if all(memory_id in store.memories for memory_id in finding.texts):
                findings.file(core, finding)
        for finding in store.findings.all():
            if finding.kind == "conflict" and not (finding.dismissed or finding.variant):
                codebases = map(checkouts.codebase_for, findings.members(core, finding, now))
                findings.file(core, pairs.borne_out(finding, next(filter(None, codebases), None)))


def _is_over(core: Core, finding: Finding, now: datetime) -> bool:
    """Whether a finding that this scan missed has ended. Stale ones are sought each time, the rest once."""
    # A secret may be in the file alone, where no scan would find it again.
    is_an_opinion = finding.said_by and not finding.is_by_line
    if finding.dismissed or finding.proposal or finding.lesson or is_an_opinion or finding.kind == "secret":
        return False
    if finding.edition < findings.EDITION:
        return True
    # One that has lapsed stays, since an undo may open it again.
    is_rechecked = (
        finding.kind == "stale" or finding.variant in ("mirror", *OF_WHOLE_FILES)
    ) and not core.caller.is_hook
    return is_rechecked and bool(kinds.still_open(core, finding, now))


def _digest(memory: Memory, now: datetime, with_vectors: bool) -> int:
    place = f"{memory.project} {memory.audience}"
    facts = f"{with_vectors} {memory.is_live(now)} {not memory.held} {place} {claim_of(memory)}"
    return zlib.crc32(f"{findings.EDITION} {facts}".encode())
