"""Who loads a memory, and so whether one copy of a text can give way to another."""

from pathlib import PurePath

from brain_tui.markdown.context import SEPARATOR, conditions
from brain_tui.model.bookkeeping import PAGES
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import REDACTED
from brain_tui.text import structure


def checkout_of(memory: Memory) -> str | None:
    return memory.audience.checkout if memory.audience else None


def are_of_two_checkouts(one: Memory, other: Memory) -> bool:
    """Whether two memories are from different clones or worktrees, so that no agent loads both."""
    return len({checkout_of(one), checkout_of(other)} - {None}) == 2


def was_moved_from(page: Memory, other: Memory) -> bool:
    """Whether a passage is on a page that was moved out of a session's start, under the other's heading."""
    is_on_a_page = page.source and PurePath(page.source).match(f"{PAGES}/*.md")
    if not (is_on_a_page and other.audience and other.audience.is_at_start and other.context):
        return False
    one, two = ((memory.context or "").rpartition(SEPARATOR)[2] for memory in (page, other))
    return one == two and checkout_of(page) == checkout_of(other)


def _has_come_back(copy: Memory, page: Memory) -> bool:
    """Whether a copy binds no agent, and has come back from a page that is still pointed at."""
    is_in_reach = was_moved_from(page, copy) and page.loads != "never"
    return is_in_reach and not structure.binds(copy.content, copy.context)


def covers(survivor: Memory, copy: Memory) -> bool:
    """Whether everyone who loads the copy also loads the survivor. A step of a procedure is no copy.

    A page stands in for the text that was moved to it, since a line points there.
    """
    ours, theirs = survivor.audience, copy.audience
    if copy.is_step or are_of_two_checkouts(survivor, copy):
        return False
    if not (theirs and theirs.readers):
        return True
    if REDACTED in copy.content or not conditions(survivor.context) <= conditions(copy.context):
        return False  # The files may hold different secrets, or the survivor is for fewer cases.
    if _has_come_back(copy, survivor) or _has_come_back(survivor, copy):
        return was_moved_from(survivor, copy)
    return bool(
        ours
        and set(ours.readers) >= set(theirs.readers)
        and ours.checkout in (None, theirs.checkout)
        and survivor.project in (None, copy.project)
        and (survivor.scope in (None, copy.scope) or not survivor.line)
        and ours.is_shared >= theirs.is_shared
        and ours.is_at_start >= theirs.is_at_start
    )
