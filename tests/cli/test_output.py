import sys

import pytest

from brain_tui.cli.root import root
from tests.helpers import write_jsonl

ODD = "list[int] [/var/log] [/] [bold]東京 \x1b[31mred\x9b\x07"
ERRORS = [
    (1, ["remember", ""], "empty"),
    (1, ["remember", "Use tabs", "--type", "rumour"], "correction"),
    (1, ["remember", "Use tabs", "--supersedes", "aaa"], "aaa"),
    (1, ["remember", "Use tabs", "--destination", "moon"], "moon"),
    (1, ["remember", "Use tabs", "--session", "none"], "session"),
    (1, ["remember", "Use tabs", "--brain", "picture.png"], "picture.png"),
    (1, ["list", "--brain", "picture.png"], "picture.png"),
    (1, ["list", "--brain", "~no-such-user/brain", "is:odd"], "odd"),
    (1, ["recall", "x", "--depth", "3"], "depth"),
    (1, ["recall", "x", "--limit", "0"], "limit"),
    (1, ["recall", "x", "--session", "none"], "session"),
    (1, ["recall", " "], "empty"),
    (1, ["entity", " "], "empty"),
    (1, ["list", '"open'], "quote"),
    (1, ["show", "\x1b[31m"], "No memory"),
    (1, ["approve", "ID", "aaa"], "aaa"),
    (1, ["forget", "--query", ""], "empty"),
    (1, ["forget", "--containing", ""], "empty"),
    (1, ["edit", "ID"], "Nothing to change"),
    (1, ["edit", "ID", "--content", ""], "empty"),
    (1, ["history", "ID", "--restore", "7"], "version"),
    (1, ["relate", "ID", "supports", "ID"], "itself"),
    (1, ["purge", "ID"], "--yes"),
    (1, ["clear", "all"], "--yes"),
    (1, ["clear", "everything", "--yes"], "sessions"),
    (1, ["approve", "ID", "--agent", "bot"], "person"),
    (1, ["resolve", "aaa", "--dismiss"], "aaa"),
    (1, ["session", "end"], "no open session"),
    (1, ["project", "rename", "moon", "sun"], "moon"),
    (1, ["runs", "stats", " "], "pipeline"),
    (1, ["import", "missing.jsonl"], "missing.jsonl"),
    (1, ["import", "~no-such-user/m.jsonl"], "m.jsonl"),
    (1, ["import", "picture.png"], "picture.png"),
    (1, ["import", ".", "--format", "xlsx"], "jsonl"),
    (1, ["export", "--format", "markdown"], "path"),
    (1, ["export", "picture.png/out.json"], "picture.png"),
    (2, ["remembr"], "remembr"),
    (2, ["remember"], "TEXT"),
    (2, ["remember", "--jsn"], "--jsn"),
    (2, ["remember", "Use tabs", "--meta", "k"], "KEY=VALUE"),
    (2, ["list", "--jsn"], "--jsn"),
    (2, ["approve"], "--query"),
    (2, ["resolve", "aaa"], "--keep"),
    (2, ["identity", "set", "cat", "Tom"], "user"),
]


@pytest.mark.parametrize(("code", "words", "named"), ERRORS, ids=[ascii(" ".join(row[1])) for row in ERRORS])
def test_an_error_is_short_names_its_cause_and_changes_nothing(cli, brain, home, code, words, named):
    (home / "workspace/picture.png").write_bytes(b"\x89PNG\r\n\0\0\0\xff\1")
    name, before = brain.remember("The cache is Redis").memory_id, brain.revision()
    outcome = cli(*(name if word == "ID" else word for word in words), "--json")
    assert (outcome.code, outcome.out, brain.revision()) == (code, "", before)
    assert named in outcome.err and len(outcome.err.splitlines()) <= 2
    assert "\x1b" not in outcome.err and "bug" not in outcome.err


@pytest.mark.parametrize("terminal", [False, True])
def test_stored_text_is_printed_literally(cli, tmp_path, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("COLUMNS", "300")
    monkeypatch.setenv("TERM", "dumb" if not terminal else "xterm")
    cli("import", write_jsonl(tmp_path / "m.jsonl", [{"content": ODD, "project": ODD, "tags": [ODD]}]))
    (memory,) = cli("list", "--json").json["memories"]
    assert memory["content"] == ODD
    cli("start", "--project", ODD)
    cli("stop", "--summary", ODD)
    cli("identity", "set", "ai", ODD)
    cli("runs", "record", "ci", "--reason", ODD)
    commands = [
        "list",
        "list --json",
        "review",
        "session list",
        "identity show",
        "project list",
        "runs list",
        "dump",
    ]
    commands += [f"show {memory['id']}", f"history {memory['id']}", "identity history ai"]
    for command in commands + [f"recall 東京 --context --depth {depth}" for depth in range(3)]:
        out = cli(*command.split()).out
        assert "list[int] [/var/log] [/] [bold]東京" in out, command
        assert not any(code in out for code in ("\x1b[31m", "\x9b", "\x07")), command


@pytest.mark.parametrize("filled", [False, True])
def test_every_report_reads_for_people_and_for_scripts(cli, filled):
    if filled:
        cli("start")
        cli("remember", "The cache is Redis", "--agent", "bot")
    reports = "status,health,doctor,list,review,scan,consolidate,briefing,redo,recall cache,session list"
    for command in f"{reports},session current,project list,runs stats ci,runs conflicts,sync list".split(
        ","
    ):
        outcome = cli(*command.split())
        assert (outcome.code, outcome.err) == (0, "") and outcome.out.strip(), command
        assert isinstance(cli(*command.split(), "--json").json, dict), command


def test_every_command_has_help(cli):
    listed = cli("--help").out
    for command in root.list_commands(None):
        assert command in listed and f"Usage: brain {command}" in cli(command, "--help").out


def test_a_config_mistake_goes_to_standard_error(cli, configured):
    configured("[links]\nmax = -1")
    outcome = cli("list", "--json")
    assert outcome.json == {"memories": []} and "links.max" in outcome.err


def test_a_damaged_store_is_reported_and_repaired(cli, brain):
    brain.remember("The cache is Redis")
    brain.compact()
    snapshot = next(path for path in brain.path.glob("*.json") if path.name.count(".") == 1)
    snapshot.write_bytes(snapshot.read_bytes() + b'}{"x":')
    assert "doctor" in cli("list").err and cli("doctor").code == 1
    assert cli("doctor", "--repair").code == 0
    assert len(cli("list", "--json").json["memories"]) == 1
