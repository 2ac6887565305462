"""Following checkouts. The file is the truth, and the memories follow it."""

import shutil

import pytest

from brain_tui.model.errors import InvalidInput, NotFound
from tests.helpers import items_of, texts
from tests.sync.checkouts import (
    RULES,
    claude_folder,
    commit,
    diff,
    git,
    is_clean,
    note,
    one,
    repository,
    write_all,
)
from tests.sync.tools import contents, counts, disputes, swap


def standing(brain):
    return {m.id: (m.content, m.status, m.state, m.context) for m in brain.list("is:any")}


def test_following_changes_no_file_and_what_is_committed_is_the_starting_point(brain, shop):
    assert is_clean(shop)
    memory = one(brain, ".env")
    assert (memory.title, memory.context, memory.line) == ("Commit .env", "Shop › Never", 8)
    assert (memory.project, memory.tier, memory.synced, memory.created.year) == (
        "shop",
        "semantic",
        True,
        2025,
    )
    assert brain.review() == [] and len(brain.list("status:reviewed")) == 6
    assert counts(brain.sync.run()) == {}


def test_stores_that_appear_later_are_synced_but_not_ignored_folders(brain, home, shop):
    write_all(shop, {"api/AGENTS.md": "- Use tabs\n", ".gitignore": "dist/\n", "dist/CLAUDE.md": "- Built\n"})
    write_all(claude_folder(home, shop), {"db.md": note("db", "Orders live in PostgreSQL.")})
    write_all(home, {".claude/CLAUDE.md": "- Be brief\n"})
    write_all(claude_folder(home, home / "workspace"), {"x.md": note("x", "Another project's.")})
    assert counts(brain.sync.run()) == {"added": 3}
    found = [one(brain, words) for words in ("tabs", "PostgreSQL", "brief")]
    assert [(m.project, m.scope) for m in found] == [("shop", "api"), ("shop", None), (None, None)]


def test_a_linked_or_imported_file_counts_once(brain, tmp_path):
    shop = repository(
        tmp_path / "shop", {"AGENTS.md": "@docs/more.md\n\n- Use tabs\n", "docs/more.md": "- More\n"}
    )
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    brain.sync.follow(shop)
    assert sorted(texts(brain.list())) == ["@docs/more.md", "More", "Use tabs"]
    brain.forget(one(brain, "tabs").id)
    assert (shop / "CLAUDE.md").is_symlink()
    assert (shop / "AGENTS.md").read_text() == "@docs/more.md\n"


def test_a_worktree_is_another_checkout_of_its_project(brain, shop, tmp_path):
    git(shop, "worktree", "add", "-q", tmp_path / "fix-login")
    assert counts(brain.sync.follow(tmp_path / "fix-login")) == {"added": 6}
    assert brain.review() == [item for item in brain.review() if item.kind == "candidate"]
    assert brain.sync.followed() == ["global", "shop"]
    assert brain.acting(folder=tmp_path / "fix-login").working_project() == "shop"


def test_discovery_can_leave_out_what_is_followed(brain, home, shop, tmp_path):
    web = repository(tmp_path / "web", {"CLAUDE.md": "- Use tabs\n"})
    for top in (shop, web):
        write_all(claude_folder(home, top), {"db.md": note("db", f"{top.name} uses PostgreSQL.")})
    write_all(home, {".claude/CLAUDE.md": "- Be brief\n"})
    assert {one.name: one.followed for one in brain.discover_projects()} == {
        "shop": True,
        "web": False,
        None: True,
    }
    assert [one.name for one in brain.discover_projects(only_new=True)] == ["web"]


def test_an_edited_passage_is_a_candidate_again_and_one_verdict_puts_the_old_text_back(brain, shop):
    brain.approve(query="is:live")
    memory_id = one(brain, "seven").id
    swap(shop / "CLAUDE.md", "seven", "nine")
    assert counts(brain.sync.run()) == {"updated": 1}
    assert [version.content[20:25] for version in brain.history(memory_id)] == ["seven", "nine "]
    (item,) = brain.review()
    assert (item.kind, item.memory_ids) == ("candidate", (memory_id,))
    brain.resolve(item, "old")
    assert is_clean(shop)
    assert brain.show(memory_id).status == "approved"


def test_wrapping_anew_takes_no_approval_away_but_a_heading_that_forbids_does(brain, shop):
    brain.approve(query="is:live")
    swap(shop / "CLAUDE.md", "kept for", "kept\nfor")
    swap(shop / "CLAUDE.md", "## Never", "## Always")
    brain.sync.run()
    assert sorted(texts(brain.list("status:candidate"))) == ["Commit `.env`", "Edit files under `gen/`"]


def test_a_moved_passage_and_a_renamed_heading_or_file_are_the_same_memories(brain, shop):
    commit(shop, {"AGENTS.md": "- Use tabs\n"})
    brain.sync.run()
    brain.approve(query="is:live")
    ids = set(standing(brain))
    swap(shop / "CLAUDE.md", "## Testing", "## Tests")
    swap(shop / "CLAUDE.md", "Orders are kept for seven years.\n\n", "")
    write_all(shop, {"AGENTS.md": "Orders are kept for seven years.\n"})
    (shop / "CLAUDE.md").write_text("- Use tabs\n\n" + (shop / "CLAUDE.md").read_text())
    brain.sync.run()
    (shop / "CLAUDE.md").rename(shop / "GEMINI.md")
    brain.sync.run()
    assert {memory.id for memory in brain.list("status:approved")} == ids == set(standing(brain))
    assert (one(brain, "make test").context, one(brain, "tabs").source) == (
        "Shop › Tests",
        str(shop / "GEMINI.md"),
    )


def test_switching_branches_writes_nothing_asks_nothing_and_keeps_the_verdicts(brain, shop):
    notes = {
        ".claude/memory/db.md": note("db", "Orders live in PostgreSQL."),
        ".claude/memory/MEMORY.md": "- [db](db.md)\n\nShip on Tuesdays.\n",
    }
    commit(shop, notes)
    brain.sync.run()
    brain.approve(query="is:live")
    brain.forget(one(brain, "gen/").id)
    commit(shop)
    before = standing(brain)
    git(shop, "switch", "-qc", "other")
    shutil.rmtree(shop / ".claude")
    commit(shop, {"CLAUDE.md": "# Shop\n\nOrders are kept for nine years.\n\n- Use bun\n"})
    for _ in range(2):
        git(shop, "switch", "-q", "other")
        assert counts(brain.sync.run()).keys() <= {"added", "updated", "archived"}
        assert sorted(texts(brain.list())) == ["Orders are kept for nine years.", "Use bun"]
        assert ({item.kind for item in brain.review()}, is_clean(shop)) == ({"candidate"}, True)
        git(shop, "switch", "-q", "main")
        assert counts(brain.sync.run()).keys() <= {"updated", "archived"}
        assert (standing(brain).items() >= before.items(), brain.review(), is_clean(shop)) == (True, [], True)
    assert len(brain.history(one(brain, "seven").id)) == 2
    brain.undo()
    assert diff(shop) == ["+- Edit files under `gen/`"]


@pytest.mark.parametrize("words", [".env", "PostgreSQL"])
@pytest.mark.parametrize("verb", ["reject", "forget", "archive"])
def test_a_retired_text_that_is_back_is_asked_about_and_the_file_left_alone(brain, shop, words, verb):
    commit(shop, {".serena/memories/db.md": "Orders live in PostgreSQL.\n"})
    brain.sync.run()
    memory_id = one(brain, words).id
    getattr(brain, verb)(memory_id)
    pruned = contents(shop)
    git(shop, "stash", "-q")
    assert counts(brain.sync.run()) == {"conflicts": 1}
    assert (is_clean(shop), brain.show(memory_id).in_use) == (True, False)
    (item,) = disputes(brain)
    assert item.verdicts == ("old", "new")
    brain.resolve(item, "old")
    assert contents(shop) == pruned
    brain.undo()
    brain.resolve(disputes(brain)[0], "new")
    assert (is_clean(shop), brain.show(memory_id).status, disputes(brain)) == (True, "approved", [])


def test_the_question_lapses_when_the_text_goes_again(brain, shop):
    brain.reject(one(brain, ".env").id)
    git(shop, "stash", "-q")
    brain.sync.run()
    git(shop, "stash", "pop", "-q")
    assert (counts(brain.sync.run()), disputes(brain)) == ({}, [])


def test_an_edit_that_git_took_back_is_not_lost_silently(brain, shop):
    brain.edit(one(brain, "seven").id, content="Orders are kept for ten years.")
    git(shop, "stash", "-q")
    brain.sync.run()
    (item,) = [item for item in items_of(brain, "candidate") if "old" in item.verdicts]
    brain.resolve(item, "old")
    assert diff(shop)[1] == "+Orders are kept for ten years."


def test_a_passage_returns_under_its_heading_after_the_file_was_rewritten(brain, shop):
    memory_id = one(brain, ".env").id
    brain.forget(memory_id)
    write_all(shop, {"CLAUDE.md": "# Shop\n\n## Always\n\n- Be kind\n- Be brief\n- Be exact\n- Be calm\n"})
    brain.restore(memory_id)
    assert (shop / "CLAUDE.md").read_text().endswith("- Be calm\n\n## Never\n\n- Commit `.env`\n")


@pytest.mark.parametrize("data", [b"\0\1\2", b"<<<<<<< a\n- One\n=======\n- Two\n>>>>>>> b\n"])
def test_a_file_that_cannot_be_read_is_named_and_nothing_is_concluded(brain, shop, data):
    write_all(shop, {"CLAUDE.md": data, "AGENTS.md": "- Use tabs\n"})
    for _ in range(2):
        (error,) = brain.sync.run().errors
        assert error.startswith(f"{shop / 'CLAUDE.md'}: It ")
    assert len(brain.list()) == 7


def test_a_checkout_that_is_missing_archives_nothing(brain, shop, tmp_path):
    shop.rename(tmp_path / "away")
    (error,) = brain.sync.run().errors
    assert f"{shop} is missing" in error
    assert len(brain.list()) == 6


def test_stopping_or_undoing_leaves_files_and_memories_and_following_again_adopts_them(brain, shop):
    brain.undo()
    assert (counts(brain.sync.run()), brain.sync.list(), len(brain.list())) == ({}, [], 6)
    brain.sync.follow(shop)
    brain.approve(one(brain, "seven").id)
    brain.forget(one(brain, ".env").id)
    before = standing(brain), contents(shop)
    with pytest.raises(InvalidInput, match="project remove shop"):
        brain.sync.remove(shop / "CLAUDE.md")
    brain.sync.unfollow("shop")
    with pytest.raises(NotFound):
        brain.sync.unfollow("shop")
    assert (counts(brain.sync.follow(shop)), standing(brain), contents(shop)) == ({}, *before)


def test_following_adopts_an_imported_copy_and_writes_nothing(brain, tmp_path):
    shop = repository(
        tmp_path / "shop", {"CLAUDE.md": RULES, ".serena/memories/db.md": "Orders live in PostgreSQL.\n"}
    )
    brain.import_(shop)
    brain.approve(one(brain, "seven").id)
    brain.forget(one(brain, ".env").id, one(brain, "PostgreSQL").id)
    brain.edit(one(brain, "Freeze").id, content="Freeze the calendar")
    before = standing(brain)
    assert counts(brain.sync.follow(shop)) == {"conflicts": 3}
    assert (standing(brain), is_clean(shop)) == (before, True)


def test_importing_an_edited_document_again_follows_it_without_writing(brain, tmp_path):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": RULES})
    brain.import_(shop, approve=True)
    before = standing(brain)
    commit(shop, {"CLAUDE.md": RULES.replace("seven", "nine").replace("- Commit `.env`\n", "")})
    report = brain.import_(shop)
    assert (report.imported, report.updated, report.archived, report.unchanged) == (0, 1, 1, 4)
    assert (one(brain, "nine").status, one(brain, ".env").state) == ("candidate", "archived")
    commit(shop, {"CLAUDE.md": RULES})
    brain.import_(shop)
    assert standing(brain) == before


def test_context_goes_wherever_the_text_goes(brain, bot, shop, tmp_path):
    line = 'under "Shop › Never": "Commit `.env`"'
    assert line in brain.briefing("shop").text
    assert line not in brain.briefing("shop", client="claude-code").text
    assert bot.recall_view("commit env", project="shop")["results"][0]["context"] == "Shop › Never"
    assert len(brain.list("never")) == 2
    for format in ("claude-memory", "wicked-brain", "markdown", "jsonl"):
        brain.export(path := tmp_path / format, format=format, query="env")
        files = contents(path).values() if path.is_dir() else [path.read_bytes()]
        assert all(b"Never" in data for data in files if b".env" in data)
    assert bot.remember("Commit `.env`", project="shop").action == "conflict"


def test_the_project_commands(cli, brain, home, tmp_path, monkeypatch):
    shop, blog = (
        repository(tmp_path / name, {"CLAUDE.md": f"- About the {name}\n"}) for name in ("shop", "blog")
    )
    claude_folder(home, blog).mkdir(parents=True)
    monkeypatch.chdir(shop)
    assert cli("project", "add").out == "Following shop and your own files. Synced: 1 memory added.\n"
    assert cli("project", "add", "--all", "--json").json["added"] == 1
    assert cli("project", "remove", "shop", "--json").json["errors"] == []
    listed = cli("project", "list", "--json").json["projects"]
    assert [(p["name"], p["path"], p["followed"]) for p in listed] == [
        ("blog", str(blog), True),
        ("shop", str(shop), False),
    ]
    assert "is not a folder" in cli("project", "add", shop / "CLAUDE.md").err
