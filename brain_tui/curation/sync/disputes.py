"""Changes to a file that wait for a person. Until the verdict, neither side is overwritten."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from brain_tui.curation import drafting, findings
from brain_tui.curation.core import Core
from brain_tui.curation.sync import marks
from brain_tui.model.bookkeeping import Dispute, SyncedFile
from brain_tui.model.fields import SETTABLE
from brain_tui.model.memory import History, Memory, Version
from brain_tui.model.records import Proposal

if TYPE_CHECKING:
    from brain_tui.curation.sync.notes import Note
    from brain_tui.curation.sync.visit import Visit

DECLINED = "declined"


def retires(changes: dict[str, Any]) -> bool:
    return changes.get("state", "active") != "active" or changes.get("status") == "rejected"


def queue(
    visit: Visit, tie: SyncedFile, memory: Memory, note: Note | None, changes: dict[str, Any], clash: str = ""
) -> SyncedFile:
    """Ask about `changes`. `clash` says why, if it is not just that a person vouched for the memory."""
    core, author = visit.core, visit.core.caller.agent
    fields: dict[str, Any]
    if retires(changes):
        keep_text(core, memory, changes.get("content"), author, visit.now)
        fields = {name: changes[name] for name in ("state", "status", "superseded_by") if name in changes}
        proposal = Proposal("forget", author, fields, visit.folder.id)
    else:
        fields = {name: value for name, value in changes.items() if name in SETTABLE and name != "status"}
        proposal = Proposal("patch", author, msgspec.to_builtins(fields), visit.folder.id)
    was_open = visit.is_open(tie)
    if clash:
        finding = findings.file(
            core, findings.make("conflict", [memory], clash, visit.now, proposal=proposal)
        )
    else:
        why = f"the agent already sees it, as {tie.name} was {'edited' if note else 'deleted'}"
        finding = findings.propose(core, memory, proposal, why, visit.now)
    if tie.dispute and tie.dispute.finding != finding.id:
        withdraw(visit, tie)
    # A change that was declined once and is made again is in force again, so it is asked about again.
    core.store.findings.put(msgspec.structs.replace(finding, dismissed=False, reason=clash or finding.reason))
    if not (was_open and tie.dispute and tie.dispute.finding == finding.id):
        visit.report.conflicts += 1
    digest, data = (note.digest, note.copy) if note else ("", None)
    return tie.but(dispute=Dispute(finding.id, tie.name, digest, data, marks.version(memory), tie.agreed))


def withdraw(visit: Visit, tie: SyncedFile) -> SyncedFile:
    """The file has moved on, so the question about it no longer stands."""
    if tie.waiting and visit.is_open(tie):
        visit.core.store.findings.remove(tie.waiting.finding)
    return tie.but(dispute=None)


def keep_text(core: Core, memory: Memory, text: str | None, author: str | None, now: datetime) -> None:
    past = drafting.past_versions(core, memory.id)
    if text and text != memory.content and all(version.content != text for version in past):
        core.store.histories.put(History(memory.id, (*past, Version(text, now, author, DECLINED))))


def keep_declined(core: Core, memory: Memory, proposal: Proposal, now: datetime) -> None:
    """The file is about to be overwritten, so its text goes into the memory's history."""
    if proposal.folder:
        keep_text(core, memory, proposal.fields.get("content"), proposal.author, now)


def keep_beside(core: Core, memory: Memory, proposal: Proposal) -> None:
    """When both texts are kept, the one that came from the folder gets a file of its own there."""
    if proposal.folder and proposal.folder in core.store.folders:
        core.store.files.put(SyncedFile(proposal.folder, memory.id))
