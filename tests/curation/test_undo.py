import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui import Brain, InvalidInput, NotFound
from tests.helpers import Clock, files_holding, texts, write_jsonl

SAID = [
    "Always run migrations before deploying.",
    "Never run migrations before deploying.",
    "The billing API listens on port 8080 in staging.",
    "The billing API listens on port 9090 in staging.",
    "I prefer tabs over spaces",
    "I prefer using tabs over spaces.",
    "Watch out for the proxy timeout",
    "ok thanks, continue",
]
VERBS = ("approve", "check", "reject", "forget", "archive", "restore", "promote", "demote")


def test_undo_and_redo_survive_restarts(brain):
    brain.edit(brain.remember("The cache is Redis").memory_id, content="The cache is Valkey")
    for step, left in [
        ("undo", "Redis"),
        ("undo", None),
        ("undo", None),
        ("redo", "Redis"),
        ("redo", "Valkey"),
    ]:
        with Brain.open(brain.path) as again:
            getattr(again, step)()
            again.compact()
        assert texts(brain.list("is:any")) == ([f"The cache is {left}"] if left else [])


def test_a_new_step_ends_redo(brain):
    brain.remember(SAID[0])
    brain.undo()
    brain.remember(SAID[2])
    assert (brain.redo().message, texts(brain.list())) == ("Nothing to redo", [SAID[2]])


def test_the_last_thousand_steps_can_be_undone(brain):
    name = brain.remember("The cache is Redis").memory_id
    for number in range(1, 1_004):
        brain.edit(name, branch=str(number))
    with Brain.open(brain.path) as again:
        assert sum(bool(again.undo().changed) for _ in range(1_004)) == 1_000
    assert brain.show(name).branch == "3"


def test_an_agents_steps_are_not_undone_and_use_blocks_nothing(brain, bot):
    name = brain.remember(SAID[4]).memory_id
    brain.edit(name, importance=9)
    bot.remember(SAID[5])
    bot.recall("tabs")
    bot.remember(SAID[2])
    assert brain.undo().changed == [name]
    memory = brain.show(name)
    assert (memory.importance, memory.frequency, memory.recalls) == (6, 2, 1)
    brain.undo()
    assert texts(brain.list("is:any")) == [SAID[2]]


def test_a_memory_that_someone_else_changed_is_skipped_and_named(brain, bot):
    changed, other = (bot.remember(text).memory_id for text in (SAID[2], SAID[4]))
    brain.edit_many(changed, other, importance=9)
    bot.remember(SAID[3])
    result = brain.undo()
    assert (result.changed, result.skipped) == ([other], [changed]) and changed in result.message
    assert (brain.show(changed).content, brain.show(changed).importance) == (SAID[3], 9)


def test_purge_leaves_no_byte_and_cannot_be_undone(brain, bot, tmp_path):
    source = write_jsonl(tmp_path / "m.jsonl", ["The zanzibar API listens on port 7001", SAID[0]])
    brain.import_(source)
    name = brain.list("zanzibar")[0].id
    brain.session_start("shop")
    brain.edit(name, content="The zanzibar API listens on port 7002")
    brain.approve(name)
    brain.compact()
    bot.remember("The zanzibar API listens on port 7003", scope="global")
    brain.open_draft(brain.show(name))
    brain.forget(name)
    brain.compact()
    result = brain.purge(name)
    assert "cannot be undone" in result.message and "git history" in result.notes[0]
    assert files_holding(brain.path, "zanzibar") == []
    again = brain.import_(source)
    assert (again.imported, len(again.skipped)) == (0, 1)
    for step in [brain.undo] * 6 + [brain.redo] * 6:
        step()
        assert brain.list("zanzibar is:any") == []


@pytest.mark.parametrize("text", ["The zanzibar vault opens at dawn.", "Zanzibar 7"])
def test_purge_reaches_a_summary_that_quoted_the_memory(brain, bot, text):
    bot.session_start(id="s")
    name = bot.remember(text).memory_id
    bot.remember("The cache is Redis")
    bot.session_end()
    brain.set_summary("s", brain.sessions()[0].summary.replace("Redis", "Valkey"))
    brain.purge(name)
    assert files_holding(brain.path, "zanzibar") == []
    assert brain.sessions()[0].summary == "Saved 2 memories: [purged]; The cache is Valkey."


@pytest.mark.parametrize("verdict", ["new", "both"])
def test_purge_reaches_the_proposal_that_a_memory_came_from(brain, bot, verdict):
    bot.remember("The zanzibar vault is shut", supersedes=brain.remember("The cache is Redis").memory_id)
    brain.resolve(brain.review()[0], verdict)
    assert len(brain.purge(query="zanzibar").changed) == 1
    assert files_holding(brain.path, "zanzibar") == []


def test_purging_no_match_says_so(brain):
    assert brain.purge(query="zanzibar").message == "Nothing to purge"


@pytest.mark.parametrize(
    ("part", "left"),
    [
        ("all", (0, 0, "")),
        ("procedural", (1, 1, "Dana")),
        ("sessions", (2, 0, "Dana")),
        ("identity", (2, 1, "")),
    ],
)
def test_clear_is_one_undo_step(brain, part, left):
    def held():
        return len(brain.list()), len(brain.sessions()), brain.identity()["user"]

    brain.session_start("shop")
    brain.set_identity(user="Dana")
    brain.remember(SAID[0])
    brain.remember(SAID[2])
    brain.clear(part)
    assert held() == left
    brain.undo()
    assert held() == (2, 1, "Dana")


def state(brain):
    backup = json.loads(brain.export().text)
    tables = {name: rows for name, rows in backup.items() if isinstance(rows, list)}
    return {name: sorted(json.dumps(row, sort_keys=True) for row in rows) for name, rows in tables.items()}


def act(brain, action, one, other):
    memories, queue = brain.list("is:any"), brain.review()
    first, second, text = memories[one % len(memories)].id, memories[other % len(memories)].id, SAID[other]

    def resolve():
        for item in queue[one % (len(queue) or 1) :][:1]:
            verdict = item.verdicts[other % len(item.verdicts)]
            brain.resolve(item.id, verdict, text if verdict == "merge" else None)

    {
        **{verb: lambda verb=verb: getattr(brain, verb)(first, second) for verb in VERBS},
        "remember": lambda: brain.remember(text, project=[None, "workspace"][one % 2]),
        "supersede": lambda: brain.remember(text, supersedes=first, relation=("a", "uses", "b")),
        "edit": lambda: brain.edit(first, content=text, metadata={"n": one or None}, tags=""),
        "relate": lambda: brain.relate(first, "supports", second),
        "resolve": resolve,
        "start": lambda: brain.session_start(f"p{one % 2}"),
        "end": lambda: brain.session_end(text),
        "identity": lambda: brain.set_identity(ai=text),
        "rename": lambda: brain.rename_project("workspace", "p0"),
        "clear": lambda: brain.clear(["all", "sessions", "fact"][one % 3]),
        "consolidate": lambda: brain.consolidate(apply=True),
        "run": lambda: brain.runs.record("ci", key="k", passed=bool(one % 2)),
    }[action]()


ACTIONS = ["remember", "resolve", "edit"] * 3 + ["supersede", "relate", "start", "end", "identity", *VERBS]
ACTIONS += ["rename", "clear", "consolidate", "run"]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(ACTIONS), st.integers(0, 7), st.integers(0, 7)), min_size=4, max_size=14
    )
)
def test_any_steps_undone_give_the_first_state_and_redone_the_last(tmp_path_factory, steps):
    clock = Clock()
    with Brain.open(tmp_path_factory.mktemp("brain"), clock=clock) as brain:
        for text in (*SAID[:3], *SAID[6:]):
            brain.acting(agent="bot").remember(text)
        clock.advance(days=31)
        first = state(brain)
        assert len(first["memories"]) == 5
        for step in steps:
            with suppress(InvalidInput, NotFound):
                act(brain, *step)
        last = state(brain)
        assert not any(brain.undo().skipped for _ in steps)
        assert state(brain) == first
        assert not any(brain.redo().skipped for _ in steps)
        assert state(brain) == last


def test_a_purge_finds_an_undone_memory_however_its_state_is_spelled(brain):
    undone = brain.remember("Invoices go out on Mondays").memory_id
    brain.undo()
    assert brain.purge(query="is:Any invoices").changed == [undone]
