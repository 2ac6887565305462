"""What a checkout says of each reference. One is dead when git shows that it was there."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from brain_tui.model.memory import Memory
from brain_tui.model.records import Evidence
from brain_tui.repository import manifests
from brain_tui.repository.history import Commit
from brain_tui.repository.witness import Witness
from brain_tui.text.references import Reference, has_file_ending
from brain_tui.text.secrets import redact

_PLACEHOLDER = re.compile(
    r"(?i)(?<![a-z])(?:foo|bar|xx+|your|my|some|new|examples?|name|file|module|feature|yyyy|[xyzn])(?![a-z])"
)
_RUNTIMES = ("node", "python", "go", "rust", "ruby")
_SET_ASIDE = re.compile(r"(?i)(?:^|/)[._]?(?:archived?s?|attic|skills)/")
"""Folders of what is retired, or was written for any project."""
_SAME_WORK = timedelta(days=2)
_SAME_EVERYWHERE = {"install", "test", "start", "add", "remove", "ci", "i"}


class Checker:
    """Asks git about all the references of one project at once."""

    def __init__(self, witness: Witness, references: list[Reference]) -> None:
        self._witness = witness
        paths = {one.name for one in references if one.kind == "path"}
        missing = {path: witness.deletion_of(path) for path in paths if not witness.has(path)}
        missing = {path: found for path, found in missing.items() if found or self._should_be_here(path)}
        excused = witness.elsewhere({*missing, *(found[0] for found in missing.values() if found)})
        self._missing = {
            p: found for p, found in missing.items() if excused.isdisjoint((p, found and found[0]))
        }
        once_defined = {
            one.name for one in references if one.kind == "symbol"
        } & witness.history.definitions.keys()
        self._undefined = once_defined - witness.named_in_code(once_defined)
        self._renames = witness.renames(self._undefined)

    def _should_be_here(self, path: str) -> bool:
        first, slash, _ = path.partition("/")
        is_plain = slash and has_file_ending(path) and not _PLACEHOLDER.search(path)
        return bool(
            is_plain
            and (first in ("src", "scripts", "lib", "app") or os.access(self._witness.top / first, os.X_OK))
        )

    def check(self, memory: Memory, reference: Reference) -> Evidence | None:
        check = {
            "path": self._path,
            "symbol": self._symbol,
            "command": self._command,
            "version": self._version,
        }
        found = check[reference.kind](memory, reference)
        _, is_inside, file = (memory.source or "").partition(f"{self._witness.top}/")
        if found and is_inside and _SET_ASIDE.search(file):
            return replace(found, is_sure=False)
        if found and found.date and reference.kind in ("path", "symbol"):
            line = memory.content.split("\n")[reference.line]
            written = self._witness.written_at(Path(memory.source), line) if memory.source else None
            since = written - found.date if written else None
            if since is not None and since < timedelta():
                return found
            if since is not None and _may_have_known(reference, line, since):
                found = replace(found, is_sure=False)
        return None if reference.is_called_old else found

    def _path(self, memory: Memory, reference: Reference) -> Evidence | None:
        name = reference.name
        if name not in self._missing or (
            memory.source and os.path.lexists(Path(memory.source).parent / name)
        ):
            return None
        if not (deletion := self._missing[name]):
            return _evidence(reference, "is not in the checkout")
        old, commit = deletion
        is_folder = old not in self._witness.history.deleted
        if is_folder and not reference.text.endswith("/") and name.count("/") < 2 and old != name:
            return None  # Two words with a slash between them.
        if is_folder and self._witness.was_empty(old):
            return None  # A place for things, which git cannot keep while it has none.
        ending = Path(old).suffix
        if ending and (folder := old.removesuffix(ending)) in self._witness.paths.folders:
            return _evidence(
                reference,
                f"became the folder {folder}/",
                commit,
                f"{reference.text.removesuffix(ending)}/",
            )
        if not (new := self._witness.moved_to(old, commit)):
            return _evidence(reference, "was deleted", commit)
        if _SET_ASIDE.search(new):
            return _evidence(reference, f"moved to {new}", commit)
        above = old.removesuffix(name)
        spelled = new.removeprefix(above) if "/" in name or not above else new.rpartition("/")[2]
        return _evidence(reference, f"moved to {new}", commit, reference.text.replace(name, spelled, 1))

    def _symbol(self, memory: Memory, reference: Reference) -> Evidence | None:
        name, witness = reference.name, self._witness
        if name not in self._undefined or witness.has(name):
            return None
        commit, path = witness.history.definitions[name]
        new = self._renames.get(name)
        problem = f"was renamed to {new}" if new else f"was removed from {path}"
        found = _evidence(reference, problem, witness.history.commits[commit], new)
        # A block of code mostly shows a pattern, which holds whatever its names are.
        return replace(found, is_sure=name.isupper() or not reference.in_code)

    def _command(self, memory: Memory, reference: Reference) -> Evidence | None:
        witness, tool, name = self._witness, reference.detail, reference.name
        own = [script for script in witness.scripts if script.tool == tool]
        names = (name, name.rpartition(":")[2]) if tool == "rake" else (name,)
        is_there = any(script.name in names for script in own)
        if (is_there or name in _SAME_EVERYWHERE) and (found := self._manager(memory, reference)):
            return found
        is_built_in = name in ("install", "add") or (tool == "npm" and name not in ("test", "start"))
        if is_there or witness.uses(name) or (is_built_in and not reference.is_firm):
            return None
        if tool == "cargo" and (witness.has(name) or "--bin" not in reference.text):
            return None
        if not (old := witness.old_scripts.get((tool, name))):
            must_be_a_script = own and (tool in ("make", "just") or (tool == "npm" and reference.is_firm))
            return _evidence(reference, "is no script or target here") if must_be_a_script else None
        script, path, commit = old
        same = {one.name for one in own if one.body == script.body and len(one.body) > 8}
        new = same.pop() if len(same) == 1 else None
        problem = f"was renamed to {new} in {path}" if new else f"was removed from {path}"
        return _evidence(reference, problem, commit, new and reference.text.removesuffix(name) + new)

    def _manager(self, memory: Memory, reference: Reference) -> Evidence | None:
        """Not where the note knows of the right one, or installs a tool for the whole machine."""
        tool, line = reference.detail, memory.content.split("\n")[reference.line]
        if not (other := self._witness.manager_instead_of(tool)):
            return None
        manager, lock = other
        if re.search(r" (?:-g|--global|global)\b", line) or re.search(rf"\b{manager}\b", memory.content):
            return None
        has_no_arguments = re.search(rf"{re.escape(reference.text)}\s*(?:[`#&]|$)", line)
        means_the_same = reference.name not in ("ci", "i") and (manager, reference.name) != ("bun", "test")
        fits = (
            manager in ("pnpm", "yarn", "bun") and means_the_same and (reference.is_firm or has_no_arguments)
        )
        fix = reference.text.replace(tool, manager, 1) if fits else None
        problem = f"is for {tool}, but the lock file is {lock}"
        return Evidence(reference.text, "package manager", problem, fix=fix, row=reference.line)

    def _version(self, memory: Memory, reference: Reference) -> Evidence | None:
        key, said = manifests.key_of(reference.name), manifests.number_of(reference.detail)[:2]
        now = self._witness.versions.get(key)
        if not now or any(_agrees(said, version, is_floor=reference.is_firm) for version, _ in now):
            return None
        version, path = now[0]
        old_versions = self._witness.old_versions
        had = (commit for old, commit in old_versions if old.name == key and old.number[: len(said)] == said)
        commit = max(had, key=lambda one: one.time, default=None)
        if not commit and len(said) < 2 and abs(said[0] - version.number[0]) > 6:
            return None  # A count, and no version.
        parts = list(map(str, version.number))
        size = max(reference.detail.count(".") + 1, 2 if version.is_floor and any(version.number[1:2]) else 0)
        fix = reference.text.removesuffix(reference.detail) + ".".join(parts[:size])
        fix = fix.replace("==", ">=") if version.is_floor else fix
        problem = f"became {'>=' if version.is_floor else ''}{'.'.join(parts)} ({path})"
        return _evidence(
            reference, problem if commit else problem.replace("became", "is not", 1), commit, fix
        )


def _agrees(said: tuple[int, ...], version: manifests.Requirement, *, is_floor: bool) -> bool:
    size = min(len(said), len(version.number))
    stated, given = said[:size], version.number[:size]
    if version.is_floor or (is_floor and version.name in _RUNTIMES):
        return stated >= given
    return stated == given or (is_floor and stated[0] == given[0] and stated <= given)


def _evidence(
    reference: Reference, problem: str, commit: Commit | None = None, fix: str | None = None
) -> Evidence:
    """Without a commit it is a hunch."""
    found = Evidence(reference.text, reference.kind, problem, fix=fix, row=reference.line)
    if not commit:
        return replace(found, is_sure=False)
    date = datetime.fromtimestamp(commit.time, UTC)
    return replace(found, commit=commit.id, date=date, subject=redact(commit.subject)[0])


def _may_have_known(reference: Reference, line: str, since: timedelta) -> bool:
    """For a line that was written after the thing had gone."""
    if reference.kind == "symbol" or not re.search(r"[/_-]|[a-z][A-Z]", reference.name):
        return True  # The name may be a library's, or another file's.
    # Just afterwards, it may be telling of that in words that we do not know.
    return since < _SAME_WORK and len(re.findall(r"[^\W\x00-\x7f]", line)) > 2
