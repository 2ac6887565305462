"""Projects, with their sessions or files: as rows of pane 1, and in the Detail pane."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import Literal, NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.markdown.context import headline
from brain_tui.model.lessons import Doings
from brain_tui.model.memory import Memory
from brain_tui.model.news import Work
from brain_tui.model.proofs import Claim
from brain_tui.model.records import Session
from brain_tui.model.results import FileChange, count
from brain_tui.model.sections import Section, Size
from brain_tui.model.times import age, ago, local
from brain_tui.text.literal import one_line
from brain_tui.tui.overview import Overview
from brain_tui.tui.views import lessons, proofs
from brain_tui.tui.views.formatting import (
    dotted,
    file_name,
    fit,
    fit_path,
    literal,
    pairs,
    short_number,
    short_path,
)
from brain_tui.tui.views.markdown import inline
from brain_tui.tui.views.page import GAP, Page, Piece

Tab = Literal["session", "file"]
_LISTED, _NARROW = 50, 26


class SectionRow(NamedTuple):
    section: Section | None
    """None for all projects."""
    label: str
    size: Size
    findings: int = 0
    mark: str = " "
    session: Session | None = None
    has_namesake: bool = False
    is_uncommitted: bool = False


def rows(
    overview: Overview, tab: Tab, unfolded: Collection[str | None], chosen: Section | None
) -> Iterator[SectionRow]:
    """The rows of pane 1. The chosen section keeps its row when nothing is left in it."""
    of_sessions = (Section(one.project, "session", one.id) for one in overview.sessions.values())
    sizes = {**dict.fromkeys((*of_sessions, *filter(None, [chosen])), Size()), **overview.sizes}
    parts: dict[str | None, list[Section]] = defaultdict(list)
    for section in sizes:
        parts[section.project] += [section] if section.by == tab else []
    offered = {one.name: one for one in overview.offered}
    yield SectionRow(None, "All projects", overview.size_of(None), sum(overview.findings.values()))
    for project in sorted(parts.keys() - offered.keys(), key=lambda name: (name is None, name)):
        own = parts[project] if any(section.key for section in parts[project]) else []
        mark = " " if not own else "▾" if project in unfolded else "▸"
        size = sizes.get(Section(project), Size())
        yield SectionRow(Section(project), project or "Global", size, overview.findings.get(project, 0), mark)
        if project in unfolded:
            yield from _parts(overview, {section: sizes[section] for section in own})
    for name, found in offered.items():
        yield SectionRow(Section(name), name or "Global", Size(found.memories), mark="+")


def _parts(overview: Overview, sizes: dict[Section, Size]) -> list[SectionRow]:
    """The rows under a project: sessions in the brain's order or files by name, then what has neither."""
    found, order = [], {name: at for at, name in enumerate(overview.sessions)}
    for section, size in sizes.items():
        session = overview.sessions.get(section.key or "") if section.by == "session" else None
        if not section.key:
            name = f"No {section.by}"
        elif section.by == "file":
            name = file_name(section.key, overview.checkouts.get(section.project or ""))
        else:
            name = session_title(session) if session else f"Session {section.key[:8]}"
        found.append(
            SectionRow(section, name, size, int(section.key in overview.with_lessons), session=session)
        )
    names = Counter(PurePath(row.label).name for row in found)
    return sorted(
        (
            row._replace(
                has_namesake=names[PurePath(row.label).name] > 1,
                is_uncommitted=bool(row.section and row.section.key in overview.uncommitted),
            )
            for row in found
        ),
        key=lambda row: (
            not (row.section and row.section.key),
            order.get(row.session.id, 0) if row.session else len(order),
            row.has_namesake and "/" in row.label,
            row.label.lower(),
        ),
    )


def session_title(session: Session) -> str:
    return session.title or session.summary or session.agent or "Your session"


def row_text(row: SectionRow, width: int, now: datetime) -> Text:
    section, session, size = row.section, row.session, row.size
    number = (f" {short_number(size.memories) if size.memories > 9_999 else size.memories:>4}", "muted")
    if not section or section.by == "project":
        findings = f" {row.findings:,} !" if row.findings else ""
        aside = ("not followed", "accent") if row.mark == "+" else (findings, "warning")
        name = fit(row.label, width - 2 - len(aside[0]) - len(number[0]))
        return Text.assemble((f"{row.mark} ", "muted"), (name, "bold" if section else ""), aside, number)
    if section.by == "file" and section.key:
        aside = (f" {short_number(size.tokens)} tok" if width > _NARROW else "", "muted")
        lead = ("  ⇅ ", "success") if size.synced else ("  ⧉ ", "warning")
        lead = ("  M ", "warning") if row.is_uncommitted else lead
        name = fit_path(row.label, width - 4 - len(aside[0]) - len(number[0]), keep=1 + row.has_namesake)
        return Text.assemble(lead, name, aside, number)
    is_open = bool(session and not session.ended)
    when = f" {age(session.started, now):>3}" if session else ""
    name = fit(row.label, width - 4 - len(when) - len(number[0]))
    return Text.assemble(
        ("  ● ", "success") if is_open else ("  ! " if row.findings else "    ", "warning"),
        (name, "" if session else "muted"),
        (when, "muted"),
        number,
    )


def _titles(heading: str, memories: Sequence[Memory]) -> Iterator[RenderableType]:
    yield from _heading(heading, len(memories))
    yield from (_bullet(inline(one_line(headline(one.context, one.title)))) for one in memories[:_LISTED])


def _length(span: timedelta) -> str:
    minutes = max(span // timedelta(minutes=1), 1)
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


def _heading(heading: str, number: int) -> list[RenderableType]:
    return ["", Text.assemble((heading, "heading"), (f"  {number:,}", "muted"))] if number else []


def _bullet(text: Text) -> Text:
    return Text.assemble("• ", text, style="muted", no_wrap=True, overflow="ellipsis")


def _done(doings: Doings) -> Iterator[RenderableType]:
    edited, commits, failed = doings.counts
    yield from (*_heading("Commits", commits), *(_bullet(literal(one)) for one in doings.commits))
    yield from (*_heading("Edited", edited), *(_bullet(literal(one)) for one in doings.edited))
    yield from _heading("Failed commands", failed)
    yield from (line for example in doings.failed for line in lessons.lines_of(example))


def session_page(session: Session, work: Work, doings: Doings, overview: Overview, now: datetime) -> Page:
    when = f"{local(session.started)}, {ago(session.started, now)}"
    ended = (
        f"lasted {_length(session.ended - session.started)}"
        if session.ended
        else Text("still open", "success")
    )
    taught = [one for one in overview.queue if one.lesson and session.id in one.lesson.seen_in]
    return Page.of(
        "session",
        literal(session_title(session), "bold")
        if session.title or session.summary
        else Text("No summary yet.", "muted"),
        *([literal(session.summary)] if session.title and session.summary else []),
        dotted(session.agent or "you", session.project, session.branch, when, ended, session.id),
        *_heading("Lessons", len(taught)),
        *(_bullet(inline(one.gist)) for one in taught),
        *_titles("Wrote", work.saved),
        *_titles("Gone from their files", work.gone),
        *_titles("Read", work.read),
        *_titles("Rejected", work.rejected),
        *_done(doings),
        subject=session.id,
    )


def uncommitted_page(change: FileChange, whole: Page) -> Page:
    """What a file holds that is not committed. The passage cursor goes on to the `whole` of it."""
    lines = (("-", change.lost), ("+", change.gained))
    pieces = [Piece(literal(line), sign=sign) for sign, own in lines for line in own]
    head = Group(whole.head, literal(f"Not committed: {change.summary}", "warning"))
    return Page("not committed", pieces, head, point=range(len(pieces)), subject=change.path)


def project_page(overview: Overview, row: SectionRow, claims: Sequence[Claim] = ()) -> Page:
    """A project's page, which lists its files. The page for all projects lists the projects."""
    project, size = row.section.project if row.section else None, row.size
    checkout = overview.checkouts.get(project or "")
    head = dotted(
        literal(row.label, "bold"),
        checkout and short_path(checkout),
        count(size.memories, "memory"),
        Text(count(row.findings, "finding"), "warning") if row.findings else None,
    )
    is_listed = not row.section or row.section.by == "project"
    parts = [
        (one, size)
        for one, size in overview.sizes.items()
        if is_listed
        and (
            (one.by == "file" and one.key and one.project == project) if row.section else one.by == "project"
        )
    ]
    lines = [
        (
            f"{short_number(size.tokens):>4} tokens" if size.tokens else "",
            dotted(
                literal(file_name(one.key, checkout) if one.key else one.project or "Global"),
                count(size.memories, "memory"),
                ("synced" if size.synced else Text("a copy", "warning")) if one.key else None,
            ),
        )
        for one, size in sorted(parts, key=lambda part: -part[1].tokens)[: 4 * _LISTED]
    ]
    pieces = [Piece(head), *([Piece(proofs.summary(claims))] if claims else []), GAP, Piece(pairs(lines))]
    return Page("project" if is_listed else "", pieces, subject=row.section)
