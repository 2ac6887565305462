"""moved-name: a file defined a name when a line put it there, and another file has it now."""

from collections.abc import Iterator, Sequence
from functools import partial

from brain_tui.checks.lines import Line
from brain_tui.checks.names import is_compound, is_defined, names_in
from brain_tui.checks.paths import only_path
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.log import Edit
from brain_tui.repository.words import files_naming, is_code, whole


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    now, left = codebase.now, []
    for line in (line for line in lines if names_in(line)):
        if not (found := only_path(line, now)) or found[1] not in now.files or not is_code(path := found[1]):
            continue
        text = now.text(path)
        for name in (name for name in names_in(line) if is_compound(name) and not whole(name).search(text)):
            has_held = held_then(line, name, codebase, partial(_was_defined, name, path, codebase))
            if has_held and (edit := codebase.loss_of(path, whole(name).search)):
                left += [(line, name, edit, home) for home in _new_homes(name, edit, codebase)[:1]]
    naming = files_naming(now, {name for _, name, _, _ in left})
    for line, name, edit, home in left:
        # A name that many files define is a convention, such as a framework's callback.
        if sum(is_defined(name, now.text(path)) for path in naming[name]) == 1:
            problem = f"moved from {edit.path} to {home}"
            yield line.diagnostic(name, problem, f"{edit.path} {home}", commit=edit.commit)


def _was_defined(name: str, path: str, codebase: Codebase, commit: str) -> bool:
    return is_defined(name, codebase.text(f"{commit}:{path}"))


def _new_homes(name: str, edit: Edit, codebase: Codebase) -> list[str]:
    """The files that define a name now, among those changed by the commit that took it away."""
    changed = (one.path for one in codebase.edits_by(edit.commit) if one.after and is_code(one.path))
    return [path for path in changed if is_defined(name, codebase.now.text(path))]
