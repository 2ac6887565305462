"""Where new passages go in a document, and under which headings."""

from collections.abc import Sequence
from typing import NamedTuple

from brain_tui.markdown.blocks import as_lines
from brain_tui.markdown.context import SEPARATOR, forbids, joined, with_context
from brain_tui.markdown.document import (
    Document,
    Frame,
    Passage,
    is_a_bold_label,
    is_a_label,
    passages_of,
    plain,
)
from brain_tui.markdown.generated import marked_blocks
from brain_tui.markdown.numbering import number_of
from brain_tui.markdown.revision import Revision
from brain_tui.markdown.rewriting import bullet_for, is_one_passage

_NEW_SECTION = Frame("Notes", level=2)


class Arrival(NamedTuple):
    key: str
    passage: Passage
    """The passage as its old file has it."""
    neighbour: str | None = None
    """The key of the passage that it follows or replaces."""


def passage_for(text: str, context: str | None, is_step: bool) -> Passage:
    """A passage for a text that stands in no document."""
    headings = context.split(SEPARATOR) if context else []
    frames = tuple(Frame(heading, level=level) for level, heading in enumerate(headings, 1))
    bullet = "" if text.startswith(("```", "~~~", "|", ">")) else "- "
    return Passage(0, 0, text, frames, context, "1. " if is_step else bullet)


def limited_to(scope: str, passage: Passage) -> Passage:
    """The passage under a heading that names the paths which it is for."""
    return passage._replace(frames=(Frame(f"Only for `{scope}`", level=2), *_headed(passage)))


def under_their_labels(passages: dict[str, Passage], moving: set[str]) -> dict[str, Passage]:
    """A document's passages. A bold label that stays behind becomes a heading of those under it."""
    found, label = {}, None
    for key, one in sorted(passages.items(), key=lambda pair: pair[1].start):
        if is_a_bold_label(one):
            label = None if key in moving else one
        elif (
            label
            and one.frames[: len(label.frames)] == label.frames
            and not any(frame.level for frame in one.frames[len(label.frames) :])
        ):
            one = one._replace(
                frames=(*label.frames, Frame(plain(label.text), level=6), *one.frames[len(label.frames) :])
            )
        found[key] = one
    return found


def add(revision: Revision, arrivals: Sequence[Arrival], leaving: Sequence[str] = ()) -> None:
    """Add passages in order, never between another tool's markers. `leaving` are about to be cut."""
    if not arrivals:
        return
    document, newline = revision.document, revision.newline
    marked = marked_blocks(document)
    own = {
        key: one
        for key, one in revision.passages.items()
        if not any(b.start <= one.start < b.end for b in marked)
    }
    # Nothing may come between a paragraph and the list that it leads into.
    list_ends = {one.frames[-1].start: one.frames[-1].until for one in own.values() if one.frames}
    own = {key: one._replace(end=max(one.end, list_ends.get(one.start, 0))) for key, one in own.items()}
    last_under = {
        titles[at:]: one
        for one in own.values()
        for titles in [_titles(one.frames)]
        for at in range(len(titles))
    }
    unheaded = [
        one
        for one in own.values()
        if all(frame.level == 1 for frame in one.frames) or _titles(one.frames)[-1] == "Notes"
    ]
    if unheaded:
        last_under[()] = unheaded[-1]
    # Where bold labels part a section, its end belongs to the last of them.
    labelled = {_titles(one.frames) for one in own.values() if is_a_bold_label(one)}
    rest, apart = [], set[tuple[str, ...]]()
    for key, passage, neighbour in arrivals:
        titles = _titles(_headed(passage))
        kin = own.get(neighbour or "") or last_under.get(titles)
        if kin and not neighbour and (titles in apart or _titles(kin.frames) in labelled):
            kin = None
        last = number_of(kin.prefix) if kin else None
        is_next = number_of(passage.prefix) == (0 if last is None else last + 1)
        if kin and passage.is_step and not (neighbour or is_next):
            kin = None  # It would become a step of another procedure.
        elif kin and kin.is_step and not (passage.is_step or neighbour):
            kin = kin._replace(prefix="")  # It follows the procedure, and is no step of it.
        if document.separator:
            gap = [document.separator + newline] if document.passages or key != arrivals[0].key else []
            revision.insert(len(document.lines), gap)
            revision.add(
                len(document.lines),
                as_lines(with_context(passage.context, passage.text), "", newline),
                key,
                None,
            )
        elif kin and forbids(kin.context) == forbids(passage.context):
            own[key] = _add_below(revision, kin, key, passage, takes_its_place=neighbour in leaving)
            last_under |= {} if neighbour else {titles: own[key]}
        else:
            rest.append((key, passage))
            apart.add(titles)  # What followed it there must follow it here.
    _add_sections(revision, rest)


def appended(text: str, passages: Sequence[Passage]) -> str:
    """A note's text with passages at its end, each once and under its own headings."""
    revision = Revision(Document(text), {})
    held = {(one.text, forbids(one.context)) for one in revision.document.passages}
    unique = {(one.text, forbids(one.context), one.is_step and at): one for at, one in enumerate(passages, 1)}
    new = [one for key, one in unique.items() if one.is_step or key[:2] not in held]
    _add_sections(revision, [(f"new {at}", one) for at, one in enumerate(new)])
    return revision.finish().text


def _titles(frames: Sequence[Frame]) -> tuple[str, ...]:
    return tuple(frame.text for frame in frames)


def _headed(passage: Passage) -> tuple[Frame, ...]:
    """A passage's frames, without the title of its old file unless that is all it has."""
    title, *rest = passage.frames or [_NEW_SECTION]
    is_dropped = title.level == 1 and any(frame.level for frame in rest) and not forbids(title.text)
    return tuple(rest) if is_dropped else passage.frames


def _add_below(
    revision: Revision, kin: Passage, key: str, passage: Passage, *, takes_its_place: bool
) -> Passage:
    """Add a passage below `kin`, in the same style. Gives the neighbour for the next passage."""
    would_lead_in = passages_of(f"{kin.text}\n\n- item")[-1].context and not passage.is_step
    is_in_its_manner = kin.marker or takes_its_place or would_lead_in
    prefix, newline = kin.prefix if is_in_its_manner else passage.prefix.lstrip(), revision.newline
    if (number := number_of(kin.prefix)) is not None and not takes_its_place:
        prefix = prefix.replace(str(number), str(number + 1))
    if not (kin.marker and kin.indented_until == kin.end) and not takes_its_place:
        revision.insert(kin.end, [newline])
    revision.add(kin.end, as_lines(passage.text, _usable(prefix, passage.text), newline), key, kin.context)
    return kin._replace(prefix=prefix, indented_until=kin.end)


def _usable(prefix: str, text: str) -> str:
    if prefix.strip():
        return prefix if prefix.endswith((" ", "\t")) else prefix + " "
    return prefix if is_one_passage(text) else prefix + bullet_for(text)


def _add_sections(revision: Revision, passages: Sequence[tuple[str, Passage]]) -> None:
    """Add passages at the end under their own headings, as the last heading there may not fit them."""
    document, newline, end = revision.document, revision.newline, len(revision.document.lines)
    above = document.passages[-1].frames if document.passages else ()
    is_foreign = any(
        block.start <= frame.start < block.end for frame in above[:1] for block in marked_blocks(document)
    )
    top = 1 if above and above[0].level == 1 and (is_foreign or forbids(above[0].text)) else 2
    standing, previous = tuple[Frame, ...](), None
    is_first = not (document.lines and document.lines[-1].strip())
    for key, passage in passages:
        frames = _headed(passage)
        if (above or standing) and not (frames and _is_a_heading(frames[0])):
            frames = (_NEW_SECTION, *frames)
        shared = next(
            (at for at, two in enumerate(zip(standing, frames, strict=False)) if two[0] != two[1]),
            min(len(standing), len(frames)),
        )
        if shared < len(standing) and not (frames[shared:] and _is_a_heading(frames[shared])):
            shared = max(at for at, frame in enumerate(frames[:shared]) if _is_a_heading(frame))
        lines = []
        for level, frame in enumerate(frames[shared:], top + shared):
            if not (previous and frame.start == previous.start and frame.end and not frame.level):
                text = (
                    f"{'#' * min(level, 6)} {' '.join(frame.markdown.split())}"
                    if _is_a_heading(frame)
                    else frame.markdown
                )
                lines += [*as_lines(text, "", newline), newline]
        is_tight = previous and previous.marker and passage.list == previous.list and not lines
        revision.insert(end, lines if is_first or is_tight else [newline, *lines])
        prefix = _usable(passage.prefix.lstrip(), passage.text)
        if previous and is_tight and previous.is_step and passage.is_step and passage.list < 0:
            prefix = f"{(number_of(previous.prefix) or 0) + 1}. "
        revision.add(end, as_lines(passage.text, prefix, newline), key, joined(_titles(frames)))
        standing, previous, is_first = frames, passage._replace(prefix=prefix), False


def _is_a_heading(frame: Frame) -> bool:
    """Whether a frame is written as a heading. So is a lead-in that would be a passage by itself."""
    return not is_a_label(frame.markdown) or bool(frame.level and frame.end)
