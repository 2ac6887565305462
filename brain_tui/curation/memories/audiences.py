"""Who loads a memory, and so whether one copy of a text can give way to another."""

from brain_tui.markdown.context import conditions
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import REDACTED


def checkout_of(memory: Memory) -> str | None:
    return memory.audience.checkout if memory.audience else None


def are_of_two_checkouts(one: Memory, other: Memory) -> bool:
    """Whether two memories are from different clones or worktrees, so that no agent loads both."""
    return len({checkout_of(one), checkout_of(other)} - {None}) == 2


def covers(survivor: Memory, copy: Memory) -> bool:
    """Whether everyone who loads the copy also loads the survivor. A step of a procedure is no copy."""
    ours, theirs = survivor.audience, copy.audience
    if copy.is_step or are_of_two_checkouts(survivor, copy):
        return False
    if not (theirs and theirs.readers):
        return True
    if REDACTED in copy.content or not conditions(survivor.context) <= conditions(copy.context):
        return False  # The files may hold different secrets, or the survivor is for fewer cases.
    return bool(
        ours
        and set(ours.readers) >= set(theirs.readers)
        and ours.checkout in (None, theirs.checkout)
        and survivor.project in (None, copy.project)
        and (survivor.scope in (None, copy.scope) or not survivor.line)
        and ours.is_shared >= theirs.is_shared
        and ours.is_at_start >= theirs.is_at_start
    )
