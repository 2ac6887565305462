"""The checks of a scan on one checkout, with no brain. Nothing is written."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import findings, places, quietly
from brain_tui.curation.memories import intake
from brain_tui.curation.review import queue
from brain_tui.curation.review.checks import Scanned, pairs
from brain_tui.curation.review.scan import CHECKS
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import id_from
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.results import Audit, AuditedFile
from brain_tui.repository.history import GitLog
from brain_tui.repository.naming import label_of, real, work_tree_of
from brain_tui.repository.witness import Witness
from brain_tui.sources import documents, inventory, recognising


def audit(path: Path, now: datetime, progress: Progress = quietly) -> Audit:
    if not real(path).is_dir():
        raise NotFound(f"{path} is not a folder. Name a checkout.")
    top = work_tree_of(path) or real(path)
    project, result = label_of(top) or "", Audit(path=str(top))
    with ThreadPoolExecutor(1) as beside:  # Git works while the stores are read.
        asking = beside.submit(Witness, top, GitLog(), partial(progress, "Reading history"))
        memories, found = _read(top, project, now, result)
        found += pairs.without_a_store(memories, now)
        witness = asking.result()
    scanned = Scanned(memories, memories, now, lambda memory: witness)
    found += (finding for check in CHECKS for finding in check(scanned))
    found += (findings.make("junk", [memory], memory.held, now) for memory in memories if memory.held)
    by_id, by_file = {memory.id: memory for memory in memories}, defaultdict[str, list[Memory]](list)
    for memory in memories:
        by_file[memory.source or ""].append(memory)
    for finding in {finding.id: pairs.borne_out(finding, witness) for finding in found}.values():
        members = [by_id[name] for name in finding.texts]
        own = finding.places or tuple(places.at(memory, 0, memory.title) for memory in members)
        result.items.append(queue.item_of(replace(finding, places=own), members))
    result.items.sort(key=lambda item: (item.hunch, item.places[0].path or "", item.places[0].line or 0))
    result.files = [
        AuditedFile(file, len(own), sum(m.tokens for m in own)) for file, own in sorted(by_file.items())
    ]
    result.tokens = sum(file.tokens for file in result.files)
    result.warnings += filter(None, [witness.caveat] if memories else [])
    return result


def _read(top: Path, project: str, now: datetime, result: Audit) -> tuple[list[Memory], list[Finding]]:
    """The memories of the checkout's stores and of those kept for it, and the secrets among them."""
    (stores, result.warnings), memories, secrets = inventory.stores_of(top), {}, []
    for bundle in map(recognising.read_place, stores):
        result.warnings += (f"{where}: {reason}" for where, reason in bundle.skipped)
        result.warnings += bundle.warnings if not bundle.units else []
        documents.date(bundle.units)
        for unit in bundle.units:
            try:
                incoming = intake.accept(unit, bundle.format)
            except InvalidInput as error:
                result.warnings.append(f"{unit.where}: {error}")
                continue
            name = id_from(unit.key.encode(errors="replace"))
            memories[name] = intake.memory_of(
                incoming, now, {}, id=name, project=project, tags=(), entities=()
            )
            for kind in incoming.secrets[:1]:
                secrets.append(findings.make("secret", [memories[name]], f"It holds a secret ({kind})", now))
    return list(memories.values()), secrets
