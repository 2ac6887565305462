import itertools

import pytest

from brain_tui import Brain
from brain_tui.store import disk
from tests.faults.tools import Child


@pytest.fixture
def start(tmp_path):
    """Starts a child process, and ends it if the test does not."""
    with Brain.open(tmp_path / "warm-up") as brain:  # Imported once here, not in every child.
        brain.remember("Invoices are numbered per country.")
        brain.recall("invoices")
    children, numbers = [], itertools.count()

    def begin(work, *arguments):
        children.append(Child(tmp_path / f"child-{next(numbers)}", work, *arguments))
        return children[-1]

    yield begin
    for child in children:
        child.kill()


@pytest.fixture
def frequent_compaction(monkeypatch):
    monkeypatch.setattr(disk, "_COMPACT_BETWEEN", (4_000, 8_000))
