"""Rules that show two similar clauses to be about different things."""

from itertools import pairwise

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.analysis import Analysis
from brain_tui.text.judge.clauses import SCOPE, SUBJECT, ClauseTerm
from brain_tui.text.judge.difference import Difference, Swap, as_apart, is_typo, spell
from brain_tui.text.judge.judgement import Judgement

OTHER_ACTION = "other-action"


def other_scope(only_old: list[ClauseTerm], only_new: list[ClauseTerm]) -> Judgement | None:
    """Staging against production, iOS against Android, minimum against maximum."""
    scopes = lexicon.groups("scopes")
    rows = {row: term for term in only_old if term.key in scopes for row in scopes[term.key]}
    for term in only_new if rows else ():
        for row in scopes.get(term.key, ()):
            if row in rows:
                return as_apart("other-scope", rows[row].text, term.text)
    return None


def other_thing(change: Difference, explained: tuple[ClauseTerm, ...] = ()) -> Judgement | None:
    """Any sign of another subject, leaving aside the terms that a rule has `explained`."""
    only_old, only_new = ([term for term in only if term not in explained] for only in change.unrelated)
    if not only_old or not only_new:
        return None
    if found := other_scope(only_old, only_new):
        return found
    for swap in change.swaps:
        old = [term for term in swap.old[:8] if term in only_old]
        new = [term for term in swap.new[:8] if term in only_new]
        if old and new and _contrasts(Swap(old, new, swap.exact)):
            numbered = any(letter.isdigit() for letter in old[-1].key)
            rule = "other-subject" if old[0].slot in (SUBJECT, SCOPE) else "other-object"
            return as_apart("other-id" if numbered else rule, spell(old), spell(new))
    return other_name(only_old, only_new)


def _contrasts(swap: Swap) -> bool:
    old, new = swap.old, swap.new
    if len(old) == len(new) == 1 and is_typo(old[0].text, new[0].text):
        return False
    if old[0].slot == new[0].slot == SUBJECT:
        return True
    # A paraphrase seldom keeps the frame around the words that it changes.
    return old[0].lead == new[0].lead or not swap.exact


def other_name(only_old: list[ClauseTerm], only_new: list[ClauseTerm]) -> Judgement | None:
    """Each text has a name, literal or number that the other lacks."""
    for kind in ("word", "literal", "number"):
        old = next((term for term in only_old if term.kind == kind and _is_specific(term)), None)
        new = next((term for term in only_new if term.kind == kind and _is_specific(term)), None)
        if old and new and not is_typo(old.text, new.text):
            return as_apart("other-id" if kind == "number" else "other-name", spell([old]), spell([new]))
    return None


def _is_specific(term: ClauseTerm) -> bool:
    return term.name or term.kind != "word"


def look_alike(change: Difference) -> Judgement | None:
    """Another subject, on evidence that a paraphrase would not give."""
    found = other_thing(change)
    if found is None or found.rule in ("other-scope", "other-name"):
        return found
    only_old, only_new = change.unrelated
    if named := other_name(only_old, only_new):
        return found if found.rule == "other-subject" else named
    swaps = change.swaps
    # A paraphrase tends to move the words that it keeps; a look-alike leaves them where they were.
    if not change.keeps_the_order:
        return None
    if any(swap.old[0].slot == swap.new[0].slot == SUBJECT and _same_shape(swap) for swap in swaps):
        return found
    swapped = sum(len(swap.old) + len(swap.new) for swap in swaps)
    if len(swaps) == 1 and swaps[0].exact and swapped == len(change.only_old) + len(change.only_new):
        old, new = swaps[0].old, swaps[0].new
        if old[0].verb and new[0].verb and swapped == 2:
            return as_apart(OTHER_ACTION, old[0].text, new[0].text)
        if swapped <= 4 and not any(term.lead for term in old[1:] + new[1:]):
            return found
    parallel = swapped + 1 >= len(only_old) + len(only_new) and all(map(_same_shape, swaps))
    return found if parallel and not all(swap.old[0].verb or swap.new[0].verb for swap in swaps) else None


def _same_shape(swap: Swap) -> bool:
    return abs(len(swap.old) - len(swap.new)) <= 1


def other_kinds(old: Analysis, new: Analysis) -> Judgement | None:
    """Two shared nouns, each of another kind: "search service, core team" and "mail service, web team"."""
    first, second = _modifiers(old, new), _modifiers(new, old)
    heads = [head for head in first if head in second]
    if len(heads) < 2 or len(heads) * 2 < len(old.topics & new.topics):
        return None
    return as_apart("other-subject", first[heads[0]].text, second[heads[0]].text)


def other_part(old: Analysis, new: Analysis, explained: int = 0) -> Judgement | None:
    """All that differs is which part is meant: "the search cache", "logs from billing"."""
    if len(old.topics ^ new.topics) > 3 + explained:
        return None
    first, second = _part_names(old, new), _part_names(new, old)
    part = next((part for part in first if part in second), None)
    return as_apart("other-subject", first[part].text, second[part].text) if part else None


def _part_names(text: Analysis, other: Analysis) -> dict[str, ClauseTerm]:
    parts = lexicon.keys_of("part_words")
    named = [(head, word) for word, head in pairwise(text.terms) if not head.lead]
    named += [(head, word) for head, word in pairwise(text.terms) if word.lead in ("from", "to", "for", "of")]
    return {
        head.key: word
        for head, word in named
        if head.key in parts and word.topic not in other.topics and word.kind == "word" and not word.verb
    }


def other_kind_of_subject(old: Analysis, new: Analysis) -> bool:
    """Whether the subjects are two kinds of one thing, as in "the guest network" and "the staff network"."""
    first, second = _modifiers(old, new), _modifiers(new, old)
    return any(
        head in second and bool({SUBJECT, SCOPE} & {word.slot, second[head].slot})
        for head, word in first.items()
    )


def other_number(old: Analysis, new: Analysis) -> Judgement | None:
    """One word with a different number after it, as in "note 6" and "note 97"."""
    first, second = _numbered(old), _numbered(new)
    for label, numbers in first.items():
        if label in second and numbers.keys().isdisjoint(second[label]):
            return as_apart("other-id", next(iter(numbers.values())), next(iter(second[label].values())))
    return None


def _numbered(text: Analysis) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for word, number in pairwise(text.terms):
        if number.kind == "number" and word.kind == "word" and not (number.lead or number.dimension):
            found.setdefault(word.key, {})[number.key] = f"{word.text} {number.text}"
    return found


def _modifiers(text: Analysis, other: Analysis) -> dict[str, ClauseTerm]:
    """For each shared word, the word just before it, if the other text lacks that one."""
    return {
        head.topic: word
        for word, head in pairwise(text.terms)
        if head.topic in other.topics and word.topic not in other.topics and word.kind != "relation"
        if not (head.lead or head.verb or word.verb) and word.slot == head.slot
    }
