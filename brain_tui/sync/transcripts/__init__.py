"""Keeping the sessions of followed projects up with their clients' transcripts."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import islice
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec.structs import replace

from brain_tui import transcripts
from brain_tui.curation.core import Core
from brain_tui.curation.sessions import recording
from brain_tui.model.bookkeeping import OWN_FILES, Followed
from brain_tui.model.keywords import Progress
from brain_tui.model.results import Reason
from brain_tui.repository.naming import main_checkout_of
from brain_tui.sync import watching
from brain_tui.sync.transcripts import tracing
from brain_tui.sync.transcripts.bookmarks import Bookmark, read_on
from brain_tui.sync.transcripts.linking import Links
from brain_tui.text.secrets import safe
from brain_tui.transcripts import Transcript
from brain_tui.transcripts.history import tracer_for
from brain_tui.transcripts.traces import Trace

_NAME = "bookmarks"
_BATCH = 200
_WORDS = 1_000
"""Characters of a prompt that are shown."""


class _Bookmarks(msgspec.Struct, frozen=True):
    """The bookmarks of all transcripts. If they are lost, everything is read again with the same result."""

    by_path: dict[str, Bookmark] = {}
    followed: list[str] = []


def followed(core: Core) -> list[Followed]:
    with core.reading():
        return [one for one in core.store.followed.all() if one.id != OWN_FILES]


def marks(core: Core) -> Mapping[str, Bookmark]:
    """By path, how far each transcript has been read."""
    return watching.recall(core, _NAME, _Bookmarks).by_path if core.config.transcripts else {}


def grown(core: Core) -> list[Transcript]:
    """The transcripts that have grown. Ask before a sync and read after it, so their writes are known."""
    if not core.config.transcripts or not (ids := [one.id for one in followed(core)]):
        return []
    known, listed = watching.recall(core, _NAME, _Bookmarks), list(transcripts.listed())
    own = {one.path: known.by_path[one.path] for one in listed if one.path in known.by_path}
    watching.note(core, _NAME, replace(known, by_path=own), for_later=False)
    if known.followed != ids:
        return listed
    return [
        one
        for one in listed
        if not (mark := own.get(one.path)) or (mark.size, mark.modified) != (one.size, one.modified)
    ]


def read(core: Core, due: list[Transcript], among: list[Followed], progress: Progress) -> None:
    by_checkout: dict[Path | None, Followed] = {main_checkout_of(Path(one.id)): one for one in among}
    checkout_at, links = cache(transcripts.checkout_at), Links(core)
    own, waiting = dict(marks(core)), enumerate(due)
    traces = defaultdict[str, dict[str, Trace]](dict)
    while batch := list(islice(waiting, _BATCH)):
        stretches = []
        for number, transcript in batch:
            progress("Reading sessions", number, len(due))
            mark = own.get(transcript.path)
            if not mark or not mark.folder or _is_rewritten(transcript, mark):
                mark = Bookmark(transcript.client, transcripts.folder_of(transcript))
            if owner := by_checkout.get(checkout_at(mark.folder)):
                tracer = tracer_for(
                    transcript, mark.folder, tracing.kept(core, owner.id).get(transcript.path)
                )
                mark, stretch = read_on(transcript, mark, owner, links, tracer)
                traces[owner.id][transcript.path] = tracer.trace
                stretches.append(stretch)
            own[transcript.path] = replace(mark, size=transcript.size, modified=transcript.modified)
        recording.record(core, stretches)
    for name, new in traces.items():
        tracing.keep(core, name, {**tracing.kept(core, name), **new})
    watching.note(core, _NAME, _Bookmarks(own, [one.id for one in among]), for_later=True)


def _is_rewritten(transcript: Transcript, mark: Bookmark) -> bool:
    return transcript.size <= mark.size and transcript.modified != mark.modified


def reason_for(core: Core, memory_id: str) -> Reason | None:
    """Why a memory was written, from the first and last session that wrote it and still has a transcript."""
    found = [
        Reason(turn.prompt, turn.at, mark.session, mark.client)
        for path, mark in marks(core).items()
        if memory_id in mark.reasons and mark.session in core.store.sessions
        for start in set(mark.reasons[memory_id])
        for at, _, turn in islice(transcripts.read_turns(mark.client, path, start, mark.size), 1)
        if at == start and turn.prompt and turn.at
    ]
    if not (found := sorted(found, key=attrgetter("at"))):
        return None
    first, last = (replace(one, words=safe(one.words, _WORDS)) for one in (found[0], found[-1]))
    return first if first == last else replace(first, change=last)
