"""Text in a language that the rules do not know. It can be queued, but never merged."""

import re
from functools import cache

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.analysis import Analysis
from brain_tui.text.judge.difference import as_apart, as_opposites, as_rivals, gist
from brain_tui.text.judge.judgement import Judgement, conflict, distinct, unsure
from brain_tui.text.terms import CJK, data_words, has_cjk

_LONGEST = 2_000
_CLOSE = 0.6
_NEGATING = ("un", "in", "im", "des", "dés", "de", "dis", "on", "nie", "не")
_PARTICLES = "を를을"


@cache
def _splitter() -> re.Pattern[str]:
    """A pattern for words, paths and single CJK characters, which keeps the listed CJK words whole."""
    lists = ("negators", "affirmers", "value_words", "choosing_verbs")
    known = [word for name in lists for word in data_words(f"judge/foreign_{name}.txt") if has_cjk(word)]
    known += [word for pair in _opposites() for word in pair if has_cjk(word)]
    listed = "|".join(sorted(set(known), key=lambda word: (-len(word), word)))
    return re.compile(rf"{listed}|[{CJK}%]|[^\W{CJK}]+(?:[./+#-]+[^\W{CJK}]+)*")


@cache
def _opposites() -> list[tuple[str, str]]:
    pairs = [entry.partition("/")[::2] for entry in sorted(data_words("judge/foreign_opposites.txt"))]
    return pairs + [(second, first) for first, second in pairs]


def compare(old: Analysis, new: Analysis) -> Judgement | None:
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
        or _opposite_words(before, only_old, only_new)
        or _rivals(before, only_old, only_new)
        or _other_choice(before, after)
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
    idle = negators | data_words("judge/foreign_affirmers.txt") | data_words("judge/foreign_words.txt")
    # The first letters stand in for a stem, since a denial often changes the ending of its verb.
    rests = [
        {word[: 3 if len(word) > 4 else 2] for word in only if word not in idle}
        for only in (only_old, only_new)
    ]
    # Chinese, Japanese and Korean are split into characters, and a word is about two of them.
    spare = 2 if has_cjk(before[-1] + after[-1]) and before[:2] == after[:2] else 1
    if rests[0] != rests[1] and (all(rests) or len(rests[0] | rests[1]) > spare):
        return None
    word = (denials[0] or denials[1])[-1]
    sides = (word, "yes") if denials[0] else ("yes", word)
    return conflict("foreign-polarity", f'one denies with "{word}" what the other states', gist(*sides))


def _opposite_words(before: list[str], only_old: list[str], only_new: list[str]) -> Judgement | None:
    small = data_words("judge/foreign_words.txt")
    rests = [[word for word in only if word not in small] for only in (only_old, only_new)]
    if len(rests[0]) != 1 or len(rests[1]) != 1:
        return None
    old, new = rests[0][0], rests[1][0]
    # Near the start it says which thing is meant, as in "the public API".
    if before.index(old) < min(3, len(before) - 1):
        return None
    listed = any(old.startswith(first) and new.startswith(second) for first, second in _opposites())
    if listed or any(old == prefix + new or new == prefix + old for prefix in _NEGATING):
        return as_opposites("foreign-antonyms", old, new)
    return None


def _other_choice(before: list[str], after: list[str]) -> Judgement | None:
    """The same sentence but for the thing that it says is used."""
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    runs = before[start : len(before) - end], after[start : len(after) - end]
    if not start or start + end < 4 or not all(0 < len(run) <= 4 for run in runs):
        return None
    verbs = data_words("judge/foreign_choosing_verbs.txt")
    # Japanese and Korean put the verb last.
    following = before[len(before) - end :][:1]
    if before[start - 1] not in verbs and not any(
        word in verbs and word[0] in _PARTICLES for word in following
    ):
        return None
    old, new = (("" if has_cjk(run[0]) else " ").join(run) for run in runs)
    keys = [lexicon.vocabulary().key(word) for word in (old, new)]
    # Two listed tools that are no rivals do different jobs.
    if any(map(str.isdigit, old + new)) or all(key in lexicon.groups("rivals") for key in keys):
        return None
    if not set(runs[0]).isdisjoint(runs[1]):
        return None
    return as_rivals("same-slot", old, new)


def _common_start(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


def _rivals(before: list[str], only_old: list[str], only_new: list[str]) -> Judgement | None:
    if len(only_old) != 1 or len(only_new) != 1 or before[0] == only_old[0]:
        return None
    old, new = only_old[0], only_new[0]
    keys = lexicon.vocabulary().key(old), lexicon.vocabulary().key(new)
    if lexicon.shared_groups("rivals", *keys) and not lexicon.shared_groups("scopes", *keys):
        return as_rivals("rival-choice", old, new)
    return None


def _value(words: set[str], only_old: list[str], only_new: list[str]) -> Judgement | None:
    old, new = ([word for word in only if word[0].isdigit() or "/" in word] for only in (only_old, only_new))
    if not old or not new:
        return None
    evidence = data_words("judge/foreign_value_words.txt")
    others = [word for word in only_new if word not in new and word not in evidence]
    if len(old) == len(new) == 1 and words & evidence and not others:
        return unsure(
            "maybe-changed-value",
            f'"{old[0]}" may have become "{new[0]}"',
            gist(old[0], new[0]),
            changed_value=True,
        )
    return as_apart("other-id", old[0], new[0])


def _other_word(before: list[str], after: list[str]) -> Judgement | None:
    """The same frame with a word or two exchanged is a look-alike more often than a paraphrase."""
    spelt = before, after
    before, after = ([word[:5] if word.isalpha() else word for word in words] for words in spelt)
    shared = set(before) & set(after)
    frames = [[word for word in words if word in shared] for words in (before, after)]
    same_length = abs(len(before) - len(after)) <= 1
    same_frame = frames[0] == frames[1] and 0 < min(len(before), len(after)) - len(frames[0]) <= 2
    in_place = sum(old == new for old, new in zip(before, after, strict=False))
    small = data_words("judge/foreign_words.txt")
    reworded = any((old in small) != (new in small) for old, new in zip(*spelt, strict=False))
    if (
        same_length
        and not reworded
        and (same_frame or (len(before) == len(after) and len(before) > in_place >= len(before) * 0.6))
    ):
        old, new = next((pair for pair in zip(*spelt, strict=False) if pair[0] != pair[1]), ("", ""))
        return distinct("other-word", f'one has "{old}" where the other has "{new}"')
    if 2 * len(shared) >= _CLOSE * (len(set(before)) + len(set(after))):
        return unsure("similar-wording", "they share most of their words and may say the same")
    return None
