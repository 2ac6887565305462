"""Making a line's fixes, and telling whether a cut would take anything true with it."""

import re
from collections.abc import Iterable, Sequence

from brain_tui.model.records import Diagnostic

_BEFORE = r"(?:(?<![\w/.-])|(?<=@/)|(?<=\bv)(?=\d))"
_AFTER = r"(?!\w|\.\w)(?:(?<=[/\d])|(?![/-]))"
"""A folder may be followed by a glob, and a version by a suffix."""


def _whole(references: Iterable[str]) -> str:
    """A pattern for whole references. Only a name may stand between dots, as in `cart.total.cents`."""
    longest_first = sorted(references, key=len, reverse=True)
    return "|".join(
        rf"(?<![\w/]){one}(?![\w/])" if one.isidentifier() else _BEFORE + re.escape(one) + _AFTER
        for one in longest_first
    )


def names(line: str, reference: str) -> bool:
    """Whether a line has a reference as a whole, and not as a part of a longer path or name."""
    return reference in line and bool(re.search(_whole([reference]), line))


def rows_naming(text: str, reference: str) -> list[int]:
    """The lines, from 0, on which a reference starts as a whole."""
    found = re.finditer(_whole([reference]), text) if reference in text else ()
    return [text.count("\n", 0, one.start()) for one in found]


def mended(line: str, diagnostics: Sequence[Diagnostic]) -> str:
    """A line with the fixes of its diagnostics, which change whole references only."""
    fixes = {one.reference: one.fix for one in diagnostics if one.fix is not None}
    return re.sub(_whole(fixes), lambda found: fixes[found[0]], line) if fixes else line


def is_only_about(text: str, diagnostics: Sequence[Diagnostic]) -> bool:
    """Whether a text is one statement, which names no other code than what is accused."""
    rows = [
        re.sub(r"^\W*\d+[.)] ", "", row) for row in text.split("\n") if not row.lstrip().startswith("```")
    ]
    accused = [one.reference for one in diagnostics]
    named = re.findall(r"`([^`]+)`", text) + re.findall(
        r"[\w-]+/[\w./-]+|\w \d[\d.]*", re.sub(r"`[^`]*`", "", text)
    )
    has_more = any(not any(one in name or name in one for one in accused) for name in named)
    if has_more or re.search(r"(?<!e\.g)[.!?;]\s+\S|\\$", " ".join(rows)):
        return False
    return all(_is_its_subject(row, one) for row in rows for one in diagnostics if names(row, one.reference))


def _is_its_subject(row: str, one: Diagnostic) -> bool:
    """Whether a row opens with the reference, or is a short pointer to it. An aside or a list says more."""
    before, _, after = row.partition(one.reference)
    ahead, behind = (len(re.findall(r"\w+", re.sub(r"`[^`]*`", "", side))) for side in (before, after))
    if before.count("(") > before.count(")") and not before.endswith("]("):
        return False
    return not (one.rule == "dropped-tool" and "," in row) and (ahead <= 2 or (ahead <= 6 and behind <= 1))
