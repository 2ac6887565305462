"""Changing a document so that every passage that was not chosen keeps its text, context and order."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import eq

import msgspec

from brain_tui.markdown.blocks import MARKER, as_lines, indent_of, shifted
from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import Document, Passage, is_a_label, is_title
from brain_tui.markdown.numbering import NewLine, renumbered
from brain_tui.model.errors import WouldChangeMeaning

_RULE = re.compile(r"\s*([-*_])(?:\s*\1){2,}\s*")
_BLANK_LINE, _DEDENT, _RULE_LINE = 1, 2, 3
"""The ways to mend a join, mildest first. A comment would not do, since agents are not shown those."""
_MOST_PARSES = 12


class Line(msgspec.Struct, omit_defaults=True, eq=False):
    """A line of a document, or one that was cut from it and keeps its place until it returns."""

    text: str = ""
    crc: int = 0
    """Stands for the text of a visible line while it is saved."""
    is_hidden: bool = False
    owners: list[str] = []
    """The passages that were cut, and that need this line when they return."""
    starts: str = ""
    """The key of the passage that starts here."""
    added_for: str = ""
    is_stand_in: bool = False
    """It was put in when the passage `added_for` was cut, and goes when that returns."""


class Revision:
    """Changes to one document. `finish` parses the result, and mends it or refuses it.

    `keys` name passages by their first line. `lines` are the document's, with hidden ones among them.
    """

    def __init__(self, document: Document, keys: Mapping[int, str], lines: list[Line] | None = None) -> None:
        self.document = document
        self.lines = list(map(Line, document.lines)) if lines is None else lines
        self.newline = "\r\n" if document.lines and document.lines[0].endswith("\r\n") else "\n"
        self.passages = {keys.get(one.start, f"line {one.start}"): one for one in document.passages}
        self._loose: set[str] | None = None
        self._visible = [line for line in self.lines if not line.is_hidden]
        self._inserted = defaultdict[Line | None, list[Line]](list)
        self._cut: set[str] = set()
        self._returned: set[str] = set()
        self._chosen: dict[str, str | None] = {}
        for line in self._visible:
            line.starts = ""
        for key, passage in self.passages.items():
            self._visible[passage.start].starts = key

    def insert(self, at: int, texts: Sequence[str]) -> list[Line]:
        """Put lines in before the line `at`."""
        self._inserted[self._visible[at - 1] if at else None] += (new := list(map(Line, texts)))
        return new

    def add(self, at: int, texts: Sequence[str], key: str, context: str | None) -> None:
        """Put a passage in before the line `at`. Its context there must end with the given one."""
        self.insert(at, texts)[0].starts = key
        self._chosen[key] = context

    def rewrite(self, key: str, texts: Sequence[str]) -> None:
        passage = self.passages[key]
        for line in self._visible[passage.start : passage.end]:
            line.is_hidden, line.owners = True, []
        self.add(passage.start + 1, texts, key, passage.context)

    def hide(self, at: int, owner: str, stand_in: Sequence[str] = ()) -> None:
        """Take one line out until its owner returns, perhaps with other lines in its place."""
        self._visible[at].is_hidden = True
        self._visible[at].owners += filter(None, [owner])
        for line in self.insert(at + 1, stand_in) if stand_in else ():
            line.added_for, line.is_stand_in = owner, bool(owner)

    def loosen(self, is_chosen: Callable[[Passage], bool]) -> None:
        """Choose passages to change line by line. They may then grow, shrink, go or fall into several."""
        self._loose = (self._loose or set()) | {key for key, one in self.passages.items() if is_chosen(one)}

    def cut(self, keys: Collection[str], sparing: Callable[[str], bool] = lambda line: False) -> None:
        """Take passages out, with the labels that are left empty and the gaps that would double."""
        if not keys:
            return
        self._cut.update(keys)
        cut = {key: self.passages[key] for key in keys}
        lead_ins = {
            one.frames[-1].start: one.frames[-1]
            for key, one in self.passages.items()
            if one.frames and key not in self._cut
        }
        for key, passage in cut.items():
            # A lead-in that still governs a list stays when the rest of its paragraph goes.
            lead_in = lead_ins.get(passage.start)
            if lead_in and not is_a_label(lead_in.markdown):
                raise WouldChangeMeaning(f"line {passage.start + 1} leads into a list that was not chosen")
            left = as_lines(lead_in.markdown, passage.prefix, self.newline) if lead_in else []
            own = [at for at in range(passage.start, passage.end) if not sparing(self.document.lines[at])]
            for at in own:
                self.hide(at, key, left if at == passage.start else ())
            for start, end in (
                (passage.start, passage.end),
                *((f.start, f.end) for f in passage.frames if f.is_label),
            ):
                for at in range(max(start - 1, 0), min(end + 1, len(self._visible))):
                    if not passage.start <= at < passage.end and (start <= at < end or self._is_gap(at)):
                        self._visible[at].owners.append(key)
        ends = {frame: one.end for one in self.passages.values() for frame in one.frames}
        labels = {frame for passage in cut.values() for frame in passage.frames if frame.is_label}
        for frame in sorted(labels, key=lambda frame: -frame.start):
            is_on_top = frame.until == len(self._visible) and frame.start == self.document.top_blocks[0].start
            governed = range(frame.end, frame.until if frame.level else ends[frame])
            if not (is_on_top and is_title(frame)) and all(map(self._is_empty, governed)):
                for line in self._visible[frame.start : frame.end]:
                    line.is_hidden = True
        self._close_gaps()

    def _is_gap(self, at: int) -> bool:
        line = self.document.safe[at]
        return bool(line) and line.strip() in ("", self.document.separator)

    def _is_gone(self, at: int) -> bool:
        return self._visible[at].is_hidden and not self._inserted.get(self._visible[at])

    def _is_empty(self, at: int) -> bool:
        is_filler = self._is_gap(at) or bool(_RULE.fullmatch(self.document.lines[at]))
        return self._is_gone(at) or (is_filler and not self._inserted.get(self._visible[at]))

    def _close_gaps(self) -> None:
        """Leave one gap where a run of lines went, and none at either end of the file."""
        count = len(self._visible)
        staying = [at for at in range(count) if not (self._is_gone(at) or self._is_gap(at))]
        for above, below in pairwise([-1, *staying, count]):
            between = range(above + 1, below)
            if any(self._inserted.get(self._visible[at]) for at in between) or not any(
                map(self._is_gone, between)
            ):
                continue
            gaps = [at for at in between if not self._visible[at].is_hidden]
            for number, at in enumerate(gaps):
                self._visible[at].is_hidden = at > gaps[0] + number or above < 0 or below == count

    def put_back(self, keys: Collection[str], contexts: Mapping[str, str | None] | None = None) -> None:
        """Show the hidden lines of passages that were cut. Those in `contexts` must stand under these."""
        self._chosen |= contexts or {}
        self._returned.update(keys)
        for line in self.lines:
            if line.is_stand_in and line.added_for in keys:
                line.is_hidden, line.owners = True, []
            elif line.owners and any(owner in keys for owner in line.owners):
                line.is_hidden = False
                line.owners = [owner for owner in line.owners if owner not in keys]

    def finish(self) -> Document:
        """The new document. Afterwards `document`, `lines` and `passages` are its own."""
        lines = [*self._inserted[None]]
        for line in self.lines:
            lines += (line, *self._inserted.get(line, ()))
        self._renumber([line for line in lines if not line.is_hidden])
        joins, mends, first_harmed = self._joins(lines), dict[Line, int](), None
        for _ in range(_MOST_PARSES):
            mended = list(self._mended(lines, mends))
            shown = [line for line in mended if not line.is_hidden]
            for line in shown[:-1]:
                line.text += "" if line.text.endswith("\n") else self.newline
            result = self.document.rewritten("".join(line.text for line in shown))
            found = {shown[one.start].starts or f"new {one.start}": one for one in result.passages}
            if not (harmed := self._harmed(found, shown)):
                self.lines = [line for line in mended if line.owners or not line.is_hidden]
                self.document, self.passages = result, found
                return result
            first_harmed = first_harmed or harmed
            if not (blamed := [line for line in _to_blame(joins, harmed) if mends.get(line, 0) < _RULE_LINE]):
                break
            mends |= {line: mends.get(line, 0) + 1 for line in blamed}
        at = next((one.start + 1 for key, one in self.passages.items() if key in (first_harmed or ())), 0)
        what = f"the passage on line {at}" if at else "what the lines around it say"
        raise WouldChangeMeaning(f"that would also change {what}")

    def _harmed(self, found: Mapping[str, Passage], shown: list[Line]) -> dict[str, bool]:
        """The keys of the passages that are not as they must be, each with whether its start is at fault."""
        expected = (self.passages.keys() - self._cut) | self._chosen.keys() | self._returned
        harmed = dict.fromkeys(found.keys() ^ expected, True) if self._loose is None else {}
        others = {line for line in self._visible if line.text.strip()} if self._loose is None else set()
        for key in found.keys() & {*self._chosen, *self._returned}:
            if not others.isdisjoint(shown[found[key].start : found[key].end]):
                harmed[key] = False  # It has taken in what follows it.
        for key, context in self._chosen.items():
            fits = eq if key in self._returned or key in self.passages else _ends_with
            if (new := found.get(key)) and not fits(new.context, context):
                harmed[key] = True
        lists: dict[int, int] = {}
        for key, old in self.passages.items():
            new = found.get(key)
            if key in self._cut or key in (self._loose or ()):
                continue
            if not new or new.context != old.context:
                harmed[key] = True
            elif key in self._chosen:
                continue
            elif old.marker and lists.setdefault(new.list, old.list) != old.list:
                harmed[key], lists[new.list] = True, old.list
            elif new.text != old.text:
                harmed[key] = False
        return harmed

    def _joins(self, lines: list[Line]) -> list[tuple[str, Line, str]]:
        """Each line that has a new neighbour above it, between the keys of the passages on either side."""
        filled = [line for line in self._visible if line.text.strip()]
        was_below = {below: above for above, below in pairwise(filled)}
        joins, waiting, key, above = [], list[Line](), "", None
        for line in (line for line in lines if not line.is_hidden and line.text.strip()):
            is_inside_new = line not in was_below and above not in was_below and not line.starts
            if above and was_below.get(line) is not above and not is_inside_new:
                waiting.append(line)
            if line.starts:
                joins += [(key, one, line.starts) for one in waiting[:1]]
                key, waiting = line.starts, []
            above = line
        return joins + [(key, one, "") for one in waiting[:1]]

    def _mended(self, lines: list[Line], mends: Mapping[Line, int]) -> Iterator[Line]:
        above, owner, columns = "", "", 0
        for line in lines:
            if line.is_hidden:
                owner = line.starts or owner
                yield line
                continue
            if mend := mends.get(line, 0):
                columns = indent_of(line.text) if mend == _DEDENT and MARKER.match(line.text) else 0
                gap = [""] if above.strip() and not columns else []
                for text in gap + (["---", ""] if mend == _RULE_LINE else []):
                    yield Line(text + self.newline, added_for=owner, is_stand_in=bool(owner))
            elif line.text.strip() and indent_of(line.text) < columns:
                columns = 0
            above, owner = line.text, "" if line.text.strip() else owner
            yield msgspec.structs.replace(line, text=shifted(line.text, -columns)) if columns else line

    def _renumber(self, shown: list[Line]) -> None:
        was_at = {line.starts or line: at for at, line in enumerate(self._visible)}
        items = [NewLine(line.text, was_at.get(line.starts or line), bool(line.starts)) for line in shown]
        for line, text in zip(shown, renumbered(self.document, items), strict=True):
            line.text = text


def _ends_with(context: str | None, end: str | None) -> bool:
    return forbids(context) == forbids(end) and (context or "").endswith(end or "")


def _to_blame(joins: list[tuple[str, Line, str]], harmed: Mapping[str, bool]) -> list[Line]:
    """The joins to mend next. A fault can spread down a list, so only its first join is blamed."""
    surest = [line for above, line, below in joins if harmed.get(below) and not harmed.get(above)]
    return surest or [line for above, line, below in joins if above in harmed or below in harmed]
