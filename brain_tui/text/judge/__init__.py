"""The offline judge: is a new text a duplicate, an update, a conflict or distinct?"""

from brain_tui.text.judge.equality import normalise
from brain_tui.text.judge.judgement import CONFLICT, DISTINCT, DUPLICATE, UPDATE, Judgement
from brain_tui.text.terms import stem, words

__all__ = ["Judgement", "judge", "normalise"]

_NEGATIONS = frozenset({"never", "not", "no", "don"})
_FILLER = frozenset({"always", "do", "the", "a", "an"})


def judge(old: str, new: str, *, cosine: float | None = None) -> Judgement:
    """How `new` stands to `old`."""
    if normalise(old) == normalise(new):
        return Judgement(DUPLICATE, 1.0, "the text is the same", "equal-text")
    before, after = ([stem(word) for word in words(text) if word not in _FILLER] for text in (old, new))
    changed = set(before) ^ set(after)
    overlap = len(set(before) & set(after)) / max(1, len(set(before) | set(after)))
    if overlap and len(changed) == 1 and changed <= _NEGATIONS:
        return Judgement(CONFLICT, 0.9, "one says yes and the other no", "polarity", "yes / no")
    if changed == {"npm", "pnpm"}:
        return Judgement(CONFLICT, 0.9, '"pnpm" and "npm" are rival choices', "rival-choice", "pnpm / npm")
    if len(changed) == 2 and "port" in before and all(word.isdigit() for word in changed):
        return Judgement(UPDATE, 0.9, "a value changed", "changed-value", changed_value=True)
    return Judgement(DISTINCT, max(overlap, cosine or 0.0), "they say different things", "unrelated")
