"""Guessing the type of a memory from the cue words in it."""

from typing import cast

from brain_tui.markdown.context import with_context
from brain_tui.model.vocabulary import MemoryType
from brain_tui.text.lazy import lazy_pattern

_PATH = r"[`'\"(]?(?!and/or|ci/cd|n/a\b)(?:[\w.~$@{}:-]{0,80}+[/\\]|[\w-]{0,80}+\.[a-z][\w.]{1,12})"
_CUES: dict[MemoryType, str] = {
    "correction": r"never|don'?t|do\s+not|stop(?:s|ped|ping)?",
    "decision": r"decid(?:e[ds]?|ing)|chose|chosen|choos(?:es?|ing)|will\s+use|(?<=')ll\s+use"
    r"|(?:going|went|gone)\s+with|(?:(?<=let's )|(?<=ll )|(?<=we ))go\s+with",
    "preference": r"prefer(?:s|red|ring)?|want(?:s|ed|ing)?|should\s+always|like[ds]?",
    "pattern": r"patterns?|always|tend(?:s|ed|ing)?\s+to|conventions?|every\s+time",
    "gotcha": r"watch(?:es|ed|ing)?\s+out|careful|gotchas?|traps?|bugs?",
    "topology": rf"(?:is|are|live[ds]?|living|located)\s+in(?=\s+(?:the\s+)?{_PATH})",
    "discovery": r"discover(?:s|ed|ing)?|(?:found|finds?)\s+(?:out\s+)?that|turn(?:s|ed)\s+out"
    r"|learn(?:s|ed|t)?",
}
# A cue inside a path, flag or identifier (`--stop`, `bug.py`, `docs/patterns`) is only a name.
_cue = lazy_pattern(
    r"(?<![\w/-])(?=[abcdfgilnpstwe])(?:"
    + "|".join(f"(?P<{name}>{cues})" for name, cues in _CUES.items())
    + r")(?![\w/(]|[-.]\w)"
)
_leading_when = lazy_pattern(r"\W{0,10}when(?:ever)?\s")
_subject = lazy_pattern(
    r"(?:\b(?:i|we|you|they|users?|people|team|developers|devs|reviewers|customers|would)|'d)"
    r"(?: (?:really|also|do|generally|usually|all|both|still|much|just))? $"
)
_quantity = lazy_pattern(r"(?:\b(?:the|of|and|for|with|has|have|more|most|no|counts?|stores?)|\d) $")


def guess_type(text: str) -> MemoryType:
    """The type whose cue comes first in the text, or `fact`."""
    text = text.lower().replace("’", "'")
    if _leading_when().match(text):
        return "pattern"
    for cue in _cue().finditer(text):
        if not cue[0].startswith("like") or _is_verb(cue[0], text[max(0, cue.start() - 30) : cue.start()]):
            return cast(MemoryType, cue.lastgroup)
    return "fact"


def type_under(text: str, context: str | None) -> MemoryType:
    """A text's own cue, else that of its headings."""
    guess = guess_type(text)
    return guess_type(with_context(context, text)) if context and guess == "fact" else guess


def _is_verb(like: str, before: str) -> bool:
    """Whether "like" is a verb, as in "we like tabs" but not "tools like ruff" or "the number of likes"."""
    if like == "like":
        return _subject().search(before) is not None
    return _quantity().search(before) is None
