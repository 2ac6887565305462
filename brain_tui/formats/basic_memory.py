"""basic-memory: notes whose list items are observations and relations."""

import re

from brain_tui.formats.base import Bundle
from brain_tui.formats.folders import read_notes
from brain_tui.formats.lists import BULLET, visible_lines
from brain_tui.formats.mapping import Raw, adapt, listed, relation, skipping
from brain_tui.formats.source import Source

# Not a checkbox, a timecode, a link or a wikilink.
_CATEGORY = re.compile(r"\[(?![ xX-]\]|[\d:.,]+\])([^\[\]()]+)\]\s+(\S.*)")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_CONTEXT = re.compile(r"\s\(([^()]*)\)$")
_RELATION = re.compile(r"""(?:"([^"]+)"|'([^']+)'|([^\s\[:]+)):?\s+\[\[[^\[\]]+\]\](?:\s*\(.*\))?""")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")


def recognises(source: Source) -> bool:
    return source.header.has("title", "permalink") and not source.header.has("layout")


def read(source: Source) -> Bundle:
    return read_notes(source, "basic-memory", _add)


def _add(bundle: Bundle, file: Source) -> None:
    raw = Raw(file.note.values)
    title = str(raw.take("title") or file.path.stem)
    note_tags = listed(raw.get("tags")) or [raw.get("tags")]
    raw.take("tags")
    shared = raw.fields("created", updated="modified") | {"entities": [title]}
    about = {"note": title, "note_type": raw.take("type")}
    observed = has_prose = False
    for number, line, code in visible_lines(file.note.body, file.note.body_line):
        item = line[bullet.end() :] if not code and (bullet := BULLET.match(line)) else ""
        named = _RELATION.fullmatch(item)
        has_prose = has_prose or bool(line and not named and not line.startswith("#"))
        with skipping(bundle, where := f"{file.path}:{number}"):
            for target in [] if code else _WIKI_LINK.findall(line):
                kind = next(filter(None, named.groups())) if named else "links_to"
                bundle.contents.relations.append(relation(title, kind, target))
            if (found := _CATEGORY.fullmatch(item)) or (_TAG.search(item) and not item.startswith("[")):
                observed = True
                category, text = found.groups() if found else ("note", item)
                context = _CONTEXT.search(text)
                given = {"content": text[: context.start()] if context else text, "type": category}
                given |= shared | {"tags": [*_TAG.findall(text), *filter(None, note_tags)] or None}
                extra = about | {"context": context and context[1]}
                bundle.records.append(adapt(file.keys.of(text), where, given, raw.rest, extra))
    if has_prose and not observed:
        whole = shared | {
            "content": file.note.body,
            "title": title,
            "tags": list(filter(None, note_tags)) or None,
        }
        bundle.records.append(adapt(str(file.path.resolve()), str(file.path), whole, raw.rest, about))
