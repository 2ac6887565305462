"""Seeded runs of edits, trashes and moves on generated Markdown."""

import os
import re
from itertools import count
from random import Random

import pytest

from brain_tui.model.errors import WouldChangeMeaning
from tests.sync.checkouts import write_all
from tests.sync.tools import contents

SEEDS = range(int(os.environ.get("SEEDS", 30)))
NAMES = ("CLAUDE.md", "AGENTS.md")


class Writer:
    """Every text has a word of its own, by which it can be traced."""

    def __init__(self, seed):
        self.random, self._numbers = Random(seed), count()

    def words(self):
        number = next(self._numbers)
        return f"w{number}x a{number} b{number} c{number}"

    def item(self, marker):
        indent, lines = " " * len(marker), [marker + self.words()]
        extras = (
            [f"{indent}{self.words()}"],
            [f"{indent}- {self.words()}", f"{indent}  * {self.words()}"],
            ["", f"{indent}```", f"{indent}- {self.words()}", f"{indent}```"],
            [],
            [],
        )
        return lines + self.random.choice(extras)

    def block(self):
        pick, words = self.random.choice, self.words
        markers = pick((["- "] * 3, ["* "] * 3, ["1. ", "2. ", "10. "]))[: pick((1, 2, 3))]
        gap = pick(([], [], [""]))
        items = [line for marker in markers for line in (*gap, *self.item(marker))][len(gap) :]
        return pick(
            (
                items,
                items,
                [pick(("Do not:", "**Steps**", "Read these:")), *pick(([], [""])), *items],
                [words() + pick(("", "  ", " <!-- why -->"))],
                [words() + ".", words() + "."],
                [words() + ":", "", "```sh", f"# {words()}", "", words(), "```"],
                ["~~~", words(), "~~~"],
                [f"| {words()} | b |", "|---|---|", f"| {words()} | d |"],
                [f"> {words()}"],
                [pick(("## Never", "## Notes", "### Build", "Style\n-----"))],
                [pick(("---", "<!-- a comment -->", "- same", "- same"))],
            )
        )

    def document(self):
        pick = self.random.choice
        blocks = ("\n".join(self.block()) + pick(("\n\n", "\n\n", "\n\n\n", "\n")) for _ in range(9))
        text = pick(("", "# Title\n\n", "---\npaths: src\n---\n")) + "".join(blocks)
        text = text.rstrip("\n") + pick(("\n", "\n", "", "\n\n"))
        return (pick(("", "\ufeff")) + text.replace("\n", pick(("\n", "\r\n")))).encode()

    def text(self, old):
        words = self.words
        return self.random.choice(
            (
                words(),
                f"{old} {words()}",
                f"{words()}\n{old}",
                f"{words()}\n\n{words()}",
                f"{words()}\n- {words()}",
                f"## Up\n{words()}",
                f"```\n{words()}",
            )
        )


def act(brain, writer, shop):
    """One step of a person. Gives the text that they meant to remove."""
    pick = writer.random.choice
    if not (
        live := sorted(brain.list(), key=lambda memory: (memory.source, memory.line or 0, memory.content))
    ):
        brain.remember(writer.words(), file=shop / NAMES[0])
        return ""
    memory, verb = pick(live), pick(("trash", "trash", "edit", "edit", "move", "write"))
    try:
        if verb == "trash":
            brain.forget(memory.id)
        elif verb == "edit":
            brain.edit(memory.id, content=writer.text(memory.content))
        elif verb == "move":
            brain.move(memory.id, to=shop / next(name for name in NAMES if not memory.source.endswith(name)))
        else:
            brain.remember(writer.words(), file=shop / pick(NAMES))
    except WouldChangeMeaning:
        return act(brain, writer, shop)
    # A lead-in goes with the last item under it.
    return f"{memory.context} {memory.content if verb in ('trash', 'edit') else ''}"


def traced(text):
    return set(re.findall(r"w\d+x", text))


def on_disk(shop):
    return traced(b"\n".join(contents(shop).values()).decode())


@pytest.fixture
def world(brain, tmp_path, seed):
    writer = Writer(seed)
    shop = write_all(tmp_path / "shop", {name: writer.document() for name in NAMES})
    assert not brain.sync.follow(shop).errors
    return writer, shop


@pytest.mark.parametrize("seed", SEEDS)
def test_any_run_of_steps_undone_is_the_identity(brain, world):
    writer, shop = world
    states = []
    for _ in range(12):
        states.append(contents(shop))
        expected = on_disk(shop) - traced(act(brain, writer, shop))
        assert on_disk(shop) >= expected
        assert on_disk(shop) == traced(" ".join(f"{m.context} {m.content}" for m in brain.list()))
    last = contents(shop)
    for state in reversed(states):
        assert not brain.undo().notes
        assert contents(shop) == state
    for _ in states:
        brain.redo()
    assert contents(shop) == last


def edit_outside(writer, shop):
    """Gives the text that the outside writer removed."""
    random, path = writer.random, shop / writer.random.choice(NAMES)
    lines = path.read_bytes().decode().splitlines(True) or [""]
    at, removed = random.randrange(len(lines)), ""
    if (kind := random.choice(("add", "change", "remove"))) == "add":
        lines.append(f"\n\n- {writer.words()}\n")
    elif traced(lines[at]) and kind == "change":
        lines[at] = lines[at].replace(" b", f" {writer.words().split()[0]} b", 1)
    elif traced(lines[at]):
        removed = lines.pop(at)
    path.write_bytes("".join(lines).encode())
    return removed


@pytest.mark.parametrize("seed", SEEDS)
def test_with_outside_edits_no_text_is_lost_that_nobody_removed(brain, world):
    writer, shop = world
    removed = set()
    for _ in range(20):
        before, step = (
            on_disk(shop),
            writer.random.choice(("outside", "outside", "act", "act", "undo", "sync")),
        )
        if step == "outside":
            removed |= traced(edit_outside(writer, shop))
        elif step == "act":
            known = traced(brain.export().text)
            removed |= traced(act(brain, writer, shop))
            written = traced(brain.export().text) - known - before
            removed |= written  # An undo may take these back.
        elif step == "undo":
            brain.undo()
            brain.sync.follow(shop)
        else:
            brain.sync.run()
        assert before - on_disk(shop) <= removed
    brain.sync.run()
    assert on_disk(shop) <= traced(brain.export().text)
