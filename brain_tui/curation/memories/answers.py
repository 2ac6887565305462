"""The answer to `remember`, with one neutral line per action that config can replace."""

from collections.abc import Sequence

from brain_tui.curation.core import Core
from brain_tui.model.memory import Memory
from brain_tui.model.results import Remembered, count
from brain_tui.model.times import local
from brain_tui.model.vocabulary import Outcome

_LINES = {
    "new": "Remembered {id} ({type}, {tier}).",
    "patched": "Updated {id}: {reason}. The old text is kept as a version.",
    "skipped": "Not stored again: {reason}.",
    "conflict": "Conflict, queued for review: {reason}.",
}


def answer(
    core: Core,
    action: Outcome,
    memory: Memory,
    reason: str,
    *,
    stored: bool = True,
    linked: Sequence[Memory] = (),
    conflicts: Sequence[str] = (),
    patched_from: str | None = None,
) -> Remembered:
    result = Remembered(
        action=action,
        memory_id=memory.id if stored else None,
        type=memory.type,
        tier=memory.tier,
        confidence=memory.confidence,
        linked_count=len(linked),
        linked_topics=[other.title for other in linked],
        conflict_with=conflicts[0] if conflicts else None,
        conflicts=list(conflicts),
        patched_from=patched_from,
        reason=reason or "nothing stored says the same",
        expires=memory.expires if stored else None,
        held=memory.held if stored else None,
    )
    values = {"id": result.memory_id or "", "title": memory.title, "reason": result.reason.rstrip(".")}
    values |= {
        name: getattr(result, name) for name in ("action", "type", "tier", "confidence", "linked_count")
    }
    lines = [core.config.voice.get(action, _LINES[action]).format_map(values)]
    if action == "new" and action not in core.config.voice:
        lines += [f"{reason[0].upper()}{reason[1:]}."] if reason else []
        lines += [f"Linked to {count(len(linked), 'memory')}."] if linked else []
    if result.expires:
        lines.append(f"It expires on {local(result.expires)}.")
    if result.held:
        lines.append(f"{result.held} It is held from agents until a person approves it.")
    result.message = " ".join(lines)
    return result
