"""The checks of a scan on one checkout, with no brain. Nothing is written."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks.ignoring import Ignored
from brain_tui.curation.core import Core, findings, places
from brain_tui.curation.memories import intake
from brain_tui.curation.proofs import watching
from brain_tui.curation.review import claims, dismissals, queue
from brain_tui.curation.review.checks import Scanned, pairs
from brain_tui.curation.review.checks.wholes import Wholes
from brain_tui.curation.review.recent import Since
from brain_tui.curation.review.scan import CHECKS
from brain_tui.model.errors import BrainError, InvalidInput, NotFound
from brain_tui.model.ids import id_from
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import BYTES_PER_TOKEN, Memory, tokens_in
from brain_tui.model.proofs import PROOFS_FILE, Verification
from brain_tui.model.records import Diagnostic, Finding
from brain_tui.model.review import Audit, AuditedFile, ReviewItem
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.git import GitError
from brain_tui.repository.naming import label_of, real, work_tree_of
from brain_tui.repository.trees import is_vendored
from brain_tui.sources import documents, inventory, modes, recognising
from brain_tui.sources.walking import Walker


def audit(
    path: Path, now: datetime, progress: Progress, since: str | None, core: Core | None, *, sessions: bool
) -> Audit:
    if not real(path).is_dir():
        raise NotFound(f"{path} is not a folder. Name a checkout.")
    top = work_tree_of(path) or real(path)
    result, ignored = Audit(path=str(top)), Ignored(top)
    memories, found = _read(top, now, result)
    try:
        dismissed = dismissals.stored(core) if core else set()
    except BrainError as error:
        dismissed, result.warnings = set(), [*result.warnings, f"Your dismissals were not read: {error}"]
    with ExitStack() as closing:
        codebase, recent = None, None

        def is_wanted(one: Diagnostic) -> bool:
            return dismissals.key_of(one) not in dismissed and (not recent or recent.has_broken(one))

        try:
            codebase = closing.enter_context(Codebase(top))
            recent = Since(codebase, since) if since else None
            watched = watching.watch(codebase, memories, _own_proofs(core, memories) if core else {}, {})
            setting = claims.Setting(top, codebase, now, is_wanted, from_proofs=watched.diagnostics)
            outcome = claims.check(memories, setting, {}, progress)
            caveat = None if recent and codebase.is_shallow else codebase.caveat
        except GitError as error:
            codebase, recent, caveat, watched = None, None, error.about(top), watching.Watched()
            outcome = claims.check(memories, claims.Setting(top, None, now, is_wanted), {}, progress)
        found += pairs.without_a_store(memories, now)
        found += (finding for check in CHECKS for finding in check(Scanned(memories, memories, now)))
        found += (findings.make("junk", [memory], memory.held, now) for memory in memories if memory.held)
        found = list(filter(Wholes(found).spare, found))
        by_id = {memory.id: memory for memory in memories}
        others = [
            _item(one if one.variant else pairs.borne_out(one, codebase), by_id)
            for one in {one.id: one for one in found}.values()
        ]
        result.items = [
            item
            for item in others
            if not any(ignored.covers(place.path, item.rule) for place in item.places)
            and dismissals.key_of_item(item, by_id) not in dismissed
            and (not recent or any(map(recent.has_written, item.places)))
        ]
    result.items += (_item(finding, by_id) for finding in outcome.findings)
    result.items.sort(key=lambda item: (item.hunch, item.places[0].path or "", item.places[0].line or 0))
    result.items += _lessons(top, memories, now, core) if sessions else ()
    _measure(result, memories, outcome)
    result.checked += watched.claims
    said = len(outcome.checked.diagnostics) + len(watched.diagnostics)
    result.is_narrowed = said > sum(len(one.evidence) for one in outcome.findings)
    caveats = [one for one in (caveat, watched.problem) if one and result.files]
    result.is_complete &= not caveats
    result.warnings += [*ignored.problems, *caveats]
    return result


def _lessons(top: Path, memories: list[Memory], now: datetime, core: Core | None) -> Iterator[ReviewItem]:
    from brain_tui.checks.lessons.project import Project
    from brain_tui.curation.review import lessons
    from brain_tui.transcripts import history

    name, settled, project = label_of(top), set[int](), Project(top, history.sessions_at(top), memories)
    if core:
        core.require_person("read a transcript")
        if not core.config.transcripts:
            raise InvalidInput("Transcripts are not read while `sessions.transcripts` is false in config.")
        with suppress(BrainError), core.reading():  # Reading the dismissals has named the cause.
            followed = core.store.followed.get(str(top))
            settled = lessons.settled(core, followed.project if followed else name)
    parts = [part for session in project.sessions for part in session.parts]
    for finding in islice(lessons.found_in(project, name, settled, now), lessons.SHOWN):
        item = queue.item_of(finding, [one for one in memories if one.id in finding.texts])
        yield replace(item, examples=history.examples_of(finding.lesson, parts)) if finding.lesson else item


def _own_proofs(core: Core, memories: list[Memory]) -> dict[str, Verification]:
    """What the person's own brain has verified, by the ids that these memories have here."""
    by_place = {}
    with suppress(BrainError), core.reading():  # Reading the dismissals has named the cause.
        for one in core.store.verifications.all():
            if one.said_by != PROOFS_FILE and (memory := core.store.memories.get(one.id)):
                by_place[memory.source, one.passage] = one
    return {m.id: own for m in memories if by_place and (own := by_place.get((m.source, m.fingerprint)))}


def _item(finding: Finding, memories: dict[str, Memory]) -> ReviewItem:
    members = [memories[name] for name in finding.texts]
    own = finding.places or tuple(places.at(memory, 0, memory.title) for memory in members)
    return queue.item_of(replace(finding, places=own), members)


def _measure(result: Audit, memories: list[Memory], outcome: claims.Outcome) -> None:
    by_file = defaultdict[str, list[Memory]](list)
    for memory in memories:
        by_file[memory.source or ""].append(memory)
    result.files = [
        AuditedFile(file, len(own), _tokens_of(Path(file), own)) for file, own in sorted(by_file.items())
    ]
    procedures = (file for file in outcome.files if file.is_procedure)
    result.files += (
        AuditedFile(str(file.path), 0, len(file.text.encode(errors="replace")) // BYTES_PER_TOKEN)
        for file in procedures
    )
    result.tokens, result.checked = sum(file.tokens for file in result.files), outcome.checked.claims


def _tokens_of(path: Path, memories: list[Memory]) -> int:
    if not memories[0].line:
        return sum(memory.tokens for memory in memories)
    return tokens_in(modes.as_claude_reads(Walker().text(path)))


def _read(top: Path, now: datetime, result: Audit) -> tuple[list[Memory], list[Finding]]:
    """The memories of the checkout's stores and of those kept for it, and the secrets among them."""
    (stores, result.warnings), memories, secrets = inventory.stores_of(top), {}, []
    project, own = label_of(top) or "", (one for one in stores if not is_vendored(f"{one.scope}/"))
    for bundle in map(recognising.read_place, own):
        result.warnings += (f"{where}: {reason}" for where, reason in bundle.skipped)
        result.is_complete &= not bundle.skipped
        result.warnings += bundle.warnings if not bundle.units else []
        documents.date(bundle.units)
        for unit in bundle.units:
            try:
                incoming = intake.accept(unit, bundle.format)
            except InvalidInput as error:
                result.warnings.append(f"{unit.where}: {error}")
                continue
            # Without the checkout's path, an item has the same id wherever that lies.
            name = id_from(unit.key.replace(str(top), "").encode(errors="replace"))
            memories[name] = intake.memory_of(
                incoming, now, {}, id=name, project=project, tags=(), entities=()
            )
            if kinds := incoming.secrets:
                secrets.append(
                    intake.secret_in(memories[name], kinds, f"It holds a secret ({kinds[0]})", now)
                )
    return list(memories.values()), secrets
