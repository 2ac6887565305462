import json

import pytest

from brain_tui import Brain
from brain_tui.agents.mcp import catalog, limits
from brain_tui.model.errors import BrainError
from brain_tui.model.fields import SETTABLE
from tests.helpers import texts, write_jsonl

PORT = "The orders API listens on port 8080."


def test_remember_takes_every_field(brain, tool):
    extra = {"supersedes", "relation", "destination", "session"}
    assert set(catalog.TOOLS["remember"].properties) == set(SETTABLE) | extra
    old = tool("remember", content="Carts live in Redis.")["memory_id"]
    session = brain.session_start("other").session.id
    result = tool(
        "remember",
        content="Found that carts are kept by Valkey.",
        **{"importance": "medium", "tags": "Carts,cache", "ttl_days": None, "title": None, "domain": ""},
        **{"metadata": {"ticket": 7}, "relation": ["carts", "stored-in", "valkey"], "session": session},
        **{"supersedes": old, "destination": ""},
    )
    memory = brain.show(result["memory_id"])
    assert (memory.importance, memory.tags, memory.ttl_days) == (5, ("carts", "cache"), None)
    assert (memory.status, memory.author, memory.session) == ("candidate", "claude-code", session)
    assert (memory.metadata, brain.show(old).state) == ({"ticket": 7}, "superseded")
    assert [relation.object for relation in brain.entity("carts").relations] == ["valkey"]


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("approve", {}, "remember, recall, show, forget, session_start, session_end, runs"),
        ("remember", {}, "remember needs content"),
        ("remember", {"content": PORT, "type": "opinion"}, "correction, decision, preference"),
        ("remember", {"content": PORT, "tier": ["semantic"]}, "working, episodic, semantic"),
        ("remember", {"content": PORT, "importance": True}, "1 to 10"),
        ("remember", {"content": PORT, "importance": 11}, "1 to 10"),
        ("remember", {"content": PORT, "status": "approved"}, "the allowed value is candidate"),
        (
            "remember",
            {"content": PORT, "author": "person"},
            "no argument 'author'. Use any of: content, title",
        ),
        ("remember", {"content": PORT, "relation": "abc"}, "[from, type, to]"),
        ("remember", {"content": PORT, "tags": [{}]}, "a list of texts"),
        ("remember", {"content": PORT, "destination": "moon"}, "Use one of: default"),
        ("recall", {"query": "port", "depth": 3}, "0 to 2"),
        ("recall", {"query": "port", "context": "no"}, "true or false"),
        ("show", {"id": 7}, "id must be text"),
        ("runs", {"action": "erase"}, "record, list, stats, conflicts"),
        ("runs", {"action": "stats"}, "needs pipeline"),
        ("runs", {"action": "list", "passed": True}, "Use any of: pipeline, skill"),
        ("session_end", {}, "Call session_start first"),
    ],
)
def test_an_error_says_what_is_allowed(brain, tool, name, arguments, told):
    with pytest.raises(BrainError) as error:
        tool(name, **arguments)
    assert told in str(error.value)
    assert brain.list("is:any") == []


@pytest.mark.parametrize(
    ("action", "attempt"),
    [
        ("patch", lambda tool, id: tool("remember", content=PORT.replace("8080", "9090"))),
        ("supersede", lambda tool, id: tool("remember", content="Orders use a socket.", supersedes=id)),
        ("forget", lambda tool, id: tool("forget", id=id)),
    ],
)
def test_aiming_at_an_approved_memory_only_proposes(brain, tool, action, attempt):
    approved = brain.show(brain.remember(PORT, project="workspace").memory_id)
    attempt(tool, approved.id)
    assert brain.list("is:any") == [approved]
    [item] = brain.review()
    assert (item.memory_ids, item.proposal.action) == ((approved.id,), action)
    assert item.proposal.author == "claude-code"


def test_restating_an_approved_memory_sets_none_of_its_fields(brain, tool):
    old = brain.show(brain.remember(PORT).memory_id)
    tool("remember", content=PORT, ttl_days=1, importance=1, tags=["x"], title="Wrong")
    [new] = brain.list("is:any")
    assert new.but(frequency=1, reinforced=old.reinforced, reinforced_in=()) == old


def test_what_a_person_rejected_cannot_be_read_or_brought_back(brain, tool):
    rejected = tool("remember", content=PORT)["memory_id"]
    brain.reject(rejected)
    assert tool("remember", content=PORT)["action"] == "skipped"
    assert tool("recall", query="port is:any") == {"results": []}
    with pytest.raises(BrainError, match="not live"):
        tool("show", id=rejected)


def test_its_own_session_sets_the_project_until_it_ends(brain, hook, tool):
    def stored(text, **fields):
        memory = brain.show(tool("remember", content=text, **fields)["memory_id"])
        return memory.project, memory.session

    def found(query):
        return [hit["title"] for hit in tool("recall", query=query)["results"]]

    hook("start", session_id="hooked")
    hook("start", "--client", "codex", session_id="another")
    assert stored(PORT) == ("workspace", "hooked")
    assert tool("session_start")["session"]["id"] == "hooked"
    own = tool("session_start", project="Blog")["session"]["id"]
    assert stored("Posts are built with Hugo.") == ("blog", own)
    assert stored("Commit subjects are imperative.", scope="global") == (None, own)
    assert found("hugo port") == ["Posts are built with Hugo."]
    assert found("hugo port project:workspace") == [PORT]
    brain.session_end(id=own)
    assert stored("Invoices are numbered per country.") == ("workspace", "hooked")
    ended = tool("session_end", summary="Did invoices.")["session"]
    assert (ended["id"], ended["summary"], ended["created"]) == ("hooked", "Did invoices.", 2)
    with pytest.raises(BrainError, match="no open session"):
        tool("session_end")


def test_runs(tool):
    for score in (0.4, 0.8):
        tool("runs", action="record", pipeline="docs", judge_score=score, passed=score > 0.5)
    for reason in ("timeout", "crash"):
        tool("runs", action="record", pipeline="docs", kind="failure", reason=reason, key="last")
    stats = tool("runs", action="stats", pipeline="docs")
    assert (stats["runs"], stats["avg_score"], stats["trend"]) == (2, 0.6, "improved")
    listed = tool("runs", action="list", limit=1)
    assert ([run["reason"] for run in listed["records"]], listed["total"]) == (["crash"], 3)
    assert [run["reason"] for run in tool("runs", action="conflicts")["conflicts"]] == ["crash"]


def test_a_long_memory_is_read_in_pages(brain, tool):
    brain.remember("\n".join(f'第{number}章 "說明"' for number in range(3_000)))
    [memory] = brain.list()
    pages = [tool("show", id=memory.id)]
    while "next_offset" in pages[-1]:
        pages.append(tool("show", id=memory.id, offset=pages[-1]["next_offset"]))
    assert "".join(page["content"] for page in pages) == texts([memory])[0]
    assert max(map(limits.size, pages)) <= limits.MAX_BYTES


def test_a_large_answer_is_cut_and_says_so(brain, tool, tmp_path):
    rows = [{"content": f"Ledger {n} " + "word " * 400, "metadata": {"log": "x" * 9_000}} for n in range(30)]
    brain.import_(write_jsonl(tmp_path / "long.jsonl", rows))
    brain.set_identity(user="Likes detail. " * 9_000)
    for answer in (tool("recall", query="ledger", depth=2, limit=500), tool("session_start")):
        assert len(json.dumps(answer, separators=(",", ":"), ensure_ascii=False)) <= limits.MAX_BYTES
        assert answer["truncated"].startswith("To fit")
    assert len(tool("recall", query="ledger")["results"]) == 10


def test_a_sessions_count_follows_changes_by_anyone(brain, tool):
    def saved():
        return tool("session_start")["session"]["created"], tool("session_end")["session"]["created"]

    session = tool("session_start")["session"]["id"]
    watcher = brain.acting(session=session)
    counts = [watcher.current_session().created]
    first = tool("remember", content=PORT)["memory_id"]
    counts.append(watcher.current_session().created)
    with Brain.open(session=session) as other:
        other.remember("Invoices are numbered per country.")
        counts.append(watcher.current_session().created)
        other.purge(first)
    assert (counts, saved()) == ([0, 1, 2], (1, 1))
