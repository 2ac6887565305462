"""The word lists, loaded on first use and keyed for look-up."""

from collections.abc import Iterator
from functools import cache

import msgspec

from brain_tui.text.terms import data_lines, data_words, stem


class Sense(msgspec.Struct, frozen=True):
    """What a word or phrase does in a sentence."""

    role: str
    key: str
    # "disable" is the denial of "enable".
    denies: bool = False


class Vocabulary(msgspec.Struct):
    spelt: dict[str, Sense] = {}
    stemmed: dict[str, Sense] = {}
    # Phrases by the stem of their first word, longest first: (words, matched by stem, sense).
    phrases: dict[str, list[tuple[list[str], bool, Sense]]] = {}

    def add(self, entry: str, sense: Sense, *, by_stem: bool) -> None:
        words = entry.replace("-", " ").split() if entry.replace("-", "").isalpha() else entry.split()
        forms = [stem(word) for word in words] if by_stem else words
        if len(words) == 1:
            (self.stemmed if by_stem else self.spelt).setdefault(forms[0], sense)
            return
        known = self.phrases.setdefault(stem(words[0]), [])
        known.append((forms, by_stem, sense))
        known.sort(key=lambda phrase: -len(phrase[0]))

    def key(self, entry: str) -> str:
        """The key that a list entry has when it is met in a text."""
        words = entry.split()
        if len(words) == 1:
            sense = self.spelt.get(entry) or self.stemmed.get(stem(entry))
            if sense and sense.role in ("word", "relation"):
                return sense.key
            return stem(entry) if entry.isalpha() else entry
        stems = [stem(word) for word in words]
        for forms, _, sense in self.phrases.get(stems[0], ()):
            if forms in (stems, words):
                return sense.key
        return " ".join(stems)


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def _labelled(name: str) -> Iterator[tuple[str, str]]:
    for line in data_lines(f"judge/{name}.txt"):
        label, _, rest = line.partition(": ")
        yield label, rest


def _rows(name: str) -> list[list[str]]:
    return [_entries(line.rpartition(": ")[2]) for line in data_lines(f"judge/{name}.txt")]


@cache
def vocabulary() -> Vocabulary:
    known = Vocabulary()
    for label, entries in _labelled("grammar"):
        role, _, key = label.partition(".")
        if role != "preamble":
            for entry in _entries(entries):
                known.add(entry, Sense(role, key), by_stem=False)
    for row in _rows("synonyms"):
        key = row[0][1:] if row[0].startswith("=") else " ".join(map(stem, row[0].split()))
        for entry in row:
            sense = Sense("word", key, denies=entry.startswith("!"))
            known.add(entry.lstrip("!="), sense, by_stem="=" not in entry)
    for row in (*_rows("rivals"), *_rows("related")):
        for entry in row:
            if " " in entry:
                known.add(entry, Sense("word", known.key(entry)), by_stem=True)
    return known


@cache
def preambles() -> frozenset[str]:
    return frozenset(_entries(dict(_labelled("grammar"))["preamble"]))


@cache
def keys_of(name: str) -> frozenset[str]:
    return frozenset(map(vocabulary().key, data_words(f"judge/{name}.txt")))


@cache
def known_keys() -> frozenset[str]:
    """Every English word that the lists know as subject matter."""
    lists = [keys_of(name) for name in ("verbs", "id_words", "value_words", "setting_words")]
    return frozenset[str]().union(*lists, topics(), groups("rivals"), groups("scopes"), *opposites())


@cache
def topics() -> dict[str, str]:
    """One key for each row of near-synonyms."""
    key = vocabulary().key
    return {key(entry): key(row[0]) for row in reversed(_rows("related")) for entry in row}


@cache
def groups(name: str) -> dict[str, frozenset[int]]:
    """For each key, the rows of a list in which it stands."""
    rows: dict[str, frozenset[int]] = {}
    for number, row in enumerate(_rows(name)):
        for key in map(vocabulary().key, row):
            rows[key] = rows.get(key, frozenset()) | {number}
    return rows


def shared_groups(name: str, first: str, second: str) -> frozenset[int]:
    rows = groups(name)
    return rows[first] & rows[second] if first in rows and second in rows else frozenset()


@cache
def kind_words(row: int) -> frozenset[str]:
    """The topics that only name the kind of a row of rivals, such as "database"."""
    label = data_lines("judge/rivals.txt")[row].partition(": ")[0]
    keys = map(vocabulary().key, label.replace(",", " ").split())
    return frozenset(topics().get(key, key) for key in keys)


@cache
def opposites() -> frozenset[tuple[str, str]]:
    key = vocabulary().key
    pairs = [pair.split("/") for row in _rows("opposites") for pair in row]
    keyed = [(key(a), key(b)) for left, right in pairs for a in left.split("|") for b in right.split("|")]
    return frozenset(keyed) | {(b, a) for a, b in keyed}


@cache
def qualities() -> frozenset[str]:
    """Words known to lie on a scale of their own."""
    return keys_of("quality_words").union(*opposites())


@cache
def units() -> dict[str, tuple[str, float]]:
    """The dimension and factor of each spelling."""
    return {
        spelling: (label.split()[0], float(label.split()[1]))
        for label, spellings in _labelled("units")
        for spelling in spellings.split()
    }


@cache
def number_words() -> dict[str, str]:
    return dict(entry.split("=") for entry in data_words("judge/numbers.txt"))
