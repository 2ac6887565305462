"""How alike two texts are, on the scale that the thresholds use, and when to queue a pair unjudged."""

from brain_tui.text.judge import lookalikes
from brain_tui.text.judge.judgement import Judgement, unsure
from brain_tui.text.judge.reading import Reading

# Each scale is a list of (measure, similarity) points. 0.70 is where memories are linked.
_WORDING_SCALE = ((0.0, 0.0), (0.25, 0.4), (0.5, 0.7), (1.0, 0.89))
_COSINE_SCALE = ((0.0, 0.0), (0.3, 0.2), (0.65, 0.7), (1.0, 0.89))
# A pair is queued on its wording alone, or on its cosine with half of its wording added.
CLOSE_WORDING = 0.6
CLOSE_COSINE = 0.65
CLOSE_TOGETHER = 0.92
_SYNONYM_COSINE = 0.92
_NAME_WORDING = 0.12
_NAME_COSINE = 0.14


def overlap(old: Reading, new: Reading) -> float:
    """The share of their topics that two texts have in common (the Dice coefficient)."""
    return 2 * len(old.topics & new.topics) / (len(old.topics) + len(new.topics) or 1)


def similarity(wording: float, cosine: float | None) -> float:
    by_wording = _on_scale(wording, _WORDING_SCALE)
    return by_wording if cosine is None else max(by_wording, _on_scale(cosine, _COSINE_SCALE))


def _on_scale(measure: float, scale: tuple[tuple[float, float], ...]) -> float:
    low, bottom = scale[0]
    for high, top in scale[1:]:
        if low < measure <= high:
            return round(bottom + (top - bottom) * (measure - low) / (high - low), 3)
        low, bottom = high, top
    return bottom if measure > low else 0.0


def possible_duplicate(old: Reading, new: Reading, wording: float, cosine: float | None) -> Judgement | None:
    """For a pair on which no rule had anything to say."""
    if old.person in new.topics or new.person in old.topics:
        # Any two facts about one person share the name, and the model finds them alike for it.
        if old.person != new.person and old.person and new.person:
            return None
        wording, cosine = wording - _NAME_WORDING, cosine and cosine - _NAME_COSINE
    by_meaning = cosine is not None and cosine >= CLOSE_COSINE and cosine + wording / 2 >= CLOSE_TOGETHER
    if wording < CLOSE_WORDING and not by_meaning:
        return None
    only_old = [term for term in old.terms if term.topic not in new.topics]
    only_new = [term for term in new.terms if term.topic not in old.topics]
    if apart := lookalikes.other_name(only_old, only_new) or lookalikes.other_kinds(old, new):
        return apart
    if wording >= CLOSE_WORDING:
        return unsure("similar-wording", "they share most of their words and may say the same")
    return unsure("similar-meaning", "they are close in meaning and may say the same")


def overrules(found: Judgement, cosine: float | None) -> bool:
    """Two verbs that no list joins may still be synonyms, and the model can tell."""
    return found.rule == lookalikes.OTHER_ACTION and cosine is not None and cosine >= _SYNONYM_COSINE
