"""The top bar, the receipt, and the notices of empty lists, each of which names the next key."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from rich.console import RenderableType
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.model.results import count
from brain_tui.model.times import age
from brain_tui.tui.keys import Keys
from brain_tui.tui.overview import Overview, View
from brain_tui.tui.views import welcome
from brain_tui.tui.views.formatting import dotted, fit, literal, notice, short_number

_FOLDERS = re.compile(r"^(?:/|[A-Z]:\\)[^:]*[/\\](?=[^:]+: )")
"""Matches the folders of the path that starts a note on a receipt."""


def _day(moment: datetime, now: datetime) -> str:
    days = (now.astimezone().date() - moment.astimezone().date()).days
    if days == 1:
        return "yesterday"
    spelling = "%H:%M" if days < 1 else "%A" if days < 7 else "%b %d"
    return moment.astimezone().strftime(spelling)


def news_counts(overview: Overview) -> str:
    happened = Counter(event.what for event in overview.news.events)
    parts = [f"{happened[what]:,} {what}" for what in ("new", "changed", "gone") if happened[what]]
    projects = len(overview.news.projects) + len(overview.newly_offered)
    parts += [count(projects, "new project")] if projects else []
    gained = sum(gain for own in overview.grown.values() for gain in own.values())
    return ", ".join([*parts, f"+{short_number(gained)} tokens"] if gained else parts)


def top_bar(brain: Brain, overview: Overview, view: View, busy: str, keys: Keys, width: int) -> Text:
    """The top bar. Where it is narrow, the counts on the right are dropped from the end."""
    now, section = brain.now(), view.section
    names = [] if brain.path.name == "default" else [brain.path.name]
    names += [section.project or "Global"] if section else []
    left = [dotted(Text(" brain", "heading"), *(Text(fit(name, 24).rstrip()) for name in names))]
    if busy:
        left.append(Text(busy, "warning"))
    elif session := overview.current:
        is_elsewhere = session.project and not (section and section.project == session.project)
        name = (session.project if is_elsewhere else session.agent) or "session"
        left.append(
            Text.assemble((f"● {fit(name, 20).rstrip()} ", "success"), (age(session.started, now), "muted"))
        )
    news = []
    if not busy and view.since and (counts := news_counts(overview)):
        opening = f"since {_day(view.since, now)}: " if width >= 100 else ""
        news = [Text.assemble((opening, "muted"), (counts, "accent"), " ", (keys["news"], "key"))]
    findings = sum(item.kind != "candidate" for item in overview.queue)
    unread, tokens = len(overview.queue) - findings, overview.size_of(section).tokens
    right = [Text(count(findings, "finding"), "warning")] if findings else []
    right += [Text(f"{unread:,} to read", "secondary")] if unread else []
    right += [Text(f"{short_number(tokens)} tokens stored", "muted")] if tokens else []
    start = Text("   ").join(left + news)
    while right and start.cell_len + dotted(*right).cell_len + 3 > width:
        right.pop()
    return Text.assemble(start, " " * (width - start.cell_len - dotted(*right).cell_len - 1), dotted(*right))


def progress_text(stage: str, done: int, total: int) -> str:
    if not total:
        return f"{stage}…"
    filled = 12 * done // total
    return f"{stage} {'━' * filled}{'╌' * (12 - filled)} {100 * done // total}%"


def receipt(message: str, undo_key: str, notes: Sequence[str]) -> Text:
    text = literal(message, "success")
    if undo_key:
        text += Text.assemble((" · ", "muted"), (undo_key, "key"), (" to undo", "muted"))
    return Text(" ").join(
        [text + "." if notes else text, *(literal(_FOLDERS.sub("", note), "muted") for note in notes)]
    )


def no_memories(overview: Overview, view: View, problem: str, keys: Keys) -> RenderableType:
    if overview.failure:
        return notice(overview.failure, (keys["quit"], "quit"), style="error")
    if problem:
        return notice(problem, (keys["back"], "clear the filter"), style="warning")
    if not overview.is_read:
        return notice("Loading…", style="muted")
    everywhere = [(f"{keys['sessions']} {keys['top']}", "look in all projects")] if view.section else []
    if view.query:
        widening = [] if "is:" in view.query else [("is:any", "in the filter also finds retired ones")]
        return notice("No memory matches this filter.", (keys["back"], "clear it"), *everywhere, *widening)
    if overview.found:
        return welcome.offer(overview.found, keys)
    retired = (f"{keys['filter']} is:any", "see the retired ones")
    if view.section and view.section.by == "session":
        return notice("This session has left no live memory.", *everywhere, retired)
    message = "No memory is live here." if view.section else "No memory is live."
    return notice(message, (keys["undo"], "undo"), (keys["new"], "write one"), *everywhere, retired)


def no_items(overview: Overview, keys: Keys) -> RenderableType:
    if not overview.is_read or overview.found:
        return ""
    if overview.waiting:
        elsewhere = (keys["review"], f"see {count(overview.waiting, 'item')} elsewhere")
        return notice("✓ Nothing to review here", elsewhere, style="success")
    return notice("✓ Nothing to review", (keys["scan"], "scan again"), style="success")
