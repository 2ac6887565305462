"""Checking memories against their checkout: from memories to files, and from diagnostics to findings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.checks import fixing, running
from brain_tui.checks.ignoring import Ignored
from brain_tui.checks.lines import AgentFile
from brain_tui.curation.review import evidence
from brain_tui.curation.review.checks import logs
from brain_tui.markdown.blocks import MARKER
from brain_tui.model.bookkeeping import INDEX_FORMAT, LOADED_FORMATS
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import DISPROVED
from brain_tui.model.records import Diagnostic, Finding, Place
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.naming import real
from brain_tui.repository.trees import is_vendored
from brain_tui.sources import files, procedures


class Setting(NamedTuple):
    """The checkout and circumstances in which some memories are checked."""

    top: Path | None
    codebase: Codebase | None
    now: datetime
    is_wanted: Callable[[Diagnostic], bool]
    is_followed: bool = True
    """Lines that are in no memory count too: headings, frontmatter, skills."""
    from_proofs: Sequence[Diagnostic] = ()


class Outcome(NamedTuple):
    findings: list[Finding]
    checked: running.Checked
    files: list[AgentFile]


def check(memories: Sequence[Memory], setting: Setting, known: running.Known, progress: Progress) -> Outcome:
    """Check memories against the code. Raises GitError if git stops answering."""
    held = _files_of(memories, setting)
    checked = running.run(list(held), setting.codebase, known, progress)
    by_key = {(str(file.path) if file.path else None, file.memory_id): file for file in held}
    ignored = Ignored(setting.top) if setting.top else None
    by_cause, in_records, outside = defaultdict(list), defaultdict(list), dict[Diagnostic, Place]()
    by_id = {memory.id: memory for memory in memories}
    located = [(by_key[one.path, one.memory_id], one) for one in checked.diagnostics]
    located = [(file, _in_its_memory(one, file, held[file])) for file, one in located]
    disproved = [one for one in setting.from_proofs if one.rule == DISPROVED]
    for file, one in [*located, *((None, one) for one in setting.from_proofs)]:
        if file and one.fix is None and any(_says_it_too(other, one) for other in disproved):
            continue
        if not (one.memory_id or setting.is_followed) or not setting.is_wanted(one):
            continue
        if ignored and ignored.covers(one.path, one.rule, [one.reference]):
            continue
        if file and file.is_record and one.rule != "hidden-text":
            in_records[held[file][0].id].append(one)
        else:
            by_cause[one.rule, one.cause, one.is_sure].append(one)
        if file and not one.memory_id:
            text = "".join(file.document.safe[(one.line or 1) - 1 :][:1]).rstrip()
            outside[one] = Place("", one.path, one.line, text or one.reference)
    found = [evidence.finding_for(own, by_id, outside, setting.now) for own in _joined(by_cause.values())]
    return Outcome([*found, *logs.find_among(memories, in_records, setting.now)], checked, list(held))


def _says_it_too(claim: Diagnostic, one: Diagnostic) -> bool:
    """Whether a disproved claim has a rewrite that mends what a rule has found."""
    is_there = claim.memory_id == one.memory_id and one.row in claim.rows and one.reference in claim.reference
    return is_there and claim.fix is not None and one.reference not in claim.fix


def _joined(causes: Iterable[list[Diagnostic]]) -> Iterable[list[Diagnostic]]:
    """The causes, with those of one rule on the very same lines joined, to be settled together."""
    by_lines = defaultdict[object, list[Diagnostic]](list)
    for own in causes:
        by_lines[
            frozenset((one.rule, one.is_sure, one.path, one.line, one.memory_id, one.row) for one in own)
        ] += own
    return by_lines.values()


def _files_of(memories: Sequence[Memory], setting: Setting) -> dict[AgentFile, list[Memory]]:
    """Each file with its memories. A memory that no file has, or has any more, is a file of its own."""
    by_source, held = defaultdict(list), dict[AgentFile, list[Memory]]()
    for memory in memories:
        is_of_a_file = memory.source and memory.source_format in (*LOADED_FORMATS, INDEX_FORMAT)
        by_source[memory.source if is_of_a_file else None].append(memory)
    for source, own in by_source.items():
        path = source and _file_behind(Path(source), setting.top)
        file = path and _read(path, setting, own)
        rows = {_bare(line) for line in file.document.safe} if file else set()
        inside = {memory.id: memory for memory in own if file and _is_in(memory, rows, file)}
        held |= {file: list(inside.values())} if file and inside else {}
        for memory in (memory for memory in own if memory.id not in inside):
            alone = _describe(memory.content, path or None, setting, [memory])
            alone.memory_id, held[alone] = memory.id, [memory]
    if setting.codebase and setting.is_followed:
        held |= {file: [] for file in _files_without_memories(setting, setting.codebase)}
    return {file: own for file, own in held.items() if not is_vendored(file.name or "")}


def _file_behind(path: Path, top: Path | None) -> Path:
    """The file that a link leads to in the checkout, under which its text is reported."""
    return real(path) if top and real(path).is_relative_to(top) else path


def _bare(line: str) -> str:
    return line[marker.end() :].strip() if (marker := MARKER.match(line)) else line.strip()


def _is_in(memory: Memory, rows: set[str], file: AgentFile) -> bool:
    """Whether a file still has a memory's rows. A row that lost a comment is only part of a line."""
    own = (_bare(row) for row in memory.content.split("\n"))
    return all(row in rows or any(row in line for line in file.document.safe) for row in own)


def _read(path: Path, setting: Setting, own: Sequence[Memory]) -> AgentFile | None:
    with suppress(OSError, InvalidInput):
        file = _describe(decode(files.load(path)).text, path, setting, own)
        return file if file.document else None
    return None


def _describe(text: str, path: Path | None, setting: Setting, own: Sequence[Memory]) -> AgentFile:
    top, dates = setting.top, sorted(memory.created for memory in own)
    return AgentFile(
        text,
        path,
        path.relative_to(top).as_posix() if path and top and path.is_relative_to(top) else None,
        dates=tuple(dict.fromkeys([*dates[:1], *dates[-1:]])),
        clients=next((memory.audience.readers for memory in own if memory.audience), ()),
        is_note=any(memory.source_format in ("claude-memory", INDEX_FORMAT) for memory in own),
        is_record=any(map(logs.is_a_record, own)),
        is_procedure=not own,
    )


def _files_without_memories(setting: Setting, codebase: Codebase) -> Iterator[AgentFile]:
    for name in procedures.in_tree(codebase.now):
        path = codebase.top / name
        if real(path) == path and (file := _read(path, setting, [])):
            yield file
    for name in procedures.broken_links(codebase.top, codebase.now):
        yield _describe("", codebase.top / name, setting, [])


def _in_its_memory(one: Diagnostic, file: AgentFile, own: Sequence[Memory]) -> Diagnostic:
    """The diagnostic with the memory and row that hold its line, if any does."""
    number = one.line or 1
    if file.memory_id:
        line = own[0].line
        return replace(one, row=number - 1, line=line and line + number - 1)
    text = "".join(file.document.safe[number - 1 : number]).strip()
    rows = [
        (abs((memory.line or file.header.body_line) + row - number), memory.id, row)
        for memory in own
        if one.reference in memory.content
        for row, words in enumerate(memory.content.split("\n"))
        if fixing.names(words, one.reference)
        and number >= file.header.body_line
        and _is_the_row(words.strip(), text)
    ]
    return replace(one, memory_id=min(rows)[1], row=min(rows)[2]) if rows else one


def _is_the_row(words: str, line: str) -> bool:
    """Whether a line is a memory's row, which lacks the line's marker and comments."""
    before, found, after = line.partition(words)
    return bool(found) and not re.search(r"[^\W\d]|#", before) and (not after or "<!--" in after)
