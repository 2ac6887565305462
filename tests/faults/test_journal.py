"""Journals that were cut, and journals that were mangled at random."""

import random
import zlib

import msgspec
import pytest

from brain_tui.model.errors import StoreDamaged, StoreError
from brain_tui.store import journal
from brain_tui.store.salvage import salvage
from brain_tui.store.store import Store
from tests.faults.tools import size
from tests.store.tools import JOURNAL, SNAPSHOT, fill, flipped, on_disk, records


@pytest.mark.parametrize("padding", [b"", b"\0" * 50], ids=["cut", "cut and zero-filled"])
def test_the_last_line_cut_at_every_byte(brain, padding):
    fill(brain, 2)
    path = brain.path / JOURNAL
    before, start = on_disk(brain.path), path.stat().st_size
    brain.remember("Café menus are in 日本語.")
    whole, first = path.read_bytes(), before["memories"][0]
    for cut in range(start, len(whole)):
        path.write_bytes(whole[:cut] + padding)
        store = Store(brain.path)
        assert records(store) == before
        assert path.read_bytes() == whole[:cut] + padding  # Only a writer may trim it.
        if cut % size(10, 1) == 0 or not start + 12 < cut < len(whole) - 3:
            store.memories.put(first.but(recalls=cut))
            assert on_disk(brain.path) == before | {
                "memories": [first.but(recalls=cut), before["memories"][1]]
            }


@pytest.mark.parametrize("name", [JOURNAL, SNAPSHOT])
def test_a_flipped_byte_is_noticed_wherever_it_is(brain, name):
    fill(brain, 1)
    brain.compact()
    fill(brain, 2, "later")
    path, expected = brain.path / name, on_disk(brain.path)
    whole = path.read_bytes()
    for at in range(0, len(whole), size(3, 1)):
        path.write_bytes(flipped(whole, at))
        try:
            # Only the checksum's own name can change without harm.
            assert on_disk(brain.path) == expected
            assert name == SNAPSHOT and whole.index(b"checksum") <= at < whole.index(b"checksum") + 8
        except StoreDamaged:
            state = salvage(Store(brain.path))
            assert len(state.tables["memories"]) + len(state.lost) == 3, at
            assert name == JOURNAL or state.lost == []
        except StoreError as error:
            # A higher version number looks like a newer release's file, which must be left alone.
            assert "newer brain-tui" in str(error) and whole[:at].endswith(b'"format":')


def mangled(chance, data):
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        junk = [b"", b"\n", b"\0" * 9, b'}{"x":', b"[" * 2_000, chance.randbytes(5), data[start // 2 : start]]
        data = data[:start] + chance.choice(junk) + data[start + chance.choice([0, 1, 9, 200]) :]
    return data


def test_the_parser_takes_any_bytes_and_invents_nothing():
    chance = random.Random(3)
    written = [
        journal.JournalEntry(n, {"memories": {n: msgspec.Raw(msgspec.json.encode({"text": "é\n" * n}))}})
        for n in range(1, 9)
    ]
    whole = b"".join(map(journal.encode, written))
    assert [line.operation for line in journal.parse(whole)] == written
    for _ in range(size(3_000, 100_000)):
        data = mangled(chance, whole)
        lines = journal.parse(data, 5)
        assert [line.start for line in lines] == [5, *(line.end for line in lines)][:-1]
        assert b"\n" not in data[lines[-1].end - 5 if lines else 0 :]
        assert all(line.operation in written for line in lines if line.operation)


def test_a_right_checksum_on_a_wrong_body_is_no_crash():
    chance, refused = random.Random(4), 0
    for _ in range(runs := size(2_000, 50_000)):
        body = mangled(chance, b'{"seq":1,"changes":{"memories":{"1":{"a":[1]}}}}').replace(b"\n", b"")
        (line,) = journal.parse(b"%08x %b\n" % (zlib.crc32(body), body))
        refused += line.operation is None
    assert refused > runs // 2


def test_a_salvage_admits_every_loss(brain):
    fill(brain, 6)
    chance, path = random.Random(5), brain.path / JOURNAL
    whole, right = path.read_bytes(), salvage(Store(brain.path)).tables["memories"]
    last = whole.rindex(b"\n", 0, -1)
    for _ in range(size(300, 10_000)):
        # The last line is spared: losing its end is what a killed writer does.
        path.write_bytes(mangled(chance, whole[:last]) + whole[last:])
        state = salvage(Store(brain.path))
        found = state.tables["memories"]
        assert all(right[doc_id] == document for doc_id, document in found.items())
        assert bool(state.lost) == (len(found) < 6)
