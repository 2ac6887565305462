"""Memories that the code has left behind, and links to notes that are gone."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from brain_tui.curation.core import findings
from brain_tui.curation.review import evidence as items
from brain_tui.curation.review.checker import Checker
from brain_tui.curation.review.checks import Scanned, logs
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.records import Evidence, Finding
from brain_tui.repository.witness import Witness
from brain_tui.text.references import Reference, references_in


def find(scanned: Scanned) -> Iterator[Finding]:
    groups = defaultdict(list)
    for memory in scanned.live:
        if (witness := scanned.witness_for(memory)) or "[[" in memory.content:
            groups[memory.project, witness].append(memory)
    for (_, witness), memories in groups.items():
        found = _evidence_against(memories, witness)
        dead = {m.id: [one for one in found[m.id] if not scanned.was_dismissed(m, one)] for m in memories}
        yield from logs.find_among(memories, dead, scanned.now)
        for memory in memories:
            if dead[memory.id] and not logs.is_a_record(memory):
                yield items.finding_for(memory, dead[memory.id], scanned.now)


def _evidence_against(memories: list[Memory], witness: Witness | None) -> dict[str, list[Evidence]]:
    """At one head a text is read once. After that only its links and what was amiss are looked at."""
    kept = witness.history.answers if witness else {}

    def references_of(memory: Memory) -> list[Reference]:
        if suspects := kept.get(_key(memory)):
            return msgspec.json.decode(suspects, type=list[Reference])
        return list(references_in(memory.content, memory.context, is_a_record=logs.is_a_record(memory)))

    named = {memory.id: references_of(memory) for memory in memories}
    checker = Checker(witness, [one for own in named.values() for one in own]) if witness else None
    notes_in, found = cache(_names_of_notes), {}

    def check(memory: Memory, reference: Reference) -> Evidence | None:
        if reference.kind == "link":
            return _link(memory, reference, notes_in)
        return checker.check(memory, reference) if checker else None

    for memory in memories:
        checked = {one: check(memory, one) for one in named[memory.id]}
        found[memory.id] = list(filter(None, checked.values()))
        suspects = [one for one in checked if checked[one] or one.kind == "link"]
        kept[_key(memory)] = msgspec.json.encode(suspects).decode()
    return found


def _key(memory: Memory) -> str:
    return "suspects " + digest(f"{findings.EDITION} {memory.source} {memory.context} {memory.content}")


def _link(memory: Memory, reference: Reference, notes_in: Callable[[Path], set[str]]) -> Evidence | None:
    """Only in a folder of notes whose files can be listed."""
    if memory.source_format != "claude-memory" or memory.line or not memory.source:
        return None
    names = notes_in(Path(memory.source).parent)
    if not names or any(name.endswith(_folded(reference.name)) for name in names):
        return None
    return Evidence(reference.text, "link", "names no note of its folder", row=reference.line)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().removesuffix(".md"))


def _names_of_notes(folder: Path) -> set[str]:
    """Those of their files, and those in their frontmatter."""
    names = []
    for path in filter(Path.is_file, folder.rglob("*.md")):
        names.append(path.name)
        with suppress(OSError):
            names += re.findall(r"(?m)^name:(.*)", path.read_text("utf-8-sig", "replace")[:2_000])
    return set(map(_folded, names))
