"""Joining text to the file that an earlier version of it was moved to. Neither side's edits are lost."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from brain_tui.checks.advice.parts import File, as_a_page
from brain_tui.markdown import adding
from brain_tui.markdown.document import Document
from brain_tui.markdown.revision import Revision
from brain_tui.markdown.rewriting import reworded
from brain_tui.model.results import count
from brain_tui.model.vocabulary import REDACTED
from brain_tui.repository import changes
from brain_tui.text.merging import merged

_REWORDED = 85
"""The likeness, of 100, from which one passage is a later wording of another."""
_COMMITS = 20
"""How many of a file's last commits are read for the wordings that it has lost."""


class Joined(NamedTuple):
    data: bytes
    warning: str


def earlier_wordings(home: File, texts: Collection[str]) -> dict[str, str]:
    """For each of the texts that rewords a passage of a file, that passage's text."""
    held, found = [one.text for one in home.document.passages], {}
    earlier = [one for one in held if one not in texts]
    for text in (one for one in texts if one not in held):
        if own := _closest(text, earlier):
            found[text] = own
            earlier.remove(own)
    return found


def _closest(text: str, among: Collection[str]) -> str | None:
    """The wording that a text comes from. A new row of a list is as like one of its rows as another."""
    close = process.extract(text, among, scorer=fuzz.ratio, score_cutoff=_REWORDED, limit=2)
    return close[0][0] if close and all(one[1] < close[0][1] for one in close[1:]) else None


def joined(home: File, source: File, text: str) -> Joined:
    """The home with a text from the source, by a three-way merge of each passage.

    The base is a wording that the source has had and lost. Raises WouldChangeMeaning.
    """
    given = Document(text).passages
    is_all_held = {one.text for one in given} <= {one.text for one in home.document.passages}
    lost = set[str]() if is_all_held else _lost_by(source, home)
    home = _with_the_opening(home, text, lost)
    revision, earlier = Revision(home.document, {}), earlier_wordings(home, [one.text for one in given])
    keys = {one.text: key for key, one in revision.passages.items()}
    unheld, arrivals = [one for one in given if one.text not in keys], []
    for passage in (one for one in unheld if one.text not in lost):
        own, base = earlier.get(passage.text), _closest(passage.text, lost)
        if own and base and REDACTED not in own and (both := merged(base, own, passage.text)):
            lines = reworded(home.document, revision.passages[keys[own]], both, revision.newline)
            revision.rewrite(keys[own], lines)
        else:
            arrivals.append(adding.Arrival(f"new {passage.start}", passage, own and keys[own]))
    adding.add(revision, arrivals)
    outcomes = {
        "stays without {} that it has reworded or lost": sum(one.text in lost for one in unheld),
        "gets both wordings of {} that changed in both files": sum(bool(one.neighbour) for one in arrivals),
    }
    said = (f"{home.name} {words.format(count(n, 'passage'))}." for words, n in outcomes.items() if n)
    return Joined(home.saved.encode(revision.finish().text), " ".join(said))


def _with_the_opening(home: File, text: str, lost: set[str]) -> File:
    """The home, with the new text that stands above all subsections if it has none there yet."""
    given, lines = Document(text), home.document.lines
    own = home.document.heading_lines
    if not own[1:] or "".join(lines[own[0] + 1 : own[1]]).strip() or not given.heading_lines:
        return home
    opening = "".join(given.lines[1 : next(iter(given.heading_lines[1:]), None)]).strip("\n")
    if not opening or any(
        one.text in home.saved.text or one.text in lost for one in Document(opening).passages
    ):
        return home
    whole = "".join([*lines[: own[1]], home.saved.new(f"{opening}\n\n"), *lines[own[1] :]])
    return File(home.top, home.path, home.saved.encode(whole))


def _lost_by(source: File, home: File) -> set[str]:
    """The passages that a commit has taken out of the source, as they would read in the home."""
    versions = map(source.passages_in, changes.last_commits(source.path, _COMMITS))
    lost = {text for newer, older in pairwise(versions) for text in older - newer}
    return {as_a_page(text, source.name, home.name).rstrip("\n") for text in lost}
