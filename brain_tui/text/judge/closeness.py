"""How alike two texts are, on the scale that the thresholds use, and when to queue a pair unjudged."""

import re
from collections.abc import Set
from itertools import pairwise

from brain_tui.text.judge import lookalikes
from brain_tui.text.judge.analysis import Analysis
from brain_tui.text.judge.clauses import ClauseTerm
from brain_tui.text.judge.denials import objects
from brain_tui.text.judge.judgement import LONGEST_QUOTED_WORD, Judgement, unsure
from brain_tui.text.terms import CJK

# Each scale is a list of (measure, similarity) points. 0.70 is where memories are linked.
_WORDING_SCALE = ((0.0, 0.0), (0.25, 0.4), (0.5, 0.7), (1.0, 0.89))
_COSINE_SCALE = ((0.0, 0.0), (0.3, 0.2), (0.65, 0.7), (1.0, 0.89))
# A pair is queued on its wording alone, or on its cosine with half of its wording added.
CLOSE_WORDING = 0.55
CLOSE_COSINE = 0.55
CLOSE_TOGETHER = 0.83
_REWORDED_COSINE = 0.65
_SYNONYM_COSINE = 0.92
_TRANSLATED_COSINE = 0.45
_CLOSE_FOREIGN_WORDING = 0.5
_COMMON_CHARACTERS = 0.15
_DENIAL_WORDING = 0.1
_DENIAL_COSINE = 0.08
_NAME_WORDING = 0.17
_NAME_COSINE = 0.22


def overlap(old: Analysis, new: Analysis) -> float:
    """The share of their roots that two texts have in common (the Dice coefficient)."""
    if not (old.english or new.english):
        # One other character changes two of the pairs that such a text is read in.
        first, second = (set(re.findall(f"[{CJK}]", text.normal)) for text in (old, new))
        return max(_dice(old.roots, new.roots), _dice(first, second) - _COMMON_CHARACTERS)
    return _dice(old.roots, new.roots)


def _dice(old: Set[str], new: Set[str]) -> float:
    return 2 * len(old & new) / (len(old) + len(new) or 1)


def similarity(wording: float, cosine: float | None) -> float:
    by_wording = _on_scale(wording, _WORDING_SCALE)
    return by_wording if cosine is None else max(by_wording, _on_scale(cosine, _COSINE_SCALE))


def _on_scale(measure: float, scale: tuple[tuple[float, float], ...]) -> float:
    for (low, bottom), (high, top) in pairwise(scale):
        if low < measure <= high:
            return round(bottom + (top - bottom) * (measure - low) / (high - low), 3)
    return scale[-1][1] if measure > 0 else 0.0


def possible_duplicate(
    old: Analysis, new: Analysis, wording: float, cosine: float | None
) -> Judgement | None:
    """The judgement on a pair that no rule decided: queued if it is close and has one subject."""
    if not wording and (cosine is None or cosine < _SYNONYM_COSINE):
        return None
    if _names_person(old, new) or _names_person(new, old):
        # Any two facts about one person share the name, and the model finds them alike for it.
        if old.person != new.person and old.person and new.person:
            return None
        wording, cosine = wording - _NAME_WORDING, cosine and cosine - _NAME_COSINE
    if old.bare and new.bare and old.topics != new.topics:
        return None
    if _only_one_objects(old, new):
        wording, cosine = wording - _DENIAL_WORDING, cosine and cosine - _DENIAL_COSINE
    by_wording = wording >= (CLOSE_WORDING if old.english else _CLOSE_FOREIGN_WORDING)
    by_meaning = cosine is not None and cosine >= CLOSE_COSINE and cosine + wording / 2 >= CLOSE_TOGETHER
    if not by_wording and not by_meaning:
        return None
    only_old = [term for term in old.terms if term.topic not in new.topics]
    only_new = [term for term in new.terms if term.topic not in old.topics]
    apart = lookalikes.other_name(only_old, only_new) or lookalikes.other_number(old, new)
    if apart := apart or lookalikes.other_kinds(old, new) or lookalikes.other_part(old, new):
        return apart
    common = [term for term in old.terms if term.topic in new.topics and term.kind != "relation"]
    theme = f"both speak of {_listed(common)}" if common else "they are much alike"
    if by_wording:
        return unsure("similar-wording", f"{theme}, and may say the same")
    return unsure("similar-meaning", f"{theme}, and may mean the same")


def possible_translation(old: Analysis, new: Analysis, cosine: float | None) -> Judgement | None:
    """Queue texts in two languages. The model sees little across them, so a modest cosine is enough."""
    if old.english == new.english or cosine is None or cosine < _TRANSLATED_COSINE:
        return None
    return unsure("other-language", "they are in two languages, and may say the same")


def _only_one_objects(old: Analysis, new: Analysis) -> bool:
    """Whether one text is a ban and the other a plain statement. The model overlooks such a denial."""
    if len(old.clauses) != 1 or len(new.clauses) != 1:
        return False
    first, second = old.clauses[0], new.clauses[0]
    return (first.negative and not objects(second)) or (second.negative and not objects(first))


def _names_person(text: Analysis, other: Analysis) -> bool:
    return text.person in other.topics and any(
        term.key == text.person and term.text[0].isupper() for term in other.terms
    )


def overrules(found: Judgement, old: Analysis, new: Analysis, cosine: float | None) -> bool:
    """Whether the model finds two texts alike enough to overrule a rule that called them distinct."""
    if cosine is None or cosine < _REWORDED_COSINE:
        return False
    if found.rule == lookalikes.OTHER_ACTION:
        return cosine >= _SYNONYM_COSINE
    if found.rule not in ("other-subject", "other-object") or old.frame == new.frame:
        return False
    return not lookalikes.other_kind_of_subject(old, new)


def _listed(terms: list[ClauseTerm]) -> str:
    """Up to three terms, each in quotes."""
    words = list(dict.fromkeys(term.text for term in terms))[:3]
    *first, last = [f'"{word[:LONGEST_QUOTED_WORD]}"' for word in words]
    return f"{', '.join(first)} and {last}" if first else last
