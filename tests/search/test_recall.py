import subprocess
import sys

import pytest

from brain_tui import Brain, InvalidInput
from tests.helpers import posix_only, run_brain, texts, write_jsonl


def recalled(brain, query, **options):
    return [hit.memory.content for hit in brain.recall(query, **options)]


def test_any_word_may_match_by_stem_typo_or_synonym(brain):
    text = "Deploying to kubernetes needs approval"
    brain.remember(text)
    brain.remember("Invoices go out on Mondays")
    for query in ("deployed zebra", "kuberntes", "k8s", "approval -invoices"):
        assert recalled(brain, query) == [text]
    assert recalled(brain, "zebra") == recalled(brain, "approval -kubernetes") == []


@pytest.mark.parametrize(
    "question",
    [
        'why does the "deploy fail',
        'deploy to the 5" screen',
        "deploy error: type: cannot find module",
        "deploy status:503 from https://example.com:8080/a",
        "is rm -rf safe before a deploy?",
        "deploy created:whenever age:old importance:>",
        "deploy (a OR b) AND NOT* ^c \\",
    ],
)
def test_any_question_is_taken(brain, question):
    brain.remember(text := "Never deploy after rm -rf")
    assert recalled(brain, question) == [text]


def test_a_valid_term_in_a_question_narrows_and_a_wrong_one_alone_is_an_error(brain):
    brain.remember("Deploy at noon", type="fact")
    brain.remember("Deploy by hand", type="decision")
    assert recalled(brain, 'type:decision "deploy') == ["Deploy by hand"]
    with pytest.raises(InvalidInput, match="type"):
        brain.recall("type:decree")


def test_the_tier_multiplies_the_score(brain):
    for tier in ("working", "episodic", "semantic"):
        brain.remember("The cache is Redis", tier=tier, project=tier)
    scores = [hit.score for hit in brain.recall("cache")]
    assert [score / scores[1] for score in scores] == pytest.approx([1.3, 1, 0.8], rel=0.01)


def test_the_bonuses_weigh_in_their_order(brain, tmp_path):
    rows = {
        "phrase": {"content": "filling caches grow slowly"},
        "project": {"project": "shop"},
        "tag": {"tags": ["caches"]},
        "word": {"content": "caches grow filling slowly"},
        "domain": {"domain": "research"},
        "plain": {},
    }
    base = {"content": "cache grow fills slowly", "tags": ["misc"], "tier": "episodic"}
    rows = [base | row | {"task_key": name} for name, row in rows.items()]
    brain.import_(write_jsonl(tmp_path / "m.jsonl", rows))
    hits = brain.recall("filling caches", project="shop", domain="research")
    assert [hit.memory.task_key for hit in hits] == [row["task_key"] for row in rows]


def test_a_project_is_searched_with_the_global_memories(brain, bot):
    for project in (None, "workspace", "blog"):
        brain.remember(f"Cache note {project}x", project=project)

    def projects(by, **options):
        return {hit.memory.project for hit in by.recall("cache", **options)}

    assert projects(brain) == {None, "workspace", "blog"}
    assert projects(brain, project="Blog") == {None, "blog"}
    assert projects(bot) == {None, "workspace"}


def test_ten_results_unless_limited_and_narrowed(brain, tmp_path):
    rows = [{"content": f"cache kw{n}", "type": "gotcha" if n else "pattern"} for n in range(15)]
    brain.import_(write_jsonl(tmp_path / "m.jsonl", rows))
    assert (len(brain.recall("cache")), len(brain.recall("cache", limit=12))) == (10, 12)
    assert recalled(brain, "cache", type="procedural") == recalled(brain, "type:pattern") == ["cache kw0"]


def test_recall_is_recorded_and_browsing_is_not(brain, bot):
    name = brain.remember("The cache is Redis").memory_id
    for session in ("one", "one", "two"):
        bot.session_start(id=session)
        bot.recall("cache")
        brain.list("cache")
        brain.detail(name)
    assert (brain.show(name).recalls, brain.show(name).recall_sessions) == (3, 2)


def test_each_depth_adds_to_the_last(brain, bot):
    bot.remember("Cache rules\nOne\nTwo\nThree")
    brief, short, whole = (brain.recall_view("cache", depth=depth)["results"][0] for depth in range(3))
    named = {"id", "title", "type", "tier", "status", "confidence", "importance", "tags"}
    assert set(brief) == named | {"score", "disputed"} and brief["status"] == "candidate"
    assert short["summary"] == "Cache rules\nOne\nTwo" and "content" not in short
    assert (whole["content"][-5:], whole["author"], whole["links"], whole["history"]) == (
        "Three",
        "bot",
        [],
        [],
    )


DAMAGE = {
    "compacted": lambda brain, index: brain.compact(),
    "cleared": lambda brain, index: brain.clear("index"),
    "deleted": lambda brain, index: index.unlink(),
    "emptied": lambda brain, index: index.write_bytes(b""),
    "garbage": lambda brain, index: index.write_bytes(b"not a database" * 999),
    "cut": lambda brain, index: index.write_bytes(index.read_bytes()[:9_000]),
}


@pytest.mark.parametrize(
    "damage", [pytest.param(one, marks=[posix_only] if one == "deleted" else []) for one in DAMAGE]
)
@pytest.mark.parametrize("restart", [False, True])
def test_search_stays_right_whatever_happens_to_the_index(brain, damage, restart):
    name = brain.remember("The cache is Redis").memory_id
    brain.remember("Invoices go out on Mondays")
    assert len(brain.list("redis")) == 1
    with Brain.open(brain.path) as other:
        other.edit(name, content="The cache is Valkey")
        DAMAGE[damage](other, brain.path / "index.sqlite")
    brain = Brain.open(brain.path) if restart else brain
    assert brain.remember("Invoices go out on Mondays").action == "skipped"
    assert (brain.list("redis"), recalled(brain, "valkey")) == ([], ["The cache is Valkey"])


def test_an_index_from_an_earlier_time_or_another_brain_is_not_trusted(brain, tmp_path):
    with Brain.open(tmp_path / "other") as other:
        other.remember("Invoices go out on Mondays")
        other.prepare_search()
    brain.remember("The cache is Redis")
    brain.close()
    (brain.path / "index.sqlite").write_bytes((other.path / "index.sqlite").read_bytes())
    assert texts(Brain.open(brain.path).list("redis")) == ["The cache is Redis"]


def test_another_process_is_seen_at_once(brain):
    name = brain.remember("The cache is Redis").memory_id
    assert recalled(brain, "invoices") == []
    assert run_brain("--brain", brain.path, "remember", "Invoices go out on Mondays").returncode == 0
    assert recalled(brain, "invoices") == ["Invoices go out on Mondays"]
    assert run_brain("--brain", brain.path, "purge", name, "--yes").returncode == 0
    assert brain.list("redis is:any") == [] and len(brain.list("invoices")) == 1


def test_the_api_loads_no_ui_and_no_model(tmp_path):
    script = (
        "import sys; from brain_tui import Brain; b = Brain.open(sys.argv[1]); b.remember('Use Redis');"
        "b.recall('redis'); print({'textual', 'rich', 'mcp', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "set()"
