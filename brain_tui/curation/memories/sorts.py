"""What sort of memory one is, and how two stand to each other, going by their files."""

import re
from datetime import UTC, datetime
from pathlib import PurePath

from brain_tui.curation.memories.audiences import covers
from brain_tui.markdown.context import SEPARATOR
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.memory import Memory

_LONGEST_PLAIN, _LONG = 300, 600
_LOG = re.compile(
    r"(?i)progress|journal|changelog|work.?log|session.?(?:log|notes|summary)|history|retrospective"
)
_LESSON = re.compile(r"(?i)feedback|reference|user|decision|adr|lesson|gotcha|rule")
_DATED = re.compile(r"(20\d\d)[-_]?(0[1-9]|1[0-2])[-_]?(0[1-9]|[12]\d|3[01])(?!\d)")


def is_plain(memory: Memory) -> bool:
    """Whether a memory is a short statement in prose that stands alone."""
    text = memory.content
    return len(text) <= _LONGEST_PLAIN and not (
        memory.context or "`" in text or "**" in text or "\n\n" in text
    )


def is_long(memory: Memory) -> bool:
    """Whether a memory is too long to be paired with another as a whole."""
    return len(memory.content) > _LONG


def are_plain(one: Memory, other: Memory) -> bool:
    """Whether the judge may take them whole. Two passages are often items of one list."""
    return is_plain(one) and is_plain(other) and not (is_document(one) and is_document(other))


def is_document(memory: Memory) -> bool:
    return memory.source_format in DOCUMENT_FORMATS


def date_in_name(memory: Memory) -> datetime | None:
    found = _DATED.search(PurePath(memory.source or "").name)
    return found and datetime(int(found[1]), int(found[2]), min(int(found[3]), 28), tzinfo=UTC)


def name_of_note(memory: Memory) -> str:
    """The stem of a memory's own Markdown file; empty if it has none that an agent or a person named."""
    name = PurePath(memory.source or "").name
    is_note = name.endswith(".md") and not is_document(memory) and memory.source_format != "markdown"
    return name.removesuffix(".md") if is_note else ""


def is_log(memory: Memory) -> bool:
    """Whether a note's file name shows that it tells of the past."""
    name = name_of_note(memory)
    return bool(_LOG.search(name) or _DATED.search(name)) and not _LESSON.match(name)


def heading_of(memory: Memory) -> str:
    return (memory.context or "").rpartition(SEPARATOR)[2].lower()


def are_copies(one: Memory, other: Memory) -> bool:
    """Whether one of two equal texts could go. A short passage means what its heading makes of it."""
    if not (covers(one, other) or covers(other, one)):
        return False
    if not (is_document(one) or is_document(other)):
        return True
    if one.scope != other.scope:
        return False
    if one.source == other.source:
        return one.context == other.context
    if are_rules_of_one_folder(one, other):
        return False
    return (
        heading_of(one) == heading_of(other)
        or not (one.context and other.context)
        or len(one.content.split()) > 7
    )


def are_rules_of_one_folder(one: Memory, other: Memory) -> bool:
    """Whether both are in one folder of rules, where each file has a subject of its own."""
    first, second = (PurePath(memory.source or "").parent for memory in (one, other))
    return first == second and first.name.endswith(("rules", "instructions"))
