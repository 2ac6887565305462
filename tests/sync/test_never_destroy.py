"""No step of ours costs a user a file, a line or a byte."""

import os
import shutil

import pytest

from brain_tui.sync import writing
from tests.helpers import TOKEN, items_of, posix_only
from tests.sync.checkouts import commit, git, note, one, repository, write_all
from tests.sync.tools import contents, disputes, swap

INDEX = "- [db](db.md) — orders\n- [logs](logs.md) — logs\n"


@pytest.fixture
def folder(tmp_path):
    notes = {
        "db.md": note("db", "The orders database is PostgreSQL 16."),
        "logs.md": note("logs", "Logs go to Loki."),
    }
    return write_all(tmp_path / "memory", {"MEMORY.md": INDEX} | notes)


def test_undoing_an_import_removes_no_synced_file(brain, folder):
    before = contents(folder)
    brain.import_(folder)
    brain.sync.add(folder)
    assert "kept 2 memories" in brain.undo().message
    brain.sync.run()
    assert (contents(folder), len(brain.list())) == (before, 2)


@pytest.mark.parametrize(
    "text",
    [
        "ssh -i <private key> ubuntu@bastion.\n\nNever deploy on Fridays.",
        "<private>The door code is 4711.</private> Ring twice.",
        "Local DB is postgres://postgres:postgres@localhost:5432/dev for tests.",
        f"Deploy with {TOKEN}.",
    ],
)
def test_what_looks_like_a_secret_comes_back_as_it_was(brain, folder, text):
    write_all(folder, {"a.md": note("a", f"Zebra. {text}")})
    before = contents(folder)
    brain.sync.add(folder)
    memory = one(brain, "Zebra")
    brain.edit(memory.id, content=memory.content.replace("Zebra", "Yak"))
    brain.sync.run()
    assert (folder / "a.md").read_text() == note("a", f"Yak. {text}")
    for step in (
        lambda: brain.edit(memory.id, content="Short."),
        lambda: brain.archive(memory.id),
        *[brain.undo] * 3,
    ):
        step()
        brain.sync.run()
    assert contents(folder) == before


@pytest.mark.parametrize("moment", ["fsync", pytest.param("replace", marks=posix_only)])
def test_a_write_at_any_moment_up_to_the_rename_wins(tmp_path, monkeypatch, moment):
    path, real, calls = write_all(tmp_path, {"a.md": "old\n"}) / "a.md", getattr(os, moment), []

    def interrupted(*arguments):
        if not calls:
            calls.append(arguments)
            with path.open("ab") as file:
                file.write(b"theirs\n")
        return real(*arguments)

    monkeypatch.setattr(os, moment, interrupted)
    assert not writing.swap(path, b"old\n", b"ours\n")
    assert contents(tmp_path) == {"a.md": b"old\ntheirs\n"}


@pytest.mark.parametrize(("old", "new"), [(b"other", None), (b"other", b"new"), (None, b"new")])
def test_a_file_that_is_not_as_it_was_read_stays(tmp_path, old, new):
    write_all(tmp_path, {"a.md": "theirs"})
    assert not writing.swap(tmp_path / "a.md", old, new)
    assert contents(tmp_path) == {"a.md": b"theirs"}


def test_git_going_back_in_time_reverses_no_verdict(brain, tmp_path):
    rejected, edited = (
        brain.remember(text).memory_id for text in ("Force-push to main.", "Orders use MySQL.")
    )
    notes = repository(tmp_path / "notes", {})
    brain.sync.add(notes)
    commit(notes)
    brain.reject(rejected)
    brain.edit(edited, content="Orders use Aurora.")
    brain.sync.run()
    git(notes, "stash", "-uq")
    brain.sync.run()
    assert (brain.show(rejected).status, brain.show(edited).content) == ("rejected", "Orders use Aurora.")
    assert len(disputes(brain)) == 2


def test_a_note_that_was_away_for_one_sync_gets_its_line_back(brain, folder):
    brain.sync.add(folder)
    before = contents(folder)
    for old, new in (("db.md", "db.md~"), ("db.md~", "db.md")):
        (folder / old).rename(folder / new)
        brain.sync.run()
    assert contents(folder) == before


def test_the_winner_of_a_conflict_is_listed(brain, folder):
    brain.sync.add(folder)
    swap(shutil.copy(folder / "db.md", folder / "db (copy).md"), "16", "17")
    brain.sync.run()
    (item,) = items_of(brain, "conflict")
    brain.resolve(item, "new" if item.memory_ids[1] == one(brain, "17").id else "old")
    assert (folder / "MEMORY.md").read_text().splitlines()[0].startswith("- [db](db%20%28copy%29.md)")
    brain.undo()
    assert (folder / "MEMORY.md").read_text() == INDEX


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_line_for_two_notes_keeps_listing_the_one_that_is_live(brain, folder, order):
    write_all(folder, {"MEMORY.md": "- [db](db.md), [logs](logs.md) — infra\n"})
    brain.sync.add(folder)
    ids = [one(brain, words).id for words in ("orders", "Loki")]
    brain.forget(ids[0])
    brain.sync.run()
    assert (folder / "MEMORY.md").read_text() == "- [logs](logs.md) — infra\n"
    brain.forget(ids[1])
    brain.sync.run()
    for number, at in enumerate(order, 1):
        brain.restore(ids[at])
        brain.sync.run()
        assert (folder / "MEMORY.md").read_text().count(".md)") == number


@pytest.mark.parametrize("name", ["a.md", "b c.md", "d.md", "unlisted.md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_index_line_comes_back_byte_for_byte(brain, tmp_path, name, encoding):
    text = (
        "- [A](a.md) — x\r\n## More\n* **[B [2]](./b%20c.md)**\r\n- See [A](a.md)\n- [A](a.md)\n- [D](d.md)"
    )
    folder = write_all(tmp_path / "memory", {"MEMORY.md": text.encode(encoding), name: note("n", "Zebra.")})
    brain.sync.add(folder)
    before = contents(folder)
    brain.forget(one(brain, "Zebra").id)
    brain.sync.run()
    gone = {"a.md": (0, 4), "b c.md": (2,), "d.md": (5,)}.get(name, ())
    left = "".join(line for at, line in enumerate(text.splitlines(True)) if at not in gone)
    assert contents(folder) == {"MEMORY.md": left.encode(encoding)}
    brain.undo()
    brain.sync.run()
    assert contents(folder) == before


def test_trashing_the_text_of_an_index_unlists_no_note(brain, folder):
    write_all(folder, {"MEMORY.md": "## Infra\n- Back up first\n  - [db](db.md)\n- [logs](logs.md)\n"})
    brain.sync.add(folder)
    brain.forget(one(brain, "Back up").id)
    assert (folder / "MEMORY.md").read_text() == "## Infra\n  - [db](db.md)\n- [logs](logs.md)\n"
    brain.undo()
    assert "- Back up first\n  - [db](db.md)\n" in (folder / "MEMORY.md").read_text()


def test_a_folder_that_was_moved_and_linked_back_is_not_added_twice(brain, folder, tmp_path):
    brain.sync.add(folder)
    folder.rename(tmp_path / "dotfiles")
    folder.symlink_to(tmp_path / "dotfiles")
    brain.sync.add(folder)
    brain.import_(folder)
    assert (len(brain.list("is:any")), len(brain.sync.list())) == (2, 1)


def test_merging_with_an_older_copy_leaves_the_agents_files_as_they_are(brain, folder, tmp_path):
    brain.import_(shutil.copytree(folder, tmp_path / "copy"), project="shop", approve=True)
    write_all(folder, {"db.md": note("orders", "The orders database is PostgreSQL 16.")})
    before = contents(folder)
    brain.sync.add(folder, project="shop")
    brain.resolve_each(items_of(brain, "duplicate"), "merge")
    assert contents(folder) == before
    assert [memory.synced for memory in brain.list()] == [True, True]


def test_a_memory_given_another_project_arrives_in_its_folder(brain, folder, tmp_path):
    blog = write_all(tmp_path / "blog", {"feed.md": note("feed", "The feed is built nightly.")})
    brain.sync.add(folder, project="shop")
    brain.sync.add(blog, project="blog")
    brain.edit(one(brain, "orders").id, project="blog")
    brain.sync.run()
    assert [b"PostgreSQL" in b"".join(contents(path).values()) for path in (folder, blog)] == [False, True]
