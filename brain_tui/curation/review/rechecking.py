"""A finding lapses when its text changes. Those that an edit has not mended must be found again."""

from collections.abc import Sequence

from brain_tui.curation.core import Core, findings
from brain_tui.curation.review import kinds
from brain_tui.model.errors import BrainError
from brain_tui.model.records import Finding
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
        # A line that was reworded and still has the reference may now say that it is gone.
        reworded = [one for one in lapsed if one.is_by_line and _is_reworded(core, one)]
    lapsed = [one for one in lapsed if not one.is_by_line]
    # Whole memories are compared again by the edit itself.
    found_by_scan = (finding for finding in lapsed if finding.places or finding.kind == "stale")
    if reworded or any(not finding.id.startswith(tuple(settled)) for finding in found_by_scan):
        from brain_tui.curation.review.scan import scan

        try:
            scan(core, after=set(result.changed))
        except BrainError as error:
            result.notes.append(f"Its other findings return with the next scan: {error}")


def _is_reworded(core: Core, finding: Finding) -> bool:
    left = kinds.still_open(core, finding, core.now())
    return bool(left and {place.text for place in left[0].places} - {place.text for place in finding.places})
