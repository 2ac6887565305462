"""A lesson in the Detail pane: what it would add and where, how often it happened, and some examples."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePath

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.lessons import Example, Lesson
from brain_tui.model.review import ReviewItem
from brain_tui.model.times import ago, local
from brain_tui.text.literal import one_line
from brain_tui.tui.overview import Overview
from brain_tui.tui.views.formatting import dotted, file_name, fit, literal
from brain_tui.tui.views.markdown import inline
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.rows import label

_BARS = "▁▂▃▄▅▆▇█"


def page(item: ReviewItem, files: Sequence[PurePath], overview: Overview, now: datetime) -> Page:
    assert item.lesson
    lesson, checkout, pieces = item.lesson, overview.checkouts.get(item.project or ""), list[Piece]()
    for place in item.places:
        name = f"{file_name(place.path or '', checkout)}:{place.line or 1}"
        pieces += [Piece(literal(name, "secondary")), Piece(literal(place.text), sign="!"), GAP]
    if lesson.draft:
        names = literal(", ".join(file_name(str(path), checkout) for path in files), "secondary")
        own = "your own file, since this is about your machine" if lesson.is_personal else None
        pieces += [Piece(dotted(names, own)), Piece(literal(lesson.draft, "success"), sign="+"), GAP]
    if lesson.hook:
        heading = Text.assemble(("A hook would run it", "heading"), ("  .git/hooks/pre-commit", "muted"))
        pieces += [Piece(heading), Piece(literal(lesson.hook.strip())), GAP]
    pieces.append(Piece(_trend(lesson)))
    point = range(len(pieces))
    for example in item.examples:
        session = overview.sessions.get(example.session)
        title = fit(session.title, 60).rstrip() if session and session.title else None
        pieces += [GAP, Piece(dotted(ago(example.at, now), title)), *map(Piece, lines_of(example))]
    return Page(label(item), pieces, inline(one_line(item.reason), "warning"), point=point, subject=item.id)


def _trend(lesson: Lesson) -> Text:
    most = max(lesson.trend, default=1) or 1
    bars = "".join(_BARS[-(-one * (len(_BARS) - 1) // most)] for one in lesson.trend)
    span = f"{local(lesson.first)[:10]} to {local(lesson.last)[:10]}"
    return dotted(Text(bars, "accent"), f"{lesson.sessions:,} of {lesson.among:,} sessions", span)


def lines_of(example: Example) -> Iterator[RenderableType]:
    if example.words:
        yield literal(f"“{example.words}”", "italic")
    if example.command:
        yield Text.assemble(("$ ", "muted"), literal(example.command), no_wrap=True, overflow="ellipsis")
    if example.error:
        yield literal(example.error, "error")
