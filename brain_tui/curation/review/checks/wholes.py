"""An item about two whole files stands for those between their passages, which would cut the wrong one."""

from collections.abc import Collection, Iterable

from brain_tui.model.records import Finding
from brain_tui.model.vocabulary import OF_WHOLE_FILES


class Wholes:
    def __init__(self, found: Iterable[Finding]) -> None:
        self._members = [one.texts.keys() for one in found if one.variant in OF_WHOLE_FILES]

    def cover(self, ids: Collection[str]) -> bool:
        return len(ids) > 1 and any(members >= set(ids) for members in self._members)

    def spare(self, finding: Finding) -> bool:
        """Whether a finding is left beside them."""
        is_of_passages = finding.kind in ("conflict", "duplicate") and finding.variant not in OF_WHOLE_FILES
        return not (is_of_passages and self.cover(finding.texts))
