"""Finding the words at issue in a text, so that a reason can quote them as they were written."""

from brain_tui.text.judge.clauses import Clause, ClauseTerm
from brain_tui.text.judge.tokens import tokenise

_MARKS = '.,;:!?()"`'
_MOST_WORDS = 5
_LONGEST_WORD = 30


def denying_words(clause: Clause) -> str:
    """From the denial to the word that it falls on: "don't use tabs"."""
    words = [word.strip(_MARKS)[:_LONGEST_WORD] for word in clause.sentence.split()]
    opening = clause.denial_word.partition(" ")[0]
    endings = ("n't", "n’t", "cannot") if opening == "not" else ()
    denied = {term.text for term in clause.terms if term.key in clause.denied}
    for start, word in enumerate(words):
        if word.lower() == opening or word.lower().endswith(endings):
            for end in range(start, min(start + _MOST_WORDS, len(words))):
                if words[end] in denied:
                    return " ".join(words[start : end + 1])
    return clause.denial_word


def mood_word(clause: Clause, mood: str) -> str:
    """The word that gave a clause its mood: "any" for "all", "can" for "may"."""
    tokens = tokenise(clause.sentence)
    return next((t.text.lower() for t in tokens if t.key == mood and t.role in ("mood", "modal")), mood)


def listed(terms: list[ClauseTerm]) -> str:
    """Up to three of them, each in quotes."""
    *first, last = [f'"{text[:_LONGEST_WORD]}"' for text in dict.fromkeys(term.text for term in terms)][:3]
    return f"{', '.join(first)} and {last}" if first else last
