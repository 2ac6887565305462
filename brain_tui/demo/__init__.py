"""A throwaway brain with a believable, messy history, made through the real core."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from brain_tui.brain import Brain
from brain_tui.config import Config, load_config
from brain_tui.curation.core import Core, Shared
from brain_tui.curation.core.policy import Caller
from brain_tui.demo import sessions
from brain_tui.demo.shop import Checkout, load
from brain_tui.model.bookkeeping import Followed
from brain_tui.model.proofs import Claim, Verification
from brain_tui.model.records import Project
from brain_tui.model.times import Clock, utc_now
from brain_tui.repository.naming import real
from brain_tui.sources.locating import Search
from brain_tui.sync import enrolling

_PROJECT = "shop-api"


class _Past:
    """A clock that is set back, and moves on a little whenever it is read."""

    def __init__(self, now: datetime) -> None:
        self._now = self._time = now

    def go_back(self, days: float) -> None:
        self._time = self._now - timedelta(days=days)

    def __call__(self) -> datetime:
        self._time += timedelta(seconds=1)
        return self._time


def populate(folder: Path, checkout: Checkout, now: datetime) -> None:
    story, clock = load("story"), _Past(now)
    # It works outside the checkout until the last scan, so git is asked once and its evidence is newest.
    core = Core(Shared(folder, Config(semantic=False)), Caller(interface="demo", folder=folder), clock)
    with Brain(core) as person:
        clock.go_back(200)
        person.set_identity(**story["identity"])
        for day in story["days"]:
            clock.go_back(day["days_ago"])
            if "approved_files" in day:
                _sync_with(checkout, core)
                for name in day["approved_files"]:
                    person.approve(*_ids_from(checkout.top / name, person))
            else:
                _live_through(day, person)
            checkout.change(day, clock())
        with core.operation("project", undoable=False):
            core.store.projects.put(Project(_PROJECT, str(checkout.top)))
            _verify(core, checkout)
        person.sync.run()  # It scans too, since files have changed.
        sessions.learn(core, Followed(str(checkout.top), _PROJECT), now)
        with core.operation("runs", undoable=False):  # One write for all, to open sooner.
            for run in story["runs"]:
                _record(run, person.acting(agent="ci"), clock)


def _verify(core: Core, checkout: Checkout) -> None:
    claims = msgspec.convert(load("proofs")["claims"], list[Claim])
    for memory in core.store.memories.where(source=str(checkout.top / "CLAUDE.md")):
        if own := tuple(claim for claim in claims if claim.says in memory.content):
            core.store.verifications.put(Verification(memory.id, memory.fingerprint, "claude", own))


def _record(run: dict[str, Any], agent: Brain, clock: _Past) -> None:
    for days_ago, score in enumerate(reversed(run.pop("scores", [None])), 1):
        clock.go_back(days_ago)
        outcome: dict[str, Any] = {} if score is None else {"judge_score": score, "passed": score >= 0.7}
        agent.runs.record(**run, **outcome)


def _sync_with(checkout: Checkout, core: Core) -> None:
    """Sync the demo's checkout alone. `sync.add` and `sync.follow` would also read the user's own files."""
    records = map(enrolling.record_for, Search().in_checkout(checkout.top))
    enrolling.enrol(core, sorted(records, key=lambda one: one.id))
    Brain(core).sync.run()


def _ids_from(path: Path, brain: Brain) -> list[str]:
    return [one.id for one in brain.list() if one.source and Path(one.source).is_relative_to(path)]


def _live_through(day: dict[str, Any], person: Brain) -> None:
    author, project = person.acting(agent=day.get("agent")), day.get("project")
    session = author.session_start(project).session.id if project else None
    stored = [author.remember(text, project=project).memory_id for text in day["memories"]]
    for query in day.get("recalls", ()):
        author.recall(query, project=project, limit=2)
    if day.get("approved"):
        person.approve(*filter(None, stored))
    for source, link_type, target in day.get("links", ()):
        person.relate(stored[source] or "", link_type, stored[target] or "")
    if "summary" in day:
        author.session_end(day["summary"], id=session)


@contextmanager
def throwaway_brain(clock: Clock = utc_now) -> Iterator[Brain]:
    # The user's keys and theme, but none of their routes, destinations or listeners.
    own = load_config()
    config = replace(Config(semantic=False), keys=own.keys, theme=own.theme, problems=own.problems)
    with tempfile.TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True) as temporary:
        folder, checkout, now = real(temporary) / "demo", Checkout(real(temporary) / _PROJECT), clock()
        checkout.create(now)
        populate(folder, checkout, now)
        with Brain.open(folder, clock=clock, config=config, interface="demo") as brain:
            yield brain.acting(folder=checkout.top)


def last_visit(brain: Brain) -> datetime:
    """The pretended time of the last visit, from which the demo's news starts."""
    return brain.now() - timedelta(days=2)
