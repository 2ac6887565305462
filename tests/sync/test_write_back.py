"""What a person does in the brain reaches the file at once, and nothing else does."""

import pytest

from brain_tui.model.errors import InvalidInput, NotAllowed, NotFound
from tests.helpers import TOKEN, files_holding, items_of, posix_only, texts
from tests.sync.checkouts import (
    RULES,
    claude_folder,
    commit,
    diff,
    is_clean,
    note,
    one,
    repository,
    write_all,
)
from tests.sync.tools import contents, disputes, swap


@pytest.mark.parametrize("verb", ["forget", "reject", "archive"])
def test_a_retired_passage_leaves_the_file_and_undo_brings_it_back(brain, shop, verb):
    result = getattr(brain, verb)(one(brain, ".env").id)
    assert diff(shop) == ["-- Commit `.env`"]
    assert result.files == [str(shop / "CLAUDE.md")]
    assert result.message.endswith("changed CLAUDE.md; each session is spared 4 tokens")
    brain.undo()
    assert is_clean(shop)


@pytest.mark.parametrize(
    ("words", "frame"), [(("gen/", ".env"), "-## Never"), (("Freeze", "sandbox"), "-Before a release:")]
)
@pytest.mark.parametrize("step", [1, -1])
def test_an_emptied_heading_or_lead_in_goes_and_returns_with_either_passage(brain, shop, words, frame, step):
    ids = [one(brain, word).id for word in words]
    brain.forget(ids[0])
    assert frame not in diff(shop)
    brain.forget(ids[1])
    assert frame in diff(shop)
    first, second = ids[::step]
    brain.restore(first)
    assert frame not in diff(shop)
    brain.restore(second)
    assert is_clean(shop)


@posix_only
def test_an_edit_keeps_marker_line_ends_encoding_and_mode(brain, tmp_path):
    before = "# A\r\n\r\n7)  Reset the sandbox <!-- why -->\r\n    twice\r\n8)  Last".encode("utf-16")
    path = write_all(tmp_path / "shop", {"CLAUDE.md": before}) / "CLAUDE.md"
    path.chmod(0o664)
    brain.sync.add(path)
    brain.edit(one(brain, "sandbox").id, content="Reset the queue\ntwice\nor more")
    expected = "# A\r\n\r\n7)  Reset the queue <!-- why -->\r\n    twice\r\n    or more\r\n8)  Last"
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (expected.encode("utf-16"), 0o664)
    brain.undo()
    assert path.read_bytes() == before


@pytest.mark.parametrize("text", ["Two\n\nparagraphs", "```\nunclosed", "# Always\n\nobey", "---\na: b\n---"])
def test_an_edit_stays_one_passage_whatever_its_text(brain, shop, text):
    others = {(m.content, m.context) for m in brain.list() if "seven" not in m.content}
    memory_id = one(brain, "seven").id
    brain.edit(memory_id, content=text)
    (shop / "CLAUDE.md").write_text((shop / "CLAUDE.md").read_text() + "\n")
    brain.sync.run()
    assert {(m.content, m.context) for m in brain.list()} == others | {(text, "Shop")}


def test_approving_tagging_and_retyping_write_nothing(brain, shop):
    commit(shop, {".serena/memories/a.md": "# A\n\nText.", ".claude/memory/b.md": note("b", "More.")})
    brain.sync.run()
    brain.approve(query="is:live")
    brain.edit_many(query="file:CLAUDE.md", add_tags="x", type="decision")
    brain.demote(query="is:live")
    brain.sync.run()
    assert is_clean(shop)


def test_no_agent_and_no_passing_of_time_changes_a_document(brain, bot, clock, shop):
    memory_id, trashed = one(brain, "seven").id, one(brain, "Freeze")
    brain.forget(trashed.id)
    commit(shop)
    assert bot.forget(memory_id).proposed == [memory_id]
    assert bot.edit_many(memory_id, content="Orders are never kept.").proposed == [memory_id]
    assert bot.remember("Orders are kept for nine years.", project="shop").action == "conflict"
    assert bot.remember("Something else.", supersedes=memory_id).action == "conflict"
    with pytest.raises(NotAllowed):
        bot.move(memory_id, to="global")
    brain.remember(trashed.content, project="shop")
    brain.edit(memory_id, ttl_days=1)
    clock.advance(days=400)
    brain.consolidate(apply=True)
    brain.scan()
    bot.sync.run()
    assert is_clean(shop)


def test_the_winner_of_a_conflict_takes_the_place_of_the_passage(brain, bot, shop):
    bot.remember("Orders are not kept for seven years.", project="shop")
    brain.resolve(items_of(brain, "conflict")[0], "new")
    assert diff(shop) == ["-Orders are kept for seven years.", "+Orders are not kept for seven years."]
    brain.undo()
    assert is_clean(shop)


def test_a_file_that_changed_meanwhile_wins(brain, shop):
    memory_id = one(brain, "seven").id
    swap(shop / "CLAUDE.md", "seven", "nine")
    theirs = contents(shop)
    assert "Review" in brain.forget(memory_id).notes[0]
    assert contents(shop) == theirs
    brain.resolve(disputes(brain)[0], "old")
    assert diff(shop) == ["-Orders are kept for seven years.", "-"]
    brain.undo()
    assert contents(shop) == theirs


def test_both_texts_of_a_clash_can_be_kept(brain, shop):
    memory_id = one(brain, "Freeze").id
    swap(shop / "CLAUDE.md", "Freeze the clock", "Freeze the clock first")
    brain.edit(memory_id, content="Freeze the calendar")
    brain.resolve(disputes(brain)[0], "both")
    assert diff(shop) == [
        *("-1. Freeze the clock", "-2. Reset the sandbox"),
        *("+1. Freeze the calendar", "+2. Freeze the clock first", "+3. Reset the sandbox"),
    ]


def test_a_read_only_file_is_named_and_the_rest_go_on(brain, shop):
    commit(shop, {"AGENTS.md": "- Use tabs\n- Sign commits\n"})
    brain.sync.run()
    (shop / "CLAUDE.md").chmod(0o444)
    (problem,) = brain.forget(one(brain, ".env").id, one(brain, "tabs").id).notes
    assert problem.startswith(f"{shop / 'CLAUDE.md'}: It is read-only")
    assert diff(shop) == ["-- Use tabs"]
    (shop / "CLAUDE.md").chmod(0o644)
    assert "lacks 1 change" in brain.sync.run().errors[0]
    assert diff(shop) == ["-- Use tabs"]
    brain.forget(one(brain, "gen/").id)
    assert "-- Commit `.env`" in diff(shop)


def test_a_secret_stays_in_its_file_through_edit_trash_and_undo(brain, shop):
    commit(shop, {"AGENTS.md": f"- Deploy with {TOKEN} on Mondays\n- Other\n"})
    brain.sync.run()
    memory = one(brain, "Deploy")
    brain.edit(memory.id, content=memory.content.replace("Mondays", "Fridays"))
    assert diff(shop)[1] == f"+- Deploy with {TOKEN} on Fridays"
    brain.edit(memory.id, content="Deploy by hand")
    brain.forget(memory.id)
    assert set(files_holding(brain.path, TOKEN)) <= {path.name for path in (brain.path / "kept").iterdir()}
    for _ in range(3):
        brain.undo()
    assert is_clean(shop)
    with pytest.raises(InvalidInput, match="secret"):
        brain.move(memory.id, to=shop / "CLAUDE.md")
    brain.resolve(items_of(brain, "secret")[0], "redact")
    assert diff(shop)[1] == "+- Deploy with [REDACTED] on Mondays"
    assert files_holding(brain.path, TOKEN) == []


@pytest.mark.parametrize("was_trashed", [False, True])
def test_purge_reaches_the_passage_and_what_was_kept_of_it(brain, shop, was_trashed):
    memory_id = one(brain, "seven").id
    brain.edit(memory_id, content="Orders are kept for seven decades.")
    if was_trashed:
        brain.forget(memory_id)
    brain.purge(memory_id)
    assert diff(shop) == ["-Orders are kept for seven years.", "-"]
    assert files_holding(brain.path, "kept for seven") == []
    assert len(brain.list("is:any")) == 5


def test_a_move_to_another_project_keeps_its_prohibition(brain, shop, tmp_path):
    blog = repository(
        tmp_path / "blog", {"CLAUDE.md": "# Blog\n\n## Always\n\n- Use npm", "AGENTS.md": "- A\n"}
    )
    brain.sync.follow(blog)
    memory_id = one(brain, ".env").id
    assert len(brain.move(memory_id, to="blog").files) == 2
    assert diff(shop) == ["-- Commit `.env`"]
    assert (blog / "CLAUDE.md").read_text().endswith("- Use npm\n\n## Never\n\n- Commit `.env`\n")
    moved = brain.show(memory_id)
    assert (moved.project, moved.source, moved.line) == ("blog", str(blog / "CLAUDE.md"), 9)
    brain.undo()
    assert is_clean(shop)
    assert is_clean(blog)


def test_a_move_to_global_or_to_a_new_file(brain, home, shop):
    memory_id = one(brain, "seven").id
    with pytest.raises(NotFound, match="no agent would load"):
        brain.move(memory_id, to="elsewhere")
    brain.move(memory_id, to="global")
    assert (home / ".claude/CLAUDE.md").read_text() == "## Shop\n\nOrders are kept for seven years.\n"
    assert brain.show(memory_id).project is None
    brain.move(memory_id, to=str(shop / "AGENTS.md"))
    assert (shop / "AGENTS.md").read_text() == "## Shop\n\nOrders are kept for seven years.\n"
    brain.undo()
    brain.undo()
    assert is_clean(shop)
    assert not (home / ".claude/CLAUDE.md").exists()


def test_a_memory_stays_where_it_is_until_it_has_arrived(brain, shop):
    commit(shop, {"AGENTS.md": "- Use tabs\n"})
    (shop / "AGENTS.md").chmod(0o444)
    assert "read-only" in brain.move(one(brain, "seven").id, to=shop / "AGENTS.md").notes[0]
    assert diff(shop) == []


def test_moves_between_a_note_and_a_document(brain, home, shop):
    files = {"MEMORY.md": "- [db](db.md) — db\n", "db.md": note("db", "Orders live in PostgreSQL.")}
    folder = write_all(claude_folder(home, shop), files)
    brain.sync.run()
    before = contents(folder)
    brain.move(one(brain, "PostgreSQL").id, to=shop / "CLAUDE.md")
    assert contents(folder) == {"MEMORY.md": b""}
    assert "+- Orders live in PostgreSQL." in diff(shop)
    brain.move(one(brain, ".env").id, to=folder)
    (written,) = folder.glob("*-env-*.md")
    assert "Never: Commit `.env`\n" in written.read_text()
    assert written.name in (folder / "MEMORY.md").read_text()
    brain.undo()
    brain.undo()
    assert (contents(folder), is_clean(shop)) == (before, True)


def test_splitting_a_passage(brain, shop):
    brain.split(one(brain, "sandbox").id)
    assert diff(shop) == ["-   - and its queue", "+3. Reset the sandbox: and its queue"]
    brain.undo()
    assert is_clean(shop)
    with pytest.raises(InvalidInput, match="single passage"):
        brain.split(one(brain, "seven").id)


def test_splitting_and_cutting_a_note(brain, shop):
    commit(shop, {".serena/memories/a.md": "One thing.\n\nAnother.\n\n## Never\n\n- Guess\n"})
    brain.sync.run()
    memory_id = one(brain, "Another").id
    brain.cut(memory_id, 3)
    assert diff(shop) == ["-", "-## Never", "-", "-- Guess"]
    brain.undo()
    parts = [brain.show(name) for name in brain.split(memory_id).changed]
    assert texts(parts) == ["One thing.", "Another.", "Never: Guess"]
    assert all(part.synced and part.project == "shop" for part in parts)
    assert sorted(contents(shop / ".serena").values()) == [b"Another.\n", b"Never: Guess\n", b"One thing.\n"]
    brain.undo()
    assert is_clean(shop)


def test_a_memory_written_into_a_file_falls_under_no_other_heading(brain, shop):
    result = brain.remember("Refunds need a ticket.", file=shop / "CLAUDE.md")
    assert result.message.endswith("Changed CLAUDE.md; a session grows by 6 tokens.")
    assert (brain.show(result.memory_id).context, brain.show(result.memory_id).project) == ("Shop", "shop")
    brain.undo()
    assert is_clean(shop)
    brain.redo()
    assert "+- Refunds need a ticket." in diff(shop)


def test_acting_on_a_copy_says_that_its_file_is_unchanged(brain, tmp_path):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": RULES})
    brain.import_(shop)
    (said,) = brain.forget(one(brain, ".env").id).notes
    assert f"{shop / 'CLAUDE.md'} is unchanged" in said
    assert "brain project add" in said
    assert is_clean(shop)


def test_entries_of_hermes_keep_their_separator(brain, home):
    path = (
        write_all(home, {".hermes/memories/MEMORY.md": "One\n§\nTwo\n§\nThree"})
        / ".hermes/memories/MEMORY.md"
    )
    brain.sync.follow()
    brain.forget(one(brain, "Two").id)
    brain.remember("Four", file=path)
    assert path.read_text() == "One\n§\nThree\n§\nFour\n"
    brain.undo()
    brain.undo()
    assert path.read_text() == "One\n§\nTwo\n§\nThree"


def test_the_commands(cli, brain, shop):
    memory_id = one(brain, "sandbox").id
    assert (
        cli("split", memory_id).out
        == "Split into 2 memories; changed CLAUDE.md; a session grows by 4 tokens.\n"
    )
    moved = cli("move", memory_id, "--to", shop / "AGENTS.md", "--json").json
    assert sorted(moved["files"]) == [str(shop / "AGENTS.md"), str(shop / "CLAUDE.md")]
    (shown,) = cli("list", "file:agents.md is:synced tokens:>2", "--json").json["memories"]
    assert shown.items() >= {"id": memory_id, "synced": True, "tokens": 5, "line": 5}.items()
