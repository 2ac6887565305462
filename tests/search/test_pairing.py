import itertools
import random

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
