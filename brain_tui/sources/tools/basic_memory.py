"""basic-memory: notes whose list items are observations and relations."""

import re

from brain_tui.markdown.blocks import MARKER, lines_of, prose_lines
from brain_tui.markdown.document import Document, passages_of
from brain_tui.markdown.revision import Revision
from brain_tui.sources.folders import read_notes
from brain_tui.sources.mapping import Raw, adapt, listed, relation, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle
from brain_tui.text.classify import guess_type

# Not a checkbox (Obsidian takes any one sign for its state), a timecode, a link or a wikilink.
_CATEGORY = re.compile(r"\[(?! ?[!-~] ?\]|\W{1,3}\]|[\d:.,]+\])([^\[\]()]+)\]\s+(\S.*)")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_CONTEXT = re.compile(r"\s\(([^()]*)\)$")
_RELATION = re.compile(r"""(?:"([^"]+)"|'([^']+)'|([^\s\[:]+)):?\s+\[\[[^\[\]]+\]\](?:\s*\(.*\))?""")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_CAPTION_WORDS = 8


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
    lines, observations = lines_of(file.note.body), []
    taken = set()
    for at, line in enumerate(prose_lines(file.note.body)):
        item = line[bullet.end() :] if (bullet := MARKER.match(line)) else ""
        named = _RELATION.fullmatch(item)
        with skipping(bundle, where := f"{file.path}:{file.note.body_line + at}"):
            for target in _WIKI_LINK.findall(line):
                kind = next(filter(None, named.groups())) if named else "links_to"
                bundle.contents.relations.append(relation(title, kind, target))
            if (found := _CATEGORY.fullmatch(item)) or (_TAG.search(item) and not item.startswith("[")):
                category, text = found.groups() if found else ("note", item)
                context = _CONTEXT.search(text)
                given = {"content": text[: context.start()] if context else text, "type": category}
                given |= shared | {"tags": [*_TAG.findall(text), *filter(None, note_tags)] or None}
                extra = about | {"context": context and context[1]}
                observations.append(adapt(file.keys.of(text), where, given, raw.rest, extra))
            if found or named or (observations and observations[-1].where == where):
                taken.add(at)
    bundle.units += observations
    if not (prose := _prose(lines, taken)):
        return
    if observations and (caption := _caption(prose)):
        for record in observations:
            record.fields["context"] = caption
        return
    whole = shared | {
        "content": prose if observations else file.note.body,
        "title": title,
        "tags": list(filter(None, note_tags)) or None,
    }
    bundle.units.append(adapt(str(file.path.resolve()), str(file.path), whole, raw.rest, about))


def _prose(lines: list[str], taken: set[int]) -> str:
    """The note without its observations and relations, and without the headings that only they had."""
    text = "".join(lines)
    whole = [one for one in passages_of(text) if taken.issuperset(range(one.start, one.end))]
    revision = Revision(Document(text), {})
    revision.loosen(lambda passage: True)
    for at in taken.difference(*(range(one.start, one.end) for one in whole)):
        revision.hide(at, "")
    revision.cut([f"line {one.start}" for one in whole])
    rest = revision.finish().text
    return rest if passages_of(rest) else ""


def _caption(prose: str) -> str | None:
    """A note's prose if it is only a few words on the subject. They become its observations' context."""
    first, *more = passages_of(prose)
    is_short = not more and not first.marker and len(first.text.split()) <= _CAPTION_WORDS
    return " ".join(first.text.split()) if is_short and guess_type(first.text) == "fact" else None
