"""Making a claim that can be kept out of what a model or a shared file says, which is untrusted text."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from brain_tui.checks import fixing
from brain_tui.checks.proofs import quotes
from brain_tui.checks.proofs.code import Code, Refused
from brain_tui.model.ids import digest
from brain_tui.model.proofs import Claim, Proof
from brain_tui.text.literal import one_line
from brain_tui.text.secrets import REDACTED

_LONGEST_REASON, _LONGEST_REWRITE, _MOST_PROOFS = 400, 4_000, 12
_BREAK = re.compile(r"\n|(?<=[.!?]) |(?<=。)")


def claim_from(said: object, text: str, code: Code, admit: Callable[[Proof], Proof]) -> Claim:
    """The claim about a passage's text, with the proofs that `admit` takes. Raises Refused."""
    if not isinstance(said, dict):
        raise Refused("is not in the shape that was asked for")
    fields = {name: said.get(name) for name in ("says", "reason", "rewrite")}
    claim = _converted(fields | {"verdict": str(said.get("verdict")).strip().lower()}, Claim)
    if not (re.search(r"\w", claim.says) and (span := quotes.span_in(text, claim.says))):
        raise Refused("quotes words that its passage does not have")
    listed, kept, refusals = said.get("proof") or [], list[Proof](), list[Refused]()
    cited = list[Proof]()
    for one in listed[:_MOST_PROOFS] if isinstance(listed, list) else [listed]:
        try:
            cited.append(code.cleaned(_converted(one, Proof).bare))
            kept.append(admit(cited[-1]))
        except Refused as refusal:
            refusals.append(refusal)
    if not kept and claim.verdict != "unsure":
        raise refusals[0] if refusals else Refused("has no proof that holds")
    made = Claim(text[span[0] : span[1]], claim.verdict, proof=tuple(dict.fromkeys(kept)))
    if claim.verdict != "holds":
        made = replace(made, reason=one_line(code.redacted(claim.reason, cited)).strip()[:_LONGEST_REASON])
    if claim.verdict == "unsure":
        return replace(made, proof=())
    if claim.verdict == "holds":
        return made
    return _with_rewrite(made, code.redacted(claim.rewrite or "", cited), text, *span)


def _converted(fields: object, kind: Any) -> Any:
    try:
        given = {name: one for name, one in msgspec.convert(fields, dict).items() if one is not None}
        msgspec.json.encode(given)  # Half a surrogate pair is valid in JSON, but could not be stored.
        return msgspec.convert(given, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError, RecursionError):
        raise Refused("is not in the shape that was asked for") from None


def _with_rewrite(claim: Claim, given: str, text: str, start: int, end: int) -> Claim:
    """The claim with its rewrite. A fix replaces whole words, so a claim that splits a path is widened."""
    rewrite = _without_repeats(given.strip(), claim.says, text[:start], text[end:])
    is_usable = 0 < len(given.strip()) <= _LONGEST_REWRITE and rewrite != claim.says
    if not fixing.names(text[max(start - 2, 0) : end + 2], claim.says):
        before, after = re.split(r"\s", text[:start])[-1], re.split(r"\s", text[end:])[0]
        claim, rewrite = replace(claim, says=before + claim.says + after), before + rewrite + after
    is_visible = re.sub(r"\s", "", rewrite).isprintable()
    # A fix changes every place of its words, and must not write a mark where the model saw a secret.
    adds_a_mark = REDACTED in rewrite and REDACTED not in text
    is_exact = len(fixing.rows_naming(text, claim.says)) == 1 and not adds_a_mark
    return replace(
        claim,
        rewrite=rewrite if is_usable and is_visible and is_exact else None,
        sentence=next(_sentences_around(claim.says, text)),
    )


def _without_repeats(rewrite: str, says: str, before: str, after: str) -> str:
    """A rewrite without the words around the quote, which a model may have repeated."""
    sizes = range(min(len(rewrite), _LONGEST_REWRITE), 0, -1)
    lead = next((before[-size:] for size in sizes if rewrite.startswith(before[-size:])), "")
    if lead and not says.startswith(lead) and not before.removesuffix(lead)[-1:].isalnum():
        rewrite = rewrite.removeprefix(lead)
    tail = next((after[:size] for size in sizes if rewrite.endswith(after[:size])), "")
    if tail and not says.endswith(tail) and not after.removeprefix(tail)[:1].isalnum():
        rewrite = rewrite.removesuffix(tail)
    return rewrite


def _sentences_around(says: str, text: str) -> Iterator[str]:
    """For each place of some words, the digest of the sentence or row that they stand in."""
    for found in re.finditer(re.escape(says), text):
        before = _BREAK.split(text[max(found.start() - 500, 0) : found.start()])[-1]
        end = _BREAK.search(text, found.end())
        yield digest(before + text[found.start() : end.start() if end else None])


def still_made(claims: Iterable[Claim], text: str) -> list[Claim]:
    """The false claims whose sentences an edited text still has. A rewrite may only add to the words."""
    return [
        one
        for one in claims
        if one.state == "false"
        and one.sentence in _sentences_around(one.says, text)
        and not (one.rewrite and one.says in one.rewrite and one.rewrite in text)
    ]
