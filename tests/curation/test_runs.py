import json

import pytest

from brain_tui import InvalidInput, NotAllowed
from tests.helpers import SAMPLES

SCOPES = '[scopes.writer]\nread = ["draft", "facts"]\nwrite = ["draft", "notes"]'


def test_stats_equal_skillweaves_own(brain):
    brain.import_(SAMPLES / "skillweave")
    for pipeline, expected in json.loads((SAMPLES / "skillweave/expected.json").read_text())["stats"].items():
        stats = brain.runs.stats(pipeline)
        assert {name: getattr(stats, name) for name in expected} == expected


def test_old_records_stay_stored_but_leave_the_stats(brain, clock):
    brain.runs.record("ci", judge_score=0.5)
    clock.advance(days=29)
    brain.runs.record("ci", judge_score=1)
    assert (brain.runs.stats("ci").avg_score, brain.runs.stats("ci").trend) == (0.75, "improved")
    clock.advance(days=2)
    assert (brain.runs.stats("ci").runs, brain.runs.stats("ci", include_stale=True).runs) == (1, 2)
    assert brain.status()["runs"] == 2


def test_the_latest_time_wins_a_key_and_every_collision_is_kept(brain):
    for reason, day in [("first", 20), ("older", 10), ("tie", 20)]:
        brain.runs.record("ci", key="k", reason=reason, ts=f"2026-12-{day}")
    assert [run.reason for run in brain.runs.list()] == ["tie"]
    brain.runs.record("other", key="k", reason="elsewhere")
    assert [run.reason for run in brain.runs.conflicts()] == ["older", "tie", "elsewhere"]


def test_patterns_and_recommendations(brain):
    for cause in [{}, *[{"skill": "lint", "reason": "timeout"}] * 2]:
        brain.runs.record("ci", kind="failure", **cause)
    assert brain.runs.stats("ci").recommendations == ["No runs are recorded yet."]
    brain.runs.record("ci", passed=False)
    stats = brain.runs.stats("ci")
    assert (stats.runs, stats.failures, stats.pass_rate, stats.avg_score) == (1, 3, 0, None)
    assert [(p.skill, p.reason, p.count) for p in stats.patterns] == [
        ("lint", "timeout", 2),
        ("(unknown)", "(unspecified)", 1),
    ]
    assert "pass rate" in stats.recommendations[0] and "lint" in stats.recommendations[1]


@pytest.mark.parametrize("bad", [{"pipeline": " "}, {"kind": "x"}, {"judge_score": "nan"}, {"ts": "soon"}])
def test_a_bad_run_is_refused(brain, bad):
    with pytest.raises(InvalidInput):
        brain.runs.record(**{"pipeline": "ci"} | bad)


def test_a_scoped_brain_keeps_to_its_keys(configured):
    brain = configured(SCOPES)
    for key in ("facts", "private", None):
        brain.runs.record("ci", key=key)
    writer = brain.scoped_to("writer")
    assert writer.runs.record("ci", key="draft").skill == "writer"
    assert [run.key for run in writer.runs.list()] == ["facts", "draft"]
    narrow = brain.scoped_to("writer", write=["notes", "private"])
    assert narrow.runs.record("ci", key="notes").key == "notes"
    for refused in (
        lambda: writer.runs.record("ci"),
        lambda: writer.runs.record("ci", key="facts"),
        lambda: writer.runs.list(key="private"),
        lambda: writer.remember("The cache is Redis"),
        lambda: writer.recall("cache"),
        lambda: narrow.runs.record("ci", key="draft"),
        lambda: narrow.runs.record("ci", key="private"),
        lambda: brain.scoped_to("stranger").runs.record("ci", key="draft"),
    ):
        with pytest.raises(NotAllowed):
            refused()
