"""Finding the advice for a project: on size, on twins, and on rules that stand in several projects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from brain_tui.checks.advice import returned, size, twins
from brain_tui.checks.advice.differences import Twins
from brain_tui.checks.advice.parts import File
from brain_tui.curation.core import Core, holding
from brain_tui.curation.memories import homes
from brain_tui.curation.sessions import loaded
from brain_tui.markdown import adding
from brain_tui.markdown.context import claim_of, conditions
from brain_tui.markdown.document import Document
from brain_tui.markdown.revision import Revision
from brain_tui.model.advice import Advice, AdviceRule, FileSection
from brain_tui.model.encoding import decode
from brain_tui.model.errors import BrainError, InvalidInput, NotFound
from brain_tui.model.ids import id_from
from brain_tui.model.memory import Memory
from brain_tui.model.results import count
from brain_tui.model.review import ReviewItem
from brain_tui.model.sections import document_of
from brain_tui.model.vocabulary import REDACTED
from brain_tui.repository import changes
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.git import GitError
from brain_tui.sources import files
from brain_tui.sources.loading import MAIN_FILES, Start
from brain_tui.text.judge import normalise

_PROJECTS, _RULES = 3, ("correction", "pattern", "preference")


def advice_for(core: Core, project: str | None, client: str) -> list[Advice]:
    """The advice for a client in a project, with what spares the most tokens first."""
    core.require_person("ask for advice")
    start = loaded.start_in(core, project)
    found = list(_everywhere(core, project, client))
    if top := start.top:
        found += twins.advice(start, top)
        if loaded.tokens_at(start, client) >= size.SMALL:
            with suppress(GitError), Codebase(top) as codebase:
                found += size.Adviser(start, top, codebase.now).advice(client)
    return sorted(found, key=lambda one: -one.tokens)


def sections_of(core: Core, path: str) -> list[FileSection]:
    """The sections of a document that can be moved: all but one that is the whole file with its parts."""
    core.require_person("move a section")
    with core.reading():
        container = homes.container_at(core, path)
    audience = container.audience if container and container.is_document else None
    if not (audience and audience.is_shared and audience.checkout):
        raise InvalidInput("Only a section of a followed project's shared instructions can be moved there.")
    file = _read(audience.checkout, path)
    is_the_title = file.sections[1:] and not list(file.within(None))[1:]
    own = file.sections[1:] if is_the_title else file.sections
    return [
        FileSection(
            checkout=audience.checkout,
            path=path,
            lines=(one.lines.start + 1, one.lines.stop),
            title=one.title,
            depth=sum(one.lines.start in outer.lines for outer in own) - 1,
            tokens=one.tokens,
        )
        for one in own
    ]


def sections_around(core: Core, memory: Memory) -> list[FileSection]:
    """The sections that a passage stands in, the innermost first."""
    every, line = sections_of(core, (memory.synced and document_of(memory)) or ""), memory.line or 0
    if not (around := [one for one in every if one.lines[0] <= line <= one.lines[1]]):
        raise InvalidInput("That passage stands in no section.")
    return around[::-1]


def by_hand(core: Core, chosen: FileSection, rule: AdviceRule, glob: str) -> Advice:
    core.require_person("move a section")
    top, sections = Path(chosen.checkout), _read(chosen.checkout, chosen.path).sections
    alike = (one for one in sections if (one.lines.start + 1, one.title) == (chosen.lines[0], chosen.title))
    if not (section := next(alike, None)):
        raise NotFound(f"{Path(chosen.path).name} has changed meanwhile.")
    try:
        with Codebase(top) as codebase:
            return size.Adviser(Start(top), top, codebase.now).by_hand(section, rule, glob)
    except GitError as error:
        raise BrainError(error.about(top)) from None


def _read(top: str, path: str) -> File:
    try:
        return File(Path(top), Path(path))
    except OSError as error:
        raise BrainError(f"{path}: {files.cause(error)}") from None


def for_returned(item: ReviewItem) -> Advice:
    path, there = item.places[0].path or "", item.places[1::2]
    top = (there[0].path or "")[: -len(there[0].text)]
    return returned.advice(_read(top, path), [_read(top, one.path or "") for one in there])


def for_twins(item: ReviewItem, side: int, *, is_for_all: bool) -> Advice:
    """Advice to give one twin the other's lines, for the item's first difference or for all of them."""
    shown = [(one.text, other.text) for one, other in zip(item.places[::2], item.places[1::2], strict=True)]
    try:
        pair = Twins([place.path or "" for place in item.places[:2]])
    except OSError as error:
        raise BrainError(f"{error.filename}: {files.cause(error)}") from None
    chosen = [one for one in pair.differences() if one.texts in shown[: None if is_for_all else 1]]
    if not chosen:
        raise NotFound("That item was settled or has changed meanwhile.")
    source, target = pair.files[side], pair.files[1 - side]
    return Advice(
        id=item.id,
        rule="twin-drift",
        reason=f"Make {target.name} say what {source.name} says",
        gist=source.name,
        tokens=0,
        files=[str(target.path)],
        edits={str(target.path): (target.data, pair.taking(side, chosen[: None if is_for_all else 1]))},
    )


def _everywhere(core: Core, project: str | None, client: str) -> Iterator[Advice]:
    """make-global: first the rule goes into the user's own file, and then its copies may go."""
    if core.caller.is_demo or client not in MAIN_FILES:
        return
    by_text = defaultdict[str, list[Memory]](list)
    with core.reading():
        live = (
            one
            for one in core.store.memories.all()
            if one.in_use and one.type in _RULES and _stands_alone(one)
        )
        for memory in holding.as_held(core, live):
            if (memory.loading or {}).get(client) == "always" and memory.line:
                by_text[normalise(claim_of(memory))].append(memory)
    for group in (own for own in by_text.values() if own[1:] and any(one.project == project for one in own)):
        copies = [one for one in group if one.project]
        with suppress(OSError, BrainError):
            if len(copies) < len(group):
                yield from _without_copies(copies)
            elif len({one.project for one in copies}) >= _PROJECTS:
                yield _made_global(copies, Start(None).files_to_write([client])[0])


def _stands_alone(memory: Memory) -> bool:
    """Whether it means the same in any project: it names no path, and stands under no condition."""
    text, is_led_in = (
        memory.content,
        (memory.context or "").endswith(":") and claim_of(memory) == memory.content,
    )
    is_a_sentence = len(text.split()) > 3 and not any(sign in text for sign in ("\n", "/", "@", REDACTED))
    return is_a_sentence and not (memory.is_step or memory.scope or is_led_in or conditions(memory.context))


def _made_global(copies: Sequence[Memory], path: Path) -> Advice:
    text, old = claim_of(copies[0]), files.load(path) if path.exists() else None
    saved = decode(old or b"")
    revision = Revision(Document(saved.text), {})
    adding.add(revision, [adding.Arrival("new", adding.passage_for(text, None, False), None)], [])
    names = ", ".join(sorted({str(one.project) for one in copies}))
    reason = f"“{text}” stands in {names}. Add it to your own {path.name}, for every project"
    reason += ". Copies in files that others have written to will stay, since they need them"
    return _advice("add", text, reason, 0, {str(path): (old, saved.encode(revision.finish().text))})


def _without_copies(copies: Sequence[Memory]) -> Iterator[Advice]:
    edits: dict[str, tuple[bytes | None, bytes | None]] = {}
    for memory in copies:
        # Another client that loads the file may lack the user's own.
        is_for_one = len(MAIN_FILES.keys() & (memory.loading or {}).keys()) == 1
        if is_for_one and changes.is_only_by_the_user(path := Path(memory.source or "")):
            file = File(path.parent, path)
            revision = Revision(file.document, {(memory.line or 1) - 1: "copy"})
            if (passage := revision.passages.get("copy")) and passage.text == memory.content:
                revision.cut(["copy"])
                edits[str(path)] = file.data, file.saved.encode(revision.finish().text)
    if edits:
        text, own = claim_of(copies[0]), count(len(edits), "file")
        reason = f"Your own file has “{text}”. Cut it from the {own} that only you have written"
        yield _advice("cut", text, reason, copies[0].tokens, edits)


def _advice(
    step: str, text: str, reason: str, tokens: int, edits: dict[str, tuple[bytes | None, bytes | None]]
) -> Advice:
    name = id_from(f"make-global {step} {normalise(text)} {sorted(edits)}".encode(errors="replace"))
    return Advice(
        id=name, rule="make-global", reason=reason, gist=text, tokens=tokens, files=list(edits), edits=edits
    )
