"""Keeping the traces of a followed checkout's transcripts up to date. They may be thrown away."""

from collections.abc import Mapping

import msgspec

from brain_tui.curation.core import Core
from brain_tui.model.bookkeeping import Followed
from brain_tui.model.keywords import Progress
from brain_tui.sync import watching
from brain_tui.sync.transcripts.bookmarks import Bookmark
from brain_tui.transcripts import Transcript
from brain_tui.transcripts.history import PastSession, Traced, sessions_of, traced
from brain_tui.transcripts.traces import EDITION, Trace


class _Traces(msgspec.Struct, frozen=True):
    edition: int = 0
    by_path: dict[str, Trace] = {}


def kept(core: Core, owner_id: str) -> Mapping[str, Trace]:
    """The stored traces of a checkout, by the path of each transcript."""
    known = watching.recall(core, f"traces {owner_id}", _Traces)
    return known.by_path if known.edition == EDITION else {}


def keep(core: Core, owner_id: str, traces: dict[str, Trace]) -> None:
    watching.note(core, f"traces {owner_id}", _Traces(EDITION, traces), for_later=True)


def sessions_in(
    core: Core, owner: Followed, marks: Mapping[str, Bookmark], progress: Progress | None = None
) -> list[PastSession]:
    """A checkout's past sessions. With `progress`, missing traces are made first, and orphans dropped."""
    traces, cleared = kept(core, owner.id), owner.cleared
    own = {
        path: mark
        for path, mark in marks.items()
        if mark.owner == owner.id and not (cleared and mark.modified <= cleared.timestamp() * 10**9)
    }
    if progress:
        fresh = {}
        for number, (path, mark) in enumerate(own.items()):
            progress("Learning from sessions", number, len(own))
            transcript = Transcript(mark.client, path, mark.size, mark.modified)
            fresh[path] = traced(transcript, mark.folder, traces.get(path)).trace
        if fresh != traces:
            keep(core, owner.id, traces := fresh)
    found = (
        Traced(one.client, path, one.folder, traces[path]) for path, one in own.items() if path in traces
    )
    return [one for one in sessions_of(found) if not cleared or one.began > cleared]
