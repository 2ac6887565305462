"""Where in its file a part of a memory stands."""

import os
from contextlib import suppress
from pathlib import Path

from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding, Place


def at(memory: Memory, row: int, text: str) -> Place:
    """The place of a text in a memory. `row` is the memory's line on which it starts, from 0."""
    path = memory.source if memory.imported or memory.home else None
    if path and os.path.islink(path):  # noqa: PTH114  # It cannot raise.
        path = os.path.realpath(path)
    line = memory.line + row if memory.line else None
    if path and not line and path.endswith((".md", ".mdc")):
        with suppress(OSError, ValueError):
            # A note's file has its frontmatter above the text.
            lines = [one.strip() for one in Path(path).read_text("utf-8-sig", "replace").split("\n")]
            line = lines.index(memory.content.split("\n")[row].strip(), row) + 1
    return Place(memory.id, path, line, text, row)


def shown(finding: Finding | None, memory: Memory) -> list[Place]:
    """The parts of a memory that a finding is about, in order; none if it is about all of it."""
    if not finding:
        return []
    own = [place for place in finding.places if place.memory_id == memory.id]
    if not own and len(finding.focus) == len(finding.texts):
        quote = finding.focus[list(finding.texts).index(memory.id)]
        before, found, _ = memory.content.partition(quote)
        own = [Place(memory.id, None, None, quote, before.count("\n"))] if found else []
    if not own:
        return []
    from brain_tui.markdown.rewriting import is_all_of  # Slow to load, and most queues never need it.

    return [] if is_all_of(memory.content, [place.text for place in own]) else own
