"""Rules for a clause that says all that another says, and more."""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import Clause, ClauseTerm
from brain_tui.text.judge.difference import Difference, spell
from brain_tui.text.judge.judgement import Judgement, distinct, duplicate, update
from brain_tui.text.judge.restatement import same_leads, same_stance

_ADDING = ("with", "and", "comma", "use")


def added_detail(change: Difference) -> Judgement | None:
    if not change.only_old and not change.announces_change and (extra := _extra(change.old, change.new)):
        return update("added-detail", f'it adds "{spell(extra)}"', "adds detail")
    return None


def dropped_detail(change: Difference) -> Judgement | None:
    # A shorter list may mean that an item has gone.
    if (
        not change.only_new
        and (extra := _extra(change.new, change.old))
        and extra[0].lead not in ("and", "comma")
    ):
        return duplicate("already-said", "the old text already says this, and more")
    return None


def _extra(short: Clause, long: Clause) -> list[ClauseTerm]:
    """What `long` adds at its end, if that leaves the claim of `short` standing."""
    size = len(short.keys)
    if not size or long.keys[:size] != short.keys or not same_stance(short, long):
        return []
    if not same_leads(short.terms, long.terms) or not {t.key for t in short.rejected} <= {
        t.key for t in long.rejected
    }:
        return []
    extra = long.terms[size:]
    if not extra:
        return long.rejected if not short.rejected else []
    # "Never deploy with a red build" and "only A and B" take back part of the shorter claim.
    if short.denied or "only" in short.moods or {"if", "unless", "until"} & set(long.keys[size:]):
        return []
    opening = next((term for term in extra[:3] if term.lead), None)
    if opening is None or opening.lead not in _ADDING or (opening is not extra[0] and size < 2):
        return []
    # "Fails with Node 18" and "is slow with big files" say when, not how.
    return [] if opening.lead in ("with", "use") and _reports_behaviour(short) else extra


def _reports_behaviour(clause: Clause) -> bool:
    last = clause.terms[-1]
    has_quality = last.lead == "be" and not last.verb
    return has_quality or not lexicon.keys_of("additive_words").isdisjoint(clause.keys[1:])


def narrower(change: Difference) -> Judgement | None:
    """One clause limits the other to an environment or a platform."""
    if change.only_old and change.only_new:
        return None
    for term in change.only_old or change.only_new:
        if (
            term.key in lexicon.groups("scopes")
            and not term.verb
            and not _heads_subject(term, change)
            and len(change.only_old + change.only_new) <= 2
        ):
            return distinct("narrower-scope", f'only one of them is limited to "{term.text}"')
    return None


def _heads_subject(term: ClauseTerm, change: Difference) -> bool:
    """In "the unit for readings" it is the thing spoken of, and limits nothing."""
    terms = change.old.terms if change.only_old else change.new.terms
    return terms[0] is term and not term.lead and len(terms) > 1 and terms[1].lead in ("for", "of")
