import os
import shutil
import subprocess

import pytest

from brain_tui import Brain
from brain_tui.sync.folders.folder import Folder
from tests.helpers import BRAIN
from tests.sync.tools import OLD, OURS, contents, counts, disputes, reword, swap


@pytest.mark.parametrize("cause", ["missing", "suddenly empty"])
def test_a_vanished_folder_is_an_error_that_stops_no_other(brain, claude, tmp_path, cause):
    brain.sync.add(tmp_path / "notes")
    shutil.rmtree(claude)
    if cause != "missing":
        claude.mkdir()
    brain.remember("The blog runs on Hugo")
    report = brain.sync.run()
    assert [cause in error for error in report.errors] == [True]
    assert (report.written, report.archived, len(brain.list())) == (1, 0, 9)


@pytest.mark.parametrize(
    "data", [b"", b"---\nname: feedback-no", b"---\nname: x\n---\n", b"\x00\x01\x02\xff"]
)
def test_a_half_written_file_is_neither_a_delete_nor_overwritten(brain, topic, mocks, data):
    whole = topic.read_bytes()
    topic.write_bytes(data)
    reword(brain, mocks, OLD, OURS)
    report = brain.sync.run()
    assert [error.startswith(str(topic)) for error in report.errors] == [True]
    assert (report.changed, topic.read_bytes(), brain.show(mocks).state) == (False, data, "active")
    topic.write_bytes(whole)
    assert counts(brain.sync.run()) == {"written": 1}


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
    report = brain.sync.run()
    assert ["symbolic link" in error for error in report.errors] == [True]
    assert (report.changed, outside.read_bytes()) == (False, before)


def test_a_title_cannot_lead_out_of_the_folder(brain, tmp_path):
    memory_id = brain.remember("../../etc/passwd is read at start").memory_id
    brain.sync.add(tmp_path / "notes")
    assert list(contents(tmp_path / "notes")) == [f"etc-passwd-is-read-at-start-{memory_id}.md"]


def test_a_file_written_during_a_sync_is_not_overwritten(brain, topic, mocks, monkeypatch):
    swap = Folder.swap

    def interrupted(*arguments, **options):
        topic.write_text("Written at the last moment\n")
        return swap(*arguments, **options)

    monkeypatch.setattr(Folder, "swap", interrupted)
    reword(brain, mocks, OLD, OURS)
    assert counts(brain.sync.run()) == {"conflicts": 1}
    assert topic.read_text() == "Written at the last moment\n"


@pytest.mark.parametrize("survived", range(1, 11))
def test_a_crash_after_any_write_is_made_good(brain, clock, claude, mocks, tmp_path, monkeypatch, survived):
    brain.sync.add(tmp_path / "notes")
    trashed, restored = (brain.list(words)[0].id for words in ("cents", "freeze"))
    brain.approve(query="is:live")
    before = contents(claude)
    brain.forget(restored)
    brain.sync.run()
    brain.restore(restored)
    brain.forget(trashed)
    reword(brain, mocks, OLD, OURS)
    sent = brain.remember("Deploys go out on Tuesdays", project="shop-api").memory_id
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
        for name in ("swap", "rename"):
            patch.setattr(Folder, name, crashing(getattr(Folder, name)))
        with pytest.raises(KeyboardInterrupt):
            brain.sync.send(sent)
    with Brain.open(brain.path, clock=clock) as again:
        assert counts(again.sync.run()).keys() <= {"written", "removed"}
        assert (len(again.list("is:any")), disputes(again)) == (9, [])
        assert [folder.files for folder in again.sync.list()] == [8, 8]
        assert len(list((tmp_path / "notes").glob("*.md"))) == 8
        again.forget(sent)
        again.restore(trashed)
        reword(again, mocks, OURS, OLD)
        again.sync.run()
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
    (claude / "empty.md").touch()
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
    assert counts(brain.sync.add(folder)) == {}
    with Brain.open(tmp_path / "other", clock=clock) as other:
        assert counts(other.sync.add(folder)) == {"added": 2}
        assert (other.show(approved).status, other.show(trashed).state) == ("approved", "trashed")
    assert contents(folder) == before
