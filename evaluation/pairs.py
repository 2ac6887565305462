"""Scoring the judge end to end: each pair is remembered in turn in a real brain."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from rapidfuzz import fuzz, utils

from brain_tui import Brain

LABELS = ("duplicate", "update", "conflict", "distinct")
OUTCOMES = ("skipped", "patched", "conflict", "queued", "new")
Pair = dict[str, Any]
Confusion = Counter[tuple[str, str]]


def through_remember(brain: Brain) -> Callable[[Pair], str]:
    """A project for each pair keeps the pairs from meeting each other."""
    numbers = iter(range(10**9))

    def outcome(pair: Pair) -> str:
        project = f"pair-{next(numbers)}"
        brain.remember(pair["a"], project=project)
        second = brain.remember(pair["b"], project=project)
        queued = second.action == "new" and "possible duplicate" in second.reason
        return "queued" if queued else second.action

    return outcome


def by_thresholds(pair: Pair) -> str:
    similarity = fuzz.token_set_ratio(pair["a"], pair["b"], processor=utils.default_process)
    return "skipped" if similarity >= 90 else "patched" if similarity >= 75 else "new"


def confusion(pairs: Iterable[Pair], outcome: Callable[[Pair], str]) -> Confusion:
    return Counter((pair["label"], outcome(pair)) for pair in pairs)


def figures(counts: Confusion) -> dict[str, tuple[int, int]]:
    """Each as a count and what it is out of."""

    def total(labels: Iterable[str] = LABELS, outcomes: tuple[str, ...] = OUTCOMES) -> int:
        return sum(counts[label, outcome] for label in labels for outcome in outcomes)

    lost = total(LABELS[1:], ("skipped",)) + total(("conflict", "distinct"), ("patched",))
    return {
        "Silent loss": (lost, total(LABELS[1:])),
        "Conflict recall": (counts["conflict", "conflict"], total(["conflict"])),
        "Conflict precision": (counts["conflict", "conflict"], total(outcomes=("conflict",))),
        "Duplicates skipped or queued": (total(["duplicate"], ("skipped", "queued")), total(["duplicate"])),
        "Distinct pairs queued": (total(["distinct"], ("conflict", "queued")), total(["distinct"])),
    }
