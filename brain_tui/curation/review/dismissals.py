"""What a person has dismissed, in terms that outlast an item's id, so that an audit can honour it too."""

from collections.abc import Iterator, Mapping

from brain_tui.curation.core import Core
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import PROOF_LOST
from brain_tui.model.records import Diagnostic, Finding
from brain_tui.model.review import ReviewItem
from brain_tui.repository.naming import real

Key = tuple[str, str]
"""A file or memory and a reference in it; or a kind of item and the texts that it was about."""


def key_of(one: Diagnostic) -> Key:
    return one.path or one.memory_id, _subject(one)


def _subject(one: Diagnostic) -> str:
    """What a dismissal covers. A claim dismissed for one lost proof may yet lose another, or be disproved."""
    return f"{one.cause} {one.reference}" if one.rule == PROOF_LOST else one.reference


def key_of_item(item: ReviewItem, memories: Mapping[str, Memory]) -> Key:
    return item.kind, " ".join(sorted(digest(memories[name].content) for name in item.memory_ids))


def stored(core: Core) -> set[Key]:
    with core.reading():
        return {
            key for finding in core.store.findings.all() if finding.dismissed for key in _keys(core, finding)
        }


def _keys(core: Core, finding: Finding) -> Iterator[Key]:
    yield finding.kind, " ".join(sorted(finding.texts.values()))
    for one in finding.evidence:
        # A diagnostic that an earlier release stored does not say where it is.
        for name in [one.memory_id] if one.rule else finding.texts:
            memory = core.store.memories.get(name)
            source = one.path or (memory and memory.source)
            yield from (
                (place, _subject(one)) for place in (name, source, source and str(real(source))) if place
            )
