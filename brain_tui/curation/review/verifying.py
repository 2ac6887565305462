"""Verifying: having the user's model check a checkout's passages against its code, and keeping the proofs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import msgspec

from brain_tui.checks.proofs.code import Code, Refused
from brain_tui.curation.core import Core, holding, policy, projects
from brain_tui.curation.memories import audiences
from brain_tui.curation.proofs import claims, prompt, shared_file, watching
from brain_tui.curation.review import programs, queue
from brain_tui.curation.review.checks import logs
from brain_tui.curation.review.scan import scan
from brain_tui.model.bookkeeping import INDEX_FORMAT, PROCEDURE_FORMATS
from brain_tui.model.errors import BrainError, InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory, tokens_in
from brain_tui.model.proofs import DISPROVED, Claim, Verification, Which
from brain_tui.model.results import count
from brain_tui.model.review import Tally, Task
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.git import GitError
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.repository.trees import is_vendored


def checkout_at(path: Path) -> Path:
    if not (real(path).is_dir() and (top := work_tree_of(path))):
        raise NotFound(f"{path} is in no git checkout, so there is no code to verify against.")
    return top


def is_followed(core: Core, path: Path) -> bool:
    with core.reading():
        return str(checkout_at(path)) in core.store.followed


def memories_of(core: Core, top: Path) -> list[Memory]:
    """A followed checkout's live memories as held, in the order of their files."""
    if not is_followed(core, top):
        raise NotFound(f"{top} is not followed. `brain project add` follows it.")
    with core.reading() as now:
        names = {name for name, path in projects.checkouts(core).items() if path == str(top)}
        is_seen = policy.reaches_agents(core.config, now) if core.caller.agent else lambda one: not one.held
        own = holding.as_held(
            core,
            (
                memory
                for memory in core.store.memories.all()
                if (at == str(top) if (at := audiences.checkout_of(memory)) else memory.project in names)
                and memory.is_live(now)
                and is_seen(memory)
            ),
        )
    return sorted(own, key=lambda memory: (memory.source or "", memory.line or 0))


def task(core: Core, path: Path, which: Which, *, in_one: bool = False) -> Task:
    """The prompts to verify a checkout. Of equal passages in two files, only the first is sent."""
    top, first = checkout_at(path), dict[object, Memory]()
    for memory in memories_of(core, top):
        is_due = {"all": True, "due": memory.claims is None, "lost": False}[which] or any(
            claim.state == "outdated" for claim in memory.claims or ()
        )
        is_exempt = memory.source_format in (INDEX_FORMAT, *PROCEDURE_FORMATS) or logs.is_a_record(memory)
        if is_due and not is_exempt and not is_vendored(shared_file.name_in(top, memory) or ""):
            first.setdefault(_likeness(memory), memory)
    due = list(first.values())
    batches = [due] if in_one and due else list(prompt.batches(due))
    prompts = [prompt.prompt_for(batch, top) for batch in batches]
    sent = [{memory.id: memory.fingerprint for memory in batch} for batch in batches]
    return Task(str(top), prompts, sent, sum(map(tokens_in, prompts)))


def _likeness(memory: Memory) -> object:
    return memory.fingerprint, memory.scope


def task_for_a_session(core: Core, path: Path, which: Which) -> Task:
    """One prompt for an agent that is already at work in the checkout. `answer` takes what it gives."""
    made = task(core, path, which, in_one=True)
    core.index.keep({f"asked {made.checkout}": msgspec.json.encode(made.batches).decode()})
    return made


def answer(core: Core, path: Path, text: str) -> Tally:
    top, name = checkout_at(path), core.caller.agent or "your agent"
    asked = msgspec.json.decode(core.index.kept(f"asked {top}") or "[]", type=list[dict[str, str]])
    result = Tally(program=name)
    _take(core, top, programs.json_in(text, "claims", "The answer has"), asked[0] if asked else {}, result)
    core.index.keep({f"asked {top}": ""})
    return result


def ask(
    core: Core, asked: Task, program: str, progress: Progress, cancel: Event | None, seconds: float
) -> Tally:
    """Have a program verify a task. Each batch is kept once answered, whatever becomes of the rest."""
    core.require_person("have a program read the code")
    top, result, done = Path(asked.checkout), Tally(program=programs.name_of(program)), 0

    def tick(stage: str = f"Asking {result.program}") -> None:
        if cancel and cancel.is_set():
            raise BrainError("Verifying was cancelled.")
        progress(stage, done, len(asked.prompts))

    try:
        with TemporaryDirectory(prefix="brain-verify-", ignore_cleanup_errors=True) as copy:
            with _code(top, memories_of(core, top)) as code:
                code.copy_to(real(copy), lambda: tick("Copying the code"))
            for text, sent in zip(asked.prompts, asked.batches, strict=True):
                tick()
                printed = programs.run(program, text, seconds, tick, real(copy))
                _take(core, top, programs.json_in(printed, "claims", f"{result.program} gave"), sent, result)
                done += 1
    except (BrainError, OSError) as error:
        kept = f"Kept the {count(done, 'batch', 'batches')} of {len(asked.prompts)} that had finished"
        raise BrainError(f"{str(error).rstrip('.')}. {kept if done else 'Nothing was changed'}.") from error
    return result


@contextmanager
def _code(top: Path, memories: list[Memory]) -> Iterator[Code]:
    try:
        with Codebase(top) as codebase:
            yield watching.code_of(codebase, memories)
    except GitError as error:
        raise BrainError(error.about(top)) from None


def _take(core: Core, top: Path, said: dict[str, Any], sent: Mapping[str, str], result: Tally) -> None:
    """Test one answer, store what holds, and scan. `sent` has the fingerprints that it was asked about."""
    memories = memories_of(core, top)
    unchanged = {one.id: one for one in memories if sent.get(one.id, one.fingerprint) == one.fingerprint}
    kept, named, dropped = defaultdict[str, list[Claim]](list), set[str](), Counter[str]()
    doubted = set[str]()
    with _code(top, memories) as code:
        for one in said["claims"]:
            named.add(name := str(one.get("id")) if isinstance(one, dict) else "")
            try:
                if name not in unchanged:
                    raise Refused("is about no passage, or about one that has changed")
                claim = claims.claim_from(one, unchanged[name].content, code, code.admitted)
                kept[name] += [] if claim in kept[name] else [claim]
            except Refused as refusal:
                dropped[str(refusal)] += 1
                if name and str(one.get("verdict")).strip().lower() == "false":
                    doubted.add(name)
    listed = said.get("no_claims")
    unverified = {name for name in sent if name in unchanged and unchanged[name].claims is None}
    plain = set(map(str, listed)) if isinstance(listed, list) else unverified
    # A passage that was called false without a proof stays due, and is not shown as holding.
    found = {
        name: tuple(own)
        for name, own in kept.items()
        if name not in doubted or any(claim.verdict == "false" for claim in own)
    }
    _store(core, top, memories, dict.fromkeys((plain - named) & set(unchanged), ()) | found, result.program)
    scan(core)
    verdicts = Counter(claim.verdict for own in found.values() for claim in own)
    result.holds += verdicts["holds"]
    result.false += verdicts["false"]
    result.unsure += verdicts["unsure"]
    result.dropped += dropped.total()
    result.why_dropped = dict(Counter(result.why_dropped) + dropped)
    result.unanswered += len(set(sent) - named - plain)
    ids = {*found, *(name for item in result.items for name in item.memory_ids)}
    result.items = [one for one in queue.items(core) if one.rule == DISPROVED and ids & set(one.memory_ids)]


def _store(
    core: Core, top: Path, memories: list[Memory], found: Mapping[str, tuple[Claim, ...]], program: str
) -> None:
    by_likeness = {_likeness(one): found[one.id] for one in memories if one.id in found}
    shared = shared_file.read(top)
    with core.operation("verify", undoable=False):
        for memory in memories:
            own = found.get(memory.id, by_likeness.get(_likeness(memory)))
            if own is not None and memory.id in core.store.memories:  # It may have been purged meanwhile.
                line = shared.line_of(top, memory)
                entry = digest(line) if line else ""
                core.store.verifications.put(Verification(memory.id, memory.fingerprint, program, own, entry))


def to_share(core: Core, path: Path) -> tuple[Path, shared_file.Shared, dict[shared_file.Key, str]]:
    """A checkout, its shared file as it is, and the lines that it should have. Personal files have none."""
    top = checkout_at(path)
    memories, shared = memories_of(core, top), shared_file.read(top)
    if shared.problem and shared.data is None:
        raise InvalidInput(shared.problem)
    own = (
        one
        for one in memories
        if one.claims is not None
        and one.audience
        and one.audience.is_shared
        and shared_file.name_in(top, one)
    )
    return top, shared, dict(shared_file.lines_for(top, own))
