"""skillweave: the outcomes of pipeline runs, one to a line."""

import json
import math

from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import id_from
from brain_tui.model.records import Run
from brain_tui.model.vocabulary import RUN_KINDS
from brain_tui.sources.mapping import EPOCH, Raw, UnitKeys, time_or
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.units import Bundle


def recognises(source: Source) -> bool:
    # Every line of the conflicts file is in the main file too.
    copy = source.path.name.endswith(".conflicts.ndjson") and not source.named
    return not copy and has_keys(source.first_rows, "ts", "pipeline")


def read(source: Source) -> Bundle:
    bundle = source.bundle("skillweave")
    source.each_row(bundle, lambda raw, _: bundle.contents.runs.append(_run(raw, source.keys)))
    return bundle


def _run(raw: Raw, keys: UnitKeys) -> Run:
    # From the line alone, so that a copy of the file in another place adds nothing.
    run_id = id_from(keys.occurrence(json.dumps(raw.rest, sort_keys=True)).encode())
    texts = {name: valid.line(raw.take(name), name) for name in ("pipeline", "skill", "reason", "key")}
    if not texts["pipeline"]:
        raise InvalidInput("It names no pipeline.")
    # An unreadable time counts as stale. That, like any value of the wrong sort, stays in `data`.
    ts, score, kind = time_or(raw.get("ts"), EPOCH), valid.number(raw.get("judge_score")), raw.word("kind")
    passed = {"true": True, "false": False}.get(str(raw.get("passed")).lower())
    usable = {
        "ts": ts > EPOCH,
        "judge_score": math.isfinite(score),
        "kind": kind in RUN_KINDS,
        "passed": passed is not None,
    }
    raw.fields(*(name for name, good in usable.items() if good))
    data = raw.take_inner("data").rest
    return Run(
        id=run_id,
        ts=ts,
        pipeline=texts["pipeline"],
        kind=kind if usable["kind"] else "outcome",
        judge_score=score if usable["judge_score"] else None,
        passed=passed,
        skill=texts["skill"],
        reason=texts["reason"],
        key=texts["key"],
        data=valid.mapping(raw.rest | data, "data"),
    )
