"""Guesses at how a word is used, from the tokens on either side of it."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import is_past
from brain_tui.text.judge.tokens import Token

CONTENT = frozenset({"word", "number", "literal"})
VERBAL = frozenset({"be", "have", "modal", "light", "move", "dislike"})
# Stands before the first token of a sentence and after the last.
EDGE = Token("", "edge")


def without_preamble(tokens: list[Token]) -> list[Token]:
    """Drops "Note:", "FYI," and "Remember that"."""
    for at, token in enumerate(tokens[:6]):
        if token.role in ("colon", "comma", "link") or token.lower == "that":
            opening = " ".join(word.lower for word in tokens[:at])
            return tokens[at + 1 :] if opening in lexicon.preambles() else tokens
    return tokens[1:] if tokens and tokens[0].lower in ("fyi", "btw") else tokens


def is_noun_here(before: Token, token: Token, after: Token, sentence: list[Token]) -> bool:
    """A listed verb that is none here: "the stores", "for managed devices", "Deprecated calls are logged"."""
    if not token.stem or (token.role == "not" and not token.key) or token.lower in ("preferred", "go-to"):
        return False
    if before.role == "article":
        return True
    if not is_past(token.lower) or after.role != "word" or not after.text.islower():
        return False
    if before.role in ("prep", "light", "mood") and before.key not in ("also", "always"):
        return True
    verbs = lexicon.keys_of("verbs")
    return before is EDGE and any(later.role in VERBAL or later.key in verbs for later in sentence[2:5])


def is_first_verb(before: Token, token: Token, after: Token) -> bool:
    """For a word of a clause that has had no verb yet."""
    if before.lower in ("we", "i"):
        return not token.lower.endswith("ly")
    verbs = lexicon.keys_of("verbs")
    if before.role in ("article", "prep"):
        return False
    if after.role == "article" and after.text != "A":
        return before is EDGE or token.lower.endswith("s") or token.key in verbs
    if token.key not in verbs or after.role in VERBAL or token.lower.endswith(("ing", "er")):
        return False
    # Of two words that could be the verb, as in "the nightly build takes", it is the one that agrees.
    return after.key not in verbs or after.lower.endswith("s") == before.lower.endswith("s")


def is_participle(token: Token, after: Token) -> bool:
    """For a word that follows "is"."""
    if after.role == "prep" and (token.key in lexicon.keys_of("verbs") or token.lower.endswith("ing")):
        return True
    return is_past(token.lower)


def is_attribute(before: Token, token: Token, after: Token) -> bool:
    """As in "disabled accounts", which denies nothing."""
    if after.role != "word" or before.role == "be" or before.lower in ("we", "i"):
        return False
    return before.role in ("article", "prep") or token.lower.endswith(("ed", "al", "id"))


def continues_list(token: Token) -> bool:
    """For the token after a comma: is it another item, and not the start of another clause?"""
    if token.role not in CONTENT or token.key in lexicon.keys_of("verbs"):
        return False
    return not is_past(token.lower) and not token.lower.endswith("ing")
