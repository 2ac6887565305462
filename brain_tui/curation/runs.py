"""Pipeline runs: records, their decay, keyed writes, and what they add up to."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from math import isfinite
from statistics import fmean
from typing import Any

import msgspec

from brain_tui.config import Scope
from brain_tui.curation.core import Core, building
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotAllowed
from brain_tui.model.fields import shown
from brain_tui.model.ids import new_id
from brain_tui.model.records import Run
from brain_tui.model.results import count
from brain_tui.model.times import parse_time
from brain_tui.model.vocabulary import RUN_KINDS

STALE_AFTER = timedelta(days=30)


class Pattern(msgspec.Struct, frozen=True):
    skill: str
    reason: str
    count: int


class RunStats(msgspec.Struct, frozen=True, kw_only=True):
    pipeline: str
    runs: int
    avg_score: float | None
    pass_rate: float | None
    failures: int
    trend: str | None
    """`improved` if the latest score is at least the mean of the earlier ones, else `declined`."""
    scores: list[float]
    patterns: list[Pattern]
    recommendations: list[str]


def add(core: Core, runs: Iterable[Run]) -> list[Run]:
    """Store runs, marking each whose key was used before, in any pipeline."""
    used = {run.key for run in core.store.runs.all()}
    added = []
    for run in runs:
        safe = building.redacted(
            {name: getattr(run, name) for name in ("pipeline", "skill", "reason", "data")}, []
        )
        collided = run.collided or (run.key is not None and run.key in used)
        added.append(core.store.runs.put(msgspec.structs.replace(run, collided=collided, **safe)))
        used.add(run.key)
    return added


def _label(value: str | None, name: str) -> str | None:
    return None if value is None else fields.line(building.safe_text(value, name), name)


def _pipeline(given: str) -> str:
    if not (name := _label(given, "pipeline")):
        raise InvalidInput("Give the name of a pipeline.")
    return name


class Runs:
    """`brain.runs`. On a brain scoped to a skill, only that skill's declared keys can be read or written."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def record(
        self,
        pipeline: str,
        *,
        kind: str = "outcome",
        judge_score: float | None = None,
        passed: bool | None = None,
        skill: str | None = None,
        reason: str | None = None,
        key: str | None = None,
        data: dict[str, Any] | None = None,
        ts: datetime | str | None = None,
    ) -> Run:
        core = self._core
        name = _pipeline(pipeline)
        if judge_score is not None and not isfinite(fields.number(judge_score)):
            raise InvalidInput(f"The score {fields.shown(judge_score)} is not a number.")
        if passed is not None and not isinstance(passed, bool):
            raise InvalidInput(f"passed must be true or false, not {fields.shown(passed)}.")
        run = Run(
            id=new_id(),
            ts=parse_time(ts, "ts") if ts else core.now(),
            pipeline=name,
            kind=fields.choice(RUN_KINDS, kind, "run kind"),
            judge_score=None if judge_score is None else float(judge_score),
            passed=passed,
            skill=_label(skill, "skill") or core.caller.skill,
            reason=_label(reason, "reason"),
            key=_label(key, "key"),
            data=fields.mapping(data, "data"),
        )
        _check_scope(core, run.key, "write")
        with core.operation("run", "record a run", key=run.key) as operation:
            operation.ids = [run.id]
            return add(core, [run])[0]

    def _readable(self) -> list[Run]:
        """The runs that the caller may read, oldest first. Of two with one time, the later write is last."""
        scope = self._core.caller.scope
        self._core.store.refresh()
        runs = self._core.store.runs.all()
        return sorted((run for run in runs if scope is None or run.key in scope.read), key=lambda run: run.ts)

    def conflicts(self) -> list[Run]:
        """The audit trail: every write whose key was already in use."""
        return [run for run in self._readable() if run.collided]

    def pipelines(self) -> list[str]:
        return sorted({run.pipeline for run in self._readable()})

    def stats(self, pipeline: str, *, include_stale: bool = False) -> RunStats:
        records = self.list(pipeline=_pipeline(pipeline), include_stale=include_stale)
        outcomes = [run for run in records if run.kind == "outcome"]
        scores = [run.judge_score for run in outcomes if run.judge_score is not None]
        passes = [run.passed for run in outcomes if run.passed is not None]
        causes = Counter(
            (run.skill or "(unknown)", run.reason or "(unspecified)")
            for run in records
            if run.kind == "failure"
        )
        patterns = [Pattern(*cause, times) for cause, times in causes.most_common()]
        pass_rate = round(fmean(passes), 3) if passes else None
        return RunStats(
            pipeline=pipeline,
            runs=len(outcomes),
            avg_score=round(fmean(scores), 3) if scores else None,
            pass_rate=pass_rate,
            failures=causes.total(),
            trend=_trend(scores),
            scores=scores,
            patterns=patterns,
            recommendations=_recommendations(len(outcomes), pass_rate, patterns),
        )

    def list(
        self,
        *,
        pipeline: str | None = None,
        skill: str | None = None,
        kind: str | None = None,
        key: str | None = None,
        include_stale: bool = False,
    ) -> list[Run]:
        """The matching runs, oldest first, with only the latest of each key."""
        if key is not None:
            _check_scope(self._core, key, "read")
        wanted = {"pipeline": pipeline, "skill": skill, "key": key}
        wanted["kind"] = kind and fields.choice(RUN_KINDS, kind, "run kind")
        now = self._core.now()
        runs = [
            run
            for run in self._readable()
            if all(not value or getattr(run, name) == value for name, value in wanted.items())
            and (include_stale or now - run.ts <= STALE_AFTER)
        ]
        latest = {run.key: run for run in runs}
        return [run for run in runs if run.key is None or latest[run.key] is run]


def _trend(scores: list[float]) -> str | None:
    if len(scores) < 2:
        return None
    return "improved" if scores[-1] >= round(fmean(scores[:-1]), 9) else "declined"


def _recommendations(runs: int, pass_rate: float | None, patterns: list[Pattern]) -> list[str]:
    if not runs:
        return ["No runs are recorded yet."]
    advice = []
    if pass_rate is not None and pass_rate < 0.5:
        advice.append(f"The pass rate is low ({pass_rate:.0%}); look at the failing runs first.")
    advice += [f"Look at {p.skill}, which failed {count(p.count, 'time')}: {p.reason}" for p in patterns[:3]]
    return advice or ["The pipeline is healthy."]


def scope_of(core: Core, skill: str, read: Iterable[str] | None, write: Iterable[str] | None) -> Scope:
    """The keys that config lets a skill read and write. A caller can take keys away, and never add one."""
    limits = [core.config.scopes.get(skill, Scope()), *filter(None, [core.caller.scope])]

    def allowed(access: str, asked: Iterable[str] | None) -> frozenset[str]:
        keys = frozenset[str].intersection(*(getattr(limit, access) for limit in limits))
        return keys if asked is None else keys.intersection([asked] if isinstance(asked, str) else asked)

    return Scope(allowed("read", read), allowed("write", write))


def _check_scope(core: Core, key: str | None, access: str) -> None:
    caller = core.caller
    if caller.scope is not None and key not in (allowed := getattr(caller.scope, access)):
        what = f"the key {shown(key)}" if key else "without a key"
        keys = ", ".join(sorted(allowed)) or "none"
        raise NotAllowed(f"The skill {caller.skill} may not {access} {what}. Allowed: {keys}.")
