"""Before and after: what sessions did on either side of the day that a memory was written."""

from brain_tui.checks.lessons import skipped_step
from brain_tui.checks.lessons.project import Project, before_and_since, commands_named_by
from brain_tui.model.lessons import REPEATED_FAILURE, SKIPPED_STEP
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.transcripts.traces import signs_of

_SHOWN = 4


def effects_of(memory: Memory, project: Project, origin: Finding | None) -> list[str]:
    """Counts from before and since a memory, which claim no cause. `origin` is the lesson it came from."""
    written, sessions = project.written(memory), project.sessions
    if origin and (lesson := origin.lesson) and origin.rule != SKIPPED_STEP:
        # Clients delete old transcripts, so the counts of before are those that the lesson had.
        since = [one.has_any(lesson.signs) for one in sessions if one.began >= written]
        what = "Failed" if origin.rule == REPEATED_FAILURE else "Asked for"
        before = f"{what} in {lesson.sessions:,} of {lesson.among:,} sessions before"
        return [before if lesson.is_in_other_words else f"{before}, {sum(since):,} of {len(since):,} since"]
    found = {}
    for named in commands_named_by(memory) if sessions else ():
        command, words = named.command, set(signs_of(named.command.words[:2]))
        if skipped_step.is_a_step(named) and any(map(skipped_step.edited_commits, sessions)):
            found[command.head] = f"`{command.head}` {skipped_step.effect_of(named, project)}"
        elif not command.only_looks:
            failed = {
                one.id
                for one in sessions
                if any(
                    words.issubset(its.words) for part in one.parts for its in part.trace.failures.values()
                )
            }
            if len(failed) > 1:
                effect = before_and_since("failed", sessions, written, failed)
                found.setdefault(command.head, f"`{command.head}` {effect}")
    return list(found.values())[:_SHOWN]
