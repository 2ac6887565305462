import pytest

from brain_tui import InvalidInput, NotFound
from tests.helpers import DATA, TOKEN, files_holding, items_of, texts, write_jsonl
from tests.sync.checkouts import repository

ALWAYS, NEVER = "Always run migrations before deploying.", "Never run migrations before deploying."


def unrelated(number):
    return [f"kw{n}a kw{n}b kw{n}c kw{n}d" for n in range(number)]


@pytest.fixture
def load(brain, tmp_path):
    return lambda rows, **options: brain.import_(write_jsonl(tmp_path / "m.jsonl", rows), **options)


def test_conflicts_come_first_then_findings_then_candidates(brain, bot):
    brain.remember(ALWAYS)
    brain.remember(NEVER)
    for text in ("ok thanks, continue", "The cache is Redis", "Dana owns billing"):
        bot.remember(text)
    queue = brain.review()
    assert [item.kind for item in queue] == ["conflict", "junk", "candidate", "candidate"]
    assert [item.gist for item in queue[2:]] == ["Dana owns billing", "The cache is Redis"]
    assert all(item.reason for item in queue)


def test_a_dismissal_lasts_until_the_memories_change(brain):
    brain.remember(ALWAYS)
    name = brain.remember(NEVER).memory_id
    brain.resolve(brain.review()[0].id, "dismiss")
    brain.clear("index")
    assert brain.scan() == brain.list("is:disputed") == []
    brain.edit(name, content="Do not run migrations before deploying.")
    assert [item.kind for item in brain.scan()] == ["conflict"]


def test_an_item_takes_only_its_own_verdicts_and_only_once(brain):
    brain.remember(ALWAYS)
    brain.remember(NEVER)
    (item,) = brain.review()
    with pytest.raises(InvalidInput, match="old, new, both, merge"):
        brain.resolve(item, "archive")
    brain.resolve(item, "new")
    with pytest.raises(NotFound):
        brain.resolve(item, "old")


@pytest.mark.parametrize(("number", "items"), [(20, 20), (21, 1)])
def test_over_twenty_from_one_source_fold_into_a_filter(brain, bot, load, number, items):
    load(unrelated(number))
    bot.remember("The cache is Redis")
    queue = brain.review()[1:]
    assert len(queue) == items
    if number == 21:
        assert {memory.id for memory in brain.list(queue[0].query)} == set(queue[0].memory_ids)
        assert len(brain.resolve(queue[0].id, "approve").changed) == 21


@pytest.mark.parametrize(("kind", "fields"), [("stale", {}), ("expired", {"ttl_days": 5})])
def test_stale_and_expired_memories_fold_too(brain, load, clock, kind, fields):
    load([{"content": text} | fields for text in unrelated(21)])
    clock.advance(days=91)
    (item,) = brain.review()
    assert (item.kind, len(brain.list(item.query))) == (kind, 21)
    brain.resolve(item.id, "dismiss")
    assert items_of(brain, kind) == []


def test_six_hundred_copies_are_one_item_and_one_verdict(brain, load):
    load([{"content": "The cache is Redis", "tags": [f"t{n % 2}"]} for n in range(600)])
    (item,) = brain.review()
    assert (item.kind, len(item.memory_ids)) == ("duplicate", 600)
    brain.resolve(item.id, "merge")
    (kept,) = brain.list()
    assert (kept.frequency, set(kept.tags), brain.scan()) == (600, {"t0", "t1"}, [])


def test_keeping_all_duplicates_is_remembered(brain, load):
    load(["The cache is Redis"] * 3)
    brain.resolve(brain.review()[0], "both")
    brain.clear("index")
    assert (len(brain.list()), brain.scan()) == (3, [])


@pytest.mark.parametrize(
    ("verdict", "text", "status"),
    [("approve", None, "approved"), ("reject", None, "rejected"), ("merge", "It is Valkey", "approved")],
)
def test_a_candidate_is_approved_edited_or_rejected(brain, bot, verdict, text, status):
    name = bot.remember("The cache is Redis").memory_id
    brain.resolve(brain.review()[0].id, verdict, text)
    memory = brain.show(name)
    assert (memory.status, memory.content, brain.review()) == (status, text or "The cache is Redis", [])


@pytest.mark.parametrize(
    ("verdict", "state", "tier"),
    [
        ("approve", "active", "episodic"),
        ("promote", "active", "semantic"),
        ("archive", "archived", "episodic"),
    ],
)
@pytest.mark.parametrize(("kind", "ttl"), [("stale", None), ("expired", 30)])
def test_an_aged_memory_is_confirmed_promoted_or_archived(brain, clock, kind, ttl, verdict, state, tier):
    name = brain.remember("The cache is Redis", ttl_days=ttl).memory_id
    clock.advance(days=90)
    (item,) = items_of(brain, kind)
    brain.resolve(item.id, verdict)
    assert (brain.show(name).state, brain.show(name).tier, brain.review()) == (state, tier, [])


def test_recall_and_import_hold_off_the_stale_clock(brain, load, clock):
    load([{"content": text, "created": "2020-01-01"} for text in unrelated(2)], approve=True)
    clock.advance(days=89)
    assert brain.review() == []
    brain.recall("kw0a")
    clock.advance(days=2)
    assert [item.gist for item in items_of(brain, "stale")] == [unrelated(2)[1]]


def test_a_file_that_the_checkout_lost_is_stale(brain, bot, home):
    source = repository(home / "workspace", {"src/auth.py": ""}) / "src/auth.py"
    brain.approve(bot.remember("The auth middleware lives in src/auth.py").memory_id)
    assert brain.scan() == []
    source.unlink()
    (item,) = brain.scan()
    assert item.kind == "stale" and "src/auth.py" in item.reason
    brain.resolve(item.id, "approve")
    assert brain.scan() == []


def test_an_imported_secret_is_redacted_and_its_source_is_named(brain, load):
    load([f"Deploy token is {TOKEN}"])
    (item,) = items_of(brain, "secret")
    assert "m.jsonl" in item.reason
    assert "m.jsonl" in brain.resolve(item.id, "redact").notes[0]
    assert files_holding(brain.path, TOKEN) == items_of(brain, "secret") == []


def test_a_secret_that_predates_its_rule_is_redacted_everywhere(brain, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("brain_tui.text.secrets.redact", lambda text: (text, []))
        name = brain.remember(f"Deploy token is {TOKEN}").memory_id
        brain.edit(name, content=f"The deploy token for staging is {TOKEN}")
        brain.compact()
    (item,) = brain.scan()
    brain.resolve(item.id, "redact")
    assert texts(brain.list()) == ["The deploy token for staging is [REDACTED]"]
    assert files_holding(brain.path, "FAKEFAKE") == brain.scan() == []


def test_a_rotten_store_is_found_out_and_its_decoys_are_not(brain):
    assert brain.import_(DATA / "cleanup-30.jsonl").imported == 30
    conflicts, duplicates = items_of(brain, "conflict"), items_of(brain, "duplicate")
    cases = {brain.show(name).metadata["case"] for item in conflicts + duplicates for name in item.memory_ids}
    assert len(conflicts) >= 4 and len(duplicates) >= 3 and cases.isdisjoint({"B17", "B18"})
    for item in conflicts + duplicates:
        brain.resolve(item.id, "new" if item.kind == "conflict" else "merge")
    assert {item.kind for item in brain.scan()} <= {"candidate", "junk"}


def test_consolidation_plans_applies_and_is_one_undo_step(brain, load, clock):
    cases = {
        "episodic": [
            {"tier": "working", "recalls": 5},
            {"tier": "working", "recalls": 3, "recall_sessions": 3},
        ],
        "semantic": [{"tier": "episodic", "recalls": 10, "ttl_days": 99}],
        "archived": [{"ttl_days": 5, "status": "approved"}, {}],
        None: [
            {"tier": "working", "recalls": 4, "recall_sessions": 2},
            {"tier": "episodic", "recalls": 9},
            {"type": "correction", "ttl_days": 5},
            {"status": "approved"},
        ],
    }
    rows = [(to, fields) for to, group in cases.items() for fields in group]
    expected = {text: to for text, (to, _) in zip(unrelated(9), rows, strict=True) if to}
    load([{"content": text} | fields for text, (_, fields) in zip(unrelated(9), rows, strict=True)])
    clock.advance(days=31)
    before = brain.list("is:any")
    assert {move.title: move.to for move in brain.consolidate().plan} == expected
    assert brain.list("is:any") == before
    brain.consolidate(apply=True)
    assert len(brain.list("is:archived")) == 2
    assert [memory.ttl_days for memory in brain.list("tier:semantic")] == [None]
    brain.undo()
    assert brain.list("is:any") == before


def test_three_links_made_on_purpose_promote(brain):
    hub, *others = (brain.remember(text).memory_id for text in unrelated(4))
    for other in others:
        assert brain.consolidate().plan == []
        brain.relate(other, "supports", hub)
    assert [(move.id, move.to) for move in brain.consolidate().plan] == [(hub, "semantic")]


def test_health_counts_what_is_there(brain, bot, clock):
    brain.remember(ALWAYS)
    clock.advance(days=10)
    bot.remember(NEVER)
    brain.forget(brain.remember("The cache is Redis").memory_id)
    report = brain.health()

    def counted(name):
        return {key: number for key, number in report[name].items() if number}

    assert (report["memories"], report["total"], report["unlinked"], report["empty"]) == (2, 3, 2, 0)
    assert counted("by_type") == {"correction": 1, "pattern": 1}
    assert counted("by_tier") == {"episodic": 1, "semantic": 1}
    assert counted("by_status") == {"candidate": 1, "approved": 1}
    assert counted("by_age") == {"this week": 1, "this month": 1}
    assert counted("findings") == {"conflict": 1}
    assert report["store"]["ok"] and report["store"]["bytes"] > 0
