"""A clause as the rules see it."""

import msgspec

from brain_tui.text.terms import data_words

# Where a term stands in its clause.
SUBJECT = "subject"
VALUE = "value"  # what is chosen or stated: after "use", "is", "with", "lives in"
PLACE = "place"  # after any other preposition
SCOPE = "scope"  # says when the claim holds: after "for" or "if", or in an opening phrase
OBJECT = "object"

# These add force to a claim without changing it.
_EMPHASIS = frozenset({"must", "all", "always", "also"})


class ClauseTerm(msgspec.Struct, gc=False):
    """A word, number or literal that carries meaning."""

    text: str
    kind: str
    key: str
    # The key, with near-synonyms made one.
    topic: str
    slot: str
    # The function word just before it: a preposition's class, "be", "use", "and" and so on.
    lead: str
    dimension: str = ""
    verb: bool = False
    name: bool = False


class Clause(msgspec.Struct, gc=False):
    sentence: str
    # How it hangs on the clause before: "" at the start of a sentence, "because", "so", "comma" and so on.
    link: str
    terms: list[ClauseTerm] = []
    # What is named only to be turned down: "tabs, not spaces", "from npm to pnpm".
    rejected: list[ClauseTerm] = []
    # The keys that a denial falls on; those inside a condition are kept apart.
    denied: tuple[str, ...] = ()
    denied_conditions: tuple[str, ...] = ()
    moods: frozenset[str] = frozenset()
    # The classes of its verbs of little meaning: "use", "place", "prefer" and so on.
    verbs: frozenset[str] = frozenset()
    denial_word: str = ""
    announces_change: bool = False
    # "X is the Y": it says who or what fills a role.
    fills_role: bool = False
    # Who it speaks of by pronoun: "we", "you", "they".
    persons: tuple[str, ...] = ()
    # Its verb is "keep", which may be the opposite of "delete" as well as a way to say where something is.
    keeps: bool = False
    # Its subject was "it" or "they", and is a guess taken from the clause before.
    borrows_subject: bool = False
    # The topics of the whole text that it is part of.
    context: frozenset[str] = frozenset()
    keys: tuple[str, ...] = ()
    topics: frozenset[str] = frozenset()

    @property
    def negative(self) -> bool:
        return len(self.denied) % 2 == 1

    @property
    def hedges(self) -> frozenset[str]:
        """The moods that change a claim: "may", "only", "some", the past and so on."""
        return self.moods - _EMPHASIS


def is_past(word: str) -> bool:
    return (word.endswith("ed") and not word.endswith("eed") and len(word) > 3) or word in data_words(
        "judge/past_forms.txt"
    )
