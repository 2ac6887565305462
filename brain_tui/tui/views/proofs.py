"""Claims and the code that proves or contradicts them, as marks, single lines and excerpts."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Claim, Excerpt, Proof, Verified
from brain_tui.model.results import count
from brain_tui.text.literal import one_line, printable
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.diff import picked_out
from brain_tui.tui.views.formatting import literal
from brain_tui.tui.views.markdown import highlighted_code, inline

MARKS: dict[Verified, tuple[str, str, str]] = {
    "holds": ("◆", "success", "the code proves it"),
    "false": ("✘", "error", "the code contradicts it"),
    "outdated": ("◇", "warning", "its proof is lost"),
    "unsure": ("~", "muted", "a model could not tell"),
}
"""The glyph, style and meaning of each state of a claim."""
Excerpts = Callable[[Proof], Excerpt | None]
_CLAIMS_SHOWN = 40


def mark(state: Verified | None) -> Text:
    return Text(*MARKS[state][:2]) if state else Text(" ")


def name_of(proof: Proof) -> str:
    return f"{proof.path}:{proof.line}" if proof.line else proof.cited


def _fact(proof: Proof) -> str:
    if proof.loss:
        return proof.loss.problem.removeprefix(f"{proof.cited} ")
    if proof.glob:
        return f"matches {count(proof.count or 0, 'path')}"
    return "does not exist" if proof.absent else one_line(proof.quote) or "exists"


def citation(claim: Claim) -> RenderableType:
    """A claim's most telling proof on one line."""
    proof = min(claim.proof, key=lambda one: (not one.loss, not one.quote))
    line = Text.assemble(
        literal(f"{name_of(proof)}  ", "secondary"),
        literal(_fact(proof)[:300], "muted"),
        no_wrap=True,
        overflow="ellipsis",
    )
    return Padding(line, (0, 0, 0, 4))


def code(proof: Proof, excerpt: Excerpt | None, style: str) -> Iterator[RenderableType]:
    """A proof under its file's name: the quote in `style` among its lines, or what it says of a path."""
    name = literal(name_of(proof), "secondary")
    if proof.loss or not proof.quote:
        name.append(f"  {printable(_fact(proof))}", "warning" if proof.loss else "muted")
    yield name
    if proof.loss and proof.quote:
        before, after = picked_out(literal(proof.quote), literal(proof.loss.now))
        yield from (_numbered(text, word) for text, word in ((before, "was"), (after, "now")) if text)
    elif excerpt:
        start, end = (len(printable(excerpt.text[:at])) for at in (excerpt.start, excerpt.end))
        text = highlighted_code(printable(excerpt.text), PurePosixPath(proof.path).suffix[1:])
        text.stylize(style, start, end)
        quoted = range(text.plain.count("\n", 0, start), text.plain.count("\n", 0, end) + 1)
        yield _numbered(text, excerpt.first_line, quoted)
    elif proof.quote:
        yield _numbered(literal(proof.quote, style), proof.line or 1)


def _numbered(text: Text, first: int | str, quoted: range | None = None) -> Table:
    """Code beside its line numbers, or beside a word. Lines outside `quoted` are cut to the width."""
    text.expand_tabs(4)
    lines = list(text.split(allow_blank=True))
    indent = min((len(one.plain) - len(one.plain.lstrip()) for one in lines if one.plain.strip()), default=0)
    table = Table.grid(padding=(0, 1, 0, 0))
    table.add_column(style="muted", justify="right", min_width=4, no_wrap=True)
    table.add_column(style="border")
    table.add_column(overflow="fold")
    for at, line in enumerate(lines):
        if line.plain.strip() or 0 < at < len(lines) - 1:
            shown = line[indent:]
            shown.no_wrap, shown.overflow = (
                (True, "ellipsis") if quoted and at not in quoted else (None, None)
            )
            table.add_row(str(first + at) if isinstance(first, int) else first * (not at), "│", shown)
    return table


def section(memory: Memory, excerpts: Excerpts, keys: Keys) -> Iterator[RenderableType]:
    """Each claim of a memory with its code, for depth 2."""
    claims = memory.claims or ()
    if memory.claims == ():
        yield from (Text("It claims nothing about the code.", "muted"), "")
    if claims:
        opening = ("  ", (keys["editor"], "key"), (" opens the code", "muted")) if memory.proofs else ()
        yield Text.assemble(("Proof", "heading"), *opening)
    for claim in claims[:_CLAIMS_SHOWN]:
        is_all = not claims[1:] and len(claim.says) + 2 >= len(memory.content)
        said = Text(MARKS[claim.state][2].capitalize()) if is_all else inline(one_line(claim.says))
        yield Text.assemble(mark(claim.state), " ", said)
        if claim.reason:
            yield literal(claim.reason, "muted")
        for proof in claim.proof:
            yield from code(proof, excerpts(proof), "removed" if claim.verdict == "false" else "added")
        yield ""
    if more := len(claims[_CLAIMS_SHOWN:]):
        yield from (Text(f"… and {count(more, 'more claim')}", "muted"), "")


def summary(claims: Sequence[Claim]) -> Text:
    """How much of a project is proven."""
    states = [claim.state for claim in claims]
    proven = f"{states.count('holds'):,} of {count(len(states), 'claim')} proven"
    words: dict[Verified, str] = {"false": "false", "outdated": "to check again", "unsure": "unsure"}
    others = (
        Text.assemble("   ", mark(state), f" {number:,} {what}")
        for state, what in words.items()
        if (number := states.count(state))
    )
    return Text.assemble(mark("holds"), " ", proven, *others)
