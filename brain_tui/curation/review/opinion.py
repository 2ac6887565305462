"""The second opinion: asking the user's own model about their memories. Its answer only queues."""

from collections import defaultdict
from threading import Event

from brain_tui.curation.core import Core, findings
from brain_tui.curation.review import programs, prompts
from brain_tui.model import fields
from brain_tui.model.errors import BrainError, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory, tokens_in
from brain_tui.model.review import Opinion, Question
from brain_tui.search.neighbours import nearest

_NEIGHBOURS = 3


def question(core: Core, program: str, project: str | None) -> Question:
    """A question on the memories that a program has not seen, each with the few nearest to it."""
    core.require_person("ask for a second opinion")
    programs.words_of(program)
    with core.reading() as now:
        live = [memory for memory in core.store.memories.all() if memory.is_live(now) and not memory.held]
    if wanted := fields.project(project):
        live = [memory for memory in live if memory.project == wanted]
        if not live:
            shown = fields.shown(wanted)
            raise NotFound(f"No memory is in the project {shown}. `brain project list` shows them.")
    seen = set((core.index.kept(f"seen {digest(program)}") or "").split())
    by_project = defaultdict[str | None, dict[str, Memory]](dict)
    for memory in live:
        if _mark(memory.id, digest(memory.content)) not in seen:
            by_project[memory.project][memory.id] = memory
    for name, own in by_project.items():
        if others := {m.id for m in live if m.id not in own and m.project == name}:
            own |= {other.id: other for memory in own.values() for other in _nearest(core, memory, others)}
    asked = [
        prompts.prompt_for(batch, now)
        for own in by_project.values()
        for batch in prompts.batches(list(own.values()))
    ]
    texts = {name: digest(memory.content) for own in by_project.values() for name, memory in own.items()}
    return Question(program, asked, texts, sum(map(tokens_in, asked)))


def ask(core: Core, asked: Question, progress: Progress, cancel: Event | None, seconds: float) -> Opinion:
    """Ask a program, and queue findings only if it answers every prompt. A retry asks just the rest."""
    core.require_person("ask for a second opinion")
    name, listed = programs.name_of(asked.program), []
    for done, prompt in enumerate(asked.prompts):

        def while_waiting(done: int = done) -> None:
            if cancel and cancel.is_set():
                raise BrainError("The second opinion was cancelled. Nothing was changed.")
            progress(f"Asking {name}", done, len(asked.prompts))

        while_waiting()
        key = f"answer {digest(asked.program + prompt)}"
        answer = core.index.kept(key) or programs.run(asked.program, prompt, seconds, while_waiting)
        listed += programs.json_in(answer, "findings", f"{name} gave")["findings"]
        if len(_unchanged(core, asked)) == len(asked.memories):  # It may quote what was purged meanwhile.
            core.index.keep({key: answer})
    result = Opinion(program=name)
    with core.operation("second-opinion", undoable=False):
        sent = _unchanged(core, asked)
        for finding in (prompts.finding_from(one, sent, name, core.now()) for one in listed):
            if finding is None:
                result.dropped += 1
            elif finding.id not in core.store.findings:
                result.queued += not findings.file(core, finding).dismissed
    key = f"seen {digest(asked.program)}"
    core.index.keep(
        {key: " ".join([core.index.kept(key) or "", *(_mark(*pair) for pair in asked.memories.items())])}
    )
    return result


def _unchanged(core: Core, asked: Question) -> dict[str, Memory]:
    with core.reading():
        found = filter(None, map(core.store.memories.get, asked.memories))
        return {memory.id: memory for memory in found if digest(memory.content) == asked.memories[memory.id]}


def _nearest(core: Core, memory: Memory, among: set[str]) -> list[Memory]:
    found = core.index.using(lambda: nearest(core.index, memory.content, lambda other: other.id in among))
    return found[:_NEIGHBOURS]


def _mark(memory_id: str, text_digest: str) -> str:
    return f"{memory_id}:{text_digest[:8]}"
