"""Import: a store is read and reconciled, and nothing is written back. No two units are merged."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from msgspec.structs import astuple, replace

from brain_tui.config import expanded
from brain_tui.curation.core import Core, building, findings, holding, policy, projects, quietly, tombstones
from brain_tui.curation.memories import comparing, intake
from brain_tui.curation.memories.intake import FOLLOWED, Incoming
from brain_tui.curation.memories.reconcile import Known, Outcome, reconcile
from brain_tui.curation.review import queue
from brain_tui.curation.review.scan import scan
from brain_tui.curation.transfer import backups
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import LOADED_FORMATS
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress, Readable
from brain_tui.model.memory import Link, Memory
from brain_tui.model.records import Proposal
from brain_tui.model.review import counted
from brain_tui.model.transfers import Imported
from brain_tui.sources import documents, recognising
from brain_tui.sources.registry import ONE_FILE
from brain_tui.sources.units import Bundle

_SAMPLE = 8


class _Plan:
    """What an import will do. Making it writes nothing and holds no lock."""

    def __init__(
        self,
        core: Core,
        bundles: list[Bundle],
        names: Mapping[Path, str | None],
        fixed: dict[str, Any],
        progress: Progress,
    ) -> None:
        self.core, self._names, self._fixed, self._progress = core, names, fixed, progress
        self.report = Imported(format=", ".join(dict.fromkeys(bundle.format for bundle in bundles)))
        self.new: dict[str, tuple[Incoming, Memory]] = {}
        self.known: list[tuple[Incoming, Outcome]] = []
        self.gone: list[Memory] = []
        self.is_readable = False
        self._ids: dict[str, str] = {}
        self._digests: dict[str, str] = {}
        self._keys = {unit.key for bundle in bundles for unit in bundle.units}
        self._left = self._total = sum(len(bundle.units) for bundle in bundles)
        with core.reading() as self.now:
            self.mark = core.store.memories.mark
            self._synced = holding.synced_paths(core)
            self._by_key = {m.source_key: m for m in core.store.memories.all() if m.source_key}
            self._by_document = defaultdict[str, list[Memory]](list)
            self._by_digest = defaultdict[tuple[str | None, str | None], list[Memory]](list)
            read = {os.path.realpath(path) for bundle in bundles for path in bundle.documents}
            for memory in core.store.memories.all():
                if (document := intake.document_in_key(memory)) not in read:
                    if memory.source_key and memory.source_key not in self._keys:
                        self._by_digest[memory.source_digest, memory.project].insert(0, memory)
                elif not holding.container_of(core, memory.id):
                    self._by_document[document].append(memory)
        for bundle in bundles:
            self._read(bundle)
        self._link()

    def _skip(self, where: str, reason: str) -> None:
        self.report.skipped.append({"where": where, "reason": reason})

    def _read(self, bundle: Bundle) -> None:
        answered = bundle.project_warnings if "project" in self._fixed else []
        self.report.warnings += [warning for warning in bundle.warnings if warning not in answered]
        for where, reason in bundle.skipped:
            self._skip(where, reason)
        file = bundle.path if Path(bundle.path).is_file() or bundle.format in ONE_FILE else None
        by_document = defaultdict[str | None, list[Incoming]](list, {path: [] for path in bundle.documents})
        for unit in bundle.units:
            try:
                named = {"project": self._names[unit.checkout]} if unit.checkout else {}
                incoming = intake.accept(
                    replace(unit, fields=unit.fields | named | self._fixed), bundle.format, file
                )
                self.is_readable = True
                if first := self._once(incoming):
                    by_document[unit.document].append(first)
            except InvalidInput as error:
                self._skip(unit.where, str(error))
        for document, own in by_document.items():
            if not document or os.path.realpath(document) not in self._synced:
                self._reconcile(
                    own, self._by_document.pop(os.path.realpath(document), []) if document else []
                )

    def _once(self, incoming: Incoming) -> Incoming | None:
        """The unit as it is to be reconciled; None if it was read already, or sync looks after its file."""
        unit = replace(incoming.unit, fields=incoming.fields)
        is_synced = self._synced and os.path.realpath(incoming.source) in self._synced
        if is_synced or self._digests.get(unit.key) == incoming.digest:
            self.report.unchanged += 1
            return None
        if unit.key in self._digests:  # Two different records under one id are both kept.
            unit.id, unit.key = None, f"{unit.key}#{incoming.digest}"
        self._digests[unit.key] = incoming.digest
        if not unit.document:
            unit.digest = incoming.digest
        return incoming._replace(unit=unit)

    def _reconcile(self, accepted: list[Incoming], passages: list[Memory]) -> None:
        """Pair units with their memories. `passages` are the memories that their document gave before."""
        known = [
            Known(memory, intake.digest_in_key(memory), memory.in_use, not memory.refusal)
            for memory in sorted(passages, key=lambda memory: memory.line or 0)
        ]
        if not known:
            is_copy = all(self._twins(incoming) for incoming in accepted)
            known = [one for incoming in accepted if (one := self._known(incoming, is_copy))]
        by_key = {incoming.unit.key: incoming for incoming in accepted}
        changes = reconcile(
            known, [one.unit for one in accepted], lambda name: intake.earlier_texts(self.core, name)
        )
        for outcome in changes.paired:
            self._again(by_key[outcome.unit.key], outcome)
        for unit in changes.new:
            self._first_time(by_key[unit.key])
        self.gone += [one.memory for one in changes.gone if passages and one.memory.in_use]

    def _twins(self, incoming: Incoming) -> list[Memory]:
        return self._by_digest.get((incoming.digest, incoming.fields.get("project")), [])

    def _known(self, incoming: Incoming, is_copy: bool) -> Known | None:
        """The memory that a unit became before, even if its store was moved or copied since."""
        unit = incoming.unit
        memory = (unit.id and self.core.store.memories.get(unit.id)) or self._by_key.get(unit.key)
        twins = [] if memory else self._twins(incoming)
        if twins and (is_copy or not Path(twins[-1].source or "").exists()):
            memory = twins.pop()
        if not memory:
            return None
        if unit.id or not memory.source_digest:
            is_same = not building.is_news(self.core, memory, incoming.text)
        else:
            is_same = memory.source_digest == incoming.digest
        unit.id = unit.id and memory.id
        return Known(memory, unit.digest if is_same else "", is_there=True, is_wanted=True, key=unit.key)

    def _again(self, incoming: Incoming, outcome: Outcome) -> None:
        memory, stated, where = outcome.known.memory, incoming.fields, incoming.unit.where
        self._ids[incoming.unit.key], is_news = memory.id, outcome.known.digest != incoming.unit.digest
        if memory.state == "trashed" and stated.get("state") != "trashed":
            self._skip(where, f"You trashed it; `brain restore {memory.id}` brings it back.")
        elif memory.status == "rejected" and stated.get("status") != "rejected":
            self._skip(where, f"You rejected it; `brain approve {memory.id}` brings it back.")
        elif is_news and incoming.text != memory.content and tombstones.was_purged(self.core, incoming.text):
            self._skip(where, "Its new text was purged from this brain.")
        else:
            self.known.append((incoming, outcome._replace(kind="edited" if is_news else "same")))
            self.report.updated += is_news or memory.is_missing
            self.report.unchanged += not (is_news or memory.is_missing)

    def _first_time(self, incoming: Incoming) -> None:
        core, unit, self._left = self.core, incoming.unit, self._left - 1
        if self._left % 250 == 0:
            self._progress("Importing", self._total - self._left, self._total)
        if (unit.id and unit.id in core.store.tombstones) or tombstones.was_purged(core, incoming.text):
            self._skip(unit.where, "It was purged from this brain.")
        elif core.caller.agent and (
            refusal := comparing.refusal(core, incoming.text, incoming.fields.get("project"))
        ):
            self._skip(unit.where, f"A person {refusal[0]} this text.")
        else:
            # Undated units keep their order: the last line is the newest.
            incoming.fields.setdefault("created", self.now - timedelta(microseconds=self._left))
            while (memory := intake.new_memory(core, incoming, self.now)).id in self.new:
                unit.id = None
            self.new[memory.id], self._ids[unit.key] = (incoming, memory), memory.id

    def _link(self) -> None:
        def target(key: str | None) -> str | None:
            return self._ids.get(key or "") or (key if key and key in self.core.store.memories else None)

        for memory_id, (incoming, memory) in self.new.items():
            unit = incoming.unit
            stated = [(*link, False) for link in unit.links] + [(*link, True) for link in unit.auto_links]
            links = tuple(Link(type_, to, auto) for type_, key, auto in stated if (to := target(key)))
            if links or unit.superseded_by:
                self.new[memory_id] = (
                    incoming,
                    memory.but(links=links, superseded_by=target(unit.superseded_by)),
                )

    def apply(self) -> list[str]:
        core, now = self.core, self.now
        for incoming, memory in self.new.values():
            intake.store_new(core, incoming, memory, now)
        changed = [
            outcome.known.memory.id for incoming, outcome in self.known if self._update(incoming, outcome)
        ]
        for memory in self.gone:
            if policy.must_propose(core.store, core.caller, memory):
                findings.propose(core, memory, Proposal("forget", core.caller.agent), "it left its file", now)
            else:
                changed.append(core.store.memories.put(intake.gone(memory, now)).id)
        return [*self.new, *changed]

    def _update(self, incoming: Incoming, outcome: Outcome) -> bool:
        """Update a memory from its source. One that no agent loads only proposes, if it is approved."""
        core, known, unit, name = self.core, outcome.known.memory, incoming.unit, Path(incoming.source).name
        followed = () if outcome.kind == "same" else ("content",) if unit.document else FOLLOWED
        stated = {field: incoming.fields[field] for field in followed if field in incoming.fields}
        memory = known.but(source_digest=incoming.digest) if stated and known.source_digest else known
        is_guarded = policy.must_propose(core.store, core.caller, known)
        if is_guarded or (known.protected and incoming.format not in LOADED_FORMATS):
            if stated:
                findings.propose(core, known, Proposal("patch", name, stated), "its source changed", self.now)
            memory = known if is_guarded else memory
        elif unit.document and intake.document_in_key(known) == unit.key.rpartition("#")[0]:
            placed = stated | intake.placement(unit) | {"line": unit.lines.start + 1}
            memory = intake.follow(
                core, intake.as_passage(memory, unit).but(source_key=unit.key), placed, name, self.now
            )
        elif stated:
            memory = intake.follow(core, memory, stated, incoming.format, self.now)
        return memory != known and bool(core.store.memories.put(memory))


def _read_once(paths: Sequence[Readable], format: str | None) -> list[Bundle]:
    """Read the paths, skipping any file that an earlier one has pulled in with `@`."""
    bundles, read = list[Bundle](), set[str]()
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            bundles += recognising.read_stream(given, format)
        elif os.path.realpath(path := expanded(given)) not in read:
            bundles += (new := recognising.read_path(path.absolute(), format))
            read.update(os.path.realpath(document) for bundle in new for document in bundle.documents)
    return bundles


def import_paths(
    core: Core,
    paths: Sequence[Readable],
    *,
    format: str | None = None,
    project: str | None = None,
    approve: bool = False,
    dry_run: bool = False,
    progress: Progress = quietly,
) -> Imported:
    fixed: dict[str, Any] = building.safe_fields({"project": project})[0] if validate.project(project) else {}
    if approve:
        core.require_person("approve memories")
    progress("Reading", 0, 0)
    bundles = _read_once(paths, format)
    documents.date(units := [unit for bundle in bundles for unit in bundle.units])
    for unit in units if approve else ():
        if str(unit.fields.get("status")).lower() != "rejected":
            unit.fields["status"] = "approved"
    names = {
        top: projects.name_of(core, top) for top in dict.fromkeys(unit.checkout for unit in units) if top
    }
    plan, typed = _Plan(core, bundles, names, fixed, progress), [bundle.contents for bundle in bundles]
    if not (plan.is_readable or any(any(astuple(one)) for one in typed)) and (skipped := plan.report.skipped):
        raise InvalidInput(f"Nothing could be imported. {skipped[0]['where']}: {skipped[0]['reason']}")
    if dry_run:
        with core.reading():
            backups.Restore(core, plan.report, fixed, approve=approve, write=False).run(typed)
    else:
        with core.operation("import", "import") as operation:
            claimed = {top: projects.claim(core, top, fixed.get("project")) for top in names}
            if core.store.memories.mark != plan.mark or (claimed != names and not fixed):
                plan = _Plan(core, bundles, claimed, fixed, progress)
            operation.ids = plan.apply()
            operation.ids += backups.Restore(core, plan.report, fixed, approve=approve, write=True).run(typed)
        progress("Indexing", 0, 0)
        plan.report.warnings += (caveat for top, caveat in scan(core, progress).items() if top in names)
    report = plan.report
    report.imported += len(plan.new)
    report.archived = len(plan.gone)
    report.sample += [memory.title for _, memory in list(plan.new.values())[:_SAMPLE]]
    if redacted := sum(bool(incoming.secrets) for incoming, _ in plan.new.values()):
        report.warnings.append(
            f"Secrets were redacted from {redacted:,} of them, here and not where they came from."
        )
    report.dry_run, report.review = dry_run, len(counted(queue.items(core)))
    return report
