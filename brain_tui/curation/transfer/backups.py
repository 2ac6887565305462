"""Taking in records that are already in our shape: a backup, or another tool's sessions and identities."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from brain_tui.curation import runs
from brain_tui.curation.core import Core, building, findings, tombstones
from brain_tui.model.memory import Memory
from brain_tui.model.records import Identity, Proposal
from brain_tui.model.transfers import Imported
from brain_tui.sources.units import Contents
from brain_tui.store.table import R, Records


class Restore:
    """A restore of a backup, which adds what the brain lacks and never overwrites what it has."""

    def __init__(
        self, core: Core, report: Imported, fixed: dict[str, Any], *, approve: bool, write: bool
    ) -> None:
        self._core, self._store, self._report = core, core.store, report
        self._fixed, self._approve, self._write = fixed, approve, write

    def run(self, every: Iterable[Contents]) -> list[str]:
        store, report, added = self._store, self._report, []
        for contents in every:
            new = [memory.id for memory in contents.memories if self._memory(memory)]
            added += new
            ours = set(new)
            self._add(store.histories, (history for history in contents.histories if history.id in ours))
            report.sessions += self._add(
                store.sessions, (replace(s, **self._fixed) for s in contents.sessions)
            )
            report.relations += self._add(
                store.relations, (replace(r, **self._fixed) for r in contents.relations)
            )
            missing = [run for run in contents.runs if run.id not in store.runs]
            report.runs += len(runs.add(self._core, missing) if self._write else missing)
            if not self._core.caller.agent:
                report.identities += sum(map(self._identity, contents.identities))
                # An open finding that is about no memory returns with the next scan of its checkout.
                own = (
                    f
                    for f in contents.findings
                    if not ours.isdisjoint(f.texts) or (f.dismissed and not f.texts)
                )
                self._add(store.findings, own)
                self._add(store.verifications, (one for one in contents.verifications if one.id in ours))
                self._add(store.projects, contents.projects)
                self._add(store.tombstones, (t for t in contents.tombstones if t.id not in store.memories))
        return added

    def _add(self, table: Records[R], records: Iterable[R]) -> int:
        missing = {
            safe.id: safe for record in records if (safe := building.redacted_record(record)).id not in table
        }
        for record in missing.values() if self._write else ():
            table.put(record)
        return len(missing)

    def _memory(self, memory: Memory) -> bool:
        core, report = self._core, self._report
        memory, known = building.redacted_record(memory), self._store.memories.get(memory.id)
        if known and known.state == "trashed" and memory.state != "trashed":
            reason = f"You trashed it; `brain restore {known.id}` brings it back."
            report.skipped.append({"where": memory.id, "reason": reason})
        elif known and building.is_news(core, known, memory.content):
            report.updated += 1
            if self._write:
                proposal = Proposal("patch", "a backup", {"content": memory.content})
                findings.propose(core, known, proposal, "it holds another text", core.now())
        elif known:
            report.unchanged += 1
        elif memory.id in self._store.tombstones or tombstones.was_purged(core, memory.content):
            report.skipped.append({"where": memory.id, "reason": "It was purged from this brain."})
        else:
            if memory.status != "rejected" and (core.caller.agent or self._approve):
                memory = memory.but(status="candidate" if core.caller.agent else "approved")
            if self._write:
                state = "active" if memory.state == "expired" else memory.state
                self._store.memories.put(
                    memory.but(state=state, home=None, synced=False, claims=None, **self._fixed)
                )
            report.imported += 1
            return True
        return False

    def _identity(self, incoming: Identity) -> bool:
        ours = self._store.identities.get(incoming.id) or Identity(incoming.id)
        incoming = building.redacted_record(incoming)
        if not incoming.versions or any(version.content == incoming.text for version in ours.versions):
            return False
        versions = (*ours.versions, *incoming.versions)
        if ours.text:
            versions = (*ours.versions[:-1], *incoming.versions, ours.versions[-1])
            self._report.warnings.append(
                f"The {incoming.id} identity is already set, so the imported one went into its history."
            )
        if self._write:
            self._store.identities.put(Identity(incoming.id, versions))
        return True
