"""Journals, logs and the plans of past work. They tell of the past, so each is one item whatever it names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings
from brain_tui.curation.memories.sorts import date_in_name, is_log, name_of_note
from brain_tui.model.memory import Memory
from brain_tui.model.records import Diagnostic, Finding
from brain_tui.model.results import count
from brain_tui.model.times import age

_OLD = timedelta(days=90)
_WORK = re.compile(
    r"(?i)^(?!feedback|reference|user).*?(?:(?<![a-z])(?:plan|refactor(?:ing)?|completed?|done)(?![a-z])"
    r"|phase.?\d|implementation.(?:details|summary|notes|status))"
)


def is_a_record(memory: Memory) -> bool:
    """Whether a memory is a log, or a note whose name shows it to be about one piece of work."""
    return is_log(memory) or bool(_WORK.search(name_of_note(memory)))


def find_among(
    memories: Sequence[Memory], dead: Mapping[str, list[Diagnostic]], now: datetime
) -> Iterator[Finding]:
    """Findings for logs that name what is gone, and for journals in which every entry is old."""
    journals = defaultdict(list)
    for memory in filter(is_a_record, memories):
        source = PurePath(memory.source or "")
        journals[source.parent if date_in_name(memory) and is_log(memory) else source].append(memory)
    for path, entries in journals.items():
        evidence = list(
            {
                one.reference: one
                for m in entries
                for one in dead[m.id]
                if one.is_sure and one.rule.startswith("dead-")
            }.values()
        )
        newest = max(date_in_name(memory) or now for memory in entries)
        if not evidence and not (len(entries) > 1 and now - newest > _OLD):
            continue
        name = (
            PurePath(entries[0].source or "").name
            if len(entries) == 1
            else f"{len(entries)} dated notes in {path.name}"
        )
        why = (
            f"naming {count(len(evidence), 'thing')} that the code no longer has"
            if evidence
            else f"last written {age(newest, now)} ago"
        )
        found = findings.make(
            "stale", entries, f"{name}: a record of past work, {why}", now, gist=f"log: {name}"
        )
        yield replace(found, evidence=tuple(evidence), variant="log", rule="old-record")
