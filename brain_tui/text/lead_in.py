"""Dropping the words that ask for a thing to be remembered."""

import re

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_words, has_cjk

_lead_in = lazy_pattern(
    r"\s*+(?:please,? )?(?:"
    r"(?:remember|(?:don['’]?t|do not) forget|(?:keep|bear) in mind)"
    r"(?:(?: this| that)?(?P<mark>\s?[:：](?!:)|,| [-–—]+(?= )|—)| (?P<joint>that|to)(?=\s)|(?=\s))"
    r"|(?:(?:save|store|memori[sz]e|note|remember) this(?: for later)?|note to self|for future reference)"
    r"(?P<label>\s?[:：]| [-–—]+(?= ))"
    r")[ \t]*+(?:\r?\n)*",
    re.IGNORECASE,
)
_PRONOUNS = frozenset({"i", "we", "you", "they", "always", "never"})
_DETERMINERS = frozenset({"the", "a", "an", "our", "my", "your", "this", "these", "all", "every", "each"})
_CLAUSE_OPENERS = frozenset({"that", "which", "who", "when", "where", "if", "because", "we", "you", "i"})


def drop_lead_in(text: str) -> str:
    """The text without "remember:" and the like, if a whole statement remains. Nothing is reworded."""
    found = _lead_in().match(text)
    if not found:
        return text
    rest = text[found.end() :]
    words = rest[:300].lower().replace("’", "'").split()
    if found["mark"] or found["label"]:
        is_thing = len(words) == 2 and words[0] in _DETERMINERS
        whole = (len(words) >= 2 and not is_thing) or (len(rest) >= 4 and has_cjk(rest))
    elif len(words) < 2:
        whole = False
    elif (found["joint"] or "").lower() == "to" or words[0].partition("'")[0] in _PRONOUNS:
        whole = True
    elif found["joint"]:
        whole = _has_own_verb(words, guess=True)
    else:
        # With nothing to mark the lead-in, "remember" may be the statement's own verb, or part of a name.
        whole = words[0] in _DETERMINERS and _has_own_verb(words, guess=False)
    return rest if whole else text


def _has_own_verb(words: list[str], *, guess: bool) -> bool:
    """Whether a verb follows the subject, rather than a clause that only describes it."""
    if guess and words[0] in ("when", "if", "before", "after", "in", "on", "for"):
        return len(words) >= 5
    verbs = data_words("statement_verbs.txt")
    subject = 2 if words[0] in _DETERMINERS else 1
    for at in range(subject, len(words)):
        word, is_last = words[at], at == len(words) - 1
        if word in _CLAUSE_OPENERS or (word in _DETERMINERS and not guess):
            return False
        if not is_last and (word in verbs or word.endswith("n't") or (guess and word.endswith(("s", "ed")))):
            return True
    # A plural subject takes a verb with no ending to go by.
    return guess and len(words) >= 3 and words[subject - 1].endswith("s")
