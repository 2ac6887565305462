"""Comparing the passages of two clients' files that may be copies of each other."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from brain_tui.markdown.context import SEPARATOR, forbids

Passages = Sequence[tuple[str | None, str]]
"""The context and the text of each passage."""
TWINS, JOINABLE = 0.5, 0.8
"""The least share of the longer file's passages that are in both: for twins, and for making them one."""
_FEWEST, _ALIKE, _ALIKE_UNDER_ONE_HEADING = 4, 80, 60
_CLIENT = re.compile(r"(?i)\b(?:claude|codex|gemini|agents?)(?:[ -]code| cli)?\b(?: \([\w./]+\))?")
_FOR_ONE_CLIENT = re.compile(r"(?i)\b(?:claude|codex|gemini)\b|^@\S+$")


class Compared(NamedTuple):
    same: list[tuple[int, int]]
    """The numbers of two passages that differ at most in spacing and in the client that they name."""
    differing: list[tuple[int | None, int | None]]
    """None stands for a passage that its file lacks. Those that both files have come first."""
    share: float


def without_clients(text: str) -> str:
    """The text as it would be for any client, however it is spaced."""
    return " ".join(_CLIENT.sub("agent", text).split())


def is_for_one_client(text: str) -> bool:
    return _FOR_ONE_CLIENT.search(text) is not None


def _meaning(context: str | None, text: str) -> str:
    return ("never " if forbids(context) else "") + without_clients(text)


def _heading(context: str | None) -> str:
    return _CLIENT.sub("", (context or "").rpartition(SEPARATOR)[2])


def may_be_twins(one: Passages, other: Passages) -> bool:
    """A quick test that all twins pass, whatever was moved out of one."""
    first, second = ({_meaning(*passage) for passage in own} for own in (one, other))
    return len(first & second) >= max(_FEWEST, TWINS / 2 * min(len(first), len(second)))


def compared(
    one: Passages, other: Passages, elsewhere: Sequence[Collection[int]] = ((), ())
) -> Compared | None:
    """Two documents' passages, paired up. None unless the documents are twins.

    `elsewhere` has, for each, the passages that its twin may lack, having moved them to another file.
    """
    if not may_be_twins(one, other):
        return None
    waiting, same, left = defaultdict(list), [], []
    for at, passage in enumerate(other):
        waiting[_meaning(*passage)].append(at)
    for at, passage in enumerate(one):
        if twins := waiting[_meaning(*passage)]:
            same.append((at, twins.pop(0)))
        else:
            left.append(at)
    rest = {at: other[at][1] for at in sorted(at for own in waiting.values() for at in own)}
    changed: list[tuple[int | None, int | None]] = []
    for at in list(left):
        near = process.extract(one[at][1], rest, scorer=fuzz.ratio, score_cutoff=_ALIKE_UNDER_ONE_HEADING)
        fitting = (
            n for _, score, n in near if score >= _ALIKE or _heading(one[at][0]) == _heading(other[n][0])
        )
        if (twin := next(fitting, None)) is not None:
            changed.append((at, twin))
            left.remove(at)
            del rest[twin]
    left, right = (
        [at for at in own if at not in its] for own, its in zip((left, rest), elsewhere, strict=True)
    )
    paired = len(same) + len(changed)
    share = paired / (paired + max(len(left), len(right)))
    alone = [*((at, None) for at in left), *((None, at) for at in right)]
    return Compared(same, [*changed, *alone], share) if share >= TWINS else None
