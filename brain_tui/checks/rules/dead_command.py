"""dead-command: a script, target or recipe was defined when a line named it, and is not now."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from rapidfuzz import process

from brain_tui.checks.commands import TypedCommand, commands_in, is_built_in
from brain_tui.checks.lines import Line
from brain_tui.checks.then import held_then, may_tell_of_a_change
from brain_tui.model.records import Diagnostic
from brain_tui.repository import manifests, scripts
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.scripts import RUNNERS
from brain_tui.repository.trees import Tree

_BY_PACKAGE = ("npm", "pnpm", "yarn", "bun")
"""Other tools include one file in another, so there any file may define a name."""
_TELLING_BODY = 4
"""The characters that a script needs for an equal one to count as the same, renamed."""


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    now = codebase.now
    for line, typed in (pair for pair in commands_in(lines) if pair[1].may_run_a_script):
        command = _in_its_module(typed, now)
        tool, name = command.tool, command.name
        if _definers(line, command, now) or _is_a_program(command, now):
            yield None
        elif held := held_then(line, command.text, codebase, partial(_named_in, line, command, codebase)):
            if not now.is_in_a_submodule(held[1][0]):
                yield _gone(line, command, held[1], codebase)
        elif _must_be_a_script(line, command, now) and not scripts.definers_of(now, tool, name):
            problem = f"is no script or target of {tool} here"
            yield line.diagnostic(command.text, problem, f"{tool} {name}", is_sure=False, has_held=False)


def _in_its_module(command: TypedCommand, tree: Tree) -> TypedCommand:
    """The command with a `just` module resolved: `just db migrate` runs `migrate`, if `db` is a module."""
    if command.tool == "just" and (recipe := "".join(command.arguments[:1])).replace("-", "").isalnum():
        for path in scripts.files_of(tree, "just"):
            if scripts.is_a_module(tree.text(path), command.name):
                return command._replace(text=f"{command.text} {recipe}", name=recipe)
    return command


def _is_a_program(command: TypedCommand, tree: Tree) -> bool:
    """Whether the command names a dependency's program, which most package managers also run."""
    key = manifests.key_of(command.name)
    runs_programs = command.tool in ("pnpm", "yarn", "bun", "uv", "poetry", "pdm")
    return runs_programs and any(
        one.name.rpartition("/")[2] == key for _, one in manifests.requirements(tree)
    )


def _definers(line: Line, command: TypedCommand, tree: Tree) -> list[str]:
    """The files that define a script, the nearest first. A sibling package's does not count."""
    found = scripts.definers_of(tree, command.tool, command.name)
    folders = {posixpath.dirname(path) for path in scripts.files_of(tree, command.tool)}
    own = [folder for folder in folders if command.package and posixpath.basename(folder) == command.package]
    if not (own or command.package) and folders.intersection(line.file.folders[:-1]):
        own = line.file.folders
    if not own or command.tool not in _BY_PACKAGE:
        return found
    return [path for folder in own for path in found if posixpath.dirname(path) == folder]


def _named_in(line: Line, command: TypedCommand, codebase: Codebase, commit: str) -> list[str]:
    """The files that had the script by name, and not only by a pattern."""
    tree, name = codebase.at(commit), command.name.rpartition(":")[2]
    return [path for path in _definers(line, command, tree) if name in path + tree.text(path)]


def _must_be_a_script(line: Line, command: TypedCommand, tree: Tree) -> bool:
    is_certain = command.tool in ("make", "just", "task") or (
        command.has_run and command.tool in ("npm", "mise")
    )
    is_a_claim = not (line.file.is_procedure or line.is_dated or may_tell_of_a_change(line, command.text))
    return is_certain and is_a_claim and bool(scripts.files_of(tree, command.tool))


def _gone(line: Line, command: TypedCommand, paths: list[str], codebase: Codebase) -> Diagnostic | None:
    tool, name, now, path = command.tool, command.name, codebase.now, paths[0]

    def scripts_in(text: str) -> scripts.Scripts:
        return RUNNERS[tool].parse(path.rpartition("/")[2], text) if text else {}

    if not now.has(path):
        return line.diagnostic(command.text, f"went with {path}", path, commit=codebase.removal_of(path))
    edit = codebase.loss_of(path, lambda text: scripts.defines(tool, scripts_in(text), name))
    before = scripts_in(codebase.text(edit.before) if edit else codebase.at(codebase.head).text(path))
    body, present = before.get(name, ""), scripts_in(now.text(path))
    if body.split()[:1] == [name] and not command.has_run:
        return None  # It only ran the program of its name, which the manager still finds.
    same = [one for one, its in present.items() if its == body and one not in before]
    commit, cause = edit and edit.commit, f"{path} {name}"
    # Where a script has been split, the one with a like name may be what is meant now.
    alike = process.extractOne(name, [one for one in present if one not in before])
    is_of_many = paths[1:] and posixpath.dirname(path) not in line.file.folders
    if len(same) != 1 or is_of_many or (alike and alike[0] != same[0]) or len(body) <= _TELLING_BODY:
        return line.diagnostic(command.text, f"was removed from {path}", cause, commit=commit)
    needs_run = not command.has_run and (tool == "npm" or is_built_in(tool, same[0]))
    fix = command.text.removesuffix(name) + (f"run {same[0]}" if needs_run else same[0])
    return line.diagnostic(command.text, f"was renamed to {same[0]} in {path}", cause, commit=commit, fix=fix)
