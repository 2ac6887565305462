"""What the judge answers."""

import msgspec

DUPLICATE = "duplicate"
UPDATE = "update"
CONFLICT = "conflict"
DISTINCT = "distinct"
LONGEST_QUOTED_WORD = 30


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


# The rules give each verdict the least similarity it may have; shared wording can raise it later.


def duplicate(rule: str, reason: str) -> Judgement:
    return Judgement(DUPLICATE, 0.92, reason, rule)


def update(rule: str, reason: str, gist: str, *, changed_value: bool = False) -> Judgement:
    return Judgement(UPDATE, 0.8, reason, rule, gist, changed_value=changed_value)


def conflict(rule: str, reason: str, gist: str) -> Judgement:
    return Judgement(CONFLICT, 0.75, reason, rule, gist)


def unsure(rule: str, reason: str, gist: str = "", *, changed_value: bool = False) -> Judgement:
    return Judgement(DISTINCT, 0.75, reason, rule, gist, close=True, changed_value=changed_value)


def distinct(rule: str, reason: str, gist: str = "") -> Judgement:
    return Judgement(DISTINCT, 0.0, reason, rule, gist)
