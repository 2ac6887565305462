import itertools
import random

import pytest

from tests.helpers import items_of, write_jsonl

SERVICES = ["billing", "search", "orders", "mail", "media", "ledger"]
PARTS = ["cache", "queue", "index", "schema", "buffer", "bucket"]
THINGS = ["token", "socket", "cursor", "shard", "backup", "quota"]
TIMES = ["hourly", "nightly", "weekly", "lazily", "eagerly", "remotely"]


def in_conflict(brain):
    return [{brain.show(name).content for name in item.memory_ids} for item in items_of(brain, "conflict")]


def test_a_contradiction_is_found_among_thousands_made_of_the_same_few_words(brain, tmp_path):
    combinations = itertools.product(SERVICES, PARTS, ["rotates", "flushes"], THINGS, TIMES)
    texts = ["The {} {} {} the {} {}.".format(*words) for words in combinations]
    random.Random(1).shuffle(texts)
    denied = {text: text.replace(text.split()[3], f"never {text.split()[3]}") for text in texts[:10]}
    brain.import_(write_jsonl(tmp_path / "dense.jsonl", [*texts, *denied.values()]))
    found = in_conflict(brain)
    assert [pair for pair in map(set, denied.items()) if pair not in found] == []


def test_one_contradicting_line_is_found_between_two_long_notes(brain, tmp_path):
    old = "Releases go out weekly. Notes are generated. Always squash commits when merging. Tags are signed."
    new = "Reviews need two people. Never squash commits when merging. Drafts wait. Bots add labels."
    brain.import_(write_jsonl(tmp_path / "notes.jsonl", [old, new]))
    (item,) = items_of(brain, "conflict")
    assert item.focus == ("Always squash commits when merging.", "Never squash commits when merging.")


def test_a_look_alike_never_chains_different_facts_into_one_cluster(brain, tmp_path):
    notes = [f"Tom owns the {name} module." for name in ("search", "search", "auth", "billing")]
    brain.import_(
        write_jsonl(tmp_path / "notes.jsonl", [*notes, "The auth module is owned by Tom.", "Tom owns it."])
    )
    brain.resolve_each([item for item in items_of(brain, "duplicate") if item.certain], "merge")
    assert all(len(item.memory_ids) == 2 for item in items_of(brain, "duplicate"))
    assert [len(brain.list(f"content:{name}")) for name in ("search", "auth", "billing")] == [1, 1, 1]


def test_a_denial_is_found_among_the_same_rule_for_other_services(brain, tmp_path):
    names = [*SERVICES, *THINGS, "shipping", "coupons", "pricing", "fraud"]
    rules = [f"Always run the {name} migrations before deploying." for name in names]
    denials = [rule.replace("Always", "Never") for rule in rules[::2]]
    brain.import_(write_jsonl(tmp_path / "rules.jsonl", rules + denials))
    assert sorted(map(sorted, in_conflict(brain))) == sorted(map(list, zip(rules[::2], denials, strict=True)))


@pytest.mark.parametrize(
    "pair",
    [
        ("Store money as integer cents, never floats.", "Store money as floats, never integer cents."),
        ("The catalog worker stores its state in SQLite.", "The catalog worker stores its state in Redis."),
        ("Logs from scheduler are kept for 30 days", "We retain scheduler logs for 90 days"),
    ],
)
def test_these_are_conflicts_and_not_offered_for_a_merge(brain, tmp_path, pair):
    brain.import_(write_jsonl(tmp_path / "pair.jsonl", pair))
    assert in_conflict(brain) == [set(pair)]


def test_the_same_rule_for_another_part_raises_nothing(brain):
    notes = [
        "Always run the shipping migrations before deploying.",
        "Never run the ledger migrations before deploying.",
        "Logs from ledger are kept for 90 days.",
        "We retain scheduler logs for 90 days.",
        "The gateway cache is enabled in staging.",
        "In staging the checkout cache is enabled.",
        "The shipping cache is disabled in staging.",
        "Requests to mail time out after 10 seconds.",
        "The timeout for billing requests is 30 seconds.",
    ]
    for note in notes:
        brain.acting(agent="bot").remember(note)
    brain.scan()
    assert {item.kind for item in brain.review()} == {"candidate"}


@pytest.mark.parametrize("how", ["scan", "remember"])
def test_another_value_is_found_among_the_same_value_for_other_services(brain, tmp_path, how):
    notes = [
        f"The {name} cache is {state} in staging."
        for name, state in zip([*SERVICES, *THINGS], itertools.cycle(["enabled", "disabled"]))
    ]
    # Each service is named more often than either value, as in a real brain.
    notes += [f"{name} {part} {time}" for name in SERVICES for part in PARTS[1:] for time in TIMES[:3]]
    rival = "The billing cache is disabled in staging."
    brain.import_(write_jsonl(tmp_path / "notes.jsonl", notes + [rival] * (how == "scan")))
    brain.remember(rival)
    assert {notes[0], rival} in in_conflict(brain)
