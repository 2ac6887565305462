"""The fenced code of a Markdown text, as ranges of its lines."""

import re
from itertools import groupby
from typing import NamedTuple

from brain_tui.markdown.blocks import _tokens, lines_of


class Fence(NamedTuple):
    start: int
    end: int
    language: str
    is_closed: bool

    @property
    def code(self) -> range:
        return range(self.start + 1, self.end - 1 if self.is_closed else self.end)


def fences_in(text: str) -> tuple[Fence, ...]:
    """The fences at any depth of lists and quotes, each with its opening and its closing line."""
    if "```" not in text and "~~~" not in text:
        return ()
    found = []
    for token in _tokens(lines_of(_without_prose(text.removesuffix("\n")) + "\n")):
        if token.type == "fence" and token.map:
            (start, end), language = token.map, token.info.strip().partition(" ")[0]
            found.append(Fence(start, end, language, end - start == token.content.count("\n") + 2))
    return tuple(found)


def _without_prose(text: str) -> str:
    """The text, line for line, with an empty heading for each stretch that cannot affect a fence."""
    # Only a fence or HTML goes on past a blank line that an unindented one follows.
    parts = re.split(r"\n\r?\n(?=\S)", text)
    runs = groupby(parts, lambda part: any(sign in part for sign in ("```", "~~~", "<", ">")))
    joined = ((is_kept, "\n\n".join(run)) for is_kept, run in runs)
    return "\n\n".join(run if is_kept else "#" + "\n" * run.count("\n") for is_kept, run in joined)
