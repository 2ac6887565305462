"""amem's Markdown export, from its command line or its MCP tool."""

import re

from brain_tui.model.vocabulary import TYPES
from brain_tui.sources.mapping import adapt, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle

_TITLE = re.compile(r"\s*# Amem Memory Export", re.IGNORECASE)
_HEADING = re.compile(rf"## ({'|'.join(TYPES)})s?\b.*", re.IGNORECASE)
_DETAILS = re.compile(r"\s+(?:Confidence|Tags):", re.IGNORECASE)
_DETAIL = re.compile(r"(Confidence|Tags|ID): *\[?([^|\]%\n]*)", re.IGNORECASE)
_BULLET = re.compile(r"- \*\*(.*)\*\*(?: \((\d+)% confidence\))?", re.DOTALL)


def recognises(source: Source) -> bool:
    return bool(_TITLE.match(source.text))


def read(source: Source) -> Bundle:
    bundle = source.bundle("amem-markdown")
    # The text is written as is, so its later lines are not indented and this is no ordinary list.
    blocks: list[tuple[int, str | None, list[str]]] = []
    type: str | None = None
    lines: list[str] = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if heading := _HEADING.fullmatch(line):
            type, lines = heading[1], []
        elif line.startswith("- **") and _is_whole(lines):
            blocks.append((number, type, lines := [line.rstrip()]))
        elif lines:
            lines.append(line.rstrip())
    for number, type, lines in blocks:
        with skipping(bundle, where := f"{source.path}:{number}"):
            text = "\n".join(line for line in lines if not _DETAILS.match(line)).strip()
            details = {
                key.lower(): value.strip()
                for key, value in _DETAIL.findall("\n".join(filter(_DETAILS.match, lines)))
            }
            found = _BULLET.fullmatch(text)
            percent = (found and found[2]) or details.get("confidence", "")
            given = {"content": found[1] if found else text[4:], "type": type, "tags": details.get("tags")}
            given["confidence"] = str(int(percent) / 100) if re.fullmatch("[0-9]{1,3}", percent) else None
            key = f"amem:{details['id']}" if details.get("id") else source.keys.of(given["content"])
            bundle.units.append(adapt(key, where, given))
    return bundle


def _is_whole(lines: list[str]) -> bool:
    return not lines or any(line.endswith(("**", "% confidence)")) for line in lines)
