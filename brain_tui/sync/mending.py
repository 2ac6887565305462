"""Fixing references on lines that no memory carries: in headings and skills, and for `audit --fix`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from brain_tui.checks import fixing
from brain_tui.markdown.document import Document
from brain_tui.model.encoding import decode
from brain_tui.model.errors import NotFound
from brain_tui.model.records import Diagnostic, Finding
from brain_tui.model.results import FileChange
from brain_tui.model.review import Audit, ReviewItem
from brain_tui.sources import files
from brain_tui.sync.writing import Write, swap
from brain_tui.text.secrets import spans_in


class _Mend(NamedTuple):
    line: int
    diagnostics: list[Diagnostic]
    text: str | None = None
    """What the line must read. It is then found where it has shifted."""


def for_findings(changes: Iterable[tuple[Finding | None, Finding | None]]) -> dict[str, Write]:
    """By path, the writes for findings that a step has marked as mended, or that an undo has unmarked."""
    by_path = defaultdict[str, list[_Mend]](list)
    for old, new in changes:
        if old and new and old.is_mended != new.is_mended:
            for place in (place for place in new.places if place.path and not place.memory_id):
                own = [one for one in new.evidence_at(place) if one.fix is not None]
                back = [Diagnostic(str(one.fix), "", fix=one.reference) for one in own]
                mend = (own, place.text) if new.is_mended else (back, fixing.mended(place.text, own))
                if own:
                    by_path[str(place.path)].append(_Mend(place.line or 1, *mend))
    return {path: _write(Path(path), own) for path, own in by_path.items()}


def fix_all(audit: Callable[[], Audit]) -> Audit:
    """Make the sure fixes of an audit. Gives the audit of what is left."""
    result = audit()
    if not (made := list(make(_for_items(result.items)))):
        return result
    result = audit()
    result.fixed = [one for one in made if isinstance(one, FileChange)]
    result.warnings += [one for one in made if isinstance(one, str)]
    return result


def _for_items(items: Iterable[ReviewItem]) -> dict[str, Write]:
    by_line = defaultdict[tuple[str, int], list[Diagnostic]](list)
    for one in (one for item in items if item.is_surely_fixed for one in item.evidence):
        if one.path and one.line and one.fix is not None:
            by_line[one.path, one.line].append(one)
    by_path = defaultdict[str, list[_Mend]](list)
    for (path, line), own in by_line.items():
        by_path[path].append(_Mend(line, own))
    return {path: _write(Path(path), own) for path, own in by_path.items()}


def _write(path: Path, mends: list[_Mend]) -> Write:
    try:
        saved = decode(old := files.load(path))
    except OSError as error:
        raise NotFound(f"{path}: {files.cause(error)}") from None
    document = Document(saved.text, spans_in)
    lines = list(document.lines)
    for number, diagnostics, text in mends:
        rows = [
            at
            for at, line in enumerate(document.safe)
            if (at + 1 == number if text is None else line.rstrip() == text)
        ]
        if not rows:
            raise NotFound(changed_meanwhile(path))
        at = min(rows, key=lambda at: abs(at + 1 - number))
        lines[at] = fixing.mended(lines[at], diagnostics)
    return Write(path.name, old, saved.encode("".join(lines)), affected=len(mends))


def make(writes: dict[str, Write]) -> Iterator[FileChange | str]:
    """Make the writes. Gives what each changed, or a sentence that says why it was not made."""
    for path, write in writes.items():
        try:
            is_made = swap(Path(path), write.old, write.new)
            yield (FileChange(path, write.name, *write.lines()) if is_made else changed_meanwhile(path))
        except OSError as error:
            yield f"{path}: {error.strerror or error}."


def changed_meanwhile(path: Path | str) -> str:
    return f"{path} has changed meanwhile, so it was left as it is."
