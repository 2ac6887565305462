"""The offline judge: is a new text a duplicate, an update, a conflict or distinct?

A text is parsed into clauses (`tokens`, `parser`, `analysis`), the clauses of two texts are paired, and small
named rules (listed in `alignment.RULES`) give each pair a verdict. Losing a fact is the worst outcome, so a
rule that merges needs every word accounted for, and a doubt keeps both texts.
"""

from msgspec.structs import replace

from brain_tui.text.judge import alignment, closeness, foreign, lookalikes
from brain_tui.text.judge.analysis import Analysis, read
from brain_tui.text.judge.equality import normalise
from brain_tui.text.judge.judgement import DISTINCT, DUPLICATE, Judgement, unsure

__all__ = ["Judgement", "judge", "normalise"]

_EQUAL = Judgement(DUPLICATE, 1.0, "the text is the same", "equal-text")


def judge(old: str, new: str, *, cosine: float | None = None) -> Judgement:
    """How `new` stands to `old`.

    `cosine` is their all-MiniLM-L6-v2 similarity. It can queue or link a pair, but never merge one.
    """
    first, second = read(old), read(new)
    if first.normal == second.normal:
        return _EQUAL
    if first.normal.replace(" ", "") == second.normal.replace(" ", ""):
        return unsure("other-spacing", "they differ only in their spaces")
    translated = closeness.possible_translation(first, second, cosine)
    if not (first.english and second.english):
        # The model knows only English, and finds any two texts in another script alike.
        cosine = None
    wording = closeness.overlap(first, second)
    similarity = closeness.similarity(wording, cosine)
    found = _by_rules(first, second)
    if found is None or closeness.overrules(found, first, second, cosine):
        found = closeness.possible_duplicate(first, second, wording, cosine) or found or translated
    if found is None:
        return Judgement(DISTINCT, similarity, "they say different things", "different-claims")
    return replace(found, similarity=similarity) if similarity > found.similarity else found


def _by_rules(old: Analysis, new: Analysis) -> Judgement | None:
    if not (old.english and new.english):
        return foreign.compare(old, new)
    if old.topics.isdisjoint(new.topics) and old.rival_rows.isdisjoint(new.rival_rows):
        return None
    found = alignment.compare(old, new)
    if (
        found
        and found.rule in ("maybe-changed-value", "rival-choice")
        and (apart := lookalikes.other_part(old, new, 2))
    ):
        # Two values for two parts, unless the parts are themselves the choice: "the Redis cache".
        return found if apart.gist == found.gist else apart
    return found
