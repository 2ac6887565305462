"""Notes that their folder's MEMORY.md does not list."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.sources.memory_index import MAX_LINES, NAME, line_for, linked_in, pointed_at


def find(scanned: Scanned) -> Iterator[Finding]:
    notes = defaultdict(list)
    for memory in scanned.live:
        if memory.source_format == "claude-memory" and not memory.line:
            notes[Path(memory.source or "").parent].append(memory)
    for folder, own in notes.items():
        for memory, reason, line in _unknown_to_agents(folder, own):
            found = findings.make("stale", [memory], reason, scanned.now, gist="unlisted")
            yield replace(found, variant="unlisted", rule="never-loads", rewrite=line)


def _unknown_to_agents(folder: Path, notes: list[Memory]) -> Iterator[tuple[Memory, str, str | None]]:
    """The notes that agents cannot see in the index, each with why, and a line to add if there is room.

    Only where the index is a list of notes. Any mention of a note's name counts.
    """
    with suppress(OSError):
        lines = (folder / NAME).read_text("utf-8-sig", "replace").strip().split("\n")
        whole, loaded = ("\n".join([*own, *linked_in("\n".join(own))]) for own in (lines, lines[:MAX_LINES]))
        for memory in notes if any(map(pointed_at, lines)) else ():
            if (path := Path(memory.source or "")).stem not in loaded and path.exists():
                where = f"is listed past line {MAX_LINES} of" if path.stem in whole else "is not listed in"
                yield (
                    memory,
                    f"{path.name} {where} {NAME}, so agents do not know of it",
                    (line_for(path.name, memory).rstrip() if len(lines) < MAX_LINES else None),
                )
