"""Changes to a file that wait for a person. Until the verdict, neither side is overwritten."""

from typing import Any

import msgspec

from brain_tui.curation.core import building, findings
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.fields import SETTABLE
from brain_tui.model.memory import Memory
from brain_tui.model.records import Proposal
from brain_tui.sync.container import Container


def retires(changes: dict[str, Any]) -> bool:
    return changes.get("state", "active") != "active" or changes.get("status") == "rejected"


def both_changed(memory: Memory, name: str) -> str:
    here = "edited" if memory.in_use else "retired"
    return f"It was {here} here, and changed in {name} too; the agent already sees that text"


def is_back(memory: Memory, name: str) -> str:
    return f"It was {memory.refusal or memory.state} here, but {name} holds it, so the agent sees it"


def ask(
    container: Container,
    entry: SyncedFile,
    memory: Memory,
    changes: dict[str, Any],
    clash: str,
    why: str = "",
) -> str:
    """Queue `changes`, as a `clash` or else as a proposal for the reason `why`. Gives the item's id."""
    core, author, now = container.core, container.core.caller.agent, container.now
    fields: dict[str, Any]
    if retires(changes):
        building.keep_declined(core, memory, changes.get("content"), author, now)
        fields = {name: changes[name] for name in ("state", "status", "superseded_by") if name in changes}
        proposal = Proposal("forget", author, fields, container.id)
    else:
        fields = {name: value for name, value in changes.items() if name in SETTABLE and name != "status"}
        proposal = Proposal("patch", author, msgspec.to_builtins(fields), container.id)
    was_open = container.is_open(entry)
    if clash:
        finding = findings.file(core, findings.make("conflict", [memory], clash, now, proposal=proposal))
    else:
        finding = findings.propose(core, memory, proposal, why, now)
    if entry.dispute and entry.dispute.finding != finding.id:
        withdraw(container, entry)
    # A change that was declined once and is made again is in force again, so it is asked about again.
    core.store.findings.put(msgspec.structs.replace(finding, dismissed=False, reason=clash or finding.reason))
    if not (was_open and entry.dispute and entry.dispute.finding == finding.id):
        container.report.conflicts += 1
    return finding.id


def withdraw(container: Container, entry: SyncedFile) -> SyncedFile:
    """The file has moved on, so the question about it no longer stands."""
    if entry.waiting and container.is_open(entry):
        container.core.store.findings.remove(entry.waiting.finding)
    return entry.but(dispute=None)
