"""Joining text to the file that an earlier version of it was moved to. Neither side's edits are lost."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from brain_tui.checks.advice.parts import File, as_a_page, passage_texts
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
_FEW_ROWS = 4
_COMMITS = 20
"""How many of a file's last commits are read for what it has lost."""


class Joined(NamedTuple):
    data: bytes
    warning: str


class _Past(NamedTuple):
    """What the last commits tell of a file. Its passages are as they would read in the home."""

    lost: set[str]
    """The passages that a commit has taken out."""
    deleted: set[str]
    """Those that it took out after the move, or on another branch, and that the home there did not hold."""
    lines: set[str]
    """Every line that it has had, without a heading's marks."""


class _Part(NamedTuple):
    """A heading with its lines, up to the next heading of any level."""

    name: str
    """Empty for the title, which may have changed."""
    level: int
    text: str
    passages: set[str]
    labels: set[str]
    """The lines that are in no passage."""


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
    best, second, *_ = sorted([*((_likeness(text, one), one) for one in among), (0, ""), (0, "")])[::-1]
    return best[1] if best[0] >= _REWORDED and best[0] > second[0] else None


def _likeness(one: str, other: str) -> float:
    """How alike two passages are, of 100. A table that has grown still has most of its rows."""
    first, second = (set(own.split("\n")) for own in (one, other))
    fewer, ratio = min(len(first), len(second)), fuzz.ratio(one, other)
    has_grown = fewer > _FEW_ROWS and 2 * len(first & second) > fewer + 2
    return max(ratio, _REWORDED + ratio / 100) if has_grown else ratio


def joined(home: File, source: File, text: str) -> Joined:
    """The home with a text from the source, by a three-way merge. Raises WouldChangeMeaning."""
    given, past = Document(text), _past_of(source, home)
    return _by_passage(_by_heading(home, given, past), given, past)


def _past_of(source: File, home: File) -> _Past:
    past = _Past(set(), set(), set())
    if not (added := changes.added_in(home.path)):
        return past

    def as_in_the_home(texts: Iterable[str]) -> set[str]:
        return {as_a_page(text, source.name, home.name).rstrip("\n") for text in texts}

    later = changes.last_commits(source.path, _COMMITS, besides=added)
    for commit in changes.last_commits(source.path, _COMMITS)[::-1]:
        old, new = (changes.committed_text(source.path, one) for one in (f"{commit}^", commit))
        before, after = passage_texts(old), passage_texts(new)
        past.lines.update(map(_bare, old.split("\n")))
        past.lost.update(lost := as_in_the_home(before - after))
        if commit in later:
            past.deleted.difference_update(as_in_the_home(after - before))
            past.deleted.update(lost - passage_texts(changes.committed_text(home.path, commit)))
    return past


def _bare(line: str) -> str:
    return line.strip().lstrip("# ")


def _parts(document: Document) -> list[_Part]:
    found, taken = list[_Part](), {at for one in document.passages for at in range(one.start, one.end)}
    for start, end in pairwise([*document.heading_lines, len(document.lines)]):
        name = _bare(document.lines[start]) if found else ""
        text = "".join(document.lines[start:end])
        passages = {one.text for one in document.passages if start <= one.start < end}
        labels = {_bare(document.lines[at]) for at in range(start, end) if at not in taken}
        found.append(_Part(name, len(text) - len(text.lstrip("#")), text, passages, labels))
    return found


def _counterparts(part: _Part, parts: list[_Part], names: list[str]) -> list[int]:
    """The numbers of the parts that have its name, or else its passages under a name that is gone."""
    named = [at for at, one in enumerate(parts) if one.name == part.name]
    return named or [
        at for at, one in enumerate(parts) if one.name not in names and one.passages & part.passages
    ]


def _by_heading(home: File, given: Document, past: _Past) -> File:
    """The home with the text's lines as they stand, under each heading where it has nothing of its own."""
    own, theirs = home.document, _parts(given)
    held, known = {one.text for one in own.passages}, {*past.lines, *map(_bare, given.lines)}
    if not (parts := _parts(own)):
        return home
    at, gap, names = 0, home.saved.new("\n"), [one.name for one in theirs]
    for part in theirs:
        same = _counterparts(part, parts, names)
        at, old = (same[0], parts[same[0]]) if same else (at, _Part("", 0, "", set(), set()))
        gained, gone = part.passages - old.passages, old.passages - part.passages
        is_newer = gone <= past.deleted and old.labels <= known and not gained & (held | past.lost)
        is_changed = gained or gone or old.name != part.name
        if is_newer and is_changed and not same[1:] and names.count(part.name) == 1:
            if not same:
                matched = {number for one in theirs for number in _counterparts(one, parts, names)}
                while parts[at + 1 :] and at + 1 not in matched and parts[at + 1].level >= part.level:
                    at += 1
                parts[at] = parts[at]._replace(text=parts[at].text.rstrip("\r\n") + 2 * gap)
                parts.insert(at := at + 1, part)
            ending = gap * (1 + (at + 1 < len(parts)))
            parts[at] = part._replace(text=home.saved.new(part.text.rstrip("\n")) + ending)
    whole = "".join([*own.lines[: own.heading_lines[0]], *(one.text for one in parts)])
    return File(home.top, home.path, home.saved.encode(whole))


def _by_passage(home: File, given: Document, past: _Past) -> Joined:
    texts = [one.text for one in given.passages]
    revision, earlier = Revision(home.document, {}), earlier_wordings(home, texts)
    keys = {one.text: key for key, one in revision.passages.items()}
    leaving = [key for own, key in keys.items() if own in past.deleted and own not in texts]
    arrivals, above, spurned, doubled = list[adding.Arrival](), dict[str | None, str](), 0, 0
    for passage in given.passages:
        own = passage.text if passage.text in keys else earlier.get(passage.text)
        key = keys.get(own or "")
        if own == passage.text or passage.text in past.lost:
            spurned += own != passage.text
        elif key and own and (both := _with_both_edits(own, passage.text, past)):
            revision.rewrite(key, reworded(home.document, revision.passages[key], both, revision.newline))
            leaving = [one for one in leaving if one != key]
        else:
            doubled += bool(key and key not in leaving)
            replaced = (one for one in leaving if revision.passages[one].context == passage.context)
            neighbour = key or above.get(passage.context) or next(replaced, None)
            arrivals.append(adding.Arrival(f"new {passage.start}", passage, neighbour))
            key = neighbour and arrivals[-1].key
        above |= {passage.context: key} if key else {}
    adding.add(revision, arrivals, leaving)
    revision.cut(leaving)
    outcomes = {
        "stays without {} that it has reworded or lost": spurned,
        "gets both wordings of {} that changed in both files": doubled,
    }
    said = (f"{home.name} {words.format(count(n, 'passage'))}." for words, n in outcomes.items() if n)
    return Joined(home.saved.encode(revision.finish().text), " ".join(said))


def _with_both_edits(ours: str, theirs: str, past: _Past) -> str | None:
    base = ours if ours in past.deleted else _closest(theirs, past.lost)
    return merged(base, ours, theirs) if base and REDACTED not in ours else None
