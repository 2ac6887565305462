"""Timing the UI on the brain that BRAIN_PATH names."""

from statistics import median, quantiles

from benchmarks.corpus import Corpus
from benchmarks.processes import BRAIN, Figures, against
from benchmarks.terminal import EMPTY_APP, Terminal


def first_key() -> str:
    """From the start until a key that is pressed at the first rows has moved the cursor."""
    empty, moved = [], []
    for _ in range(11):
        with Terminal(EMPTY_APP) as terminal:
            empty.append(terminal.shows("ready"))
        with Terminal([BRAIN]) as terminal:
            terminal.shows("1 of ")
            terminal.send("j")
            moved.append(terminal.shows("2 of "))
    return against(median(moved), median(empty))


def keys(corpus: Corpus) -> Figures:
    with Terminal([BRAIN]) as terminal:
        terminal.shows("to read")
        terminal.press("", 2)
        moves = [terminal.press("j", 0.08) for _ in range(80)]
        letters = []
        for query in corpus.queries(5):
            terminal.press("/", 0.3)
            letters += [terminal.press(letter, 0.3) for letter in query[:12]]
            terminal.press("\x1b", 0.6)
        for name, spans in (("Cursor", moves), ("Filter", letters)):
            yield f"{name} key to paint, 95th percentile", against(quantiles(spans, n=20)[-1])
        yield "Approve key to paint", against(median(terminal.press("aj", 1) for _ in range(5)))
        yield "Idle UI", f"{terminal.idle_share(10):.1f}% of a core"
        yield "Peak memory of the UI", f"{terminal.peak:.0f} MB"
