import io
import json

import pytest

from tests.helpers import SAMPLES, run_brain, texts
from tests.sync.checkouts import diff, is_clean, repository

ALWAYS, NEVER = "Always run migrations before deploying.", "Never run migrations before deploying."


@pytest.fixture
def ask(cli):
    return lambda *arguments: cli(*arguments, "--json").json


@pytest.fixture
def name(ask):
    return ask("remember", ALWAYS)["memory_id"]


def test_remember_takes_a_flag_per_field(ask):
    flags = (
        "--type gotcha --tier working --importance high --ttl-days 9 --tags A,b --project Shop --meta k=v=w"
    )
    result = ask("remember", ALWAYS, *flags.split(), "--task-key", "T1", "--relation", "ci", "runs", "db")
    named = "action memory_id type tier confidence linked_count linked_topics conflict_with conflicts"
    assert set(result) >= {*named.split(), "patched_from", "reason"}
    expected = {"type": "gotcha", "tier": "working", "importance": 8, "ttl_days": 9, "tags": ["a", "b"]}
    expected |= {"project": "shop", "metadata": {"k": "v=w"}, "task_key": "T1", "subtype": None}
    assert ask("show", result["memory_id"]).items() >= expected.items()
    assert ask("list")["memories"][0].items() >= expected.items()
    assert ask("entity", "CI")["relations"][0]["object"] == "db"


def test_a_dash_reads_standard_input(ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("東京 rules\r\nOne\r\n".encode("utf-16"))))
    assert ask("show", ask("remember", "-")["memory_id"])["content"] == "東京 rules\nOne"


def test_text_may_start_with_a_dash(ask):
    assert ask("show", ask("remember", "--force is banned on main")["memory_id"])["title"].startswith(
        "--force"
    )
    assert ask("remember", "- Use tabs in Go files")["action"] == "new"


def test_recall_and_list(ask, name):
    found = ask("recall", "migrations", "--depth", 2, "--limit", 1, "--type", "pattern", "--context")
    assert set(found) == {"results", "identity", "recent_sessions"}
    assert [(hit["id"], hit["content"], hit["summary"]) for hit in found["results"]] == [
        (name, ALWAYS, ALWAYS)
    ]
    assert ask("recall", "migrations", "--tier", "working") == {"results": []}
    assert ask("list", "migrations", "-type:pattern") == {"memories": []}


def test_edit_history_and_relate(ask, name):
    assert ask("edit", name[:6], "--content", NEVER, "--importance", 9)["importance"] == 9
    assert [version["content"] for version in ask("history", name)["versions"]] == [ALWAYS, NEVER]
    other = ask("remember", "The cache is Redis")["memory_id"]
    assert ask("relate", name, "supports", other)["links"][0]["target"] == other
    assert ask("remember", "Dana owns billing", "--supersedes", other)["action"] == "new"
    assert ask("show", other)["state"] == "superseded"


@pytest.mark.parametrize("verb", ["approve", "reject", "forget", "restore", "purge"])
@pytest.mark.parametrize("by_query", [False, True])
def test_a_verb_takes_ids_or_a_query_and_a_dry_run(ask, brain, name, verb, by_query):
    if verb == "restore":
        ask("forget", name)
    targets, before = ["--query", "migrations"] if by_query else [name], brain.revision()
    assert ask(verb, *targets, "--dry-run")["changed"] == [name]
    assert brain.revision() == before
    assert ask(verb, *targets, "--yes")["changed"] == [name]
    assert len(brain.list()) == (verb in ("approve", "restore"))


def test_forget_containing_clear_undo_and_redo(ask, name):
    assert ask("forget", "--containing", "RUN MIGR", "--type", "fact")["changed"] == []
    for step in (
        ["forget", "--containing", "RUN MIGR"],
        ["undo"],
        ["redo"],
        ["undo"],
        ["clear", "all", "--yes"],
    ):
        assert ask(*step)["changed"] == [name]


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        (["--keep", "old"], [ALWAYS]),
        (["--keep", "new"], [NEVER]),
        (["--keep", "both"], [NEVER, ALWAYS]),
        (["--dismiss"], [NEVER, ALWAYS]),
        (["--merge", "Migrate afterwards"], ["Migrate afterwards"]),
    ],
)
def test_a_conflict_exits_zero_and_is_resolved(ask, brain, name, flags, left):
    new = ask("remember", NEVER)["memory_id"]
    (item,) = ask("review")["items"]
    assert (item["kind"], item["memory_ids"], ask("scan")["items"]) == ("conflict", [name, new], [item])
    assert "changed" in ask("resolve", item["id"], *flags)
    assert (texts(brain.list()), ask("review")) == (left, {"items": []})


def test_compare_stores_nothing(ask, brain):
    found = ask("compare", "use tabs", "never use tabs")
    assert found["verdict"] == "conflict" and found["reason"] and 0 < found["similarity"] <= 1
    assert not brain.path.exists()


@pytest.mark.parametrize(
    ("start", "end"), [(["session", "start"], ["session", "end"]), (["start"], ["stop"])]
)
def test_sessions_identity_and_projects(ask, start, end):
    assert ask("identity", "set", "user", "Dana") == ask("identity", "show") == {"ai": "", "user": "Dana"}
    started = ask(*start, "--project", "Shop", "--id", "s")
    assert set(started) >= {"session", "resumed", "identity", "recent_sessions", "stats", "memories"}
    ask("remember", ALWAYS)
    assert ask("session", "current")["session"]["id"] == "s"
    assert ask(*end, "--summary", "Done")["session"]["summary"] == "Done"
    assert ask("session", "current") == {"session": None}
    (listed,) = ask("session", "list", "--limit", 1)["sessions"]
    assert listed.items() >= {"id": "s", "project": "shop", "created": 1, "recalled": 0}.items()
    assert listed["started"] <= listed["ended"]
    assert ask("project", "rename", "shop", "store")["projects"] == ask("project", "list")["projects"]
    assert ask("project", "list")["projects"][0]["name"] == "store"


def test_status_health_consolidate_and_doctor(ask, brain, name):
    expected = {"memories": 1, "total": 1, "sessions": 0, "links": 0, "runs": 0, "review": 0}
    expected |= {"by_type": {"pattern": 1}, "by_tier": {"episodic": 1}, "open_sessions": []}
    expected |= {"identity": {"ai": "", "user": ""}, "path": str(brain.path)}
    assert ask("status").items() >= expected.items()
    assert ask("health")["memories"] == ask("doctor")["memories"] == 1
    assert ask("consolidate", "--apply") == {"plan": [], "applied": True}


def test_import_export_and_dump(ask, cli, tmp_path):
    report = ask("import", SAMPLES / "mem0", "--project", "shop", "--approve")
    expected = {"format": "mem0", "imported": 9, "updated": 0, "unchanged": 0, "skipped": [], "warnings": []}
    assert report.items() >= expected.items()
    assert len(ask("list", "project:shop status:approved")["memories"]) == 9
    assert ask("export", tmp_path / "out.jsonl").items() >= {"format": "jsonl", "memories": 9}.items()
    assert cli("dump", "--format", "jsonl").out == (tmp_path / "out.jsonl").read_text("utf-8")
    assert len(ask("dump")["memories"]) == len(cli("export").json["memories"]) == 9
    for command in ("dump", "export"):
        assert len(ask(command, "--format", "jsonl")["text"].splitlines()) == 9


def test_runs(ask, cli, configured):
    configured("[scopes.lint]\nwrite = ['k']")
    record = ask("runs", "record", "ci", "--score", 0.5, "--failed", "--key", "k")
    assert (record["judge_score"], record["passed"], record["kind"]) == (0.5, False, "outcome")
    ask("runs", "record", "ci", "--passed", "--score", 1, "--key", "k", "--as-skill", "lint")
    ask("runs", "record", "ci", "--kind", "failure", "--skill", "test", "--reason", "slow")
    assert cli("runs", "record", "ci", "--as-skill", "lint").code == 1
    assert ask("runs", "list", "--skill", "lint")["records"] == ask("runs", "conflicts")["conflicts"] != []
    expected = {"runs": 1, "avg_score": 1, "pass_rate": 1, "failures": 1, "trend": None}
    expected["patterns"] = [{"skill": "test", "reason": "slow", "count": 1}]
    assert ask("runs", "stats", "ci").items() >= expected.items()


@pytest.mark.parametrize("place", ["before", "after", "environment"])
def test_shared_flags_go_anywhere(cli, tmp_path, monkeypatch, place):
    shared = {"brain": tmp_path / "other", "agent": "bot", "session": "s"}
    flags = [part for flag, value in shared.items() for part in (f"--{flag}", value)]
    if place == "environment":
        for variable, value in zip(
            ("BRAIN_PATH", "BRAIN_AGENT", "BRAIN_SESSION"), shared.values(), strict=True
        ):
            monkeypatch.setenv(variable, str(value))
        flags = []

    def call(*words):
        return (
            cli("--json", "--yes", *flags, *words) if place == "before" else cli(*words, *flags, "--json")
        ).json

    call("session", "start", "--project", "shop")
    memory = call("show", call("remember", ALWAYS)["memory_id"])
    assert (memory["author"], memory["session"], memory["status"]) == ("bot", "s", "candidate")
    assert json.loads((tmp_path / "other/log.jsonl").read_text().splitlines()[0])["interface"] == "cli"
    assert not (tmp_path / "brain").exists()


def test_the_real_command_exits_with_its_codes(tmp_path):
    done = run_brain("--brain", tmp_path, "remember", "-", "--json", input="東京 is the region")
    assert (done.returncode, json.loads(done.stdout)["action"], done.stderr) == (0, "new", "")
    assert [run_brain("--brain", tmp_path, *words).returncode for words in (["show", "a"], ["show"])] == [
        1,
        2,
    ]


@pytest.mark.parametrize("answer", ["y", "n", None], ids=["agreed", "refused", "no terminal"])
def test_a_verdict_on_several_passages_shows_their_lines_and_waits(cli, brain, tmp_path, monkeypatch, answer):
    files = {
        "CLAUDE.md": "- Use tabs.\n- Ship on Fridays.\n",
        "AGENTS.md": "- Lint first.\n- Rest on Fridays.\n",
    }
    brain.sync.follow(folder := repository(tmp_path / "shop", files))
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(f"{answer}\n"))
    monkeypatch.setattr(typed, "isatty", lambda: answer is not None)
    outcome = cli("reject", "--query", "Fridays")
    assert "CLAUDE.md loses 1 line:\n- - Ship on Fridays.\n" in outcome.err
    assert "AGENTS.md loses 1 line:\n- - Rest on Fridays.\n" in outcome.err
    if answer == "y":
        assert (outcome.code, sorted(diff(folder))) == (0, ["-- Rest on Fridays.", "-- Ship on Fridays."])
    else:
        assert outcome.code == 1 and is_clean(folder) and not brain.list("status:rejected is:any")
