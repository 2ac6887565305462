import pytest

from tests.helpers import TOKEN, files_holding, items_of, posix_only, texts
from tests.sync.tools import OLD, OURS, THEIRS, contents, counts, disputes, file_of, reword, swap


def test_a_new_file_is_a_candidate_and_is_scanned(brain, claude):
    brain.remember("Always use tabs for indentation", project="shop-api")
    (claude / "tabs.md").write_text("Never use tabs for indentation\n")
    assert counts(brain.sync.run()) == {"added": 1}
    assert brain.list("never tabs")[0].status == "candidate"
    assert len(items_of(brain, "conflict")) == 1


def test_an_outside_edit_patches_a_candidate(brain, topic, mocks):
    swap(topic, OLD, THEIRS)
    assert counts(brain.sync.run()) == {"updated": 1}
    assert [version.content.split("\n")[0] for version in brain.history(mocks)] == [OLD, THEIRS]
    assert brain.undo().message == "Nothing to undo"


def test_an_outside_delete_archives_and_restore_brings_the_file_back(brain, claude, topic, mocks):
    before = contents(claude)
    topic.unlink()
    assert counts(brain.sync.run()) == {"archived": 1, "added": 1}
    assert "feedback_no_db_mocks.md" in items_of(brain, "stale")[0].reason
    assert (claude / "MEMORY.md").read_bytes() == before["MEMORY.md"]
    assert brain.restore(mocks).files == [str(topic)]
    assert contents(claude) == before


@pytest.mark.parametrize("approved", [False, True])
def test_a_deleted_file_that_comes_back_undoes_the_delete(brain, topic, mocks, approved):
    if approved:
        brain.approve(mocks)
    data = topic.read_bytes()
    topic.unlink()
    brain.sync.run()
    topic.write_bytes(data)
    brain.sync.run()
    assert (brain.show(mocks).state, disputes(brain), topic.read_bytes()) == ("active", [], data)


def test_a_renamed_file_is_the_same_memory(brain, claude, topic, mocks):
    brain.approve(mocks)
    moved = topic.rename(claude / "databases.md")
    assert counts(brain.sync.run()) == {}
    reword(brain, mocks, OLD, OURS)
    brain.sync.run()
    assert OURS in moved.read_text()
    assert not topic.exists()


def test_an_edit_here_keeps_the_other_keys_and_line_ends(brain, topic, mocks):
    swap(topic, "\n", "\r\n")
    topic.chmod(0o640)
    before, mode = topic.read_bytes(), topic.stat().st_mode
    reword(brain, mocks, OLD, OURS)
    assert topic.read_bytes() == before.replace(OLD.encode(), OURS.encode())
    assert topic.stat().st_mode == mode


@pytest.mark.parametrize("verb", ["forget", "reject", "archive"])
def test_retiring_removes_files_and_undo_brings_back_the_same_bytes(brain, claude, verb):
    before, ids = contents(claude), [memory.id for memory in brain.list()]
    for some in (ids[1:4], ids[4:], ids[:1]):
        assert len(getattr(brain, verb)(*some).files) == len(some) + 1
    assert contents(claude) == {"MEMORY.md": b""}
    assert (counts(brain.sync.run()), brain.sync.list()[0].files) == ({}, 0)
    for _ in range(3):
        brain.undo()
        brain.sync.run()
    assert contents(claude) == before


def test_our_layout_brings_back_the_same_bytes_too(brain, tmp_path):
    folder = tmp_path / "notes"
    brain.remember("The blog runs on Hugo")
    brain.sync.add(folder)
    (folder / "theme.md").write_bytes(b"The theme is vendored\r\n")
    brain.sync.run()
    before = contents(folder)
    brain.forget(query="is:live")
    assert list(folder.rglob("*.md")) == []
    brain.undo()
    assert contents(folder) == before | {".retired/.gitkeep": b""}


def test_undoing_a_remember_takes_its_file_away(brain, tmp_path):
    brain.sync.add(tmp_path / "notes")
    brain.remember("The blog runs on Hugo")
    brain.sync.run()
    before = contents(tmp_path / "notes")
    brain.undo()
    assert (counts(brain.sync.run()), contents(tmp_path / "notes")) == ({}, {})
    brain.redo()
    assert (counts(brain.sync.run()), contents(tmp_path / "notes")) == ({}, before)


def test_expiry_only_queues(brain, clock, topic, mocks):
    brain.edit(mocks, ttl_days=1, tier="episodic")
    clock.advance(days=400)
    assert counts(brain.sync.run()) == {}
    assert (brain.show(mocks).state, topic.exists()) == ("expired", True)


def test_what_supersedes_a_memory_takes_its_place(brain, claude, topic, mocks):
    before = contents(claude)
    new = brain.remember(OURS, project="shop-api", supersedes=mocks).memory_id
    assert not topic.exists()
    assert OURS in file_of(claude, new).read_text()
    brain.undo()
    brain.sync.run()
    assert contents(claude) == before


def test_the_copy_that_the_agent_loads_survives_a_merge(brain, claude):
    brain.remember("Invoices are numbered per country", project="shop-api")
    (claude / "invoices.md").write_text("Invoices are numbered per country\n")
    brain.sync.run()
    before = contents(claude)
    brain.resolve(items_of(brain, "duplicate")[0], "merge")
    assert contents(claude) == before
    assert [memory.source for memory in brain.list("invoices country")] == [str(claude / "invoices.md")]


def test_the_winner_of_a_verdict_reaches_the_folder_at_once(brain, claude):
    winner = brain.remember("Invoices are numbered per country", project="shop-api").memory_id
    (claude / "invoices.md").write_text("Invoices are numbered per country\n")
    brain.sync.run()
    before = contents(claude)
    brain.resolve(items_of(brain, "duplicate")[0], "old")
    assert file_of(claude, winner).exists()
    assert not (claude / "invoices.md").exists()
    brain.undo()
    brain.sync.run()
    assert contents(claude) == before


def test_a_refused_text_that_is_back_is_asked_about_and_its_name_can_be_used_again(brain, topic, mocks):
    data = topic.read_bytes()
    brain.reject(mocks)
    brain.sync.run()
    topic.write_bytes(data)
    assert counts(brain.sync.run()) == {"conflicts": 1}
    brain.resolve(disputes(brain)[0], "old")
    topic.write_text(THEIRS)
    assert counts(brain.sync.run()) == {"added": 1}
    brain.restore(mocks)
    brain.sync.run()
    assert (topic.read_text(), file_of(topic.parent, mocks).read_bytes()) == (THEIRS, data)


def test_a_hand_edit_of_an_approved_file_in_our_layout_is_a_proposal(brain, tmp_path):
    memory_id = brain.remember(OLD).memory_id
    brain.sync.add(tmp_path / "notes")
    swap(file_of(tmp_path / "notes", memory_id), OLD, THEIRS)
    assert counts(brain.sync.run()) == {"conflicts": 1}
    assert brain.show(memory_id).content == OLD


def test_a_file_cannot_approve_itself(brain, bot, tmp_path):
    memory_id = bot.remember(OLD).memory_id
    brain.sync.add(tmp_path / "notes")
    swap(file_of(tmp_path / "notes", memory_id), "status: candidate", "status: approved")
    brain.sync.run()
    assert brain.show(memory_id).status == "candidate"


def test_a_file_copied_as_a_template_is_a_new_candidate(brain, tmp_path):
    memory_id = brain.remember(OLD).memory_id
    brain.sync.add(folder := tmp_path / "notes")
    (folder / "a.md").write_text(file_of(folder, memory_id).read_text().replace(OLD, "The blog runs on Hugo"))
    assert counts(brain.sync.run()) == {"added": 1}
    assert texts(brain.list("status:candidate")) == ["The blog runs on Hugo"]
    assert texts(brain.list("status:approved")) == [OLD]


@pytest.mark.parametrize("verdict", ["old", "new", "both", "merge", "dismiss"])
def test_an_edit_on_both_sides_waits_for_a_verdict_that_can_be_undone(brain, claude, topic, mocks, verdict):
    swap(topic, OLD, THEIRS)
    disputed = contents(claude)
    reword(brain, mocks, OLD, OURS)
    assert counts(brain.sync.run()) == {}
    (item,) = disputes(brain)
    assert "the agent already sees" in item.reason
    assert (brain.show(mocks).content.split("\n")[0], contents(claude)) == (OURS, disputed)

    brain.resolve(item, verdict, "Either will do." if verdict == "merge" else None)
    kept, settled = {"new": THEIRS, "merge": "Either will do."}.get(verdict, OURS), contents(claude)
    assert brain.show(mocks).content.startswith(kept)
    assert kept in topic.read_text()
    assert bool(files_holding(claude, THEIRS)) == (verdict in ("new", "both"))
    assert brain.list("throwaway") or any(THEIRS in version.content for version in brain.history(mocks))
    assert (disputes(brain), counts(brain.sync.run())) == ([], {})

    brain.undo()
    brain.sync.run()
    assert (disputes(brain), contents(claude)) == ([item], disputed)
    brain.redo()
    brain.sync.run()
    assert (disputes(brain), contents(claude)) == ([], settled)


def test_an_outside_edit_of_an_approved_note_is_followed_and_can_be_put_back(brain, claude, topic, mocks):
    brain.approve(mocks)
    before = contents(claude)
    swap(topic, OLD, THEIRS)
    assert counts(brain.sync.run()) == {"updated": 1}
    assert brain.show(mocks).status == "candidate"
    (item,) = [item for item in brain.review() if item.memory_ids == (mocks,)]
    brain.resolve(item, "old")
    assert (brain.show(mocks).status, contents(claude)) == ("approved", before)


@pytest.mark.parametrize(("verdict", "state"), [("old", "trashed"), ("new", "active")])
def test_trashed_here_and_edited_there_is_a_conflict(brain, topic, mocks, verdict, state):
    swap(topic, OLD, THEIRS)
    assert "Review" in brain.forget(mocks).notes[0]
    brain.resolve(disputes(brain)[0], verdict)
    assert (brain.show(mocks).state, topic.exists()) == (state, verdict == "new")


def test_a_declined_edit_that_is_made_again_is_asked_about_again(brain, tmp_path):
    memory_id = brain.remember(OLD).memory_id
    brain.sync.add(tmp_path / "notes")
    topic = file_of(tmp_path / "notes", memory_id)
    for _ in range(2):
        swap(topic, OLD, THEIRS)
        assert counts(brain.sync.run()) == {"conflicts": 1}
        brain.resolve(disputes(brain)[0], "old")


def test_purge_reaches_files_index_lines_and_kept_copies(brain, claude, topic, mocks):
    trashed = brain.list("cents")[0].id
    brain.forget(trashed)
    brain.purge(mocks, trashed)
    for words in ("real database", "no_db_mocks", "integer cents", "integer_cents"):
        assert files_holding(claude, words) + files_holding(brain.path, words) == []
    assert len(brain._core.store.files) == brain.sync.list()[0].files == 6


def test_purge_names_what_it_cannot_reach(brain, claude, topic, mocks):
    away = claude.rename(claude.with_name("away"))
    assert f"Could not reach {topic}; remove it there yourself." in brain.purge(mocks).notes
    away.rename(claude)
    report = brain.sync.run()
    assert counts(report) == {}
    assert "was purged" in report.warnings[0]


@pytest.fixture
def leak(brain, claude):
    path = claude / "deploy.md"
    path.write_text(f"Deploy with the token {TOKEN} from the runner\n")
    with (claude / "MEMORY.md").open("a") as index:
        index.write(f"- [Deploy](deploy.md) — use {TOKEN}\n")
    brain.sync.run()
    return path


def test_a_secret_stays_in_the_file_until_a_person_redacts_it(brain, claude, leak):
    (item,) = items_of(brain, "secret")
    brain.approve(item.memory_ids[0])
    brain.sync.run()
    assert (files_holding(brain.path, TOKEN), TOKEN in leak.read_text()) == ([], True)
    assert brain.resolve(item, "redact").notes == []
    assert files_holding(claude, TOKEN) == []
    assert leak.read_text() == "Deploy with the token [REDACTED] from the runner\n"
    assert (items_of(brain, "secret"), disputes(brain)) == ([], [])


@posix_only
def test_a_secret_returns_with_its_file_and_is_kept_only_outside_the_store(brain, claude, leak):
    before = leak.read_bytes()
    (memory_id,) = brain.forget(query="deploy runner").changed
    brain.sync.run()
    kept = list((brain.path / "kept").iterdir())
    assert sorted(files_holding(brain.path, TOKEN)) == sorted(path.name for path in kept)
    assert [path.stat().st_mode & 0o077 for path in kept] == [0, 0]
    brain.undo()
    brain.sync.run()
    assert leak.read_bytes() == before
    brain.purge(memory_id)
    assert files_holding(brain.path, TOKEN) == files_holding(claude, TOKEN) == []


def test_an_index_line_follows_what_it_repeats_and_is_flagged_otherwise(brain, claude, mocks):
    text = brain.show(mocks).content.replace(OLD, OURS)
    assert "Check its line in MEMORY.md" in brain.edit_many(mocks, content=text).notes[0]
    before = (claude / "MEMORY.md").read_bytes()
    brain.edit(mocks, title="Tests run on staging")
    brain.sync.run()
    assert (claude / "MEMORY.md").read_bytes() == before.replace(
        b"Integration tests use a real database", b"Tests run on staging"
    )


def test_recall_rewrites_no_file(brain, bot, tmp_path):
    brain.remember(OLD)
    brain.sync.add(tmp_path / "notes")
    assert bot.recall("database")
    assert bot.remember(OLD).action == "skipped"
    assert counts(brain.sync.run()) == {}
