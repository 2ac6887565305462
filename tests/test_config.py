import json
import os
import sys
import time

import pytest

from brain_tui import Brain, InvalidInput
from brain_tui.config import load_config
from tests.helpers import texts


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ("[thresholds]\nskip = 2", "thresholds.skip"),
        ("[threshold]\nskip = 0.5", "Did you mean thresholds.skip"),
        ("[links]\nmax = 'many'", "links.max"),
        ("[review]\ngate = 'yes'", "review.gate"),
        ("[voice]\nnew = '{content}'", "voice.new"),
        ("[voice]\nnew = '{'", "voice.new"),
        ("[voice]\ngone = 'x'", "voice.gone"),
        ("[synonyms]\ndb = true", "synonyms.db"),
        ("[scopes.a]\nreed = ['k']", "scopes.a"),
        ("[destinations]\nwork = ''", "destinations.work"),
        ("[[routes]]\nfolder = 'x'", "routes[1]"),
        ("[[routes]]\nto = 'nowhere'\ncontent = 'zzz'", "routes[1].to"),
        ("on_event = 3", "on_event"),
        ('default_scope = "a\\u0000"', "default_scope"),
        ("not toml", "config.toml"),
    ],
)
def test_a_mistake_is_named_by_key_and_stops_nothing(configured, toml, named):
    brain = configured(toml)
    (problem,) = brain.config.problems
    assert named in problem
    assert brain.remember("The cache is Redis").action == "new"


def test_config_is_optional_but_a_named_file_must_exist(home, monkeypatch):
    assert load_config().problems == []
    (home / "brain-tui").mkdir()
    (home / "brain-tui/config.toml").write_text("[links]\nmax = 2", encoding="utf-8-sig")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    assert load_config().max_links == 2
    monkeypatch.setenv("BRAIN_CONFIG", str(home / "missing.toml"))
    assert "missing.toml" in load_config().problems[0]


def test_settings_reach_remember(configured):
    brain = configured(
        "default_scope = 'project:Shop'\n[thresholds]\nlink = 0\npatch = 1\n[links]\nmax = 1\n"
        "[synonyms]\nZorp = ['billing']\n[voice]\nnew = 'Aye, {type}: {title}'"
    )
    result = brain.remember("Zorp listens on port 8080")
    memory = brain.show(result.memory_id)
    assert (result.message, memory.project) == ("Aye, fact: Zorp listens on port 8080", "shop")
    assert "billing" in memory.tags
    assert brain.remember("Zorp listens on port 9090").action == "conflict"
    assert brain.remember("Zorp is written in Go").linked_count == 1


def test_the_gate_keeps_candidates_from_agents(configured):
    brain = configured("[review]\ngate = true")
    bot = brain.acting(agent="bot")
    name = bot.remember("The cache is Redis").memory_id
    assert bot.recall("cache") == bot.session_start().memories == []
    assert len(brain.recall("cache")) == 1
    brain.approve(name)
    assert len(bot.recall("cache")) == 1


def test_the_brain_is_the_given_one_else_the_variable_else_the_data_folder(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    assert Brain.open().path == home / "data/brain-tui/default"
    monkeypatch.setenv("BRAIN_PATH", "~/named")
    assert (Brain.open().path, Brain.open(home / "given").path) == (home / "named", home / "given")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_brain_is_made_on_first_write_for_its_owner_only(brain):
    assert brain.recall("cache") == brain.list() == brain.scan() == brain.sessions() == []
    assert brain.health()["total"] == brain.status()["total"] == 0
    assert not brain.path.exists()
    brain.remember("The cache is Redis")
    brain.compact()
    assert [path.name for path in (brain.path, *brain.path.rglob("*")) if path.stat().st_mode & 0o77] == []


@pytest.mark.parametrize(
    ("rule", "given"),
    [
        ("content = 'REDIS'", {}),
        ("entity = 'Acme'", {"entities": "acme"}),
        ("metadata = {client = 'acme'}", {"metadata": {"client": "acme"}}),
        ("folder = '~/workspace'", {}),
    ],
)
def test_a_rule_routes_unless_a_destination_is_given(configured, home, rule, given):
    brain = configured(f"[destinations]\nwork = '~/work'\nown = '~/own'\n[[routes]]\nto = 'work'\n{rule}")
    assert brain.remember("The cache is Redis", **given).destination == "work"
    assert brain.remember("The cache is Redis", destination="own", **given).destination == "own"
    assert (
        texts(Brain.open("work").list()) == texts(Brain.open(home / "own").list()) == ["The cache is Redis"]
    )
    assert brain.list() == []
    assert brain.acting(folder=home).remember("Dana owns billing").destination is None
    with pytest.raises(InvalidInput, match="work, own"):
        brain.remember("The cache is Redis", destination="wrok")


def test_a_relative_destination_does_not_move_with_the_working_folder(configured, home):
    configured("[destinations]\nwork = 'brains/work'")
    assert Brain.open("work").path == home / "brains/work"


def test_the_log_has_a_line_per_operation_and_no_content(brain, bot, monkeypatch):
    name = bot.remember("The cache is Redis").memory_id
    brain.approve(name)
    brain.undo()
    lines = [json.loads(line) for line in (brain.path / "log.jsonl").read_text().splitlines()]
    assert all(line.pop("time").startswith("2026-12-25T12:00") for line in lines)
    assert lines == [
        {"operation": operation, "ids": [name], "author": author, "interface": "python"}
        for operation, author in [("remember", "bot"), ("approve", "person"), ("undo", "person")]
    ]
    monkeypatch.setattr("brain_tui.store.oplog.ROTATE_AT", 100)
    brain.redo()
    assert len((brain.path / "log.1.jsonl").read_text().splitlines()) == 4


def test_on_event_gets_the_line_of_the_log(configured, home):
    copy = "import os, sys; open('part', 'w').write(sys.stdin.read()); os.rename('part', 'heard')"
    brain = configured(f"on_event = {json.dumps([sys.executable, '-c', copy])}")
    brain.remember("The cache is Redis")
    heard = home / "workspace/heard"
    for _ in range(3_000):
        if heard.exists():
            break
        time.sleep(0.01)
    assert heard.read_text() == (brain.path / "log.jsonl").read_text()


@pytest.mark.parametrize("command", ["'exit 3'", "['no-such-listener']"])
def test_a_failing_listener_is_ignored(configured, command):
    assert configured(f"on_event = {command}").remember("The cache is Redis").action == "new"
