"""The commits at which a claim was written, and whether it held there."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple, TypeVar

from brain_tui.checks.lines import AgentFile, Line
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.log import Commit, Edit
from brain_tui.repository.manifests import MANIFEST
from brain_tui.repository.words import whole
from brain_tui.sources.loading import MAIN_FILES

T = TypeVar("T")
_AROUND, _MOST_MOVES, _MOST_ORIGINS, _SAMPLES = 40, 3, 30, 8
_MAY_HOLD_INSTRUCTIONS = re.compile(r"(?:\.mdc?|rules)$")
_CHANGE = re.compile(
    r"(?i)\b(?:(?:re)?moved|deleted|dropped|gone|renamed|replac\w+|retired|merged|split|former\w*|previous\w*"
    r"|old|legacy|deprecated|was|were|had|used to|no longer|any ?more|instead)\b"
    r"|(?:\b(?:not?|never)|n't)\b.{0,60}§|§ +(?:\w+ )?(?:not|never)\b|§ +\w+n't"
    r"|§ *(?:→|->) *`|[^\W\x00-\x7f]{2}"
)


def held_then(
    line: Line, reference: str, codebase: Codebase, test: Callable[[str], T | None]
) -> tuple[str, T] | None:
    """The first commit of those that wrote a reference at which a test passes, and what the test gave."""
    tried = set()
    for commit in _commits_that_wrote(line, reference, codebase):
        if commit not in tried and (found := test(commit)):
            return commit, found
        tried.add(commit)
    return None


def commits_across(files: Iterable[AgentFile], codebase: Codebase) -> list[str]:
    """A few commits from the whole life of some files, to tell cheaply what their lines may have meant."""
    commits, dated = set[Commit](), set[datetime]()
    for file in files:
        own = {edit.commit for edit in _versions(codebase, file.name)} if file.name else set()
        commits |= own
        if not own:
            dated.update(file.dates)
    by_age = [commit.id for commit in sorted(commits, key=lambda commit: commit.time)]
    by_age += (commit for date in sorted(dated) for commit in codebase.commits_around(date)[:1])
    return [*by_age[:: len(by_age) // _SAMPLES + 1], *by_age[-1:], *filter(None, [codebase.head])]


class Departure(NamedTuple):
    cause: str
    """The topmost folder that is gone, else the path itself."""
    is_a_package: bool
    """A whole package has left, and may live on in a repository of its own."""


def departure_of(path: str, codebase: Codebase) -> Departure | None:
    """What went with a path. None if it is still there."""
    parts = path.split("/")
    ways = ("/".join(parts[:size]) for size in range(1, len(parts) + 1))
    if not (topmost := next((one for one in ways if not codebase.now.has(one)), None)):
        return None
    manifests = (one for one in codebase.gone.named(MANIFEST) if one.rpartition("/")[0] == topmost)
    return Departure(topmost, any(not codebase.moved_to(one) for one in manifests))


def may_tell_of_a_change(line: Line, reference: str) -> bool:
    """Whether the sentence may say that the reference is gone. One in another language than English may."""
    return bool(_CHANGE.search(f"{line.context.rpartition('›')[2]} {line.sentence_with(reference)}"))


def _commits_that_wrote(line: Line, reference: str, codebase: Codebase) -> Iterator[str]:
    """The commit that wrote these very words, then those at which the reference stood in other words.

    The sentence may since have been reworded to say that the thing is gone, so only then do its words count.
    """
    name, at = line.file.name or "", line.text.find(reference)
    wording = " ".join(line.text[max(at - _AROUND, 0) : at + len(reference) + _AROUND].split())
    versions = _versions(codebase, name) if name else []
    # A file that is not committed yet may have got its text from a main file.
    sources = (
        [versions] if versions or not name else (_versions(codebase, one) for one in MAIN_FILES.values())
    )
    found = (_since_first(codebase, own, lambda text: wording in text) for own in sources)
    worded = next(filter(None, found), [])
    for edit in _with_origins(codebase, worded[:1], wording):
        yield edit.commit.id
    if may_tell_of_a_change(line, reference) or not codebase.head:
        return
    named = _since_first(codebase, versions, whole(" ".join(reference.split())).search)
    # Instructions are often committed a little before the code that they describe.
    for edit in (*_with_origins(codebase, named[:1], reference), *named[1:2], *named[-1:]):
        yield edit.commit.id
    if not named:
        if versions:
            yield codebase.head
        yield from (commit for date in line.file.dates for commit in codebase.commits_around(date))


def _versions(codebase: Codebase, name: str) -> list[Edit]:
    return [edit for edit in reversed(codebase.edits(name)) if edit.after]


def _since_first(codebase: Codebase, versions: list[Edit], holds: Callable[[str], object]) -> list[Edit]:
    """A file's versions from the one that brought in some words; empty if the last lacks them."""
    if not (versions and holds(codebase.flat_text(versions[-1].after))):
        return []
    first = bisect_left(versions, True, key=lambda edit: bool(holds(codebase.flat_text(edit.after))))
    return versions[first:]


def _with_origins(codebase: Codebase, first: list[Edit], words: str) -> Iterator[Edit]:
    """The edit that brought some words into a file, then those that wrote them where they came from."""
    for _ in range(_MOST_MOVES):
        if not first:
            return
        yield (edit := first[0])
        others = [one for one in codebase.edits_by(edit.commit) if one.before and one.path != edit.path]
        for other in [one for one in others if _MAY_HOLD_INSTRUCTIONS.search(one.path)][:_MOST_ORIGINS]:
            if words in codebase.flat_text(other.before) and words not in codebase.flat_text(other.after):
                versions = _versions(codebase, other.path)
                end = next((at for at, one in enumerate(versions, 1) if one.after == other.before), 0)
                first = _since_first(codebase, versions[:end], lambda text: words in text)
                break
        else:
            return
