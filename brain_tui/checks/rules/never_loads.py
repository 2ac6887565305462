"""never-loads: text that is meant for an agent, but that no client will give it."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.checks.lines import AgentFile, Line
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree
from brain_tui.sources import loading, memory_index
from brain_tui.sources.known_places import below_home
from brain_tui.sources.locating import EXPAND_IMPORTS, imported_names
from brain_tui.sources.mapping import listed


def check(file: AgentFile, codebase: Codebase | None) -> Iterator[Diagnostic]:
    if not file.path or file.memory_id:
        return
    path, first, cause = file.path, Line(file, 1, ""), file.name or str(file.path)
    if path.is_symlink() and not path.exists():
        yield first.diagnostic(
            path.name, f"is a link to {path.readlink()}, which is not there", cause, has_held=False
        )
    elif re.fullmatch(r"[\w./-]+\.md", text := file.text.strip()) and os.path.lexists(path.parent / text):
        problem = "is only the name of a file, as if a link had been saved as text"
        fix = f"@{text}" if not set(file.clients).isdisjoint(EXPAND_IMPORTS) else None
        yield first.diagnostic(text, problem, cause, fix=fix, has_held=False)
    elif _needs_a_description(file):
        yield first.diagnostic(
            cause, "has no description, by which agents would choose it", cause, has_held=False
        )
    yield from _dead_imports(file, path, codebase)
    yield from _dead_globs(file, codebase) if codebase else ()
    yield from _past_the_cut(file, path)


def _needs_a_description(file: AgentFile) -> bool:
    """Whether a skill lacks a description. A skill that only a person starts needs none."""
    values = file.header.values
    is_a_skill = file.is_procedure and (file.name or "").endswith("/SKILL.md")
    return is_a_skill and not (values.get("description") or values.get("disable-model-invocation"))


def _dead_imports(file: AgentFile, path: Path, codebase: Codebase | None) -> Iterator[Diagnostic]:
    """Report missing imports, except personal or outside files, which may be missing on purpose."""
    names = [] if file.is_note or set(file.clients).isdisjoint(EXPAND_IMPORTS) else imported_names(file.text)
    for name in (name for name in names if not os.path.lexists(path.parent / below_home(name, Path.home()))):
        old = posixpath.normpath(posixpath.join(file.folders[0], name))
        line = next((line for line in file.lines if f"@{name}" in line.text), None)
        if not line or name.startswith(("~", "/")) or old.startswith("..") or ".local." in name:
            continue
        if not (codebase and file.name):
            yield line.diagnostic(name, "is imported, but is not there", old, has_held=False)
        elif not (codebase.now.has(old) or codebase.now.is_in_a_submodule(old) or codebase.is_ignored(old)):
            commit, new = codebase.removal_of(old), codebase.moved_to(old)
            fix = posixpath.relpath(f"/{new}", f"/{file.folders[0]}") if new and " " not in new else None
            problem = "is imported, but " + (f"moved to {new}" if new else "is not there")
            yield line.diagnostic(name, problem, old, commit=commit, fix=fix, has_held=bool(commit or new))


def _dead_globs(file: AgentFile, codebase: Codebase) -> Iterator[Diagnostic]:
    """Report a rule that never loads because none of its globs matches."""
    values = file.header.values
    given = next(filter(None, map(values.get, ("paths", "globs", "applyTo"))), None)
    if not given or not file.name or file.is_note or str(values.get("alwaysApply")).lower() == "true":
        return
    globs = [
        part.strip(" \"'") for one in listed(given) or [given] for part in re.split(r",(?![^{]*\})", str(one))
    ]
    if any(_matches(globs, file, codebase.now)) or codebase.now.submodules:
        return
    line = next((line for line in file.lines if globs[0] in line.text), Line(file, 1, ""))
    written = (codebase.at(edit.commit.id) for edit in codebase.edits(file.name)[:1])
    old = next((path for tree in written for path in _matches(globs, file, tree)), None)
    commit, problem = codebase.removal_of(old) if old else None, "matches no file, so this rule never loads"
    yield line.diagnostic(globs[0], problem, file.name, commit=commit, is_sure=bool(old), has_held=bool(old))


def _matches(globs: list[str], file: AgentFile, tree: Tree) -> Iterator[str]:
    """The paths that globs match, from the rule's own project or any folder above it."""
    from pathspec import GitIgnoreSpec

    with suppress(ValueError):
        spec = GitIgnoreSpec.from_lines(
            one.removeprefix("./") for glob in globs for one in _without_braces(glob)
        )
        for folder in file.folders[::-1]:
            yield from (posixpath.join(folder, path) for path in spec.match_files(tree.below(folder)))


def _without_braces(glob: str) -> list[str]:
    found = [glob]
    for choice in list(re.finditer(r"\{([^{}]*)\}", glob))[:3]:
        found = [
            one.replace(choice[0], word.strip(), 1) for one in found for word in choice[1].split(",")[:20]
        ]
    return found


def _past_the_cut(file: AgentFile, path: Path) -> Iterator[Diagnostic]:
    """Report a file that a client cuts off. That is unsure for Codex, which may be unused or set higher."""
    cause = f"cut {file.name or path}"
    if path.name == memory_index.NAME and "claude-code" in file.clients:
        if cut := memory_index.loaded_part(file.text)[1]:
            problem = f"is cut off at line {cut} by Claude Code"
            yield Line(file, cut, "").diagnostic(path.name, problem, cause, has_held=False)
    elif path.name == "AGENTS.md" and len(data := file.text.encode(errors="replace")) > loading.CODEX_BYTES:
        cut = data.count(b"\n", 0, loading.CODEX_BYTES) + 1
        problem = f"is cut off at line {cut} by Codex, unless its project_doc_max_bytes is raised"
        yield Line(file, cut, "").diagnostic(path.name, problem, cause, is_sure=False, has_held=False)
