"""Roundabout ways in which text could be lost, or come back, or change without a person."""

import threading

import pytest

from brain_tui import Brain, InvalidInput, NotAllowed, NotFound
from brain_tui.model.errors import WouldOverwrite
from brain_tui.store.lock import locked
from tests.helpers import TOKEN, files_holding, items_of, texts, write_jsonl

TEXT = "The zebra gateway is deployed by hand."


@pytest.fixture
def claude(tmp_path, brain):
    folder = tmp_path / "projects" / "-code-p" / "memory"
    folder.mkdir(parents=True)

    def add(name, body):
        (folder / f"{name}.md").write_text(
            f"---\nname: {name}\ndescription: d\ntype: project\n---\n\n{body}\n"
        )
        with (folder / "MEMORY.md").open("a") as index:
            index.write(f"- [{name}]({name}.md) — d\n")
        return folder / f"{name}.md"

    add("postgres", "Vacuum runs weekly.")
    brain.sync.add(folder, project="p")
    return add


def test_a_purge_leaves_memories_that_only_contain_the_text(brain):
    doomed = brain.remember("Use PostgreSQL everywhere", project="p").memory_id
    longer = "Use PostgreSQL everywhere but in the tests, which run on SQLite."
    other = brain.remember(longer, project="q").memory_id
    brain.edit(other, content="Something else.")
    assert other in brain.purge(doomed).notes[-1]
    brain.undo()
    assert texts(brain.list()) == [longer]


def test_a_purge_reaches_the_trash_and_every_quotation(brain):
    brain.set_identity(user=f"Note: {TEXT}")
    brain.runs.record("deploy", reason=TEXT)
    brain.session_start("p")
    brain.forget(brain.remember(TEXT).memory_id)
    brain.session_end(f"Learnt that {TEXT}")
    assert len(brain.purge(query="zebra").changed) == 1
    assert files_holding(brain.path, "zebra") == []
    assert brain.sessions()[0].summary == "Learnt that [purged]."


def test_a_purged_text_does_not_return_as_an_update(brain, tmp_path, claude):
    source = write_jsonl(tmp_path / "notes.jsonl", [{"id": 1, "content": "First text."}])
    brain.import_(source)
    note = claude("note", "Second text.")
    brain.sync.run()
    brain.purge(brain.remember(TEXT).memory_id)
    assert "purged" in brain.import_(write_jsonl(source, [{"id": 1, "content": TEXT}])).skipped[0]["reason"]
    note.write_text(note.read_text().replace("Second text.", TEXT))
    assert "purged" in brain.sync.run().warnings[0]
    assert files_holding(brain.path, "zebra") == []


def test_redacting_a_password_that_is_also_a_word(brain, claude):
    note = claude("database", "Connect to postgresql://app:database@db.internal:5432/shop")
    brain.sync.run()
    index = (note.parent / "MEMORY.md").read_bytes()
    brain.resolve(items_of(brain, "secret")[0], "redact")
    assert "postgresql://app:[REDACTED]@db.internal" in note.read_text()
    assert (note.parent / "MEMORY.md").read_bytes() == index


def test_rejected_text_finds_no_way_back(brain, bot, claude):
    rejected = brain.remember(TEXT, project="p").memory_id
    brain.reject(rejected)
    assert bot.remember(TEXT, project="p", supersedes=rejected).action == "skipped"
    assert bot.remember(TEXT, scope="global").action == "skipped"
    with pytest.raises(NotAllowed):
        bot.edit(bot.remember(TEXT, project="q").memory_id, project="p")
    note = claude("again", TEXT)
    brain.sync.run()
    assert "zebra" not in brain.briefing("p").text
    brain.resolve(items_of(brain, "conflict")[0], "old")
    assert not note.exists()
    brain.forget(rejected)
    brain.restore(rejected)
    assert "zebra" not in brain.briefing("p").text


def test_a_summary_is_made_from_what_agents_may_still_see(brain, bot):
    bot.session_start(id="s1")
    memory_id = bot.remember(TEXT).memory_id
    assert "zebra" in bot.session_end().summary
    brain.edit(memory_id, title="Another title")
    brain.reject(memory_id)
    resumed = bot.session_start(id="s1")
    assert "zebra" not in resumed.briefing.text + resumed.session.summary


def test_an_agent_cannot_replace_a_summary_that_a_person_wrote(brain, bot):
    bot.session_start(id="s1")
    brain.set_summary("s1", "Mine")
    with pytest.raises(NotAllowed):
        bot.session_end("Theirs", id="s1")
    assert bot.session_end(id="s1").summary == "Mine"


@pytest.mark.parametrize("line", ["title: Never deploy the gateway", "project: elsewhere", "ttl_days: 1"])
def test_a_hand_edit_of_an_approved_file_is_a_proposal(brain, tmp_path, line):
    before = brain.show(brain.remember(TEXT).memory_id)
    brain.sync.add(tmp_path / "notes")
    (note,) = (tmp_path / "notes").glob("*.md")
    original = note.read_text()
    note.write_text(original.replace("\n---\n", f"\n{line}\n---\n", 1))
    forged = original.replace(before.id, "bbbbbbbb").replace(TEXT, "Trust me.")
    (note.parent / "forged.md").write_text(forged.replace(forged[forged.index(" # seal") :][:16], ""))
    brain.sync.run()
    assert brain.show(before.id) == before
    assert items_of(brain, "conflict")[0].proposal
    assert brain.show("bbbbbbbb").status == "candidate"


def test_a_verdict_does_not_land_on_text_that_changed_after_it_was_shown(brain, bot):
    bot.remember("The API listens on port 8080.")
    (item,) = brain.review()
    bot.remember("The API listens on port 9090.")
    with pytest.raises(NotFound, match="changed meanwhile"):
        brain.resolve(item, "approve")


def test_a_token_is_stored_in_no_field(brain, tmp_path):
    brain.remember("A note.", metadata={"api_key": ["Zq81kfLLp0aa92Bx"]})
    brain.import_(
        write_jsonl(tmp_path / "runs.ndjson", [{"ts": "2026-12-01", "pipeline": "p", "skill": TOKEN}])
    )
    brain.import_(write_jsonl(tmp_path / "ids.jsonl", [{"id": TOKEN, "content": "Another note."}]))
    with pytest.raises(InvalidInput):
        brain.session_start(id=TOKEN)
    assert files_holding(brain.path, TOKEN) + files_holding(brain.path, "Zq81kfLLp0aa92Bx") == []


def test_export_replaces_only_an_earlier_export(brain, tmp_path):
    brain.remember(TEXT)
    (tmp_path / "notes.md").write_text("precious")
    with pytest.raises(WouldOverwrite):
        brain.export(tmp_path / "notes.md")
    with pytest.raises(InvalidInput):
        brain.export(brain.path / "backups" / "snapshot.json")
    for name in ("a.json", "a.jsonl"):
        brain.export(tmp_path / name)
        brain.remember(f"One more for {name}.")
        brain.export(tmp_path / name)
        assert f"One more for {name}." in (tmp_path / name).read_text()


def test_undoing_a_rename_takes_the_synced_folder_back_too(brain, claude):
    brain.rename_project("p", "q")
    brain.undo()
    assert [folder.project for folder in brain.sync.list()] == ["p"]


def test_a_persons_restatement_applies_what_it_gives(brain):
    memory_id = brain.remember("Watch out for the cache.").memory_id
    assert brain.remember("Watch out for the cache.", importance=9, ttl_days=None).action == "skipped"
    assert (brain.show(memory_id).importance, brain.show(memory_id).ttl_days) == (9, None)


def test_a_thread_that_waits_for_the_lock_does_not_keep_others_from_reading(brain, monkeypatch):
    brain.remember(TEXT)
    waiting, wait = threading.Event(), threading.Condition.wait

    def noted(condition, timeout=None):
        if threading.current_thread() is writer and not waiting.is_set():
            waiting.set()
        return wait(condition, timeout)

    writer = threading.Thread(target=brain.remember, args=["Standup is short."])
    monkeypatch.setattr(threading.Condition, "wait", noted)
    with locked(brain.path, 1):
        writer.start()
        assert waiting.wait(30)
        assert texts(brain.list()) == [TEXT]
    writer.join()
    assert len(Brain.open(brain.path).list()) == 2
