"""What the judge answers."""

import msgspec

DUPLICATE = "duplicate"
UPDATE = "update"
CONFLICT = "conflict"
DISTINCT = "distinct"


class Judgement(msgspec.Struct, frozen=True):
    """How a new text stands to an old one, and why."""

    verdict: str
    similarity: float
    reason: str
    rule: str
    # A few words for a list row, such as "pnpm / npm".
    gist: str = ""
    # Distinct only because the rules are unsure: keep both and queue them as possible duplicates.
    close: bool = False
    # An update in which a number, path, version or name moved, as opposed to added detail.
    changed_value: bool = False
    # For long notes, the sentence at issue in the old text and in the new one.
    focus: tuple[str, ...] = ()
