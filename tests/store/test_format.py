"""The files as documented, stock TinyDB's view of them, migrations and permissions."""

import json
import os
import random
import stat
import zlib

import msgspec
import pytest
from tinydb import Query, TinyDB
from tinydb.operations import increment
from tinydb.storages import MemoryStorage

from brain_tui import Brain
from brain_tui.store import snapshot
from brain_tui.store.store import Store
from tests.helpers import posix_only
from tests.store.tools import JOURNAL, SNAPSHOT, contents, files, fill, in_memory, on_disk

FOREIGN = 'Zoë’s café writes 日本語 🙂 and \\u0041 "as is".'
NEXT_FORMAT = snapshot.FORMAT + 1


def test_the_files_are_as_documented(brain):
    fill(brain, 1)
    brain.compact()
    (memory_id,) = fill(brain, 1, "later")
    data = (brain.path / SNAPSHOT).read_bytes()
    meta = json.loads(data)["meta"]["1"]
    assert (meta["format"], meta["seq"]) == (snapshot.FORMAT, 1)
    assert meta["checksum"] == f"{zlib.crc32(data.partition(b',')[2]):08x}"
    lines = [line.split(b" ", 1) for line in (brain.path / JOURNAL).read_bytes().splitlines()]
    assert all(int(checksum, 16) == zlib.crc32(body) for checksum, body in lines)
    header, operation = (json.loads(body) for _, body in lines)
    assert (header, operation["seq"]) == ({"seq": 1, "changes": {}}, 2)
    assert [document["id"] for document in operation["changes"]["memories"].values()] == [memory_id]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "ascii"])
def test_stock_tinydb_opens_the_snapshot(brain, encoding):
    told = fill(brain, 2) | {brain.remember(FOREIGN).memory_id: FOREIGN}
    brain.compact()
    with TinyDB(brain.path / SNAPSHOT, access_mode="r", encoding=encoding) as stock:
        assert {found["id"]: found["content"] for found in stock.table("memories")} == told
        assert stock.table("memories").count(Query().content.search("日本語")) == 1
    assert on_disk(brain.path) == in_memory(brain)


def test_our_tables_behave_as_stock_ones(tmp_path):
    chance, item = random.Random(1), Query()
    store = Store(tmp_path / "brain")
    ours, stock = store._database.table("things", cache_size=0), TinyDB(storage=MemoryStorage).table("things")
    moves = [
        lambda table, n: table.insert({"n": n, "hits": 0, "name": "é"}),
        lambda table, n: table.insert_multiple({"n": n + more, "hits": 0} for more in range(3)),
        lambda table, n: table.update({"name": [n]}, item.n == n),
        lambda table, n: table.update(increment("hits"), item.n > n),
        lambda table, n: table.upsert({"n": n, "hits": 9}, item.n == n),
        lambda table, n: table.remove(item.n == n),
        lambda table, n: table.remove(doc_ids=[found.doc_id for found in table.all()[:2]]),
        lambda table, n: table.truncate() if n == 0 else len(table),
        lambda table, n: (table.get(doc_id=n), table.contains(doc_id=n), table.search(item.hits > n)),
    ]
    for turn in range(300):
        move, n = chance.choice(moves), chance.randrange(8)
        assert move(ours, n) == move(stock, n)
        expected = [(found.doc_id, found) for found in stock]
        assert [(found.doc_id, found) for found in ours] == expected
        if turn % 50 == 25:
            store.compact()
        if turn % 10 == 0:
            again = Store(store.folder)._database.table("things")
            assert [(found.doc_id, found) for found in again] == expected


def test_a_failed_transaction_changes_nothing(brain):
    first, second, _ = fill(brain, 3)
    store, before, stored = brain._core.store, in_memory(brain), files(brain.path)
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.memories.remove(first)
        memory = store.memories.put(store.memories.get(second).but(importance=9))
        store.memories.put(memory.but(id="another"))
        raise ZeroDivisionError
    assert (in_memory(brain), files(brain.path)) == (before, stored)


def test_a_reader_follows_writes_and_compactions(brain):
    told = {}
    with Brain.open(brain.path) as reader:
        for compactions in (0, 0, 1, 0, 2):
            assert contents(reader) == told
            told |= fill(brain, 2, len(told))
            for _ in range(compactions):
                brain.compact()
        assert in_memory(reader) == in_memory(brain)


def upgrade(patch):
    """The next format adds a word to every memory."""

    def step(tables):
        for doc_id, document in tables["memories"].items():
            fields = msgspec.json.decode(document)
            fields["content"] += " Migrated."
            tables["memories"][doc_id] = msgspec.Raw(msgspec.json.encode(fields))

    patch.setattr(snapshot, "FORMAT", NEXT_FORMAT)
    patch.setattr(snapshot, "MIGRATIONS", {NEXT_FORMAT - 1: step})


def migrated(told):
    return {key: f"{content} Migrated." for key, content in told.items()}


@pytest.fixture
def old(brain):
    told = fill(brain, 2)
    brain.compact()
    told |= fill(brain, 1, "in the journal")
    brain.prepare_search()
    return told


def test_a_migration_runs_once_and_is_saved_by_the_first_write(brain, old, monkeypatch):
    stored = files(brain.path)
    upgrade(monkeypatch)
    with Brain.open(brain.path) as newer:
        assert contents(newer) == migrated(old)
        assert len(newer.list("migrated")) == 3
        assert files(brain.path) == stored
        added = fill(newer, 1, "new")
    assert json.loads((brain.path / SNAPSHOT).read_bytes())["meta"]["1"]["format"] == NEXT_FORMAT
    with Brain.open(brain.path) as again:
        assert contents(again) == migrated(old) | added


@pytest.mark.parametrize("saved", [0, 1])
def test_a_repair_migrates_each_record_once(brain, old, monkeypatch, saved):
    upgrade(monkeypatch)
    with Brain.open(brain.path) as newer:
        added = fill(newer, saved, "new")
        (brain.path / SNAPSHOT).write_bytes(b"")
        assert newer.doctor(repair=True).lost == []
        assert contents(newer) == migrated(old) | added


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("existed", [False, True])
def test_only_the_owner_can_read_a_brain(brain, existed):
    umask = os.umask(0)
    try:
        if existed:
            brain.path.mkdir(0o777)
        fill(brain, 2)
        brain.compact()
        brain.open_draft(brain.list()[0])
        (brain.path / SNAPSHOT).write_bytes(b"")
        brain.doctor(repair=True)
    finally:
        os.umask(umask)
    paths = [brain.path, *brain.path.rglob("*")]
    assert {"backups", "damaged", "drafts", "index.sqlite", "log.jsonl"} <= {path.name for path in paths}
    assert {(path.is_dir(), mode(path)) for path in paths} == {(True, 0o700), (False, 0o600)}


@posix_only
def test_a_folder_with_other_files_keeps_its_mode(brain):
    brain.path.mkdir()
    brain.path.chmod(0o755)
    (brain.path / "notes.txt").touch()
    fill(brain, 1)
    assert (mode(brain.path), mode(brain.path / JOURNAL)) == (0o755, 0o600)
