"""Many writers at once, and writers that are killed."""

import asyncio
import itertools
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from brain_tui import Brain
from brain_tui.config import Config
from brain_tui.store import disk
from brain_tui.store.store import Store
from brain_tui.tui.app import BrainApp
from tests.faults.tools import needs_fork, size
from tests.store.tools import contents, in_memory, on_disk, text

PATIENT = Config(lock_timeout=600, semantic=False)
"""On a busy machine a writer may wait long for its turn."""


def write(say, folder, name, numbers):
    with Brain.open(folder, config=PATIENT) as brain:
        for number in numbers:
            content = text(name, number)
            say(f"{brain.remember(content).memory_id} {content}")


def acknowledged(lines):
    return dict(line.split(" ", 1) for line in lines)


@needs_fork
def test_four_processes_keep_every_write(start, tmp_path):
    folder, each = tmp_path / "brain", size(200, 1_000)
    writers = [start(write, folder, name, range(each)) for name in range(4)]
    told = acknowledged(line for writer in writers for line in writer.finish())
    assert len(told) == 4 * each
    with Brain.open(folder) as brain:
        assert contents(brain) == told
        assert brain.revision() == 4 * each
    assert (folder / "backups").is_dir()


@needs_fork
def test_eight_processes_write_while_the_ui_reads(start, tmp_path, frequent_compaction):
    folder, each, go = tmp_path / "brain", size(20, 200), tmp_path / "go"

    def write_on_cue(say, name):
        while not go.exists():
            time.sleep(0.02)
        write(say, folder, name, range(each))

    writers = [start(write_on_cue, name) for name in range(8)]

    async def watch(brain):
        app, shown = BrainApp(brain), {}
        async with app.run_test(size=(120, 36)) as pilot:
            go.touch()
            for _ in range(12_000):
                await pilot.pause(0.05)
                earlier, shown = shown, {m.id: m.content for m in app.home.panes.memories.items}
                assert earlier.items() <= shown.items()
                if not any(writer.running for writer in writers):
                    told = acknowledged(line for writer in writers for line in writer.finish())
                    if shown == told:
                        return told
        raise AssertionError(f"the UI stopped at {len(shown)} rows")

    with Brain.open(folder, config=PATIENT) as brain:
        assert len(asyncio.run(watch(brain))) == 8 * each
        assert in_memory(brain) == on_disk(folder)
    assert (folder / "backups").is_dir()


@needs_fork
def test_killed_writers_lose_nothing_they_acknowledged(start, tmp_path, frequent_compaction):
    chance, kills, total = random.Random(7), size(200, 2_000), 0
    for round_ in range(kills // 20):  # A new brain now and then, so that first writes are killed too.
        folder, told = tmp_path / f"brain-{round_}", {}
        reader = Store(folder)
        for turn in range(10):
            pair = [start(write, folder, (turn, side), itertools.count()) for side in range(2)]
            while turn % 2 and all(writer.running and not writer.said for writer in pair):
                time.sleep(0.002)
            for writer in pair:
                time.sleep(chance.uniform(0, 0.015))
                writer.kill()
                assert writer.code == -signal.SIGKILL, writer.said
                told |= acknowledged(writer.said)
            found = on_disk(folder)
            assert told.items() <= {memory.id: memory.content for memory in found["memories"]}.items()
            # A memory and its undo step are one operation.
            assert {step.changes[0].id for step in found["steps"]} == {m.id for m in found["memories"]}
            reader.refresh()
            assert reader.memories.all() == found["memories"]
        with Brain.open(folder) as brain:
            assert brain.doctor().ok
            assert len(told) <= len(brain.list()) <= len(told) + 20
            last, content = told.popitem()
            assert brain.recall(content)[0].memory.id == last
        total += len(told) + 1
    print(f"{kills} kills, {total} acknowledged writes")


@needs_fork
def test_no_update_is_lost_between_read_and_write(start, tmp_path, frequent_compaction):
    folder, each = tmp_path / "brain", size(50, 500)
    with Brain.open(folder) as brain:
        memory_id = brain.remember(text()).memory_id

    def count_up(say):
        store = Store(folder, lock_timeout=600)
        for _ in range(each):
            with store.transaction():
                memory = store.memories.get(memory_id)
                store.memories.put(memory.but(recalls=memory.recalls + 1))

    for counter in [start(count_up) for _ in range(4)]:
        counter.finish()
    assert Store(folder).memories.get(memory_id).recalls == 4 * each


def test_threads_share_one_brain(brain, monkeypatch):
    monkeypatch.setattr(disk, "_COMPACT_BETWEEN", (20_000, 20_000))
    each = size(20, 200)

    def work(name):
        told = {}
        for number in range(each):
            content = text(name, number)
            memory_id = brain.remember(content).memory_id
            assert brain.recall(content)[0].memory.id == memory_id
            brain.approve(memory_id)
            told[memory_id] = content
        assert told.items() <= contents(brain).items()
        return told

    with ThreadPoolExecutor(6) as pool:
        told = {key: value for part in pool.map(work, range(6)) for key, value in part.items()}
    assert len(told) == 6 * each
    assert contents(brain) == told
    assert {memory.status for memory in brain.list()} == {"approved"}
    assert in_memory(brain) == on_disk(brain.path)
