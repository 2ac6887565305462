"""Text in a language that the rules do not know. It can be queued, but never merged."""

import re
from functools import cache

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.difference import gist
from brain_tui.text.judge.judgement import Judgement, conflict, distinct, unsure
from brain_tui.text.judge.reading import Reading
from brain_tui.text.terms import CJK, data_words, has_cjk

_LONGEST = 2_000
_CLOSE = 0.6


@cache
def _splitter() -> re.Pattern[str]:
    """Words, paths and single CJK characters, but the listed CJK words whole."""
    lists = ("negators", "affirmers", "value_words")
    known = [word for name in lists for word in data_words(f"judge/foreign_{name}.txt") if has_cjk(word)]
    listed = "|".join(sorted(known, key=lambda word: (-len(word), word)))
    return re.compile(rf"{listed}|[{CJK}%]|[^\W{CJK}]+(?:[./+#-]+[^\W{CJK}]+)*")


def compare(old: Reading, new: Reading) -> Judgement | None:
    if max(len(old.normal), len(new.normal)) > _LONGEST:
        return None
    before, after = _splitter().findall(old.normal), _splitter().findall(new.normal)
    old_words, new_words = set(before), set(after)
    only_old = [word for word in before if word not in new_words]
    only_new = [word for word in after if word not in old_words]
    if not old_words & new_words:
        return None
    return (
        _denial(before, after, only_old, only_new)
        or _rivals(before, only_old, only_new)
        or _value(old_words | new_words, only_old, only_new)
        or _other_word(before, after)
    )


def _denial(
    before: list[str], after: list[str], only_old: list[str], only_new: list[str]
) -> Judgement | None:
    negators = data_words("judge/foreign_negators.txt")
    denials = [[word for word in words if word in negators] for words in (before, after)]
    if bool(denials[0]) == bool(denials[1]):
        return None
    idle = negators | data_words("judge/foreign_affirmers.txt")
    # The first letters stand in for a stem, since a denial often changes the ending of its verb.
    rests = [
        {word[: 3 if len(word) > 4 else 2] for word in only if word not in idle}
        for only in (only_old, only_new)
    ]
    if rests[0] != rests[1] and (all(rests) or len(rests[0] | rests[1]) > 1):
        return None
    word = (denials[0] or denials[1])[-1]
    sides = (word, "yes") if denials[0] else ("yes", word)
    return conflict("foreign-polarity", f'one says "{word}" where the other does not', gist(*sides))


def _rivals(before: list[str], only_old: list[str], only_new: list[str]) -> Judgement | None:
    if len(only_old) != 1 or len(only_new) != 1 or before[0] == only_old[0]:
        return None
    old, new = only_old[0], only_new[0]
    keys = lexicon.vocabulary().key(old), lexicon.vocabulary().key(new)
    if lexicon.shared_groups("rivals", *keys) and not lexicon.shared_groups("scopes", *keys):
        return conflict("rival-choice", f'"{old}" and "{new}" are rival choices', gist(old, new))
    return None


def _value(words: set[str], only_old: list[str], only_new: list[str]) -> Judgement | None:
    old, new = ([word for word in only if word[0].isdigit() or "/" in word] for only in (only_old, only_new))
    if not old or not new:
        return None
    evidence = data_words("judge/foreign_value_words.txt")
    others = [word for word in only_new if word not in new and word not in evidence]
    if len(old) == len(new) == 1 and words & evidence and not others:
        return unsure("maybe-changed-value", f'"{old[0]}" may have become "{new[0]}"', gist(old[0], new[0]))
    return distinct(
        "other-id", f'one is about "{old[0]}" and the other about "{new[0]}"', gist(old[0], new[0])
    )


def _other_word(before: list[str], after: list[str]) -> Judgement | None:
    """The same frame with a word or two exchanged is a look-alike more often than a paraphrase."""
    shared = set(before) & set(after)
    frames = [[word for word in words if word in shared] for words in (before, after)]
    same_length = abs(len(before) - len(after)) <= 1
    same_frame = frames[0] == frames[1] and len(frames[0]) < min(len(before), len(after))
    in_place = sum(old == new for old, new in zip(before, after, strict=False))
    if same_length and (
        same_frame or (len(before) == len(after) and len(before) > in_place >= len(before) * 0.6)
    ):
        return distinct("other-word", "they have the same frame but name different things")
    if 2 * len(shared) >= _CLOSE * (len(set(before)) + len(set(after))):
        return unsure("similar-wording", "they share most of their words and may say the same")
    return None
