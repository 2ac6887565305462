"""Scoring recall, and how often remembering a stream of true facts raises a conflict."""

import json
import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from brain_tui import Brain
from brain_tui.text.terms import terms

Corpus = dict[str, Any]
Search = Callable[[str], list[str]]


def through_recall(brain: Brain, corpus: Corpus, scratch: Path) -> Search:
    rows = (json.dumps({"content": m["text"], "metadata": {"case": m["id"]}}) for m in corpus["memories"])
    scratch.write_text("\n".join(rows), encoding="utf-8")
    brain.import_(scratch)
    return lambda query: [hit.memory.metadata["case"] for hit in brain.recall(query, limit=10)]


def plain_bm25(corpus: Corpus) -> Search:
    """The textbook formula on our stems and stop words."""
    bags = {memory["id"]: Counter(terms(memory["text"])) for memory in corpus["memories"]}
    holders = Counter(term for bag in bags.values() for term in bag)
    average = fmean(bag.total() for bag in bags.values())

    def score(bag: Counter[str], wanted: set[str]) -> float:
        damping = 1.2 * (0.25 + 0.75 * bag.total() / average)
        rarity = {t: math.log(1 + (len(bags) - holders[t] + 0.5) / (holders[t] + 0.5)) for t in wanted}
        return sum(rarity[term] * bag[term] * 2.2 / (bag[term] + damping) for term in wanted)

    def search(query: str) -> list[str]:
        scores = {name: score(bag, set(terms(query))) for name, bag in bags.items()}
        return sorted((name for name in scores if scores[name]), key=scores.__getitem__, reverse=True)[:10]

    return search


def scores(corpus: Corpus, search: Search) -> list[tuple[float, float, float]]:
    """For each query: recall at 5, recall at 10, and the reciprocal rank within the first 10."""
    rows = []
    for query in corpus["queries"]:
        found, gold = search(query["query"]), set(query["gold"])
        first = next((rank for rank, name in enumerate(found, 1) if name in gold), math.inf)
        rows.append((len(gold & set(found[:5])) / len(gold), len(gold & set(found)) / len(gold), 1 / first))
    return rows


def stream(brain: Brain, corpus: Corpus) -> Counter[str]:
    return Counter(brain.remember(memory["text"]).action for memory in corpus["memories"])
