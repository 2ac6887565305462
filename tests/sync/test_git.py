import shutil
import subprocess

import pytest

from brain_tui import Brain
from tests.sync.tools import OLD, OURS, THEIRS, contents, counts, disputes, file_of, swap

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


class Machine:
    def __init__(self, root, name, clock):
        self.folder, self.brain = root / name, Brain.open(root / f"{name}-brain", clock=clock)
        subprocess.run(["git", "clone", "-q", root / "origin", self.folder], check=True, capture_output=True)
        self.brain.sync.add(self.folder)

    def git(self, *arguments):
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.editor=true"]
        return subprocess.run(["git", *settings, *arguments], cwd=self.folder, capture_output=True).returncode

    def commit(self):
        assert self.brain.sync.run().errors == []
        self.git("add", "-A")
        self.git("commit", "-m", "Memories")

    def push(self):
        self.commit()
        assert self.git("push", "origin", "HEAD:main") == 0

    def pull(self, how="--no-rebase", *, clean=True):
        self.commit()
        assert (self.git("pull", how, "origin", "main") == 0) == clean
        return counts(self.brain.sync.run())

    def memories(self):
        fields = (
            "content",
            "title",
            "status",
            "state",
            "type",
            "tier",
            "tags",
            "importance",
            "superseded_by",
        )
        return {m.id: [getattr(m, name) for name in fields] for m in self.brain.list("is:any")}


@pytest.fixture
def machines(tmp_path, clock):
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", tmp_path / "origin"], check=True)
    both = Machine(tmp_path, "laptop", clock), Machine(tmp_path, "desktop", clock)
    yield both
    for machine in both:
        machine.brain.close()


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_clones_end_alike_with_the_one_clash_in_the_queue(machines, how):
    a, b = machines
    clash, edited, trashed, replaced = (
        a.brain.remember(text).memory_id
        for text in (OLD, "The blog runs on Hugo", "Invoices are numbered per country", "Logs go to Loki")
    )
    approved = a.brain.acting(agent="bot").remember("Refunds are handled by the billing service").memory_id
    a.push()
    assert b.pull() == {"added": 5}

    a.brain.edit(clash, content=THEIRS)
    a.brain.approve(approved)
    a.brain.forget(trashed)
    a.brain.remember("Logs are shipped to Datadog", supersedes=replaced)
    a.brain.recall("blog")
    (a.folder / "by-hand.md").write_text("The staging password rotates monthly\n")
    a.push()
    b.brain.edit(clash, content=OURS)
    b.brain.edit(edited, content="The blog runs on Zola")
    b.brain.edit(approved, tags="refunds, finance")
    assert b.pull(how, clean=False) == {"added": 2, "updated": 3, "conflicts": 1}

    (item,) = [item for item in b.brain.review() if item.kind == "conflict"]
    assert (item.memory_ids, item.proposal.fields["content"]) == ((clash,), THEIRS)
    assert b.memories().keys() == a.memories().keys()
    assert b.brain.show(clash).content == OURS
    b.brain.resolve(item, "old")
    assert b"<<<<<<<" not in file_of(b.folder, clash).read_bytes()
    b.commit()
    b.git("rebase", "--continue")
    b.push()
    assert a.pull(how) == {"updated": 3}

    assert a.memories() == b.memories()
    assert contents(a.folder) == contents(b.folder)
    assert disputes(a.brain) == disputes(b.brain) == []
    assert [a.brain.show(one).content for one in (clash, edited)] == [OURS, "The blog runs on Zola"]
    assert (b.brain.show(approved).status, b.brain.show(trashed).state) == ("approved", "trashed")
    assert b.brain.list("staging password")[0].status == "candidate"


def test_every_verdict_and_its_undo_travels(machines):
    a, b = machines
    (a.folder / "by-hand.md").write_text("The blog runs on Hugo\n")
    a.push()
    b.pull()
    (memory_id,) = a.memories()
    verbs = (a.brain.reject, a.brain.approve, a.brain.archive, a.brain.restore, a.brain.forget)
    for step in (*verbs, *[lambda _: a.brain.undo()] * len(verbs)):
        step(memory_id)
        a.push()
        assert b.pull() == {"updated": 1}
        assert a.memories() == b.memories()


def test_an_approval_does_not_cover_a_text_that_git_merged_in(machines):
    a, b = machines
    memory_id = a.brain.acting(agent="bot").remember(OLD).memory_id
    a.push()
    b.pull()
    a.brain.approve(memory_id)
    a.push()
    swap(file_of(b.folder, memory_id), OLD, THEIRS)
    b.pull()
    assert b.brain.show(memory_id).status == "candidate"
    b.push()
    assert a.pull() == {"conflicts": 1}
    a.brain.resolve(disputes(a.brain)[0], "new")
    a.push()
    b.pull()
    assert a.memories() == b.memories()
    assert (b.brain.show(memory_id).status, b.brain.show(memory_id).content) == ("approved", THEIRS)


def test_markers_in_a_file_never_seen_before_lose_neither_side(brain, tmp_path):
    brain.sync.add(folder := tmp_path / "notes")
    (folder / "a.md").write_text(f"<<<<<<< HEAD\n{OURS}\n=======\n{THEIRS}\n>>>>>>> main\n")
    assert counts(brain.sync.run()) == {"added": 1, "conflicts": 1}
    brain.resolve(disputes(brain)[0], "new")
    assert (folder / "a.md").read_text().endswith(f"---\n\n{THEIRS}\n")
    assert [version.content for version in brain.history(brain.list()[0].id)] == [OURS, THEIRS]
