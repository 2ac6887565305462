"""Steps that change a user's files: each system call fails in turn, or is the one at which we are killed."""

import itertools
import os
import random
import shutil
import signal
import time
from contextlib import suppress

import pytest

from brain_tui import Brain
from brain_tui.model.errors import StoreError
from tests.faults.tools import failing_call, needs_fork, size, watching_calls
from tests.helpers import files_holding, remove_tree
from tests.sync.checkouts import RULES, note, one, repository

NOTES = ".claude/memory"
FILES = {
    "CLAUDE.md": RULES,
    "AGENTS.md": "# Agents\n\nPrices are kept in cents.\n",
    f"{NOTES}/MEMORY.md": "- [Refunds](refunds.md) — refunds\n- [Labels](labels.md) — labels\n",
    f"{NOTES}/refunds.md": note("Refunds", "A refund goes back to the card that paid."),
    f"{NOTES}/labels.md": note("Labels", "The warehouse prints labels at dawn."),
}
PASSAGE = "Orders are kept for seven years."


def cut(brain, shop):
    brain.forget(one(brain, PASSAGE).id)


STEPS = {
    "cut a passage": cut,
    "edit a passage": lambda brain, shop: brain.edit(one(brain, PASSAGE).id, content="Orders stay for good."),
    "move a passage": lambda brain, shop: brain.move(one(brain, PASSAGE).id, to=shop / "AGENTS.md"),
    "purge a passage": lambda brain, shop: brain.purge(one(brain, PASSAGE).id),
    "undo a cut": lambda brain, shop: brain.undo(),
    "trash a note": lambda brain, shop: brain.forget(one(brain, "A refund").id),
    "edit a note": lambda brain, shop: brain.edit(one(brain, "A refund").id, content="Refunds are vouchers."),
}


class Scene:
    """A followed checkout and its brain, which knows files by path: so each try is staged in one place."""

    def __init__(self, folder, name, clock):
        self.name, self._clock = name, clock
        self._stage, self._original = folder / "stage", folder / "original"
        self.shop = repository(self._stage / "shop", FILES)
        with self.open() as brain:
            assert not brain.sync.follow(self.shop).errors
            if name == "undo a cut":
                cut(brain, self.shop)
            self.before = self.state(brain)
        shutil.copytree(self._stage, self._original)
        with self.open() as brain:
            self.step(brain)
            self.after = self.state(brain)
        assert self.before[0] != self.after[0]

    def open(self):
        return Brain.open(self._stage / "brain", clock=self._clock)

    def reset(self):
        remove_tree(self._stage)
        shutil.copytree(self._original, self._stage)

    def step(self, brain):
        return STEPS[self.name](brain, self.shop)

    def files(self):
        paths = (path for path in self.shop.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.shop).as_posix(): path.read_bytes() for path in paths}

    def state(self, brain):
        return self.files(), sorted(memory.content for memory in brain.list())

    def assert_no_file_is_half_written(self):
        found = self.files()
        for name in FILES:
            assert found.get(name) in (self.before[0].get(name), self.after[0].get(name))

    def assert_a_sync_makes_it_good(self, told=()):
        with self.open() as brain:
            report = brain.sync.run()
            for folder in brain.sync.list():
                if any(error.startswith(f"{folder.path} lacks") for error in report.errors):
                    assert not brain.sync.add(folder.path).errors
            report.errors = brain.sync.run().errors
            assert (report.errors, report.conflicts) == ([], 0)
            files, texts = self.state(brain)
            if (
                self.name == "purge a passage"
                and PASSAGE not in texts
                and files["CLAUDE.md"] == RULES.encode()
            ):
                assert "CLAUDE.md" in "".join([*told, *report.warnings])
                return
            assert self.state(brain) in (self.before, self.after)
            if self.state(brain) == self.before:
                self.step(brain)
            assert self.state(brain) == self.after
            assert brain.doctor().ok
            if self.name == "purge a passage":
                assert files_holding(brain.path, PASSAGE) == []
            else:
                brain.redo() if self.name == "undo a cut" else brain.undo()
                assert self.state(brain) == self.before


@pytest.fixture(params=size(["cut a passage", "move a passage", "undo a cut", "purge a passage"], STEPS))
def scene(request, tmp_path, clock):
    return Scene(tmp_path, request.param, clock)


@pytest.mark.parametrize("from_then_on", [False, True], ids=["once", "from then on"])
def test_each_call_fails_in_turn(scene, from_then_on):
    for number in itertools.count():
        scene.reset()
        result = None
        with (
            scene.open() as brain,
            failing_call(number, from_then_on=from_then_on) as failed,
            suppress(StoreError),
        ):
            result = scene.step(brain)
        scene.assert_no_file_is_half_written()
        scene.assert_a_sync_makes_it_good(getattr(result, "notes", ()))
        if not failed:
            break
    assert number > 5


@needs_fork
def test_a_kill_before_each_call(start, scene):
    def step_until(say, last):
        calls = itertools.count()

        def count(name):
            if next(calls) == last:
                os.kill(os.getpid(), signal.SIGKILL)

        with scene.open() as brain, watching_calls(count):
            scene.step(brain)

    for number in itertools.count():
        scene.reset()
        (child := start(step_until, number)).wait()
        assert child.code in (0, -signal.SIGKILL), child.said
        scene.assert_no_file_is_half_written()
        scene.assert_a_sync_makes_it_good()
        if child.code == 0:
            break
    assert number > 5


@needs_fork
def test_kills_at_random_leave_a_document_whole(start, tmp_path, clock, frequent_compaction):
    scene, chance = Scene(tmp_path, "cut a passage", clock), random.Random(7)

    def cut_and_undo(say):
        with scene.open() as brain:
            while True:
                say("going")
                scene.step(brain)
                brain.undo()

    scene.reset()
    for _ in range(size(10, 300)):
        child = start(cut_and_undo)
        while child.running and not child.said:
            time.sleep(0.002)
        time.sleep(chance.uniform(0, 0.1))
        child.kill()
        assert child.code == -signal.SIGKILL, child.said
        scene.assert_no_file_is_half_written()
        scene.assert_a_sync_makes_it_good()
