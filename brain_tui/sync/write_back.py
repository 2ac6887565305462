"""Making the files follow a person's step at once, and saying so in its receipt."""

import os
from pathlib import Path

from brain_tui.curation.core import Core, holding, quietly
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.results import Changed, count
from brain_tui.sync.report import SyncReport

_LOOKED_UP = 50
"""Memories. For more, every container is looked at."""
_NAMED = 3
_WORTH_TELLING = 3
"""Tokens. Fewer are a word that was mended, and no pruning."""


def marks(core: Core) -> tuple[str, str]:
    """To be taken before the step."""
    with core.reading():
        return core.store.memories.mark, core.store.findings.mark


def after(core: Core, before: tuple[str, str], result: Changed) -> None:
    """Sync the containers that the step concerns, and add to `result` what became of their files."""
    if core.caller.agent or result.dry_run:
        return
    with core.reading():
        if before == marks(core):
            return
        containers = [record for record in core.store.folders.all() if _is_written_at_once(core, record)]
        concerned = _concerned(core, before) if containers else set()
    ids = {one.id for one in containers if concerned is None or one.id in concerned or one.is_mirror}
    if ids:
        from brain_tui.sync import running

        report = running.run(core, quietly, SyncReport(), lambda record: record.id in ids)
        _tell(result, report)
        if any(tokens > 0 for tokens in report.shortened.values()):
            written = (one for one in containers if one.id in report.shortened)
            _tell_spared(core, result, {one.project for one in written}, report.shortened)


def sentence(core: Core, before: tuple[str, str]) -> str:
    """Like `after`, for a receipt that is only text. Empty if no file was concerned."""
    after(core, before, result := Changed())
    changed = [f"{(done := _done_to(result.files))[0].upper()}{done[1:]}."] if result.files else []
    return "".join(f" {line}" for line in (*changed, *result.notes))


def _is_written_at_once(core: Core, record: SyncedFolder) -> bool:
    """A folder that was added by name waits for `sync.run()` in a program, and ours for the UI's next one."""
    interface = core.caller.interface
    return record.is_truth or interface == "cli" or (interface == "tui" and not record.is_mirror)


def _concerned(core: Core, before: tuple[str, str]) -> set[str] | None:
    """None if that cannot be told cheaply."""
    store = core.store
    memory_docs, finding_docs = (
        store.memories.changed_since(before[0]),
        store.findings.changed_since(before[1]),
    )
    if memory_docs is None or finding_docs is None or len(memory_docs) + len(finding_docs) > _LOOKED_UP:
        return None
    if len(memories := store.memories.at_each(memory_docs)) < len(memory_docs):
        return None
    found = {container.id for memory in memories for container, _ in holding.entries_of(core, memory.id)}
    found |= {memory.home for memory in memories if memory.home}
    proposals = (finding.proposal for finding in store.findings.at_each(finding_docs))
    return found | {proposal.folder for proposal in proposals if proposal and proposal.folder}


def _tell(result: Changed, report: SyncReport) -> None:
    result.files += report.files
    result.notes += report.errors + report.warnings
    if report.conflicts:
        result.notes.append("Its file had changed too, so that stays as it is until you decide in Review.")
    if report.files:
        result.message += f"; {_done_to(report.files)}"


def _tell_spared(core: Core, result: Changed, projects: set[str | None], shortened: dict[str, int]) -> None:
    from brain_tui.curation.sessions import loaded

    result.spared = max([0, *(loaded.spared(core, project, shortened) for project in projects)])
    if result.spared >= _WORTH_TELLING:
        result.message += f"; each session is spared {count(result.spared, 'token')}"


def _done_to(paths: list[str]) -> str:
    gone = [path for path in paths if not os.path.lexists(path)]
    parts = {"removed": gone, "changed": [path for path in paths if path not in gone]}
    return ", ".join(f"{verb} {_names(own)}" for verb, own in parts.items() if own)


def _name(path: str) -> str:
    """A checkout may have instructions of one name in several folders."""
    file = Path(path)
    is_nested = file.name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md") and not (file.parent / ".git").exists()
    return f"{file.parent.name}/{file.name}" if is_nested else file.name


def _names(paths: list[str]) -> str:
    names = list(dict.fromkeys(map(_name, paths)))
    return ", ".join(names) if len(names) <= _NAMED else count(len(paths), "file")
