"""Joining text to the file that an earlier version of it was moved to. Neither side's edits are lost."""

from collections.abc import Collection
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
    """The home with a text from the source, by a three-way merge. Raises WouldChangeMeaning."""
    given, (lost, deleted) = Document(text).passages, _past_of(source, home)
    home, texts = _with_the_opening(home, text, lost), [one.text for one in given]
    revision, earlier = Revision(home.document, {}), earlier_wordings(home, texts)
    keys = {one.text: key for key, one in revision.passages.items()}
    leaving = [key for own, key in keys.items() if own in deleted and own not in texts]
    arrivals, above, spurned, doubled = list[adding.Arrival](), dict[str | None, str](), 0, 0
    for passage in given:
        own, base = earlier.get(passage.text), _closest(passage.text, lost)
        if passage.text in keys:
            own = passage.text
        elif passage.text in lost:
            spurned += 1
        elif own and base and REDACTED not in own and (both := merged(base, own, passage.text)):
            key = keys[own]
            revision.rewrite(key, reworded(home.document, revision.passages[key], both, revision.newline))
            leaving = [one for one in leaving if one != key]
        else:
            doubled += bool(own and keys[own] not in leaving)
            replaced = (key for key in leaving if revision.passages[key].context == passage.context)
            neighbour = keys[own] if own else above.get(passage.context) or next(replaced, None)
            arrivals.append(adding.Arrival(key := f"new {passage.start}", passage, neighbour))
            above[passage.context] = key if neighbour else ""
            continue
        above |= {passage.context: keys[own]} if own else {}
    adding.add(revision, arrivals, leaving)
    revision.cut(leaving)
    outcomes = {
        "stays without {} that it has reworded or lost": spurned,
        "gets both wordings of {} that changed in both files": doubled,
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


def _past_of(source: File, home: File) -> tuple[set[str], set[str]]:
    """The passages that commits have taken out of the source, and those of them that went to no home.

    Both are as they would read in the home.
    """
    moving, lost, is_deleted = changes.last_commits(home.path, _COMMITS), set[str](), dict[str, bool]()
    for commit in changes.last_commits(source.path, _COMMITS)[::-1] if moving else ():
        before, after = source.passages_in(f"{commit}^"), source.passages_in(commit)
        lost |= before - after
        if commit not in moving:
            is_deleted |= {text: text in before for text in before ^ after}
    there = {text: as_a_page(text, source.name, home.name).rstrip("\n") for text in lost}
    return set(there.values()), {there[text] for text in lost if is_deleted.get(text)}
