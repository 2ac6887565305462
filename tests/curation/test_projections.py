"""What is kept up to date change by change equals what is worked out afresh."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from brain_tui import Brain, BrainError
from brain_tui.curation.review import queue
from brain_tui.store.projection import Grouping
from tests.helpers import write_jsonl

TEXTS = [f"The {name} listens on port {port}." for name in ("API", "mailer") for port in (7010, 7020)]
TEXTS += ["Always use tabs.", "Never use tabs.", "ok thanks", "Orders are kept.", "Fonts are local."]


def shown(brain):
    every = brain.list("is:any")
    details = [brain.detail(memory.id) for memory in every]
    return brain.review(), brain.list(), every, details, brain.sessions(), brain.list("is:unlinked")


def steps(person, random, folder):
    pick, bot = random.choice, person.acting(agent="bot")

    def memory():
        return pick([one.id for one in person.list("is:any")] or ["none"])

    def settle():
        for item in person.review()[: pick((1, 9))][-1:]:
            person.resolve(item, verdict := pick(item.verdicts), pick(TEXTS) if verdict == "merge" else None)

    def edit_the_file():
        (folder / "CLAUDE.md").write_text("".join(f"- {text}\n" for text in random.sample(TEXTS, 4)))
        person.sync.add(folder / "CLAUDE.md")

    def fail_halfway():
        with person._core.operation("doomed"):
            person.forget(query="is:live")
            person.review()
            raise BrainError

    return (
        lambda: pick((person, bot)).remember(pick(TEXTS), ttl_days=pick((None, 1))),
        lambda: person.import_(write_jsonl(folder / f"{random.random()}.jsonl", random.sample(TEXTS, 4))),
        lambda: getattr(person, pick(("approve", "forget", "restore", "archive", "purge")))(memory()),
        lambda: pick((person, bot)).edit(memory(), content=pick(TEXTS)),
        lambda: person.relate(memory(), "supports", memory()),
        *(settle, settle, edit_the_file, fail_halfway),
        *(person.undo, person.redo, person.session_start, person.session_end, person.compact),
        lambda: person.recall(pick(TEXTS)),
    )


@pytest.mark.parametrize("seed", range(20))
def test_projections_equal_a_full_computation(tmp_path, clock, monkeypatch, seed):
    monkeypatch.setattr(queue, "FOLD_ABOVE", 2)
    random, path = Random(seed), tmp_path / "brain"
    with Brain.open(path, clock=clock) as brain, Brain.open(path, clock=clock) as other_process:
        for _ in range(40):
            with suppress(BrainError):
                random.choice(steps(random.choice((brain, brain, other_process)), random, tmp_path))()
            clock.advance(minutes=random.choice((0, 0, 0, 25, 25, 23 * 60 + 30, 89 * 24 * 60)))
            with Brain.open(path, clock=clock) as fresh:
                for kept, worked_out in zip(shown(brain), shown(fresh), strict=True):
                    assert kept == worked_out
            stored = brain._core.store.memories.all()
            live = [memory for memory in stored if memory.is_live(clock())]
            assert [m.id for m in brain.list()] == [m.id for m in sorted(live, key=lambda m: m.created)][::-1]
            for grouping in brain._core.shared.projections.values():
                if isinstance(grouping, Grouping):
                    assert (
                        grouping.update().groups == Grouping(grouping._table, grouping._keys).update().groups
                    )


@pytest.mark.parametrize(("days", "ttl_days", "kind"), [(1, 1, "expired"), (90, None, "stale")])
def test_time_alone_queues_a_memory_on_the_minute(brain, clock, days, ttl_days, kind):
    brain.remember("Orders are kept.", ttl_days=ttl_days)
    clock.time += timedelta(days=days, minutes=-1)
    assert (brain.review(), len(brain.list())) == ([], 1)
    clock.advance(minutes=2)
    assert ([item.kind for item in brain.review()], len(brain.list())) == ([kind], int(not ttl_days))
