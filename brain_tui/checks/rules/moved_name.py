"""moved-name: a file defined a name when a line put it there, and another file has it now."""

from collections.abc import Iterator, Sequence
from functools import partial

from brain_tui.checks.lines import Line
from brain_tui.checks.names import defines, is_compound, names_in
from brain_tui.checks.paths import only_path
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.words import Mention, is_code, lines_naming, whole


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    now = codebase.now
    for line in (line for line in lines if names_in(line)):
        if not (found := only_path(line, now)) or found[1] not in now.files or not is_code(path := found[1]):
            continue
        text = now.text(path)
        for name in (name for name in names_in(line) if is_compound(name) and not whole(name).search(text)):
            if held_then(line, name, codebase, partial(_was_defined, name, path, codebase)):
                yield from _moved(line, name, path, codebase)


def _was_defined(name: str, path: str, codebase: Codebase, commit: str) -> bool:
    return _is_defined(name, path, codebase.text(f"{commit}:{path}"))


def _is_defined(name: str, path: str, text: str) -> bool:
    return any(defines(Mention(path, one, name)) for one in lines_naming(text, name))


def _moved(line: Line, name: str, path: str, codebase: Codebase) -> Iterator[Diagnostic]:
    """The new home is among the files of the commit that took the name away."""
    if edit := codebase.loss_of(path, whole(name).search):
        changed = (one.path for one in codebase.edits_by(edit.commit) if one.after and is_code(one.path))
        if home := next(
            (other for other in changed if _is_defined(name, other, codebase.now.text(other))), None
        ):
            yield line.diagnostic(name, f"moved from {path} to {home}", f"{path} {home}", commit=edit.commit)
