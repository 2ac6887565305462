"""Testing a kept proof again: following its file's rename, or finding the commit that took it away."""

import posixpath
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from brain_tui.checks.fixing import names
from brain_tui.checks.lines import credit
from brain_tui.checks.proofs import quotes
from brain_tui.checks.proofs.code import Code
from brain_tui.model.proofs import Loss, Proof
from brain_tui.model.results import count
from brain_tui.repository.log import Commit
from brain_tui.text.secrets import redact

_LONGEST_SHOWN, _EDITS_SEARCHED = 1_000, 300


def retested(code: Code, proof: Proof, says: str) -> Proof:
    """The proof as it stands now, with a `loss` if it no longer holds. `says` is its claim."""
    for one in _with_each_path(code, proof, says):
        if held := code.held(one):
            return held
    codebase = code.codebase
    one = next((one for one in _with_each_path(code, proof, says) if codebase.now.has(one.path)), proof)
    is_uncommitted = bool(codebase.head) and any(
        code.held(each, codebase.at(codebase.head)) for each in (proof, one)
    )
    line = quotes.line_like(code.text(one.path), one.quote) if one.quote else None
    loss = Loss(
        _problem(code, one),
        _code_at(code, one, line) if line else "",
        *credit(None if is_uncommitted else _commit_that_broke(code, one)),
        is_uncommitted,
    )
    return replace(one, line=line, loss=loss)


def _with_each_path(code: Code, proof: Proof, says: str) -> Iterator[Proof]:
    """The proof, then with the path that it first had, then with where either has moved."""
    yield proof
    codebase, first = code.codebase, proof.origin or proof.path
    if proof.origin:
        yield replace(proof, path=first, origin="")
    for old in dict.fromkeys(filter(None, (proof.path, first))):
        new = None if codebase.now.has(old) else codebase.moved_to(old)
        if new and not code.is_withheld(new) and not _names_what_moved(says, first, new):
            yield replace(proof, path=new, origin=first)


def _names_what_moved(says: str, old: str, new: str) -> bool:
    """Whether a claim names an end of the old path that the new one lacks. A rename then makes it false."""
    parts = old.split("/")
    ends = ("/".join(parts[at:]) for at in range(len(parts)))
    named = (end for end in (*ends, posixpath.dirname(old)) if "." in end or "/" in end)
    return any(names(says, end) and f"/{end}/" not in f"/{new}/" for end in named)


def _problem(code: Code, proof: Proof) -> str:
    now = code.codebase.now
    if proof.glob:
        return f"{proof.glob} matches {count(len(code.matches(proof.glob, now)), 'path')}, not {proof.count}"
    if proof.absent:
        return f"{proof.absent} was added"
    return f"{proof.path} has changed" if now.has(proof.path) else f"{proof.path} is gone"


def _code_at(code: Code, proof: Proof, line: int) -> str:
    rows = redact(code.text(proof.path))[0].split("\n")[line - 1 : line + proof.quote.count("\n")]
    return "\n".join(rows).strip()[:_LONGEST_SHOWN]


def _commit_that_broke(code: Code, proof: Proof) -> Commit | None:
    codebase = code.codebase
    if proof.path and not codebase.now.has(proof.path):
        return codebase.removal_of(proof.path)
    if proof.quote:
        edits = [*codebase.edits(proof.path), *codebase.edits(proof.origin)][:_EDITS_SEARCHED]
        return next(
            (one.commit for one in edits if quotes.span_in_code(codebase.text(one.before), proof.quote)), None
        )
    if proof.absent:
        return codebase.arrival_of(proof.absent)
    present = code.matches(proof.glob, codebase.now)
    if len(present) > (proof.count or 0):
        commits = map(codebase.arrival_of, present)
    else:
        commits = map(codebase.removal_of, set(code.matches(proof.glob, codebase.gone)) - set(present))
    return max(filter(None, commits), key=attrgetter("time"), default=None)
