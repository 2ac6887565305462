"""Scan: finding conflicts, duplicates, secrets, junk and stale notes in what is already stored."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from brain_tui.curation.core import Core, Progress, building, findings, quietly
from brain_tui.curation.memories import comparing, duplicates
from brain_tui.curation.memories.comparing import Pair
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.times import age
from brain_tui.search.neighbours import comparable
from brain_tui.search.pairing import plausible_pairs
from brain_tui.store.table import doc_id_of
from brain_tui.text import junk
from brain_tui.text.context import claim_of
from brain_tui.text.judge import normalise
from brain_tui.text.secrets import find_secrets

_DATED_AFTER = timedelta(days=30)
_REPORT_EVERY = 100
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
    pairs = (
        _pairs(core, [m for m in live if not m.held and m.id not in held], fresh, progress) if fresh else []
    )
    singles = [*_secrets(core, fresh, now), *_outdated(core, live, now)]
    with core.operation("scan", undoable=False):
        store = core.store
        for memory_id, why in held.items():
            if (memory := store.memories.get(memory_id)) and memory.status == "candidate":
                store.memories.put(memory.but(held=why))
        # A memory may have been purged while we were comparing, and a reason quotes its words.
        comparing.queue(
            core, [p for p in pairs if p.old.id in store.memories and p.new.id in store.memories], now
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


def _pairs(core: Core, memories: list[Memory], fresh: dict[int, Memory], progress: Progress) -> list[Pair]:
    fresh_ids = {memory.id for memory in fresh.values()}
    place = {memory.id: number for number, memory in enumerate(memories)}

    def judged(*two: Memory) -> Pair:
        return comparing.judged(core, *sorted(two, key=lambda memory: (memory.created, place[memory.id])))

    copies = defaultdict(list)
    for memory in memories:
        copies[normalise(claim_of(memory)), memory.project].append(memory)
    # Copies of one text are compared with the rest only once, as the one that a merge would keep.
    heads = [group[0] if len(group) == 1 else duplicates.best(group) for group in copies.values()]
    waiting = [n for n, group in enumerate(copies.values()) if any(m.id in fresh_ids for m in group)]
    groups = list(copies.values())
    pairs = [judged(heads[n], copy) for n in waiting for copy in groups[n] if copy is not heads[n]]

    def looking(done: int) -> None:
        if done % _REPORT_EVERY == 0:
            progress("Scanning", done, 2 * len(waiting))

    close = dict.fromkeys(plausible_pairs(heads, waiting, looking))
    numbers = {memory.id: number for number, memory in enumerate(heads)}
    for one in waiting if core.vectors else ():
        close.update(
            {(min(one, two), max(one, two)): None for two in _alike_in_meaning(core, heads[one], numbers)}
        )
    for done, (one, other) in enumerate(close):
        if (pair := judged(heads[one], heads[other])).clashes or pair.overlaps:
            pairs.append(pair)
        if done % _REPORT_EVERY == 0:
            progress("Scanning", len(close) + done, 2 * len(close))
    return pairs


def _alike_in_meaning(core: Core, memory: Memory, numbers: dict[str, int]) -> list[int]:
    if not (vectors := core.vectors):
        return []

    def accept(other: Memory) -> bool:
        return other.id in numbers and other.id != memory.id and comparable(other.project, memory.project)

    vector = vectors.of(doc_id_of(memory.id), memory.content)
    return [numbers[other.id] for other in vectors.closest(vector, accept, 3, comparing.VECTOR_FLOOR)]


def _secrets(core: Core, fresh: dict[int, Memory], now: datetime) -> Iterator[Finding]:
    for doc, memory in fresh.items():
        history = core.store.histories.at(doc)
        texts = [memory.content, *(version.content for version in (history.versions if history else ()))]
        if kinds := [kind for text in texts for kind, _ in find_secrets(text)]:
            yield findings.make("secret", [memory], f"It holds a secret ({kinds[0]})", now)


def _outdated(core: Core, live: list[Memory], now: datetime) -> Iterator[Finding]:
    checkouts = {project.id: Path(project.path) for project in core.store.projects.all()}
    checkouts = {name: path for name, path in checkouts.items() if path.is_dir()}
    dated = now - _DATED_AFTER
    for memory in live:
        reason = None
        if checkout := checkouts.get(memory.project or ""):
            missing = next(
                (name for name in junk.named_files(memory.content) if _is_missing(checkout, name)), None
            )
            reason = missing and f"It names {missing}, which the checkout of {memory.project} no longer has"
        if not reason and memory.created < dated and (memory.confirmed or memory.created) < dated:
            phrase = junk.time_bound(memory.content)
            reason = phrase and f'It says "{phrase}", and was written {age(memory.created, now)} ago'
        if reason:
            yield findings.make("stale", [memory], reason, now)


def _is_missing(checkout: Path, name: str) -> bool:
    """A bare file name could be in any folder, so only a path is checked."""
    try:
        return "/" in name and not (checkout / name).exists()
    except OSError:
        return False
