import shutil
import subprocess
import sys

import pytest

from brain_tui import Brain
from brain_tui.model.errors import InvalidInput, NotAllowed, NotFound
from tests.helpers import SAMPLES, texts
from tests.sync.tools import OLD, OURS, THEIRS, contents, counts, disputes, file_of, reword, swap


def test_adding_brings_in_candidates_and_touches_no_file(brain, unsynced):
    before = contents(unsynced)
    assert counts(brain.sync.add(unsynced.parent)) == {"added": 8}
    assert {(m.status, m.project) for m in brain.list()} == {("candidate", "shop-api")}
    (folder,) = brain.sync.list()
    assert (folder.path, folder.format, folder.files) == (str(unsynced), "claude-memory", 8)
    brain.approve(query="is:live")
    assert counts(brain.sync.run()) == {}
    assert contents(unsynced) == before
    assert brain.undo().changed
    assert brain.undo().message == "Nothing to undo"


def test_a_sync_with_no_change_writes_nothing(brain, claude):
    brain.recall("database")
    before = contents(brain.path), contents(claude)
    report = brain.sync.run()
    assert (report.changed, report.message) == (False, "Everything is in step")
    assert (contents(brain.path), contents(claude)) == before


def test_with_no_folder_nothing_is_loaded_or_made(tmp_path):
    script = (
        "import sys; from brain_tui import Brain; Brain.open(sys.argv[1]).sync.run();"
        "print([name for name in sys.modules if '.sources' in name or '.judge' in name])"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "none"], capture_output=True, text=True)
    assert done.stdout == "[]\n"
    assert not (tmp_path / "none").exists()


def test_a_folder_imported_before_is_adopted(brain, unsynced):
    brain.import_(unsynced, project="shop")
    mocks, prs = (brain.list(words)[0].id for words in ("mocked", "pull requests"))
    reword(brain, mocks, OLD, OURS)
    brain.forget(prs)
    swap(unsynced / "user_role.md", "\n\n", "\n\nLikes Go. ")
    assert counts(brain.sync.add(unsynced)) == {"updated": 1, "conflicts": 2}
    assert OLD in (unsynced / "feedback_no_db_mocks.md").read_text()
    brain.resolve_each(disputes(brain), "old")
    assert len(list(unsynced.glob("*.md"))) == 8
    assert len(brain.list("is:any project:shop")) == len(brain.list("is:any")) == 8
    assert OURS in (unsynced / "feedback_no_db_mocks.md").read_text()


def test_edits_on_both_sides_before_adding_are_a_conflict(brain, unsynced):
    brain.import_(unsynced)
    reword(brain, brain.list("mocked")[0].id, OLD, OURS)
    swap(unsynced / "feedback_no_db_mocks.md", OLD, THEIRS)
    assert counts(brain.sync.add(unsynced)) == {"conflicts": 1}


def test_removing_leaves_everything_and_adding_again_makes_no_copies(brain, claude):
    brain.sync.send(brain.remember("Deploys go out on Tuesdays", project="shop-api").memory_id)
    before = contents(claude)
    assert brain.sync.remove(claude).files == 9
    assert brain.sync.list() == []
    assert counts(brain.sync.add(claude)) == {}
    assert (len(brain.list("is:any")), contents(claude)) == (9, before)


def test_other_memories_are_written_only_on_request(brain, claude):
    sent = brain.remember("Deploys go out on Tuesdays", project="shop-api").memory_id
    elsewhere = brain.remember("The blog runs on Hugo", project="blog").memory_id
    assert counts(brain.sync.run()) == {}
    assert counts(brain.sync.send(sent)) == {"written": 1}
    assert file_of(claude, sent).name in (claude / "MEMORY.md").read_text()
    brain.edit(sent, content="Deploys go out on Fridays")
    assert "Tuesdays" not in (claude / "MEMORY.md").read_text() + file_of(claude, sent).read_text()
    with pytest.raises(InvalidInput, match="no other tool's folder is synced for the project blog"):
        brain.sync.send(elsewhere)


def test_a_new_folder_holds_the_whole_brain_or_one_project(brain, tmp_path):
    one = brain.remember("The blog runs on Hugo", project="blog").memory_id
    brain.remember("Answer in British English")
    assert counts(brain.sync.add(tmp_path / "all")) == {"written": 2}
    assert counts(brain.sync.add(tmp_path / "blog", project="Blog")) == {"written": 1}
    (tmp_path / "blog" / "theme.md").write_text("---\nstatus: approved\n---\nThe theme is vendored\n")
    assert counts(brain.sync.run()) == {"added": 1, "written": 1}
    assert texts(brain.list("project:blog status:candidate")) == ["The theme is vendored"]
    brain.edit(one, project="shop")
    assert [folder.files for folder in brain.sync.list()] == [3, 1]


def test_wicked_brain(brain, tmp_path):
    root = shutil.copytree(SAMPLES / "wicked-brain", tmp_path / "wicked") / "projects" / "shop-api"
    before = contents(root)
    assert counts(brain.sync.add(root, project="shop")) == {"added": 9}
    brain.check(query="is:any")
    assert (counts(brain.sync.run()), contents(root)) == ({}, before)
    path = root / "memory" / "prefer-ruff-preference.md"
    memory = brain.list(f"source:{path.name}")[0]
    brain.edit(memory.id, importance=10)
    old = before[f"memory/{path.name}"]
    assert path.read_bytes() == old.replace(b"importance: %d" % memory.importance, b"importance: 10")


def test_what_cannot_be_added(brain, bot, claude, tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "main.py").write_text("pass\n")
    for path, cause in [
        (tmp_path / "code", "give --format"),
        (tmp_path / "code" / "main.py", "is a file"),
        (claude / "inner", "overlaps"),
        (brain.path, "holds the brain|give --format"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            brain.sync.add(path)
    with pytest.raises(InvalidInput, match="other settings"):
        brain.sync.add(claude, project="other")
    with pytest.raises(NotFound):
        brain.sync.remove(tmp_path / "code")
    for call in (bot.sync.add, bot.sync.remove):
        with pytest.raises(NotAllowed):
            call(claude)
    assert disputes(brain) == []


def test_the_commands(cli, unsynced):
    assert cli("sync", "add", unsynced).out == "Synced: 8 memories added.\n"
    assert cli("sync", "list", "--json").json["folders"] == [
        {
            "path": str(unsynced),
            "format": "claude-memory",
            "project": "shop-api",
            "files": 8,
            "is_uncommitted": False,
        }
    ]
    cli("remember", "Deploys go out on Tuesdays", "--project", "shop-api")
    assert cli("sync", "send", "--query", "project:shop-api", "--json").json["written"] == 1
    assert cli("sync", "--json").json["errors"] == []
    shutil.rmtree(unsynced)
    failed = cli("sync")
    assert failed.code == 1
    assert f"{unsynced} is missing" in failed.err
    assert cli("sync", "remove", unsynced, "--json").json["files"] == 9


def test_joining_a_folder_of_one_project_writes_no_other_into_it(brain, tmp_path):
    brain.remember("The blog runs on Hugo", project="blog")
    brain.sync.add(folder := tmp_path / "shared", project="blog")
    before = contents(folder)
    with Brain.open(tmp_path / "teammate") as teammate:
        teammate.remember("Salaries are reviewed in May", project="hr")
        assert counts(teammate.sync.add(folder)) == {"added": 1}
    assert contents(folder) == before


def test_a_name_may_start_with_a_tilde_that_names_no_user(brain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.md").write_text("Deploys go out on Tuesdays.\n")
    assert counts(brain.sync.add("~draft.md")) == {"added": 1}
    assert [one.path for one in brain.sync.list()] == [str(tmp_path / "~draft.md")]
