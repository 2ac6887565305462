"""Taking a container's files into the brain. They are the truth, unless they go against a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

import msgspec

from brain_tui.curation.core import building, findings, holding, projects, tombstones
from brain_tui.curation.memories import comparing, intake
from brain_tui.curation.memories.reconcile import Changes, Known, Outcome, reconcile
from brain_tui.model.bookkeeping import (
    INSTRUCTIONS,
    PROCEDURE_FORMATS,
    UNREAD,
    Agreed,
    Dispute,
    SyncedFile,
    SyncedFolder,
)
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import SETTABLE
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Audience, Memory
from brain_tui.model.records import Proposal
from brain_tui.search.neighbours import comparable
from brain_tui.sources import documents
from brain_tui.sources.units import Location, Unit
from brain_tui.sync.container import Container
from brain_tui.sync.writing import Write
from brain_tui.text.judge import normalise

_RETIRING = ("state", "status", "superseded_by")
_REPORTED = ("content", "state", "status", "updated")


class Reader(Container, ABC):
    """A container that is being read and written. The sync lock must be held."""

    @abstractmethod
    def changes(self, progress: Progress) -> Changes:
        """Read what may have changed, and reconcile it with the entries. Stores nothing."""

    @abstractmethod
    def writes(self, due: Sequence[SyncedFile]) -> Iterator[Write]:
        """What would bring these entries in step. Changes nothing."""

    @abstractmethod
    def redactions(self, entries: Sequence[SyncedFile], found: list[str]) -> Iterator[Write]:
        """What would take the secrets out of these entries' units."""

    @abstractmethod
    def agreeing(self, entry: SyncedFile, unit: Unit, memory: Memory) -> SyncedFile:
        """The entry once its unit stands for the memory."""

    @abstractmethod
    def stated(self, entry: SyncedFile, incoming: intake.Incoming, memory: Memory) -> dict[str, Any]:
        """The fields of a memory that its changed unit has a say in."""

    @abstractmethod
    def is_edited_here(self, entry: SyncedFile, memory: Memory) -> bool: ...

    @abstractmethod
    def listed(self, record: SyncedFolder, units: dict[str, Unit], *, is_read: bool) -> SyncedFolder:
        """The container's record with its present members. `units` are those just read, by memory id."""

    @property
    def place(self) -> Location:
        return Location(self.path, self.record.format, self.project, scope=self.record.scope, when="start")

    def reconciled(self, entries: Sequence[SyncedFile], units: list[Unit]) -> Changes:
        for unit in units:
            unit.audience = self.audience_of(unit.audience)
        with self.core.reading():
            known = [one for entry in entries if (one := self._known(entry))]
            return reconcile(known, units, lambda name: intake.earlier_texts(self.core, name))

    def audience_of(self, stated: Audience | None) -> Audience | None:
        """A unit's audience: the container's, but not loaded at the start if its file says so."""
        own = self.record.audience
        return (
            msgspec.structs.replace(own, is_at_start=False)
            if own and stated and not stated.is_at_start
            else own
        )

    def _known(self, entry: SyncedFile) -> Known | None:
        key = None if self.record.is_document else f"{self.id}/{entry.name}"
        seen = entry.name if self.record.is_document else entry.seen
        if not (memory := self.core.store.memories.get(entry.memory_id)):
            # An undo took it away. Only what we wrote for it, and nobody has changed since, goes with it.
            blank = Memory(id=entry.memory_id, content="", title="", created=self.now, updated=self.now)
            return (
                Known(blank, seen, is_there=True, is_wanted=False) if entry.created and entry.seen else None
            )
        belongs = self.belongs(entry, memory)
        if not entry.seen and memory.in_use and not belongs:
            return None  # It was moved away, so its text here is another memory's.
        is_edited = bool(self.question_on(entry)) or self.is_edited_here(entry, memory)
        is_wanted = belongs and intake.returned(memory).in_use
        return Known(
            memory, UNREAD if entry.seen == UNREAD else seen, bool(entry.seen), is_wanted, key, is_edited
        )

    def adopt(self, memory: Memory, name: str, agreed: Agreed) -> None:
        """Give an entry to a memory that came from here before this was synced."""
        self.entries[memory.id] = SyncedFile(self.id, memory.id, name, agreed)

    def was_edited(self, memory: Memory) -> bool:
        return any(one.reason in ("edited", "merged") for one in building.past_versions(self.core, memory.id))

    def take_in(self, progress: Progress, *, takes_new: bool) -> bool:
        """Store what has changed. Without `takes_new` new units wait, as they may have left another file."""
        core, changes = self.core, self.changes(progress)
        new = changes.new if takes_new else []
        documents.date(new)  # Git is asked before the store is locked.
        with core.operation("sync", undoable=False) as operation:
            counted = len(self.report.touched)
            units = {one.known.memory.id: one.unit for one in changes.paired}
            for outcome in changes.paired:
                self._guarded(outcome.unit, self.take, self.entries[outcome.known.memory.id], outcome)
            for known in changes.gone:
                self.put(self.lose(self.entries[known.memory.id]))
            for unit in new:
                if entry := self._guarded(unit, self.add, unit):
                    units[entry.memory_id] = unit
            record = core.store.folders.get(self.id) or self.record
            self.record = self.listed(record, units, is_read=len(new) == len(changes.new))
            if self.record != record:
                core.store.folders.put(self.record)
            operation.ids = self.report.touched[counted:]
            return len(new) < len(changes.new) or core.store.has_pending

    def record_written(self, entries: Sequence[SyncedFile]) -> None:
        with self.core.operation("sync", undoable=False) as operation:
            operation.ids = [self.put(entry).memory_id for entry in entries]
            self.record = self.core.store.folders.put(
                self.listed_after(self.core.store.folders.get(self.id) or self.record, entries)
            )

    @abstractmethod
    def listed_after(self, record: SyncedFolder, written: Sequence[SyncedFile]) -> SyncedFolder:
        """The container's record with the members that it has after our own writes."""

    def _guarded(self, unit: Unit, step: Any, *arguments: Any) -> SyncedFile | None:
        try:
            return self.put(step(*arguments))
        except InvalidInput as error:
            self.report.warnings.append(f"{unit.where} is left out. {error}")
            return None

    def put(self, entry: SyncedFile) -> SyncedFile:
        self.entries[entry.memory_id] = entry
        return entry if self.core.store.files.get(entry.id) == entry else self.core.store.files.put(entry)

    def accepted(self, unit: Unit, memory: Memory | None = None) -> intake.Incoming:
        project = projects.name_of(self.core, unit.checkout) if unit.checkout else self.project
        fields = unit.fields | ({} if self.record.is_mirror and not project else {"project": project})
        incoming = intake.accept(msgspec.structs.replace(unit, fields=fields), self.record.format)
        if not (memory and memory.content == incoming.text) and tombstones.was_purged(
            self.core, incoming.text
        ):
            raise InvalidInput("Its text was purged from this brain. Take it out of the file.")
        return incoming

    def take(self, entry: SyncedFile, outcome: Outcome) -> SyncedFile:
        kind, unit = outcome.kind, outcome.unit
        if not (memory := self.core.store.memories.get(entry.memory_id)):
            return entry
        if entry.seen == UNREAD and unit.document:
            memory = self.core.store.memories.put(intake.as_passage(memory, unit))
        if kind == "same":
            entry = entry if unit.document else entry.but(name=unit.name)
            if self.belongs(entry, memory) and memory.but(**(placed := self._placed(unit, memory))) != memory:
                memory = self._follow(memory, placed, unit)
        elif kind == "edited":
            memory = self._follow(
                memory,
                self.stated(entry, self.accepted(unit, memory), memory) | self._placed(unit, memory),
                unit,
            )
            entry = self.agreeing(self.withdraw(entry), unit, memory)
        else:
            text = self.accepted(unit, memory).text
            entry = self.agreeing(self.contest(entry, memory, text, unit), unit, memory.but(content=text))
        intake.flag_secrets(self.core, unit.secrets, unit.document or unit.where, memory, self.now)
        return entry

    def _placed(self, unit: Unit, memory: Memory) -> dict[str, Any]:
        """The fields that place a memory. A scope set by a person stays until the document's own changes."""
        placed = intake.placement(unit)
        if placed.get("scope") == self.record.paths and not memory.is_missing:
            placed.pop("scope", None)
        if not unit.document and memory.source_key not in (None, unit.key):
            # Or an import would take it for a new one.
            placed |= {"source": unit.where, "source_key": unit.key}
        return placed

    def _follow(self, memory: Memory, changes: dict[str, Any], unit: Unit) -> Memory:
        new = intake.follow(self.core, memory, changes, PurePath(unit.name or self.id).name, self.now)
        if any(getattr(new, name) != getattr(memory, name) for name in _REPORTED):
            self.report.updated += 1
            self.report.touched.append(memory.id)
        return new

    def lose(self, entry: SyncedFile) -> SyncedFile:
        if not entry.seen:
            return entry
        memory = self.core.store.memories.get(entry.memory_id)
        if memory and memory.in_use and self.belongs(entry, memory):
            self.core.store.memories.put(intake.gone(memory, self.now))
            self.report.archived += 1
            self.report.touched.append(memory.id)
        return self.withdraw(entry).but(agreed=Agreed(said=entry.agreed.said))

    def add(self, unit: Unit) -> SyncedFile:
        incoming, core = self.accepted(unit), self.core
        if moved := self._claim(incoming):
            known = Known(moved, "", is_there=False, is_wanted=True)
            return self.take(SyncedFile(self.id, moved.id), Outcome("edited", known, unit))
        incoming.fields["created"] = min(self.now, incoming.fields["created"])
        memory, entry = intake.new_memory(core, incoming, self.now), SyncedFile(self.id, "")
        if is_refused := self.is_refused(memory):
            memory = memory.but(status="rejected")
        elif not memory.held and self._is_the_starting_point(unit, memory):
            memory = memory.but(status="reviewed")
        intake.store_new(core, incoming, memory, self.now)
        self.report.added += 1
        self.report.touched.append(memory.id)
        entry = self.agreeing(entry.but(memory_id=memory.id), unit, memory)
        return self.contest(entry, memory, memory.content, unit) if is_refused else entry

    def _is_the_starting_point(self, unit: Unit, memory: Memory) -> bool:
        """Whether a unit was a committed instruction, or a skill, when its project was first followed."""
        followed = self.core.store.followed.get(self.record.followed or "")
        is_an_instruction = (
            self.record.format == INSTRUCTIONS and unit.is_committed and not self.record.digest
        )
        is_a_procedure = self.record.format in PROCEDURE_FORMATS
        return bool(followed and followed.since and memory.created <= followed.since) and (
            is_an_instruction or is_a_procedure
        )

    @cached_property
    def _retired(self) -> tuple[dict[str, list[Memory]], set[str]]:
        """By text, the memories that have left their files; and the texts that a person refused."""
        missing: dict[str, list[Memory]] = {}
        for memory in (every := self.core.store.memories.all()):
            if memory.is_missing:
                missing.setdefault(memory.content, []).append(memory)
        return missing, {normalise(memory.content) for memory in every if memory.refusal}

    def is_refused(self, memory: Memory) -> bool:
        is_among = bool(self._retired[1]) and normalise(memory.content) in self._retired[1]
        return is_among and comparing.refusal(self.core, memory.content, memory.project) is not None

    def _claim(self, incoming: intake.Incoming) -> Memory | None:
        """A memory with this text that another file has lost. From now on it belongs to this one alone."""
        store, waiting = self.core.store, self._retired[0].get(incoming.text, [])
        if not (memory := next((one for one in waiting if comparable(one.project, self.project)), None)):
            return None
        waiting.remove(memory)
        store.files.remove(
            *(entry.id for _, entry in holding.entries_of(self.core, memory.id) if not entry.seen)
        )
        origin = {
            "source": incoming.source,
            "source_format": incoming.format,
            "source_key": incoming.unit.key,
        }
        return store.memories.put(memory.but(project=incoming.fields.get("project"), home=None, **origin))

    def contest(self, entry: SyncedFile, memory: Memory, text: str, unit: Unit) -> SyncedFile:
        name = unit.name or self.path.name
        reason = both_changed(memory, name)
        if text == memory.content and not memory.in_use:
            reason = (
                f"It was {memory.refusal or memory.state} here, but {name} holds it, so the agent sees it"
            )
        return entry.but(dispute=Dispute(self.ask(entry, memory, {"content": text}, reason)))

    def ask(
        self, entry: SyncedFile, memory: Memory, changes: dict[str, Any], clash: str, why: str = ""
    ) -> str:
        """Queue `changes`, as a `clash` or else as a proposal for the reason `why`. Gives the item's id."""
        core, author = self.core, self.core.caller.agent
        if retires(changes):
            building.keep_declined(core, memory, changes.get("content"), author, self.now)
            fields = {name: value for name, value in changes.items() if name in _RETIRING}
            proposal = Proposal("forget", author, fields, self.id)
        else:
            fields = {name: value for name, value in changes.items() if name in SETTABLE and name != "status"}
            proposal = Proposal("patch", author, msgspec.to_builtins(fields), self.id)
        before = self.question_on(entry)
        if clash:
            finding = findings.file(
                core, findings.make("conflict", [memory], clash, self.now, proposal=proposal)
            )
        else:
            finding = findings.propose(core, memory, proposal, why, self.now)
        if not (before and before.id == finding.id):
            self.withdraw(entry)
            self.report.conflicts += 1
        # A change that was declined once and is made again is in force again, so it is asked about again.
        reopened = msgspec.structs.replace(finding, dismissed=False, reason=clash or finding.reason)
        return core.store.findings.put(reopened).id

    def withdraw(self, entry: SyncedFile) -> SyncedFile:
        """Remove the question about an entry, since its file has changed again."""
        if question := self.question_on(entry):
            self.core.store.findings.remove(question.id)
        return entry.but(dispute=None)


def retires(changes: dict[str, Any]) -> bool:
    return changes.get("state", "active") != "active" or changes.get("status") == "rejected"


def both_changed(memory: Memory, name: str) -> str:
    here = "edited" if memory.in_use else "retired"
    return f"It was {here} here, and changed in {name} too; the agent already sees that text"
