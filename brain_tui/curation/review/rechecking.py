"""A finding lapses when its text changes. Those that an edit has not mended must be found again."""

from collections.abc import Sequence

from brain_tui.curation.core import Core, findings
from brain_tui.model.errors import BrainError
from brain_tui.model.results import Changed


def after_edits(core: Core, result: Changed, settled: Sequence[str]) -> None:
    """Scan, if the step has ended a finding besides the `settled` ones."""
    if core.caller.agent:
        return
    with core.reading():
        lapsed = findings.lapsed_by_editing(core, result.changed)
        if any(path.endswith("MEMORY.md") for path in result.files):
            own = (finding for name in result.changed for finding in findings.about(core, name))
            lapsed += [
                one for one in own if one.variant == "unlisted" and findings.members(core, one, core.now())
            ]
    # Whole memories are compared again by the edit itself.
    found_by_scan = (finding for finding in lapsed if finding.places or finding.kind == "stale")
    if any(not finding.id.startswith(tuple(settled)) for finding in found_by_scan):
        from brain_tui.curation.review.scan import scan

        try:
            scan(core)
        except BrainError as error:
            result.notes.append(f"Its other findings return with the next scan: {error}")
