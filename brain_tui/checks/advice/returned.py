"""returned-text: sections that were moved out of a session's start, and that a merge has brought back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.checks.advice import joining, moves, staying
from brain_tui.checks.advice.parts import File, Section, as_a_page, passage_texts
from brain_tui.markdown.document import Document, Passage
from brain_tui.model.advice import Advice
from brain_tui.model.bookkeeping import PAGES
from brain_tui.model.errors import NotFound
from brain_tui.repository import changes


class Returned(NamedTuple):
    section: Section
    home: File
    """The file that it was moved to."""
    moving: list[Passage]
    """What the home holds in this or an earlier wording, and what is new and need not stay."""


def passages(section: Section, home: File) -> list[Passage]:
    """The passages of a section that belong in a file of its title. None, unless some have come back."""
    if not home.has_the_title(section.title):
        return []
    own = Document(as_a_page(section.text, section.file.name, home.name)).passages
    if len(own) != len(section.passages) or not section.may_move:
        return []
    pairs = [pair for pair in zip(section.passages, own, strict=True) if home.name not in pair[0].text]
    held, reworded = {one.text for one in home.document.passages}, _reworded(section, home, pairs)
    back = [here for here, there in pairs if there.text in held or here in reworded]
    if home.name.startswith(f"{PAGES}/"):
        # A page that the file no longer points at has been replaced by its section, however that has changed.
        if not back and home.name in section.file.saved.text:
            return []
        stays = staying.beside_reference(section.passages)
    elif back and _was_cut_from(section.file, home):
        stays = staying.around(section.passages, staying.is_general)
    else:
        return []
    return [here for here, _ in pairs if here in back or here not in stays]


def _was_cut_from(file: File, home: File) -> bool:
    """Whether the commit that added the home took its text out of a file. Else it is a person's own copy."""
    if not (added := changes.added_in(home.path)):
        return False
    before, after = (passage_texts(changes.committed_text(file.path, one)) for one in (f"{added}^", added))
    return not (before - after).isdisjoint(one.text for one in home.document.passages)


def _reworded(section: Section, home: File, pairs: list[tuple[Passage, Passage]]) -> list[Passage]:
    """The passages that the home has in other words. One that stayed when its like moved is none."""
    close = joining.earlier_wordings(home, [there.text for _, there in pairs])
    if not close:
        return []
    stayed = passage_texts(changes.committed_text(section.file.path, changes.added_in(home.path) or "HEAD"))
    return [here for here, there in pairs if there.text in close and here.text not in stayed]


def sections(file: File, homes: Sequence[File], outer: Section | None = None) -> Iterator[Returned]:
    """The sections of a file that have come back from one of the homes. No two overlap."""
    for section in file.within(outer):
        found = (Returned(section, home, moving) for home in homes if (moving := passages(section, home)))
        yield from [first] if (first := next(found, None)) else sections(file, homes, section)


def advice(file: File, homes: Sequence[File]) -> Advice:
    """Advice to move all that has come back into a file to its homes. Raises WouldChangeMeaning."""
    left, new, warnings, now = list(homes), dict[str, bytes | None](), [], file
    while found := next(sections(now, left), None):
        stays = [one for one in found.section.passages if one not in found.moving]
        piece = moves.moved("returned-text", found.section, "", found.home.name, stays)
        new[found.home.name], rest = (piece.edits[str(one.path)][1] for one in (found.home, file))
        warnings.append(piece.warning)
        left.remove(found.home)
        now = File(file.top, file.path, rest or b"")
    if not new:
        raise NotFound("That item was settled or has changed meanwhile.")
    reason = f"Move what has come back into {file.name} out again"
    spared = (len(file.data) - len(now.data)) // 4
    whole = moves.advice("returned-text", file, "", reason, new | {file.name: rest}, spared)
    return replace(whole, warning=" ".join(filter(None, warnings)))
