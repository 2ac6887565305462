"""Import: every record is kept, nothing is merged, and a second import adds nothing."""

import os
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from brain_tui import sources
from brain_tui.config import expanded
from brain_tui.curation.core import Core, building, findings, policy, quietly, tombstones
from brain_tui.curation.memories import comparing, from_files
from brain_tui.curation.review import queue
from brain_tui.curation.review.scan import scan
from brain_tui.curation.transfer import backups
from brain_tui.markdown.document import plain_title
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import INDEX_FORMAT
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress, Readable
from brain_tui.model.memory import History, Link, Memory
from brain_tui.model.records import Project, Proposal
from brain_tui.model.results import Imported, counted
from brain_tui.sources import Bundle, Unit
from brain_tui.sources.registry import ONE_FILE
from brain_tui.sources.units import STREAM
from brain_tui.text.matching import Now, Was, match
from brain_tui.text.secrets import find_secrets

_SAMPLE = 8
_WRITTEN_IN_MARKDOWN = (*sources.DOCUMENTS, "notes", "indexed-notes", "claude-memory", "basic-memory")
_FOLLOWED = ("content", "title", "type", "tier", "importance", "confidence", "ttl_days", "tags", "metadata")
"""What a changed source updates. Its status and state are the person's to decide."""


class Incoming(NamedTuple):
    """A record that is valid and redacted."""

    record: Unit
    fields: dict[str, Any]
    secrets: list[str]
    digest: str
    source: str
    format: str


def accept(record: Unit, source: str, format: str) -> Incoming:
    fields, secrets = building.safe_fields(record.fields, validate.IMPORTABLE)
    validate.check_subtype(fields.get("kind", "fact"), fields.get("subtype"))
    if find_secrets(record.key):
        record = msgspec.structs.replace(record, key=digest(record.key))
    stated = msgspec.json.encode([fields.get(name) for name in _FOLLOWED], order="deterministic")
    return Incoming(record, fields, secrets, digest(stated), source, format)


def new_memory(core: Core, incoming: Incoming, now: datetime, created: datetime, **fixed: Any) -> Memory:
    fields: dict[str, Any] = {
        "method": "deterministic-parse",
        "source": incoming.source,
        "created": created,
        "line": incoming.record.line,
    } | incoming.fields
    if incoming.format in _WRITTEN_IN_MARKDOWN and not incoming.record.id and not fields.get("title"):
        fields["title"] = plain_title(fields["content"])
    fields["frequency"] = fields.get("frequency") or 1
    if fields.get("state") == "expired":
        # Expiry is worked out from the clock, so one that would not show is kept out of use another way.
        fields["state"] = "active" if fields.get("ttl_days") else "archived"
    if core.caller.agent and fields.get("status") != "rejected":
        fields["status"] = "candidate"
    origin = {
        "source_format": incoming.format,
        "source_key": incoming.record.key,
        "source_digest": incoming.digest,
    }
    # In our own export, an empty list is one that a person emptied, and not one to fill in.
    lists = {name: fields[name] for name in ("tags", "entities") if incoming.record.id and name in fields}
    memory = building.build(core, fields | fixed, now, id=incoming.record.id, imported=now, **origin, **lists)
    return memory if memory.protected else memory.but(held=building.junk_reason(memory))


def store_new(core: Core, incoming: Incoming, memory: Memory, now: datetime) -> None:
    core.store.memories.put(memory)
    if versions := incoming.record.versions:
        core.store.histories.put(building.redacted_record(History(memory.id, tuple(versions))))
    flag_secrets(core, incoming, memory, now)


def flag_secrets(core: Core, incoming: Incoming, memory: Memory, now: datetime) -> None:
    if incoming.secrets and incoming.source != STREAM:
        reason = f"Redacted here, but {Path(incoming.source).name} still holds it ({incoming.secrets[0]})"
        findings.file(core, findings.make("secret", [memory], reason, now))


class _Plan:
    """What an import will do. Making it writes nothing and holds no lock."""

    def __init__(self, core: Core, bundles: list[Bundle], fixed: dict[str, Any], progress: Progress) -> None:
        self.core, self.fixed = core, fixed
        self.report = Imported(format=", ".join(dict.fromkeys(bundle.format for bundle in bundles)))
        self.new: dict[str, tuple[Incoming, Memory]] = {}
        self.changed: list[tuple[Incoming, Memory]] = []
        self.passages: list[tuple[Incoming, Memory]] = []
        """Those that an earlier import brought in."""
        self.gone: list[Memory] = []
        self.valid = 0
        self._ids: dict[str, str] = {}
        with core.reading() as self.now:
            self.mark = core.store.memories.mark
            stored = core.store.memories.all()
            documents = {one.id for one in core.store.folders.all() if one.is_document}
            notes = (
                entry for entry in core.store.files.all() if entry.seen and entry.folder not in documents
            )
            self._synced = documents | {str(Path(entry.folder, entry.name)) for entry in notes}
            read = {os.path.realpath(path) for bundle in bundles for path in bundle.documents}
            self._earlier = from_files.imported_from(core, read - documents) if read else {}
        keys = {record.key for bundle in bundles for record in bundle.records}
        self._by_key = {memory.source_key: memory for memory in stored if memory.source_key}
        self._by_digest = defaultdict(list)
        for memory in reversed(stored):
            if (
                memory.source_key
                and memory.source_key not in keys
                and memory.source_key.rpartition("#")[0] not in read
            ):
                self._by_digest[memory.source_digest, memory.project].append(memory)
        self._left = self._total = sum(len(bundle.records) for bundle in bundles)
        for bundle in bundles:
            self._read(bundle, progress)
        self._link()

    def skip(self, where: str, reason: str) -> None:
        self.report.skipped.append({"where": where, "reason": reason})

    def _read(self, bundle: Bundle, progress: Progress) -> None:
        answered = bundle.project_warnings if "project" in self.fixed else []
        self.report.warnings += [warning for warning in bundle.warnings if warning not in answered]
        for where, reason in bundle.skipped:
            self.skip(where, reason)
        one_file, accepted = Path(bundle.path).is_file() or bundle.format in ONE_FILE, []
        for record in bundle.records:
            try:
                source = record.document or (bundle.path if one_file else record.where)
                is_index = record.document and not one_file and bundle.format not in sources.DOCUMENTS
                accepted.append(accept(record, source, INDEX_FORMAT if is_index else bundle.format))
            except InvalidInput as error:
                self.skip(record.where, str(error))
        self.valid += len(accepted)
        for document in bundle.documents:
            accepted = self._match(document, accepted)
        is_copy = all(self._twins(incoming) for incoming in accepted)
        for incoming in accepted:
            self._place(incoming, is_copy)
            self._left -= 1
            if self._left % 250 == 0:
                progress("Importing", self._total - self._left, self._total)

    def _match(self, document: str, accepted: list[Incoming]) -> list[Incoming]:
        """Pair a document's passages with what it gave before. Gives the records that are left."""
        core = self.core
        if not (known := {memory.id: memory for memory in self._earlier.pop(os.path.realpath(document), [])}):
            return accepted
        own = [incoming for incoming in accepted if incoming.record.document == document]
        ids = match(
            [
                Was(m.id, m.content, m.context, from_files.digest_in_key(m), m.in_use, m.is_missing)
                for m in sorted(known.values(), key=lambda memory: memory.line or 0)
            ],
            [Now(incoming.fields["content"], incoming.fields.get("context")) for incoming in own],
            lambda name: (version.content for version in building.past_versions(core, name)),
        )
        for number, name in ids.items():
            incoming, memory = own[number], known.pop(name)
            is_news = from_files.digest_in_key(memory) not in incoming.record.key.rpartition("#")[2]
            if self._is_refused(incoming, memory):
                continue
            if is_news and tombstones.was_purged(core, incoming.fields["content"]):
                self.skip(incoming.record.where, "Its new text was purged from this brain.")
                continue
            self.passages.append((incoming, memory))
            self.report.updated += is_news or memory.is_missing
            self.report.unchanged += not (is_news or memory.is_missing)
        self.gone += [memory for memory in known.values() if memory.in_use]
        paired = {id(own[number]) for number in ids}
        return [incoming for incoming in accepted if id(incoming) not in paired]

    def _is_refused(self, incoming: Incoming, known: Memory) -> bool:
        where = incoming.record.where
        if known.state == "trashed" and incoming.fields.get("state") != "trashed":
            self.skip(where, f"You trashed it; `brain restore {known.id}` brings it back.")
        elif known.status == "rejected" and incoming.fields.get("status") != "rejected":
            self.skip(where, f"You rejected it; `brain approve {known.id}` brings it back.")
        else:
            return False
        return True

    def _project_of(self, incoming: Incoming) -> str | None:
        return (incoming.fields | self.fixed).get("project")

    def _twins(self, incoming: Incoming) -> list[Memory]:
        return self._by_digest.get((incoming.digest, self._project_of(incoming)), [])

    def _known(self, incoming: Incoming, is_copy: bool) -> Memory | None:
        """The memory that this record became before, even if its store was moved or copied since."""
        record = incoming.record
        known = (record.id and self.core.store.memories.get(record.id)) or self._by_key.get(record.key)
        twins = [] if known else self._twins(incoming)
        if twins and (is_copy or not Path(twins[-1].source or "").exists()):
            return twins.pop()
        return known

    def _place(self, incoming: Incoming, is_copy: bool) -> None:
        core, record, content = self.core, incoming.record, incoming.fields["content"]
        if self._synced and os.path.realpath(incoming.source) in self._synced:
            self.report.unchanged += 1  # Sync looks after this file, and may have written it.
            return
        if record.key in self._ids:
            if (first := self.new.get(self._ids[record.key])) is None or first[0].digest == incoming.digest:
                self.report.unchanged += 1
                return
            # Two different records under one id: both are kept.
            record = msgspec.structs.replace(record, id=None, key=f"{record.key}#{incoming.digest}")
            incoming = incoming._replace(record=record)
        known = self._known(incoming, is_copy) or self._by_key.get(f"{record.key}#{incoming.digest}")
        if known:
            self._ids[record.key] = known.id
            if self._is_refused(incoming, known):
                return
            if not self._differs(incoming, known):
                self.report.unchanged += 1
            elif content != known.content and tombstones.was_purged(core, content):
                self.skip(record.where, "Its new text was purged from this brain.")
            else:
                self.changed.append((incoming, known))
        elif (record.id and record.id in core.store.tombstones) or tombstones.was_purged(core, content):
            self.skip(record.where, "It was purged from this brain.")
        elif core.caller.agent and (refusal := comparing.refusal(core, content, self._project_of(incoming))):
            self.skip(record.where, f"A person {refusal[0]} this text.")
        else:
            # Undated records keep their order: the last line is the newest.
            created = self.now - timedelta(microseconds=self._left - 1)
            while (memory := new_memory(core, incoming, self.now, created, **self.fixed)).id in self.new:
                incoming = incoming._replace(record=msgspec.structs.replace(record, id=None))
            self.new[memory.id], self._ids[record.key] = (incoming, memory), memory.id

    def _differs(self, incoming: Incoming, known: Memory) -> bool:
        if known.source_digest and not incoming.record.id:
            return known.source_digest != incoming.digest
        return backups.is_news(self.core, known, incoming.fields["content"])

    def _link(self) -> None:
        def target(key: str | None) -> str | None:
            return self._ids.get(key or "") or (key if key and key in self.core.store.memories else None)

        for memory_id, (incoming, memory) in self.new.items():
            record = incoming.record
            stated = [(*link, False) for link in record.links] + [(*link, True) for link in record.auto_links]
            links = tuple(Link(type_, to, auto) for type_, key, auto in stated if (to := target(key)))
            if links or record.superseded_by:
                self.new[memory_id] = (
                    incoming,
                    memory.but(links=links, superseded_by=target(record.superseded_by)),
                )

    def apply(self) -> list[str]:
        core, now = self.core, self.now
        for incoming, memory in self.new.values():
            store_new(core, incoming, memory, now)
        for incoming, known in self.changed:
            stated = {name: value for name, value in incoming.fields.items() if name in _FOLLOWED}
            memory = known.but(source_digest=incoming.digest) if known.source_digest else known
            if known.protected:
                proposal = Proposal("patch", Path(incoming.source).name, stated)
                if not policy.must_propose(core.store, core.caller, known):
                    core.store.memories.put(memory)
                findings.propose(core, known, proposal, "its source changed", now)
            else:
                revised = building.revised(core, memory, stated, now)
                building.save_revision(core, known, revised, "patched", incoming.format)
        followed = [memory.id for incoming, memory in self.passages if self._follow(incoming, memory)]
        for memory in self.gone:
            if policy.must_propose(core.store, core.caller, memory):
                findings.propose(core, memory, Proposal("forget", core.caller.agent), "it left its file", now)
            else:
                followed.append(core.store.memories.put(from_files.gone(memory, now)).id)
        return [*self.new, *(known.id for _, known in self.changed), *followed]

    def _follow(self, incoming: Incoming, known: Memory) -> bool:
        """A passage that its file has not changed keeps what a person made of it here."""
        stated, key = incoming.fields, incoming.record.key
        changes = {"context": stated.get("context"), "line": incoming.record.line}
        if from_files.digest_in_key(known) not in key.rpartition("#")[2]:
            changes["content"] = stated["content"]
        if policy.must_propose(self.core.store, self.core.caller, known):
            if "content" in changes:
                proposal = Proposal("patch", self.core.caller.agent, {"content": stated["content"]})
                findings.propose(self.core, known, proposal, "its source changed", self.now)
            return False
        memory = from_files.as_passage(known, stated).but(source_key=key, source_digest=incoming.digest)
        memory = from_files.follow(self.core, memory, changes, Path(incoming.source).name, self.now)
        return memory != known and bool(self.core.store.memories.put(memory))


def _read_once(paths: Sequence[Readable], format: str | None) -> list[Bundle]:
    """A file that an earlier one pulled in with `@` is not read again, as whatever it looks like alone."""
    bundles, read = list[Bundle](), set[str]()
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            bundles += sources.read(given, format)
        elif os.path.realpath(path := expanded(given)) not in read:
            bundles += (new := sources.read(path.absolute(), format))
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
    for record in (record for bundle in bundles for record in bundle.records if approve):
        if str(record.fields.get("status")).lower() != "rejected":
            record.fields["status"] = "approved"
    plan = _Plan(core, bundles, fixed, progress)
    _refuse_if_nothing_readable(bundles, plan)
    typed = [bundle.contents for bundle in bundles]
    if dry_run:
        with core.reading():
            backups.Restore(core, plan.report, fixed, approve=approve, write=False).run(typed)
    else:
        with core.operation("import", "import") as operation:
            if core.store.memories.mark != plan.mark:
                plan = _Plan(core, bundles, fixed, progress)
            operation.ids = plan.apply()
            for name, checkout in (entry for bundle in bundles for entry in bundle.checkouts.items()):
                core.store.projects.put(Project(fixed.get("project", name), checkout))
            operation.ids += backups.Restore(core, plan.report, fixed, approve=approve, write=True).run(typed)
        progress("Indexing", 0, 0)
        caveats = scan(core, progress)
        named = {fixed.get("project", name) for bundle in bundles for name in bundle.checkouts}
        plan.report.warnings += (caveat for project, caveat in caveats.items() if project in named)
    report = plan.report
    report.imported += len(plan.new)
    report.updated += len(plan.changed)
    report.archived = len(plan.gone)
    report.sample += [memory.title for _, memory in list(plan.new.values())[:_SAMPLE]]
    if redacted := sum(bool(incoming.secrets) for incoming, _ in plan.new.values()):
        report.warnings.append(
            f"Secrets were redacted from {redacted:,} of them, here and not where they came from."
        )
    report.dry_run, report.review = dry_run, len(counted(queue.items(core)))
    return report


def _refuse_if_nothing_readable(bundles: list[Bundle], plan: _Plan) -> None:
    anything = any(any(msgspec.structs.astuple(bundle.contents)) for bundle in bundles) or plan.valid
    if not anything and (skipped := plan.report.skipped):
        raise InvalidInput(f"Nothing could be imported. {skipped[0]['where']}: {skipped[0]['reason']}")
