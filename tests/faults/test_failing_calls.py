"""Each system call of each kind of write fails in turn, or is the last before a crash."""

import errno
import itertools
import os
import shutil
import sqlite3

import pytest

from brain_tui import Brain
from brain_tui.model.errors import StoreDamaged, StoreError
from brain_tui.store import disk
from tests.faults.tools import failing_call, needs_fork, watching_calls
from tests.helpers import files_holding, posix_only
from tests.store.tools import JOURNAL, SNAPSHOT, change, contents, files, fill, in_memory, on_disk, text

NEW, DOOMED = text("new"), text("note", 0)
OLD = {text("note", n) for n in range(3)} | {text("later", n) for n in range(2)}


def remember(brain):
    brain.remember(NEW)


def remember_and_compact(brain):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(disk, "_COMPACT_BETWEEN", (1, 1))
        brain.remember(NEW)


def purge(brain):
    brain.purge(*(key for key, content in contents(brain).items() if content == DOOMED))


EVERY_CALL = {"write", "fsync", "replace"}
SCENES = {
    # The work, the texts before and after it, and the calls that it must be seen to make.
    "first write": (remember, set(), {NEW}, EVERY_CALL),
    "commit": (remember, OLD, OLD | {NEW}, {"write", "fsync"}),
    "torn tail": (remember, OLD, OLD | {NEW}, {"write", "fsync", "ftruncate"}),
    "commit and compact": (remember_and_compact, OLD, OLD | {NEW}, EVERY_CALL),
    "compact": (Brain.compact, OLD, OLD, EVERY_CALL),
    "purge": (purge, OLD, OLD - {DOOMED}, EVERY_CALL),
}


@pytest.fixture
def staged(tmp_path):
    """Gives a new copy of a scene's brain each time."""
    original, numbers = tmp_path / "original", itertools.count()
    with Brain.open(original) as brain:
        fill(brain, 3)
        brain.compact()
        fill(brain, 2, "later")

    def copy(scene):
        folder = tmp_path / f"copy-{next(numbers)}"
        if scene != "first write":
            shutil.copytree(original, folder)
        if scene == "torn tail":
            change(folder / JOURNAL, lambda data: data + b'0123abcd {"seq":6,"chan')
        return folder

    return copy


def assert_whole_and_usable(folder, *allowed):
    with Brain.open(folder) as brain:
        found = contents(brain)
        assert set(found.values()) in allowed
        steps = on_disk(folder)["steps"]
        assert {step.changes[0].id for step in steps if step.changes} == set(found)
        found |= fill(brain, 1, "afterwards")
        expected = on_disk(folder)
        # The last good copy must have come through as well.
        (folder / SNAPSHOT).write_bytes(b"")
        assert brain.doctor(repair=True).lost == []
        assert on_disk(folder) == expected
        assert contents(brain) == found


@pytest.mark.parametrize("from_then_on", [False, True], ids=["once", "from then on"])
@pytest.mark.parametrize("scene", SCENES)
def test_each_call_fails_in_turn(staged, scene, from_then_on):
    work, before, after, calls = SCENES[scene]
    hit = set()
    for number in itertools.count():
        folder = staged(scene)
        records, stored = on_disk(folder), files(folder)
        with Brain.open(folder) as brain:
            with failing_call(number, from_then_on=from_then_on) as failed:
                try:
                    work(brain)
                    allowed = [after]
                except StoreError as error:
                    cause, _, unfinished = str(error).partition(" The text has left the brain")
                    doing = "clean" if cause.startswith("Could not clean") else "write to"
                    assert cause == f"Could not {doing} the brain at {folder}: Input/output error."
                    # A line that could be neither synced nor cut off again stays, whole.
                    stays = failed[:2] == ["fsync", "ftruncate"]
                    allowed = [after] if unfinished else [before, after] if stays else [before]
            assert in_memory(brain) == on_disk(folder)
            if allowed == [before]:
                assert on_disk(folder) == records
                assert scene != "commit" or files(folder) == stored
            assert not list(folder.rglob("*.tmp"))
            if scene == "purge" and allowed == [after] and not (folder / "scrub-pending").exists():
                assert files_holding(folder, DOOMED) == []
            brain.undo(), brain.redo()  # The handle that met the failure can still write.
            if scene == "purge" and allowed == [after]:
                assert files_holding(folder, DOOMED) == []
        assert_whole_and_usable(folder, *allowed)
        if not failed:
            break
        hit.add(failed[0])
    assert hit >= calls


def crash_images(folder, work):
    """The folder as a process killed before each call would leave it."""
    images = []

    def photograph(name):
        images.append(shutil.copytree(folder, folder.with_name(f"{folder.name}-crash-{len(images)}")))

    with Brain.open(folder) as brain, watching_calls(photograph):
        work(brain)
    return images


@pytest.mark.parametrize("scene", SCENES)
def test_a_crash_before_each_call(staged, scene):
    work, before, after, _ = SCENES[scene]
    images = crash_images(staged(scene), work)
    assert len(images) >= 3
    for image in images:
        assert_whole_and_usable(image, before, after)


@pytest.mark.parametrize("name", [SNAPSHOT, JOURNAL])
def test_a_repair_that_crashes_can_be_run_again(staged, name):
    folder = staged("repair")
    change(folder / name, lambda data: data + b'}{"x":')
    for image in crash_images(folder, lambda brain: brain.doctor(repair=True)):
        with Brain.open(image) as brain:
            assert brain.doctor(repair=True).lost == []
            assert set(contents(brain).values()) == OLD


@posix_only
def test_data_is_synced_before_it_is_named_or_acknowledged(brain):
    fill(brain, 1)
    store, calls = brain._core.store, []
    with store.exclusive(), watching_calls(calls.append):
        store.memories.remove(*contents(brain))
        assert calls == ["write", "fsync", "write"]  # The journal, then the tally.
        store.compact()
        assert calls[3:] == ["write", "fsync", "replace", "fsync"] * 4


@pytest.mark.parametrize("step", ["_note", "append"])
def test_ctrl_c_in_a_commit_leaves_memory_as_the_disk_is(brain, monkeypatch, step):
    fill(brain, 2)
    owner = disk.Disk if step == "_note" else disk.journal
    real = getattr(owner, step)

    def interrupted(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, step, interrupted)
        brain.remember(NEW)
    assert in_memory(brain) == on_disk(brain.path)


def test_short_writes_are_finished(brain, monkeypatch):
    real = os.write
    monkeypatch.setattr(os, "write", lambda descriptor, data: real(descriptor, data[:7]))
    told = fill(brain, 3)
    brain.compact()
    told |= fill(brain, 1, "later")
    assert {memory.id: memory.content for memory in on_disk(brain.path)["memories"]} == told


def test_a_write_that_stalls_is_taken_back(brain, monkeypatch):
    told, stored = fill(brain, 1), files(brain.path)
    real = os.write
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="took no more bytes"):
        patch.setattr(os, "write", lambda fd, data: real(fd, data[:100]) if len(data) > 200 else 0)
        brain.remember(NEW)
    assert (contents(brain), files(brain.path)) == (told, stored)


@needs_fork
@pytest.mark.parametrize("limit", [0, 20, 700, 5_000, 30_000])
def test_a_full_disk(start, tmp_path, frequent_compaction, limit):
    import resource

    def write_until_full(say):
        told, (soft, hard) = {}, resource.getrlimit(resource.RLIMIT_FSIZE)
        with Brain.open(tmp_path / "brain") as brain:
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, hard))
            try:
                with pytest.raises(StoreError, match="File too large"):
                    for number in range(500):
                        told[brain.remember(text(number)).memory_id] = text(number)
                assert contents(brain) == told
                assert len(brain.recall(text(0))) == bool(told)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
            for key in told | fill(brain, 1, "with room again"):
                say(key)

    told = start(write_until_full).finish()
    assert len(told) > limit // 2_000
    assert [memory.id for memory in on_disk(tmp_path / "brain")["memories"]] == told


@pytest.fixture(params=[errno.EACCES, errno.EROFS], ids=errno.errorcode.get)
def read_only(request, monkeypatch):
    """Modes do not stop root, so the refusals are made here."""
    real_open, real_connect = os.open, sqlite3.connect

    def refuse(*arguments, **options):
        raise OSError(request.param, os.strerror(request.param))

    def open_(path, flags, *rest, **options):
        return (refuse if flags & (os.O_WRONLY | os.O_RDWR) else real_open)(path, flags, *rest, **options)

    def connect(path, **options):
        return real_connect(path if path == ":memory:" else f"{path.as_uri()}?mode=ro", uri=True, **options)

    def begin():
        for name in ("replace", "unlink", "chmod"):
            monkeypatch.setattr(os, name, refuse)
        monkeypatch.setattr(os, "open", open_)
        monkeypatch.setattr(sqlite3, "connect", connect)
        return os.strerror(request.param)

    yield begin
    monkeypatch.undo()


@pytest.mark.parametrize("index", ["current", "stale", "missing"])
def test_a_read_only_brain_can_be_read_and_searched(brain, cli, read_only, index):
    told = fill(brain, 3)
    if index == "current":
        brain.prepare_search()
    brain.close()
    if index == "missing":
        (brain.path / "index.sqlite").unlink()
    stored, cause = files(brain.path), read_only()
    assert cli("recall", text("note", 2), "--json").json["results"][0]["id"] == list(told)[2]
    assert all(key in cli("list").out for key in told)
    assert cli("doctor").code == cli("dump").code == cli("status").code == 0
    assert cli("remember", NEW) == (1, "", f"Error: Could not write to the brain at {brain.path}: {cause}.\n")
    assert files(brain.path) == stored


def test_damage_in_a_read_only_brain_is_still_named(brain, read_only):
    fill(brain, 1)
    (brain.path / SNAPSHOT).write_bytes(b"")
    cause = read_only()
    with pytest.raises(StoreDamaged, match="is empty"):
        brain.list()
    with pytest.raises(StoreError, match=cause):
        brain.doctor(repair=True)


def test_a_lock_held_too_long(brain, cli, configured):
    told, stored = fill(brain, 1), files(brain.path)
    configured("[store]\nlock_timeout = 0\n").close()
    with brain._core.store.exclusive():
        code, out, err = cli("remember", NEW)
        assert (code, out, err.count("\n")) == (1, "", 1)
        assert f"Another process has held the lock on {brain.path}" in err
        assert [hit["id"] for hit in cli("recall", DOOMED, "--json").json["results"]] == list(told)
    assert files(brain.path) == stored
    assert cli("remember", NEW).code == 0
