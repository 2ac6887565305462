"""Watching a checkout's proofs: testing again those whose files have changed, and what they then say."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import msgspec
from msgspec.structs import replace

from brain_tui.checks.proofs.code import Code
from brain_tui.checks.proofs.retesting import retested
from brain_tui.curation.core import places
from brain_tui.curation.proofs import claims, shared_file
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import DISPROVED, PROOF_LOST, PROOFS_FILE, Claim, Proof, Verification
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.sources import files

Stamps = dict[str, str]
"""By cited path, what tells that its file has changed. The key "" stands for the list of files."""
_HEAD = "\0head"


class Watched(msgspec.Struct):
    changed: dict[str, Verification | None] = {}
    """By memory id, what is to be stored; None if the shared file has taken it back."""
    diagnostics: list[Diagnostic] = []
    claims: int = 0
    stamps: Stamps = {}
    problem: str = ""


def code_of(codebase: Codebase, memories: Sequence[Memory]) -> Code:
    """The code that can prove what these memories say."""
    by_file = {memory.source: memory for memory in memories if memory.audience}
    return Code(codebase, {shared_file.name_in(codebase.top, one) or "" for one in by_file.values()})


def watch(
    codebase: Codebase, memories: Sequence[Memory], stored: Mapping[str, Verification], before: Stamps
) -> Watched:
    """Retest the proofs of memories, which are given as held. Raises GitError if git stops answering."""
    shared = shared_file.read(codebase.top)
    if not (shared.lines or stored):
        return Watched(problem=shared.problem)
    code, top = code_of(codebase, memories), codebase.top
    stamps = {"": digest("\0".join(codebase.now.files)), _HEAD: codebase.head}

    @cache
    def has_changed(path: str) -> bool:
        stamps.setdefault(path, str(files.changed_at(f"{top}/{path}")))
        return stamps[path] != before.get(path)

    def tested(proof: Proof, says: str, is_new: bool) -> Proof:
        # A lost proof may get its commit, or find its file under a new name.
        cited = [proof.path if proof.quote else "", *(["", _HEAD] if proof.loss else [])]
        return retested(code, proof, says) if max(map(has_changed, cited)) or is_new else proof

    result = Watched(stamps=stamps, problem=shared.problem)
    for memory in memories:
        old = stored.get(memory.id)
        line = shared.line_of(top, memory)
        one = old if shared.problem and not line else _with_shared(old, line, memory, code)
        if one:
            is_new = not old or one.claims is not old.claims
            proofs = [tuple(tested(its, claim.says, is_new) for its in claim.proof) for claim in one.claims]
            if proofs != [claim.proof for claim in one.claims]:
                pairs = zip(one.claims, proofs, strict=True)
                one = replace(one, claims=tuple(replace(claim, proof=own) for claim, own in pairs))
            is_current = one.passage == memory.fingerprint
            made = one.claims if is_current else claims.still_made(one.claims, memory.content)
            result.diagnostics.extend(_diagnostics(memory, made, one.said_by))
            result.claims += len(made)
        if one is not old:
            result.changed[memory.id] = one
    return result


def _with_shared(
    own: Verification | None, line: str | None, memory: Memory, code: Code
) -> Verification | None:
    """The verification to use: the shared file's if that is news and no proofs of the person's own hold."""
    is_current = bool(own and own.passage == memory.fingerprint)
    if not line:
        return None if own and own.said_by == PROOFS_FILE and is_current else own
    if own and is_current:
        is_sound = own.said_by != PROOFS_FILE and all(one.state != "outdated" for one in own.claims)
        if own.entry == digest(line):
            return own
        if is_sound:
            return replace(own, entry=digest(line))
    return shared_file.verification_from(line, memory, code) or own


def _diagnostics(memory: Memory, made: Sequence[Claim], said_by: str) -> Iterator[Diagnostic]:
    for claim in (one for one in made if one.state in ("false", "outdated")):
        row = claim.row_in(memory.content)
        place = places.at(memory, row, claim.says)
        found = Diagnostic(
            claim.says, "", path=place.path, line=place.line, memory_id=memory.id, row=row, said_by=said_by
        )
        lost = tuple(one for one in claim.proof if one.loss)
        if lost and (loss := lost[0].loss):
            yield replace(
                found,
                rule=PROOF_LOST,
                problem=f"has lost its proof: {loss.problem}",
                cause=digest(repr(lost[0].bare)),
                proofs=lost,
                commit=loss.commit,
                date=loss.date,
                subject=loss.subject,
                is_sure=False,
                has_held=loss.is_uncommitted,
            )
        else:
            yield replace(
                found,
                rule=DISPROVED,
                problem=f"is false, says {said_by}" + (f": {claim.reason}" if claim.reason else ""),
                cause=digest(claim.says + claim.reason),
                proofs=claim.proof,
                fix=claim.rewrite,
                has_held=False,
            )
