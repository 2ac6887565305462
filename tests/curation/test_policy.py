"""What an agent may change, and that no reader changes anything."""

import copy
import json
import pickle
from contextlib import suppress
from random import Random

import msgspec
import pytest

from brain_tui import BrainError, NotAllowed
from brain_tui.model.memory import USE_FIELDS
from tests.helpers import items_of, write_jsonl

TEXTS = [f"The {name} listens on port {port}." for name in ("API", "mailer") for port in (7010, 7020)]
TEXTS += ["Always use tabs.", "Never use tabs.", "Use tabs, always.", "ok thanks", "Orders are kept."]


def vouched_for(brain):
    return {
        memory.id: {k: v for k, v in msgspec.structs.asdict(memory).items() if k not in USE_FIELDS}
        for memory in brain._core.store.memories.all()
        if memory.protected
    }


def agent_calls(bot, random, ids, folder):
    pick, rules = random.choice, folder / "CLAUDE.md"

    def import_a_document():
        rules.write_text("".join(f"- {text}\n" for text in random.sample(TEXTS, 3)))
        bot.import_(rules)

    return (
        lambda: bot.remember(pick(TEXTS), project=pick((None, "workspace")), tags=["x"]),
        lambda: bot.remember(pick(TEXTS), supersedes=pick(ids)),
        lambda: bot.remember(pick(TEXTS), relation=("api", "uses", "tabs")),
        lambda: bot.edit(
            pick(ids), **pick(({"content": pick(TEXTS)}, {"tier": "working"}, {"project": "b"}))
        ),
        lambda: bot.edit_many(query="is:any", add_tags=["all"]),
        lambda: bot.forget(pick(ids)),
        lambda: bot.relate(pick(ids), "supports", pick(ids)),
        lambda: getattr(bot, pick(("approve", "restore", "archive", "purge", "split", "promote")))(pick(ids)),
        lambda: bot.import_(write_jsonl(folder / "a.jsonl", [{"id": pick(ids), "content": pick(TEXTS)}])),
        lambda: bot.import_(folder / "backup.json"),
        import_a_document,
        lambda: bot.recall(pick(TEXTS)),
        lambda: bot.consolidate(apply=True),
        lambda: bot.rename_project("workspace", "other"),
        bot.scan,
        bot.undo,
        bot.session_start,
        bot.session_end,
    )


@pytest.mark.parametrize("seed", range(25))
def test_no_run_of_an_agents_calls_changes_an_approved_memory(brain, bot, clock, tmp_path, seed):
    random = Random(seed)
    (tmp_path / "CLAUDE.md").write_text("".join(f"- {text}\n" for text in random.sample(TEXTS, 4)))
    brain.import_(tmp_path / "CLAUDE.md", write_jsonl(tmp_path / "a.jsonl", TEXTS[:2]), approve=True)
    brain.export(tmp_path / "backup.json")
    for text in random.sample(TEXTS, 4):
        brain.remember(text, ttl_days=random.choice((None, 2)))
    ids = [memory.id for memory in brain.list()]
    for verb in (brain.archive, brain.archive, brain.forget, brain.check):
        verb(random.choice(ids))
    before, calls = vouched_for(brain), agent_calls(bot, random, ids, tmp_path)
    for _ in range(40):
        clock.advance(hours=random.choice((0, 30)))
        with suppress(BrainError):
            random.choice(calls)()
        assert vouched_for(brain) == before


@pytest.mark.parametrize("verdict", ["approve", "check"])
@pytest.mark.parametrize("wording", ["The API listens on port 8080.", "the API listens on port 8080"])
def test_what_a_person_vouched_for_and_archived_returns_only_as_a_candidate(brain, bot, verdict, wording):
    old = brain.remember("The API listens on port 8080.", status="candidate").memory_id
    getattr(brain, verdict)(old)
    brain.archive(old)
    bot.remember(wording)
    bot.remember(wording)
    assert brain.show(old).state == "archived"
    assert [memory.status for memory in brain.list()] == ["candidate"]


def test_an_agents_import_of_an_edited_document_only_proposes(brain, bot, tmp_path):
    (rules := tmp_path / "CLAUDE.md").write_text("- The API listens on port 7010.\n- Deploy on Fridays.\n")
    brain.import_(rules, approve=True)
    rules.write_text("- The API listens on port 7020.\n")
    bot.import_(rules)
    assert sorted(item.proposal.action for item in items_of(brain, "conflict")) == ["forget", "patch"]


def test_the_policy_holds_for_a_job_that_forgets_to_ask(brain, bot):
    memory, core = brain.show(brain.remember("Orders are kept.").memory_id), bot._core
    with pytest.raises(NotAllowed, match=memory.id), core.operation("careless"):
        core.store.memories.put(memory.but(importance=1))
    assert brain.show(memory.id) == memory


def test_what_is_given_to_or_by_the_brain_is_no_way_into_the_store(brain, bot):
    given = {"k": ["v"]}
    full = brain.remember("Tiles are cached.", metadata=given).memory_id
    empty = brain.remember("Orders are kept.").memory_id
    brain.runs.record("ci", data=given)
    bot.edit(full, metadata={"k": ["w"]})
    given["k"].append("oops")
    shared = [brain.show(full).metadata, brain.list()[0].metadata, brain.show(empty).metadata]
    shared += [brain.runs.list()[0].data, items_of(brain, "conflict")[0].proposal.fields]
    for value in shared:
        with pytest.raises(TypeError, match="read-only"):
            value["k"] = "oops"
    with pytest.raises(TypeError, match="read-only"):
        shared[0]["k"].append("oops")
    for own in (
        copy.deepcopy(shared[0]),
        pickle.loads(pickle.dumps(shared[0])),
        json.loads(json.dumps(shared[0])),
    ):
        own["k"].append("mine")
        assert own == {"k": ["v", "mine"]}
    assert "oops" not in brain.export().text
