"""AI Brain's JSON dump. Its memories have no ids or dates."""

from functools import partial

from brain_tui.sources.mapping import Raw, adapt
from brain_tui.sources.source import Source
from brain_tui.sources.tools import ai_brain
from brain_tui.sources.units import Bundle


def recognises(source: Source) -> bool:
    return source.top.word("action") == "brain_dump"


def read(source: Source) -> Bundle:
    bundle = source.bundle("ai-brain-dump")

    def add_memory(category: str, raw: Raw, where: str) -> None:
        given = raw.fields("content", "tags", "project", "frequency") | {"type": category}
        bundle.units.append(adapt(source.keys.of(given.get("content")), where, given, raw.rest))

    def add_session(raw: Raw, where: str) -> None:
        name = str(raw.get("file", "id") or "").removesuffix(".md")
        bundle.contents.sessions.append(ai_brain.session(name, raw, raw.get("summary")))

    for group, items in source.top.inner("memories").rest.items():
        category = group.lower().removesuffix("s")
        source.each_item(bundle, items, partial(add_memory, category), category)
    source.each_item(bundle, source.top.get("recent_sessions"), add_session, "session")
    if active := source.top.get("active_session"):
        source.each_item(bundle, [active], add_session, "open session")
    return bundle
