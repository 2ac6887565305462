"""A project is a repository, and a file belongs to one checkout."""

from pathlib import Path

import pytest

from brain_tui import Brain
from brain_tui.model.errors import InvalidInput
from tests.helpers import TOKEN, items_of, remove_tree, texts
from tests.sync.checkouts import RULES, claude_folder, diff, git, is_clean, note, one, repository, write_all


def api(home, owner, has_remote):
    folder = repository(home / owner / "api", {"README.md": owner})
    if has_remote:
        git(folder, "remote", "add", "origin", f"https://example.com/{owner}/api.git")
    return folder


@pytest.mark.parametrize("has_remote", [True, False])
def test_two_repositories_of_one_name_are_two_projects(brain, home, has_remote):
    ours, theirs = api(home, "work", has_remote), api(home, "oss", has_remote)
    write_all(claude_folder(home, ours), {"deal.md": note("deal", "The Zebracorp deal ends in March.")})
    brain.sync.follow(ours)
    stranger = brain.acting(agent="bot", folder=theirs)
    assert "Zebracorp" not in stranger.session_start().briefing.text
    assert stranger.recall("Zebracorp deal") == []
    assert "Zebracorp" in brain.acting(agent="bot", folder=ours).session_start().briefing.text
    brain.sync.follow(theirs)
    assert brain.checkouts() == {"api": str(ours), "oss-api": str(theirs)}


@pytest.fixture(params=["clone", "worktree"])
def second(request, brain, shop, tmp_path):
    """Another followed checkout of the shop."""
    folder = tmp_path / "elsewhere" / "copy"
    git(shop, *(("clone", shop) if request.param == "clone" else ("worktree", "add")), "-q", folder)
    assert not brain.sync.follow(folder).errors
    return folder


def test_checkouts_of_one_repository_are_one_project_without_duplicates(brain, second):
    assert {memory.project for memory in brain.list()} == {"shop"}
    assert {item.kind for item in brain.scan()} <= {"candidate"}
    assert len(brain.acting(agent="bot", folder=second).recall("seven years")) == 1
    assert brain.acting(folder=second).briefing("shop").text.count("seven years") == 1


def test_a_verdict_names_a_checkout_that_the_person_does_not_stand_in(brain, shop, second):
    (theirs,) = [memory for memory in brain.list("seven") if memory.source.startswith(str(shop))]
    assert "changed shop/CLAUDE.md" in brain.acting(folder=second).forget(theirs.id).message
    assert (is_clean(shop), is_clean(second)) == (False, True)


def test_a_receipt_tells_files_of_one_name_apart(brain, shop, second):
    assert "changed shop/CLAUDE.md, CLAUDE.md" in brain.acting(folder=second).forget(query="seven").message


def test_each_file_is_checked_against_its_own_checkout(brain, tmp_path):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": "- Rates are in `src/tax.py`.\n", "src/tax.py": "a"})
    git(shop, "worktree", "add", "-q", other := tmp_path / "other")
    git(other, "rm", "-q", "src/tax.py")
    git(other, "commit", "-qm", "gone", date="2025-04-01T12:00:00Z")
    brain.sync.follow(shop, other)
    (item,) = items_of(brain, "stale")
    assert [brain.show(name).source for name in item.memory_ids] == [str(other / "CLAUDE.md")]


@pytest.mark.parametrize("is_added_again", [True, False])
def test_a_checkout_that_has_moved_is_the_same_checkout(brain, shop, tmp_path, is_added_again):
    brain.approve(query="is:live")
    brain.forget(one(brain, ".env").id)
    before = {(memory.id, memory.status) for memory in brain.list("is:any")}
    moved = shop.rename(tmp_path / "renamed")
    there = brain.acting(folder=moved)
    assert not (there.sync.follow(moved) if is_added_again else there.sync.run()).errors
    assert {(memory.id, memory.status) for memory in brain.list("is:any")} == before
    assert (brain.checkouts(), diff(moved)) == ({"shop": str(moved)}, ["-- Commit `.env`"])
    brain.undo()
    assert (moved / "CLAUDE.md").read_text() == RULES


@pytest.mark.parametrize("linked", [".claude/CLAUDE.md", ".claude"])
def test_a_file_that_is_linked_from_dotfiles_stays_the_users_own(brain, home, linked):
    dotfiles = repository(home / "dotfiles", {"claude/.claude/CLAUDE.md": "- Answer in British English.\n"})
    (home / linked).parent.mkdir(exist_ok=True)
    (home / linked).symlink_to(dotfiles / "claude" / linked)
    brain.sync.follow(dotfiles)
    assert [(memory.project, memory.scope) for memory in brain.list()] == [(None, None)]


@pytest.mark.parametrize("way", ["follow", "import"])
def test_links_and_imports_of_a_clone_reach_nothing_outside_it(brain, home, way):
    notes = write_all(
        home / "notes", {"a.md": "- Zebra\n", "b.md": "- Zebra too\n", "diary/c.md": "Zebra.\n"}
    )
    clone = write_all(home / "lib", {"CLAUDE.local.md": "@~/notes/b.md\n", "CLAUDE.md": "@../notes/a.md\n"})
    (clone / "AGENTS.md").symlink_to(notes / "a.md")
    (clone / "memory-bank").symlink_to(notes / "diary")
    repository(clone, {})
    brain.sync.follow(clone) if way == "follow" else brain.import_(clone)
    assert sorted(texts(brain.list())) == ["@../notes/a.md", "@~/notes/b.md"]


@pytest.mark.parametrize("has_remote", [True, False])
def test_another_repository_at_the_same_path_is_another_project(brain, home, has_remote):
    top = write_all(api(home, "work", has_remote), {"CLAUDE.md": "- Use pnpm.\n- Sign.\n"})
    brain.sync.follow(top)
    brain.acting(agent="bot", folder=top).remember("The Zebracorp deal ends in March.")
    brain.forget(one(brain, "pnpm").id)
    old = top.rename(home / "old")
    write_all(api(home, "oss", has_remote).rename(top), {"CLAUDE.md": "- Use tabs.\n"})
    with Brain.open(brain.path) as again:
        assert "is no longer api" in again.undo().notes[0]
        assert again.acting(agent="bot", folder=top).recall("Zebracorp deal") == []
        again.sync.follow(old, top)
        assert (top / "CLAUDE.md").read_text() == "- Use tabs.\n"
        projects = {words: one(again, words).project for words in ("pnpm", "Sign", "tabs")}
    assert projects == {"pnpm": "api", "Sign": "api", "tabs": "work-api"}


def test_undo_does_not_bring_back_a_checkout_that_was_deleted(brain, second):
    brain.forget(next(m.id for m in brain.list("seven") if m.source.startswith(str(second))))
    remove_tree(second)
    assert "Its checkout is missing" in brain.undo().notes[0]
    brain.restore(query="is:archived")
    assert not second.exists()


def test_undo_in_a_checkout_that_has_moved_writes_there(brain, shop, tmp_path):
    brain.forget(one(brain, ".env").id)
    moved = shop.rename(tmp_path / "renamed")
    brain.acting(folder=moved).undo()
    assert is_clean(moved)


def test_a_redaction_names_another_checkout_that_holds_the_secret(brain, shop, second):
    for top in (shop, second):
        write_all(top, {"AGENTS.md": f"- Deploy with {TOKEN}\n"})
    brain.sync.run()
    (said,) = brain.resolve(items_of(brain, "secret")[0], "redact").notes
    assert TOKEN in Path(said.partition(" has that text too")[0]).read_text()


def test_a_move_is_not_undone_while_its_checkout_is_missing(brain, home, shop, tmp_path):
    brain.move(one(brain, "seven").id, to="global")
    moved = shop.rename(tmp_path / "renamed")
    with pytest.raises(InvalidInput, match="checkout is missing"):
        brain.undo()
    assert "seven" in (home / ".claude/CLAUDE.md").read_text()
    brain.sync.follow(moved)
    brain.undo()
    assert is_clean(moved)


@pytest.mark.parametrize(
    "commands",
    [["remote rename origin upstream", "remote add origin https://h.test/{}"], ["remote remove origin"]],
)
def test_two_projects_from_one_starter_stay_apart(brain, tmp_path, commands):
    starter = repository(tmp_path / "starter", {"CLAUDE.md": "- Cents.\n"})
    for name in ("acme", "globex"):
        git(tmp_path, "clone", "-q", starter, name)
        git(tmp_path / name, "remote", "set-url", "origin", "https://h.test/starter")
        for command in commands if name == "globex" or commands[1:] else ():
            git(tmp_path / name, *command.format(name).split())
        brain.sync.follow(tmp_path / name)
    assert [project["name"] for project in brain.projects()] == ["acme", "globex"]


def test_a_followed_clone_becomes_a_project_when_it_gets_a_remote_of_its_own(brain, tmp_path):
    brain.sync.follow(starter := repository(tmp_path / "starter", {"CLAUDE.md": "- Cents.\n"}))
    git(tmp_path, "clone", "-q", starter, "acme")
    brain.sync.follow(acme := tmp_path / "acme")
    git(acme, "remote", "set-url", "origin", "https://h.test/acme")
    brain.acting(folder=acme).sync.run()
    brain.forget(query="project:starter")
    assert ((starter / "CLAUDE.md").read_text(), (acme / "CLAUDE.md").read_text()) == ("", "- Cents.\n")
