"""A throwaway brain with a believable, messy history, made through the real core."""

import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from brain_tui.brain import Brain
from brain_tui.config import Config, load_config
from brain_tui.model.times import Clock, utc_now


class _Past:
    """A clock that is set back, and moves on a little whenever it is read."""

    def __init__(self, now: datetime) -> None:
        self._now = self._time = now

    def go_back(self, days: float) -> None:
        self._time = self._now - timedelta(days=days)

    def __call__(self) -> datetime:
        self._time += timedelta(seconds=1)
        return self._time


def populate(folder: Path, now: datetime) -> None:
    story = tomllib.loads((Path(__file__).parent / "story.toml").read_text(encoding="utf-8"))
    clock = _Past(now)
    with Brain.open(folder, clock=clock, config=Config(semantic=False), interface="demo") as opened:
        # Not the real working folder, whose checkout the demo would learn and check.
        person = opened.acting(folder=folder)
        clock.go_back(200)
        person.set_identity(**story["identity"])
        for day in story["days"]:
            clock.go_back(day["days_ago"])
            _live_through(day, person)
        for run in story["runs"]:
            scores = run.pop("scores", [None])
            for days_ago, score in enumerate(reversed(scores), 1):
                clock.go_back(days_ago)
                outcome: dict[str, Any] = (
                    {} if score is None else {"judge_score": score, "passed": score >= 0.7}
                )
                person.acting(agent="ci").runs.record(**run, **outcome)
        clock.go_back(0)
        person.scan()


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
    config = msgspec.structs.replace(
        Config(semantic=False), keys=own.keys, theme=own.theme, problems=own.problems
    )
    with tempfile.TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True) as temporary:
        populate(Path(temporary) / "demo", clock())
        with Brain.open(Path(temporary) / "demo", clock=clock, config=config, interface="tui") as brain:
            yield brain


def last_visit(brain: Brain) -> datetime:
    """When the demo's person is taken to have been here."""
    return brain.now() - timedelta(days=2)
