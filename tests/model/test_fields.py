from datetime import UTC, datetime

import pytest

from brain_tui import InvalidInput, NotFound
from brain_tui.model.times import parse_time


@pytest.mark.parametrize(
    ("text", "defaults"),
    [
        ("never use any in TypeScript", ("correction", 8, 1.0, None, "semantic")),
        ("We decided on Redis for the cache", ("decision", 7, 0.9, None, "semantic")),
        ("I prefer short commits", ("preference", 6, 0.8, None, "episodic")),
        ("When a test flakes, check the locale", ("pattern", 6, 0.7, None, "episodic")),
        ("Watch out for the proxy timeout", ("gotcha", 5, 0.7, 30, "episodic")),
        ("The auth code lives in src/auth.py", ("topology", 5, 0.7, None, "episodic")),
        ("Turns out the queue is ordered", ("discovery", 4, 0.5, 14, "episodic")),
        ("The debug build is likely slower", ("fact", 5, 0.6, None, "episodic")),
        ("We chose Go, so never add Rust", ("decision", 7, 0.9, None, "semantic")),
    ],
)
def test_the_type_is_guessed_and_brings_its_defaults(brain, text, defaults):
    m = brain.show(brain.remember(text).memory_id)
    assert (m.type, m.importance, m.confidence, m.ttl_days, m.tier) == defaults
    assert (m.kind, m.category, m.domain) == ("fact", "engineering", "software_engineering")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"importance": "low"}, {"importance": 2, "tier": "working", "ttl_days": 3}),
        ({"importance": "medium"}, {"importance": 5, "tier": "episodic"}),
        ({"importance": "High"}, {"importance": 8, "tier": "semantic"}),
        ({"importance": 0.8}, {"importance": 8}),
        ({"importance": 1}, {"importance": 1}),
        ({"importance": 3}, {"tier": "working"}),
        ({"importance": 9, "tier": "working"}, {"tier": "working", "ttl_days": 3}),
        ({"type": "gotcha", "tier": "working"}, {"ttl_days": 30}),
        ({"type": "gotcha", "tier": "semantic"}, {"ttl_days": None}),
        ({"type": "gotcha", "ttl_days": None}, {"ttl_days": None}),
        ({"tier": "semantic", "ttl_days": 5}, {"ttl_days": 5}),
        ({"type": "procedural", "confidence": 0}, {"type": "pattern", "confidence": 0}),
        ({"tags": "db, DB, db", "entities": ["Redis"]}, {"tags": ("db",), "entities": ("redis",)}),
        ({"project": "Shop"}, {"project": "shop"}),
        ({"scope": "project:Shop"}, {"project": "shop"}),
        ({"scope": "dev:vim"}, {"project": None, "scope": "dev:vim"}),
        ({"scope": "global", "project": "shop"}, {"project": "shop"}),
        ({"kind": "summary", "subtype": "episode"}, {"subtype": "episode"}),
        ({"title": "Queue", "metadata": {"a": [1]}}, {"title": "Queue", "metadata": {"a": [1]}}),
    ],
)
def test_given_values_beat_defaults(brain, given, expected):
    memory = brain.show(brain.remember("The queue has four workers", **given).memory_id)
    assert {name: getattr(memory, name) for name in expected} == expected


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"content": " \n"}, "empty"),
        ({"content": "a\0b"}, "NUL"),
        ({"content": "a\ud800"}, "Unicode"),
        ({"content": "x" * (256 * 1024 + 1)}, "256 KiB"),
        ({"metadata": nested(33)}, "32 levels"),
        ({"metadata": "a=b"}, "map"),
        ({"type": "rumour"}, "correction, decision"),
        ({"tier": "cold"}, "working, episodic, semantic"),
        ({"importance": 0}, "1 to 10"),
        ({"importance": 11}, "1 to 10"),
        ({"confidence": "nan"}, "0 to 1"),
        ({"ttl_days": -1}, "ttl_days"),
        ({"kind": "telemetry"}, "reserved"),
        ({"kind": "summary", "subtype": "convention"}, "session_index"),
        ({"colour": "red"}, "colour"),
        ({"relation": ["a", "b"]}, "three"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_written(brain, given, named):
    with pytest.raises(InvalidInput, match=named):
        brain.remember(**{"content": "The queue has four workers"} | given)
    assert not brain.path.exists()


def test_the_limits_themselves_are_allowed(brain):
    memory = brain.show(brain.remember("word " * 52_428 + "ends", metadata=nested(32)).memory_id)
    assert (len(memory.content), len(memory.title)) == (256 * 1024, 80)


def test_the_title_is_the_first_line_and_follows_an_edit(brain):
    name = brain.remember("Release steps\nTag the commit").memory_id
    assert brain.show(name).title == "Release steps"
    assert brain.edit(name, content="Deploy steps\nTag the commit").title == "Deploy steps"
    brain.edit(name, title="Mine")
    assert brain.edit(name, content="Other steps").title == "Mine"


def test_a_scope_follows_its_project_and_people_are_entities(brain):
    name = brain.remember("The cache is Redis", scope="project:shop").memory_id
    assert brain.edit(name, project="blog").scope == "project:blog"
    assert brain.edit(name, project=None).scope is None
    assert "dana" in brain.edit(name, people="Dana").entities


def test_any_unique_prefix_is_an_id(brain):
    ids = [brain.remember("The cache is Redis", project=f"p{n}").memory_id for n in range(20)]
    assert brain.show(ids[0][:7].upper()).id == ids[0]
    firsts = [name[0] for name in ids]
    with pytest.raises(InvalidInput, match="more than one"):
        brain.show(max(firsts, key=firsts.count))
    with pytest.raises(NotFound):
        brain.show("aaaa")


@pytest.mark.parametrize(
    "spelled",
    ["2031-03-13T01:30:00-08:00", "2031-03-13 09:30", "13/03/2031 9:30", "March 13th, 2031 9:30 AM"],
)
def test_times_are_read_into_utc(spelled):
    assert parse_time(spelled) == datetime(2031, 3, 13, 9, 30, tzinfo=UTC)


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(InvalidInput, match="day or month first"):
        parse_time("01/02/2031")
