"""The code around a proof's quote, as it is on disk now."""

from contextlib import suppress
from pathlib import Path

from brain_tui.checks.proofs import quotes
from brain_tui.curation.core import Core, projects
from brain_tui.curation.memories import audiences
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Excerpt, Proof
from brain_tui.repository.blobs import LARGEST
from brain_tui.repository.naming import real
from brain_tui.repository.trees import text_of
from brain_tui.sources import files
from brain_tui.text.secrets import redact

_LINES_AROUND, _SEARCHED_AROUND, _WIDEST = 2, 40, 300


def excerpt(core: Core, memory: Memory, proof: Proof) -> Excerpt | None:
    """The code around a proof. None if it cites no code, or the code has changed since the last scan."""
    core.require_person("read the code of a proof")
    top = audiences.checkout_of(memory) or projects.checkouts(core).get(memory.project or "")
    quote = proof.loss.now if proof.loss else proof.quote
    if not (top and proof.line and quote and real(file := Path(top, proof.path)).is_relative_to(top)):
        return None
    with suppress(OSError, InvalidInput):
        rows, first = text_of(files.load(file, LARGEST)).split("\n"), max(proof.line - _SEARCHED_AROUND, 1)
        text = redact("\n".join(rows[first - 1 : proof.line + quote.count("\n") + _SEARCHED_AROUND]))[0]
        skipped = sum(len(row) + 1 for row in text.split("\n")[: proof.line - first])
        if span := quotes.span_in(text[skipped:], quote):
            start, end = skipped + span[0], skipped + span[1]
            above = "\n".join(text[:start].split("\n")[-_LINES_AROUND - 1 :])[-_WIDEST:]
            below = "\n".join(text[end:].split("\n")[: _LINES_AROUND + 1])[:_WIDEST].rstrip()
            line = first + text.count("\n", 0, start) - above.count("\n")
            return Excerpt(
                str(file), line, above + text[start:end] + below, len(above), len(above) + end - start
            )
    return None
