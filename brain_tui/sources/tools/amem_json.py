"""amem's three JSON exports: the MCP tool's, the team file, and the dashboard's."""

from functools import partial

from brain_tui.model.fields import number
from brain_tui.sources.mapping import Raw, warn_of_more_pages
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.tools import amem
from brain_tui.sources.units import Bundle

_DASHBOARD_PAGE = 500


def recognises(source: Source) -> bool:
    top = source.top
    if top.has("exportedAt", "memories") and (top.has("userId") or isinstance(top.get("memories"), dict)):
        return True
    return has_keys(source.listing(), "content", "accessCount", "createdAt")


def read(source: Source) -> Bundle:
    bundle = source.bundle("amem-json")

    def add(type: str | None, raw: Raw, where: str) -> None:
        key = source.keys.of(raw.get("content"), raw.get("id"))
        bundle.units.append(amem.record(raw, key, where, {"type": type, "author": source.top.get("userId")}))

    for type, items in source.top.inner("memories").rest.items():
        source.each_item(bundle, items, partial(add, type), type)
    source.each_item(bundle, source.listing("memories"), partial(add, None))
    count = len(bundle.units) + len(bundle.skipped)
    if (total := number(source.top.get("total"))) > count:
        bundle.warnings.append(
            f"{source.path}: It holds {count} of {total:.0f} memories. Import memory.db for all."
        )
    elif count == _DASHBOARD_PAGE and isinstance(source.document, list):
        warn_of_more_pages(bundle)
    return bundle
