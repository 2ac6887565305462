import os
import shutil
import subprocess
from pathlib import Path

import pytest

from brain_tui import Brain
from brain_tui.sync import writing
from tests.helpers import BRAIN, files_holding, posix_only
from tests.sync.tools import OLD, OURS, contents, counts, disputes, reword, swap


@pytest.mark.parametrize("cause", ["missing", "suddenly empty"])
def test_a_vanished_folder_is_an_error_that_stops_no_other(brain, claude, tmp_path, cause):
    brain.sync.add(tmp_path / "notes")
    shutil.rmtree(claude)
    if cause != "missing":
        claude.mkdir()
    brain.acting(agent="bot").remember("The blog runs on Hugo")
    report = brain.sync.run()
    assert [cause in error for error in report.errors] == [True]
    assert (report.written, report.archived, len(brain.list())) == (1, 0, 9)


@pytest.mark.parametrize("data", [b"---\nname: feedback-no", b"---\nname: x\n---\n", b"\x00\x01\x02\xff"])
def test_a_half_written_file_is_neither_a_delete_nor_overwritten(brain, topic, mocks, data):
    whole = topic.read_bytes()
    topic.write_bytes(data)
    reword(brain, mocks, OLD, OURS)
    report = brain.sync.run()
    assert report.errors[0].startswith(str(topic))
    assert (report.changed, topic.read_bytes(), brain.show(mocks).state) == (False, data, "active")
    topic.write_bytes(whole)
    assert "lacks 1 change" in brain.sync.run().errors[0]
    assert counts(brain.sync.add(topic.parent)) == {"written": 1}


@posix_only
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(brain, topic):
    status = topic.stat()
    swap(topic, "real database.\n\n", "fake database.\n\n")
    os.utime(topic, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert counts(brain.sync.run()) == {"updated": 1}


def test_links_are_never_followed(brain, claude, topic, mocks, tmp_path):
    outside = topic.rename(tmp_path / "outside.md")
    before = outside.read_bytes()
    topic.symlink_to(outside)
    (claude / "other.md").symlink_to(outside)
    reword(brain, mocks, OLD, OURS)
    assert brain.show(mocks).is_missing
    brain.restore(mocks)
    assert (topic.is_symlink(), outside.read_bytes()) == (True, before)


def test_a_title_cannot_lead_out_of_the_folder(brain, tmp_path):
    memory_id = brain.remember("../../etc/passwd is read at start").memory_id
    brain.sync.add(tmp_path / "notes")
    assert list(contents(tmp_path / "notes")) == [f"etc-passwd-is-read-at-start-{memory_id}.md"]


def test_a_file_written_during_a_sync_is_not_overwritten(brain, topic, mocks, monkeypatch):
    swap = writing.swap

    def interrupted(*arguments, **options):
        topic.write_text("Written at the last moment\n")
        return swap(*arguments, **options)

    monkeypatch.setattr(writing, "swap", interrupted)
    reword(brain, mocks, OLD, OURS)
    assert len(disputes(brain)) == 1
    assert topic.read_text() == "Written at the last moment\n"


STEPS = {
    "trash": lambda brain, name: brain.forget(name),
    "edit": lambda brain, name: brain.edit(name, title="Staging", content=OURS),
    "replace": lambda brain, name: brain.remember(OURS, project="shop-api", supersedes=name),
}


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("survived", [1, 2, 3])
def test_a_crash_after_any_write_is_made_good(brain, claude, mocks, tmp_path, monkeypatch, survived, step):
    brain.sync.add(tmp_path / "notes")
    before = contents(claude)
    writes = []

    def crashing(real):
        def call(*arguments, **options):
            answer = real(*arguments, **options)
            writes.append(real)
            if len(writes) == survived:
                raise KeyboardInterrupt
            return answer

        return call

    with monkeypatch.context() as patch:
        patch.setattr(writing, "swap", crashing(writing.swap))
        patch.setattr(Path, "rename", crashing(Path.rename))
        with pytest.raises(KeyboardInterrupt):
            STEPS[step](brain, mocks)
    with Brain.open(brain.path) as again:
        again.sync.run()
        assert not again.sync.add(claude).errors
        assert (len(again.list()), disputes(again)) == (8 - (step == "trash"), [])
        assert [folder.files for folder in again.sync.list()] == [8 - (step == "trash")] * 2
        assert not files_holding(claude, OLD)
        again.undo()
    assert contents(claude) == before


def test_two_processes_make_no_copies(brain, claude):
    for number in range(30):
        (claude / f"note{number}.md").write_text(f"Queue q{number} is drained by worker w{number}\n")
    command = [*BRAIN, "sync", "--brain", brain.path]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(brain.list("is:any")) == 38


def test_a_large_folder_is_not_read_again_by_a_new_process(brain, tmp_path, monkeypatch):
    monkeypatch.setattr("brain_tui.sync.watching._WORTH_SAVING", 1)
    monkeypatch.setattr("brain_tui.sync.watching.may_change_unseen", lambda *_: False)
    memory_id = brain.remember("The blog runs on Hugo").memory_id
    brain.sync.add(tmp_path / "notes")
    with monkeypatch.context() as patch, Brain.open(brain.path) as again:
        patch.delattr("brain_tui.sources.files.load")
        assert counts(again.sync.run()) == {}
    brain.purge(memory_id)
    assert b"hugo" not in b"".join(contents(brain.path).values()).lower()


def test_a_bad_file_is_reported_every_time_and_stops_no_other(brain, claude):
    (claude / "empty.md").write_text("---\nname: half")
    (claude / "good.md").write_text("The blog runs on Hugo\n")
    reports = [brain.sync.run() for _ in range(3)]
    assert [(report.added, len(report.errors)) for report in reports] == [(1, 1), (0, 1), (0, 1)]
    (claude / "empty.md").unlink()
    assert brain.sync.run().errors == []


def test_a_second_machine_can_start_from_an_export(brain, bot, clock, tmp_path):
    approved = brain.remember(OLD).memory_id
    trashed = bot.remember("The blog runs on Hugo").memory_id
    brain.forget(trashed)
    brain.export(folder := tmp_path / "notes", format="markdown", query="is:any")
    before = contents(folder)
    report = brain.sync.add(folder)
    assert (counts(report), report.warnings) == ({}, [])
    with Brain.open(tmp_path / "other", clock=clock) as other:
        assert counts(other.sync.add(folder)) == {"added": 2}
        assert (other.show(approved).status, other.show(trashed).state) == ("approved", "trashed")
    assert contents(folder) == before
