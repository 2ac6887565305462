"""dropped-tool: a dependency or package manager was in use when a line named it, and is not now."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from brain_tui.checks.commands import TypedCommand, commands_in, is_built_in
from brain_tui.checks.lines import Line
from brain_tui.checks.names import is_a_service
from brain_tui.checks.then import commits_across, departure_of, held_then, may_tell_of_a_change
from brain_tui.model.records import Diagnostic
from brain_tui.repository import manifests
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree
from brain_tui.repository.words import Words

_PROPER = re.compile(r"(?<![\w/.@-])(?:@[\w-]+/[\w.-]*\w|[A-Za-z][\w.-]*\w)(?![\w/(-])")
_MANAGERS = {manager for locks in manifests.LOCKS for manager in locks.values()}


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    yield from filter(None, (_manager(line, command, codebase) for line, command in commands_in(lines)))
    yield from _dependencies(lines, codebase)


def _manager(line: Line, command: TypedCommand, codebase: Codebase) -> Diagnostic | None:
    tool, folder = command.tool, line.file.folders[0]
    now = manifests.managers_of(codebase.now, folder, tool)
    if len(now) != 1 or tool in now or line.denies(command.text) or {"-g", "--global"} & {*command.arguments}:
        return None
    ((manager, lock),) = now.items()
    if re.search(rf"\b{manager}\b", line.text) or _is_used_below(tool, codebase.now):
        return None
    held = held_then(
        line,
        command.text,
        codebase,
        lambda at: manifests.managers_of(codebase.at(at), folder, tool).get(tool),
    )
    if not held:
        return None
    problem, commit = f"is for {tool}, but the lock file is now {lock}", codebase.removal_of(held[1])
    # "Always use yarn: `yarn install`" needs new words.
    is_in_prose = not line.is_code and re.search(rf"(?i)\b{tool}\b", line.sentence_with(command.text))
    return line.diagnostic(
        command.text, problem, held[1], commit=commit, fix=None if is_in_prose else _with(manager, command)
    )


def _is_used_below(tool: str, tree: Tree) -> bool:
    return any(
        tree.ending_in(name) for locks in manifests.LOCKS for name, its in locks.items() if its == tool
    )


def _with(manager: str, command: TypedCommand) -> str | None:
    """The same command for another manager of JavaScript, where it means the same. Their options differ."""
    if manager not in manifests.LOCKS[0].values() or command.arguments or " -" in command.text:
        return None
    if command.name == "install" and not command.has_run:
        return f"{manager} install"
    needs_run = command.has_run or manager == "npm" or is_built_in(manager, command.name)
    runner = f"{manager} run" if needs_run else manager
    return f"{runner} {command.name}" if command.may_run_a_script else None


def _dependencies(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    @cache
    def required(commit: str) -> dict[str, str]:
        """The topmost manifest of each dependency."""
        pairs = manifests.requirements(codebase.at(commit) if commit else codebase.now)
        return {one.name: path for path, one in reversed(list(pairs))}

    def manifest_of(key: str, commit: str) -> str | None:
        return required(commit).get(key)

    once = {
        name
        for commit in commits_across({line.file for line in lines}, codebase)
        for name in required(commit)
    }
    # A package may have made way for a variant of itself.
    dropped, gone = {name for name in once if not any(name in other for other in required(""))}, []
    for line in lines if dropped else ():
        for word in dict.fromkeys(_PROPER.findall(line.text)):
            if (key := manifests.key_of(word)) in dropped and _is_a_name(word, line):
                held = held_then(line, word, codebase, partial(manifest_of, key))
                gone += [(line, word, held[1])] if held else []
    spellings = {word: {word, word.lower(), word.lower().replace("-", "_")} for _, word, _ in gone}
    missing = Words(codebase, {one for own in spellings.values() for one in own}).missing
    yield from (
        _dropped(line, word, path, codebase) for line, word, path in gone if spellings[word] <= missing
    )


def _is_a_name(word: str, line: Line) -> bool:
    """Whether a word names a package. A common word does so only as code or with a capital."""
    is_marked = (
        word in line.code
        or not word.isalpha()
        or bool(re.search(rf"[\w,+:*(|] ?{re.escape(word)}", line.text) and word[0].isupper())
    )
    is_a_runtime = manifests.key_of(word) in (*manifests.RUNTIMES, *_MANAGERS)
    return is_marked and not (
        is_a_runtime or is_a_service(word, line) or may_tell_of_a_change(line, word) or line.illustrates(word)
    )


def _dropped(line: Line, word: str, path: str, codebase: Codebase) -> Diagnostic:
    key, name = manifests.key_of(word), path.rpartition("/")[2]

    def is_in(text: str) -> bool:
        return any(one.name == key for one in manifests.requirements_in(name, text) or ())

    edit = codebase.loss_of(path, is_in)
    left = departure_of(path, codebase)
    cause, is_sure = (left.cause, False) if left and left.is_a_package else (key, True)
    return line.diagnostic(
        word, f"was dropped from {path}", cause, commit=edit and edit.commit, is_sure=is_sure
    )
