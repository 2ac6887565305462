"""Damaged files are named, left alone, and repaired on request."""

import shutil
from pathlib import Path

import pytest

from brain_tui import Brain
from brain_tui.model.errors import StoreDamaged
from brain_tui.store.snapshot import FORMAT
from tests.helpers import files_holding
from tests.store.tools import JOURNAL, SNAPSHOT, change, contents, files, fill, flipped, on_disk, text

FORMAT_FIELD = b'"format":%d' % FORMAT


def flip_in(content):
    return lambda data: flipped(data, data.index(content.encode()) + 3)


HARM = {
    "junk appended": lambda data: data + b'}{"x":',
    "empty": lambda data: b"",
    "missing": lambda data: None,
    "zeros": lambda data: bytes(len(data)),
    "cut in the first line": lambda data: data[:20],
    "first byte flipped": lambda data: flipped(data, 0),
}
SNAPSHOT_HARM = HARM | {
    "a letter flipped": flip_in(text("old", 1)),
    "cut in half": lambda data: data[: len(data) // 2],
    "other JSON": lambda data: b'{"_default": {}}',
    "format 0": lambda data: data.replace(FORMAT_FIELD, b'"format":0'),
}
ALL_NEW = [text("new", n) for n in range(3)]
NO_JOURNAL = "Any change made since the last snapshot, because none of the journal is left."
ONE_GONE = "1 operation in the middle of the journal."
JOURNAL_HARM = {
    # The harm, the texts that it destroys, and what the repair must say.
    **{name: (harm, ALL_NEW, [NO_JOURNAL]) for name, harm in HARM.items()},
    "junk appended": (HARM["junk appended"], [], []),
    "first byte flipped": (HARM["first byte flipped"], [], []),
    "line breaks flipped": (lambda data: data.replace(b"\n", b"\x0b"), [], []),
    "line breaks converted": (lambda data: data.replace(b"\n", b"\r\n"), [], []),
    "a letter flipped": (flip_in(ALL_NEW[1]), ALL_NEW[1:2], [ONE_GONE]),
    "cut in half": (
        lambda data: data[: len(data) // 2],
        ALL_NEW[1:],
        ["2 operations at the end of the journal."],
    ),
    "an older copy put back": (
        lambda data: data.splitlines(True)[0],
        ALL_NEW,
        ["3 operations at the end of the journal."],
    ),
    "a line removed": (
        lambda data: b"".join(line for line in data.splitlines(True) if ALL_NEW[1].encode() not in line),
        ALL_NEW[1:2],
        [ONE_GONE],
    ),
}


@pytest.fixture
def told(brain):
    """Three memories in the snapshot, and three in the journal."""
    old = fill(brain, 3, "old")
    brain.compact()
    return old | fill(brain, 3, "new")


def assert_refused(cli, folder, *words):
    stored = files(folder)
    for command in (["list"], ["recall", "anything"], ["remember", text()], ["doctor"]):
        code, out, err = cli(*command)
        assert (code, out, err.count("\n")) == (1, "", 1)
        assert all(word in err for word in words), err
    assert files(folder) == stored


def repaired(cli, folder):
    stored = files(folder)
    checkup = cli("doctor", "--repair", "--json").json
    assert checkup["ok"] and checkup["repaired"]
    assert files(Path(checkup["kept"])) == {
        name.replace("backups/", "backup-"): data for name, data in stored.items() if "damaged" not in name
    }
    return checkup["lost"]


def assert_usable(brain, expected):
    """`brain` was open all along, as the UI would be."""
    assert contents(brain) == expected
    for memory_id, content in expected.items():
        assert brain.recall(content)[0].memory.id == memory_id
    added = fill(brain, 1, "afterwards")
    assert contents(brain) == expected | added
    brain.undo()
    assert contents(brain) == expected
    for _ in expected:
        brain.undo()
    assert contents(brain) == {}
    assert brain.health()["store"]["ok"]


@pytest.mark.parametrize("harm", SNAPSHOT_HARM)
def test_a_damaged_snapshot_loses_nothing(brain, cli, told, harm):
    expected = on_disk(brain.path)
    change(brain.path / SNAPSHOT, SNAPSHOT_HARM[harm])
    assert_refused(cli, brain.path, SNAPSHOT, "`brain doctor --repair`")
    assert repaired(cli, brain.path) == []
    assert on_disk(brain.path) == expected
    assert_usable(brain, told)


@pytest.mark.parametrize("name", JOURNAL_HARM)
def test_a_damaged_journal_loses_only_what_is_gone(brain, cli, told, name):
    harm, destroyed, admitted = JOURNAL_HARM[name]
    change(brain.path / JOURNAL, harm)
    assert_refused(cli, brain.path, JOURNAL, "`brain doctor --repair`")
    assert repaired(cli, brain.path) == admitted
    assert_usable(brain, {key: content for key, content in told.items() if content not in destroyed})


@pytest.mark.parametrize("tally", ["missing", "zeros", "first byte flipped"])
def test_a_lost_last_line_is_admitted_even_without_the_tally(brain, cli, told, tally):
    change(brain.path / "tally", HARM[tally])
    seen = Brain.open(brain.path).revision()
    change(brain.path / JOURNAL, flip_in(ALL_NEW[2]))
    assert "Not recovered: Whatever the last " in cli("doctor", "--repair").out
    assert brain.revision() > seen
    told.popitem()
    assert_usable(brain, told)


@pytest.mark.parametrize("harm", HARM)
def test_before_the_first_compaction_the_journal_is_enough(brain, cli, harm):
    told = fill(brain, 2)
    change(brain.path / SNAPSHOT, HARM[harm])
    assert_refused(cli, brain.path, "brain doctor")
    assert repaired(cli, brain.path) == []
    assert_usable(brain, told)


@pytest.mark.parametrize("gone", [[JOURNAL, "tally"], [SNAPSHOT, JOURNAL]], ids="+".join)
def test_a_young_brain_without_its_journal_does_not_start_empty(brain, cli, gone):
    fill(brain, 2)
    for name in gone:
        (brain.path / name).unlink()
    assert_refused(cli, brain.path, f"{gone[0]} is missing")
    assert repaired(cli, brain.path)[-1] == NO_JOURNAL
    assert_usable(brain, {})


def test_with_both_files_gone_the_last_good_copy_is_used(brain, cli, told):
    for name in (SNAPSHOT, JOURNAL):
        (brain.path / name).unlink()
    assert_refused(cli, brain.path, "snapshot.json is missing")
    assert NO_JOURNAL in repaired(cli, brain.path)
    assert_usable(brain, dict(list(told.items())[:3]))


def test_an_older_snapshot_put_back_is_brought_up_to_date(brain, cli, told):
    older = (brain.path / SNAPSHOT).read_bytes()
    brain.compact()
    (brain.path / SNAPSHOT).write_bytes(older)
    assert_refused(cli, brain.path, "does not follow on")
    assert repaired(cli, brain.path) == []
    assert_usable(brain, told)


def test_damage_after_a_repair_loses_nothing_either(brain, cli, told):
    for round_ in range(2):
        (brain.path / SNAPSHOT).write_bytes(b"")
        assert repaired(cli, brain.path) == []
        told |= fill(brain, 1, round_)
    assert_usable(brain, told)


def test_a_hole_in_the_last_good_copy_is_admitted(brain, cli, told):
    change(brain.path / "backups" / JOURNAL, flip_in(text("old", 1)))
    (brain.path / SNAPSHOT).write_bytes(b"")
    (loss,) = repaired(cli, brain.path)
    assert loss.startswith("Part of the snapshot")
    assert_usable(brain, {key: content for key, content in told.items() if content != text("old", 1)})


@pytest.mark.parametrize(
    ("harm", "destroyed"),
    [
        (lambda data: data[: data.index(text("old", 2).encode())], [text("old", 2)]),
        (lambda data: data.replace(b'"memories":{', b'"memo\0ies":{'), []),
        (lambda data: data.replace(text("old", 1).encode(), b'"', 1), [text("old", 1)]),
    ],
    ids=["cut", "table name", "one record"],
)
def test_without_a_copy_readable_records_are_kept(brain, cli, told, harm, destroyed):
    shutil.rmtree(brain.path / "backups")
    change(brain.path / SNAPSHOT, harm)
    (loss,) = repaired(cli, brain.path)
    assert loss.startswith("Part of the snapshot")
    assert contents(brain) == {key: content for key, content in told.items() if content not in destroyed}
    assert brain.remember(text()).action == "new"


def test_a_record_of_the_wrong_shape_is_dropped_and_counted(brain, cli, told):
    brain._core.store._database.table("memories").insert({"id": 5})
    with pytest.raises(StoreDamaged, match="damaged record in its memories table"):
        brain.list()
    assert repaired(cli, brain.path) == ["1 unreadable record of the memories table."]
    assert_usable(brain, told)


@pytest.mark.parametrize(
    "also",
    [bytes, HARM["junk appended"], SNAPSHOT_HARM["cut in half"], lambda data: data[:-1] + b',"new":[1]}'],
    ids=["whole", "junk appended", "cut", "another shape"],
)
def test_a_newer_format_is_refused_even_by_repair(brain, cli, told, also):
    change(brain.path / SNAPSHOT, lambda data: also(data.replace(FORMAT_FIELD, b'"format":99')))
    assert_refused(cli, brain.path, "newer brain-tui (store format 99", "Upgrade")
    stored = files(brain.path)
    code, _, err = cli("doctor", "--repair")
    assert code == 1 and "Upgrade" in err
    assert files(brain.path) == stored


def test_a_sound_or_absent_brain_is_not_repaired(brain):
    assert not brain.doctor(repair=True).repaired
    assert not brain.path.exists()
    fill(brain, 2)
    stored = files(brain.path)
    checkup = brain.doctor(repair=True)
    assert (checkup.ok, checkup.repaired, checkup.memories, files(brain.path)) == (True, False, 2, stored)


def test_purge_reaches_the_copy_and_the_damaged_files(brain, cli, told):
    change(brain.path / SNAPSHOT, HARM["junk appended"])
    repaired(cli, brain.path)
    memory_id, content = next(iter(told.items()))
    assert {SNAPSHOT, "backup-journal.log"} <= set(files_holding(brain.path, content))
    brain.purge(memory_id)
    assert files_holding(brain.path, content) == []


@pytest.mark.parametrize("harm", ["empty", "missing", "zeros", "cut in the first line"])
def test_a_damaged_index_is_rebuilt(brain, told, harm):
    brain.close()
    change(brain.path / "index.sqlite", HARM[harm])
    with Brain.open(brain.path) as again:
        assert_usable(again, told)


def test_a_file_in_place_of_the_folder(cli, tmp_path):
    (tmp_path / "brain").write_text("mine")
    assert_refused(cli, tmp_path / "brain", "it is a file, and a brain is a folder")
    assert (tmp_path / "brain").read_text() == "mine"
