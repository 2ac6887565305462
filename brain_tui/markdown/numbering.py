"""Keeping the numbers of a list in step with its items."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, repeat
from typing import NamedTuple

from brain_tui.markdown.blocks import MARKER, indent_of, shifted
from brain_tui.markdown.document import Document

_STEP = re.compile(r"\b(?:steps?|items?|rules?|points?) #?\d", re.IGNORECASE)


class NewLine(NamedTuple):
    """A line of a changed document."""

    text: str
    was_at: int | None
    """Its line in the document before the change."""
    starts_a_passage: bool


def number_of(line: str) -> int | None:
    return int(marker[1]) if (marker := MARKER.match(line)) and marker[1] else None


def renumbered(before: Document, lines: Sequence[NewLine]) -> list[str]:
    """The lines with lists renumbered: one that counted up or repeated its number still does. Others stay."""
    texts, old = [line.text for line in lines], _counters(before)
    counters = {at: old[line.was_at] for at, line in enumerate(lines) if line.was_at in old}
    starts = [at for at, line in enumerate(lines) if line.starts_a_passage] if old else []
    for neighbour, at in (*pairwise(starts), *pairwise(starts[::-1])):
        if neighbour in counters and lines[at].was_at is None and _are_of_one_list(texts, neighbour, at):
            counters.setdefault(at, counters[neighbour])
    for at in sorted(counters):
        marker = MARKER.match(texts[at])
        if not (marker and marker[1]) or (number := next(counters[at])) == int(marker[1]):
            continue
        texts[at] = texts[at].replace(marker[1], str(number), 1)
        for inside in range(at + 1, len(texts)):
            if texts[inside].strip() and indent_of(texts[inside]) <= indent_of(texts[at]):
                break
            texts[inside] = shifted(texts[inside], len(str(number)) - len(marker[1]))
    return texts


def _counters(document: Document) -> dict[int, Iterator[int]]:
    """By line, the source of each numbered item's number. Items that count together share one.

    A list whose section names a step by its number has none, since its numbers are then names.
    """
    runs, open_runs = list[list[tuple[int, int]]](), dict[int, list[tuple[int, int]]]()
    for block in (block for block in document.blocks if block.kind == "item"):
        open_runs.pop(block.depth + 1, None)
        if (number := number_of(document.lines[block.start])) is None:
            continue
        run = open_runs.get(block.depth, [])
        if len(run) > 1:
            steps = [run[1][1] - run[0][1]]
        else:  # Only a list's first number may be repeated.
            steps = [1, 0] if run and run[0][0] == block.list else [1]
        if not (run and number - run[-1][1] in steps):
            runs.append(run := [])
        run.append((block.start, number))
        open_runs[block.depth] = run
    runs = [run for run in runs if not _STEP.search(_section_at(document, run[0][0]))]
    sources = (repeat(run[0][1]) if run[1:2] and run[1][1] == run[0][1] else count(run[0][1]) for run in runs)
    return {line: source for run, source in zip(runs, sources, strict=True) for line, _ in run}


def _section_at(document: Document, line: int) -> str:
    """The text between the headings around a line."""
    edges = [0, *document.heading_lines, len(document.lines)]
    at = bisect_right(edges, line)
    return "".join(document.lines[edges[at - 1] + (at > 1) : edges[at]])


def _are_of_one_list(texts: Sequence[str], one: int, other: int) -> bool:
    """Whether two numbered items have only indented lines between them, or count on from each other."""
    first, second = sorted((one, other))
    above, below = number_of(texts[first]), number_of(texts[second])
    if above is None or below is None:
        return False
    return below == above + 1 or all(
        not line.strip() or line[0] in " \t" for line in texts[first + 1 : second]
    )
