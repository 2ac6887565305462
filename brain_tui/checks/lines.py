"""An agent's file as the rules see it: lines, each with what stands around it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from brain_tui.markdown import frontmatter
from brain_tui.markdown.blocks import fences_in, without_comments
from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import Document
from brain_tui.model.caching import cached_property
from brain_tui.model.records import Diagnostic
from brain_tui.repository.log import Commit
from brain_tui.text.secrets import redact, spans_in

_LONGEST_LINE, _LONGEST_SUBJECT, _SHORT_ID = 2_000, 120, 7
_DRAWN = re.compile(
    r"(?P<indent>[\s│|├└─`+\\-]*?(?:[├└]─*|[|`+\\]--+|\s|^)→? ?)(?P<name>[\w.@\[(][^\s#]*)(?P<rest>\s.*|)"
)
_DATE = re.compile(
    r"\b20\d\d-\d\d-\d\d\b|\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w* (?:\d\d?, )?20\d\d\b"
)
_OPENING = re.compile(r"[\s>*+-]*?(?:\*\*[^*/]{1,80}\*\*|\[x\]|\[?20[\d-]+)")
_PERMITTED = re.compile(r"\bBash\(([^()*]+?)(?::\*| \*)?\)")
_STRUCK = re.compile(r"~~[^~]+~~")
_EXAMPLE = re.compile(r"(?i)\b(?:e\.g|for example|examples?|such as|like)\b[^)]*$|^\s*description:")
_OF_THE_PAST = re.compile(
    r"(?i)\b(?:change ?log|history|recent (?:changes|updates)|release notes|completed)\b"
)
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?;](?=\s)|。")
_CODE_SPAN = re.compile(r"(`+)(.+?)\1")
_DENIAL = re.compile(
    r"(?i)(?:\b(?:no|not|never|avoid|instead of|rather than)\b|n['’]t\b|❌).*§"
    r"|§\W*(?:\w+ ){0,2}(?:(?:not|never|no longer|unsupported|forbidden)\b(?<!, not)(?<!, never)|\w+n['’]t\b)"
)


@dataclass(eq=False)
class AgentFile:
    """A file that an agent reads, or the text of a memory that no file has."""

    text: str
    path: Path | None = None
    name: str | None = None
    """Its path in the checkout, if it is in there."""
    memory_id: str = ""
    """Set if the text is a memory's, and not a file's."""
    dates: tuple[datetime, ...] = ()
    """When it was written, for a text that git does not have."""
    clients: tuple[str, ...] = ()
    is_note: bool = False
    """It is in a folder of notes, which link to each other."""
    is_record: bool = False
    """All of it tells of past work."""
    is_procedure: bool = False
    """A skill, command or subagent."""

    @cached_property
    def folders(self) -> list[str]:
        """Its folder in the checkout and those above it, the top last."""
        parts = (self.name or "").split("/")[:-1]
        return ["/".join(parts[:size]) for size in range(len(parts), -1, -1)]

    @cached_property
    def header(self) -> frontmatter.Parsed:
        return frontmatter.parse(self.text)

    @cached_property
    def document(self) -> Document:
        return Document(self.text, spans_in, self.header.body_line - 1)

    @cached_property
    def lines(self) -> list["Line"]:
        """The lines that are not empty, without their secrets and comments."""
        return list(_lines_of(self))


class Line(NamedTuple):
    file: AgentFile
    number: int
    """From 1."""
    text: str
    is_code: bool = False
    context: str = ""
    """Its heading and lead-in."""
    wrapped: str = ""
    """The line before it and the line after it, in the same paragraph, with a line break between them."""
    is_dated: bool = False
    """It tells of a day in the past."""
    drawn: tuple[str, ...] = ()
    """In a drawn tree, the names from the root down to this line's."""
    children: tuple[str, ...] = ()
    """In a drawn tree, the names that stand directly under it."""

    def sentence_with(self, reference: str) -> str:
        """The sentence around a reference, with `§` for that and a backtick for other code."""
        above, _, below = self.wrapped.partition("\n")
        text = _CODE_SPAN.sub(lambda span: reference if reference in span[0] else "`", self.text)
        before, _, after = text.partition(reference)
        sides = (_CODE_SPAN.sub("`", side) for side in (f"{above} {before}", f"{after} {below}"))
        return f"{_SENTENCE_END.split(next(sides))[-1]} § {_SENTENCE_END.split(next(sides))[0]}"

    def denies(self, reference: str) -> bool:
        return forbids(self.context) or bool(_DENIAL.search(self.sentence_with(reference)))

    def illustrates(self, reference: str) -> bool:
        """Whether a reference is given as an example, which serves as well when it is made up."""
        before = self.wrapped.partition("\n")[0] + " " + self.text.partition(reference)[0]
        before = _SENTENCE_END.split(before)[-1] if not self.text.startswith("description:") else self.text
        return bool(_EXAMPLE.search(before))

    @property
    def code(self) -> list[str]:
        """Its code spans and the commands that it permits, or all of it in a block of code."""
        spans = [span[2].strip() for span in _CODE_SPAN.finditer(self.text)]
        return [self.text] if self.is_code else [*spans, *_PERMITTED.findall(self.text)]

    def diagnostic(
        self,
        reference: str,
        problem: str,
        cause: str,
        *,
        commit: Commit | None = None,
        fix: str | None = None,
        is_sure: bool = True,
        has_held: bool = True,
    ) -> Diagnostic:
        """What is wrong with a reference here. A denial gets no fix, since that would turn it around."""
        name, date, subject = credit(commit)
        return Diagnostic(
            reference,
            problem=problem,
            cause=cause,
            path=str(self.file.path) if self.file.path else None,
            line=self.number,
            memory_id=self.file.memory_id,
            commit=name,
            date=date,
            subject=subject,
            fix=None if self.denies(reference) else fix,
            is_sure=is_sure,
            has_held=has_held,
        )


def credit(commit: Commit | None) -> tuple[str | None, datetime | None, str | None]:
    """A commit's short id, date and subject, as evidence shows them."""
    if not commit:
        return None, None, None
    subject = redact(commit.subject)[0][:_LONGEST_SUBJECT]
    return commit.id[:_SHORT_ID], datetime.fromtimestamp(commit.time, UTC), subject


def _lines_of(file: AgentFile) -> Iterator[Line]:
    document = file.document
    texts = [row.text or "" for row in without_comments([line.rstrip() for line in document.safe])]
    code, drawn = set[int](), dict[int, tuple[str, ...]]()
    for fence in fences_in("".join(line or "\n" for line in document.safe)):
        code.update(fence.code)
        drawn |= _drawn_tree({at: texts[at] for at in fence.code})
        texts[fence.start] = ""
    frames = {at: one.frames for one in document.passages for at in range(one.start, one.end)}
    paragraphs = {
        at: one for one in document.blocks if one.kind == "paragraph" for at in range(one.start, one.end)
    }
    children: dict[tuple[str, ...], list[str]] = {}
    for names in drawn.values():
        children.setdefault(names[:-1], []).append(names[-1])
    for at, text in enumerate(texts):
        if not re.search(r"\w", text := _STRUCK.sub("", text)):
            continue
        titles, block = [frame.text for frame in frames.get(at, ())], paragraphs.get(at)
        above = texts[at - 1] if (block and at > block.start) or at in code else ""
        below = texts[at + 1] if block and at + 1 < block.end else ""
        opening = _OPENING.match(texts[block.start if block else at])
        is_dated = any(_DATE.search(one) or _OF_THE_PAST.search(one) for one in titles[1:] or titles)
        yield Line(
            file,
            at + 1,
            text[:_LONGEST_LINE],
            at in code,
            " › ".join(titles),
            f"{above[-200:]}\n{below[:200]}",
            is_dated
            or bool(opening and at not in code and (_DATE.search(opening[0]) or "[x]" in opening[0])),
            drawn.get(at, ()),
            tuple(children.get(drawn[at], ())) if at in drawn else (),
        )


def _drawn_tree(rows: dict[int, str]) -> dict[int, tuple[str, ...]]:
    """For each line of a block that draws folders, the names from its root down."""
    entries = {at: one for at, row in rows.items() if (one := _DRAWN.fullmatch(row[:300]))}
    is_drawn = any("─" in one["indent"] or "--" in one["indent"] for one in entries.values())
    if not is_drawn and not any(one["name"].endswith("/") and not one["indent"] for one in entries.values()):
        return {}
    found, above = {}, list[tuple[int, str]]()
    for at, entry in entries.items():
        column = entry.start("name")
        is_a_branch = entry["indent"].rstrip().endswith(("─", "-", "├", "└"))
        # Without a branch of its own, a line is a root, or goes on with the remark above it.
        if is_a_branch or not (is_drawn and entry["indent"].strip()):
            above = [one for one in above if one[0] < column]
            found[at] = (*(name for _, name in above), posixpath.normpath(entry["name"]))
            above += [(column, found[at][-1])] if is_drawn or entry["name"].endswith("/") else []
    return found
