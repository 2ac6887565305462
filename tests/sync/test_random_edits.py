"""Seeded random edits inside and outside: the two sides converge, and no text is lost."""

import random
import re

import pytest

from tests.sync.tools import contents, counts, disputes

WORD = re.compile(r"zq\d+x")


def known_words(brain):
    texts = [version.content for memory in brain.list("is:any") for version in brain.history(memory.id)]
    return set(WORD.findall(" ".join(texts + [str(item.proposal.fields) for item in disputes(brain)])))


@pytest.mark.parametrize("layout", ["markdown", "claude-memory", "wicked-brain"])
@pytest.mark.parametrize("seed", range(4))
def test_random_edits_converge_and_lose_no_text(brain, tmp_path, layout, seed):
    dice, folder = random.Random(seed), tmp_path / "memory"
    brain.sync.add(folder, format=layout, project="shop")
    (folder / "anchor.md").write_text("This one keeps the folder from being empty\n")
    written = set()

    def topics():
        return [path for path in sorted(folder.glob("*.md")) if path.name not in ("MEMORY.md", "anchor.md")]

    def words_in_files():
        return {word for path in topics() for word in WORD.findall(path.read_text().rpartition("---\n")[2])}

    def sync(action=brain.sync.run):
        """What a file holds when a sync starts must still be found afterwards."""
        written.update(words_in_files())
        action()
        assert written <= known_words(brain)

    for step in range(70):
        word, action = f"zq{step}x", dice.randrange(14)
        text = f"Service {word} owns its queue"
        memories = sorted(brain.list("is:any service"), key=lambda memory: WORD.search(memory.content)[0])
        path = dice.choice(sorted(topics(), key=lambda path: WORD.findall(path.read_text())) or [None])
        memory = dice.choice(memories or [None])
        if action < 2:
            (folder / f"note{dice.randrange(6)}.md").write_text(text + "\n")
        elif action < 4 and path:
            path.write_text(re.sub(r"(?m)^Service \w+", f"Service {word}", path.read_text()))
        elif action == 4 and path:
            path.unlink()
        elif action == 5 and path:
            path.rename(folder / f"moved{step}.md")
        elif action == 6 and memory:
            brain.edit(memory.id, content=text)
            written.add(word)
        elif action in (7, 8) and memory:
            dice.choice([brain.approve, brain.forget, brain.reject, brain.archive, brain.restore])(memory.id)
        elif action == 9 and memory:
            brain.remember(text, project="shop", supersedes=memory.id)
            written.add(word)
        elif action == 10:
            sync()
            for item in disputes(brain)[:1]:
                brain.resolve(item, dice.choice([v for v in item.verdicts if v != "merge"]))
                if dice.random() < 0.4:
                    brain.undo()
                    sync()
        elif action > 10:
            sync()
        if action < 6:
            # An open proposal goes when its own author overwrites or deletes it.
            asked = WORD.findall(str([item.proposal.fields for item in disputes(brain)]))
            written -= set(asked) - words_in_files()

    sync()
    while items := disputes(brain):
        brain.resolve(items[0], dice.choice(["old", "new"]))
    sync(lambda: brain.sync.send(query="service"))
    settled = contents(folder)
    assert (counts(brain.sync.run()), contents(folder)) == ({}, settled)
    live = {WORD.search(memory.content)[0] for memory in brain.list("service")}
    assert words_in_files() == live
    assert brain.sync.list()[0].files == len(topics()) + 1
