"""What a repository once had: deleted files, removed definitions, and the old lines of its manifests."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from brain_tui.repository import git
from brain_tui.repository.manifests import MANIFESTS, is_manifest
from brain_tui.text.references import is_compound

FORMAT = 1
"""Raise it when what is read changes, so that a saved history is read again."""
_CODE = (
    "py js jsx mjs cjs ts tsx mts vue svelte go rs rb java kt swift cs php c h cc cpp hpp ex exs erl dart"
    " sh lua"
)
_VENDORED = "node_modules vendor site-packages Pods Carthage third_party thirdparty external bower_components"
_NOT_OURS = ("*.min.js", "*.d.ts", "dist/*", "*/dist/*", *(f"*{name}/*" for name in _VENDORED.split()))
_DEFINES = re.compile(
    rb"\b(?:def|class|function|fn|fun|func(?: \([^)\n]*\))?|struct|enum|trait|interface|type"
    rb"|module|record|object) (?:self\.)?(\w{5,80})"
    rb"|\n-(?:export |pub(?:\(crate\))? )?(?:const|let|var|static) (\w{5,80}) ?[=:]"
    rb"|\n-(?:export )?([A-Z][A-Z0-9]*_\w+) ?[=:]"
    rb"|\n-[ \t]*+(?:public|private|protected|internal|static) [\w<>\[\],? ]{0,80} (\w{5,80}) ?[({]"
    rb"|\n-(?:  |    |\t)(?:async )?(\w{5,80})\([^()\n]*\)(?:: [^\n]+)? \{"
    rb"|(?:env\.|ENV\[.|[Gg]etenv\(.|environ(?:\.get\(|\[).|env::var\(.|ENV\.fetch\(.)([A-Z][A-Z0-9]*_\w+)"
)
_PART = re.compile(rb"\n(?:\x01(\w+) (\d+) (.*)|--- a/(.*))")
_REMOVED = re.compile(rb"\n-.{1,400}+(?!.)")
_LOG = ("log", "--no-renames", "--no-show-signature", "--no-color", "--format=%n%x01%h %ct %s")


class Commit(msgspec.Struct, frozen=True, array_like=True):
    id: str
    time: int
    subject: str


class GitLog(msgspec.Struct):
    """Each entry names the last commit that took the thing away."""

    head: str = ""
    format: int = FORMAT
    commits: dict[str, Commit] = {}
    deleted: dict[str, str] = {}
    """By path."""
    definitions: dict[str, tuple[str, str]] = {}
    """By name, the commit and the file."""
    manifest_lines: dict[str, dict[str, str]] = {}
    """By the path of the manifest, and then by line."""
    answers: dict[str, str] = {}
    """What else git was asked at this head."""
    is_whole: bool = True


def read(top: Path, head: str, earlier: GitLog, progress: Callable[[int, int], None]) -> GitLog:
    """Only the commits since `earlier` are read, if that is an ancestor."""
    if (earlier.head, earlier.format) == (head, FORMAT):
        return earlier
    is_behind = (
        earlier.format == FORMAT
        and earlier.head
        and git.ask(top, "merge-base", earlier.head, head).strip() == earlier.head
    )
    earlier, span = (earlier, f"{earlier.head}..{head}") if is_behind else (GitLog(), head)
    new, total = GitLog(head), int(git.ask(top, "rev-list", "--count", span) or 0)
    progress(0, total)
    touched = _read_deletions(new, top, span)
    _read_removed_lines(new, top, span, touched, lambda done: progress(done, total))
    new.commits, new.deleted = earlier.commits | new.commits, earlier.deleted | new.deleted
    new.definitions = earlier.definitions | new.definitions
    for path, lines in earlier.manifest_lines.items():
        new.manifest_lines[path] = lines | new.manifest_lines.get(path, {})
    new.is_whole &= earlier.is_whole
    return new


def _commit(line: bytes) -> Commit:
    name, time, subject = line.decode(errors="replace").split(" ", 2)
    return Commit(name, int(time), subject if len(subject) <= 120 else f"{subject[:119]}…")


def _read_deletions(history: GitLog, top: Path, span: str) -> set[str]:
    """Gives every path that was changed or deleted."""
    commit, touched = None, set()
    output = git.Output(top, *_LOG, "--diff-filter=DM", "--name-status", span)
    for line in (line for chunk in output for line in chunk.split(b"\n") if line):
        if line.startswith(b"\x01"):
            commit = _commit(line[1:])
            continue
        touched.add(path := line[2:].decode(errors="replace"))
        if commit and line.startswith(b"D"):
            history.deleted.setdefault(path, commit.id)
            history.commits[commit.id] = commit
    history.is_whole &= output.is_whole
    return touched


def _matching(patterns: Iterable[str], paths: set[str]) -> list[str]:
    """Git tries each pattern on each file of each commit, so it is given only those that it needs."""
    return [pattern for pattern in patterns if fnmatch.filter(paths, pattern)]


def _read_removed_lines(
    history: GitLog, top: Path, span: str, touched: set[str], progress: Callable[[int], None]
) -> None:
    code = (f"*.{ending}" for ending in _CODE.split())
    if not (paths := _matching((*code, "*.env.*", *(f"*{name}" for name in MANIFESTS)), touched)):
        return
    paths += (f":!{pattern}" for pattern in _matching(_NOT_OURS, touched))
    options = ("--full-history", "--no-merges", "--diff-filter=DM", *git.PLAIN_DIFF)
    output = git.Output(top, *_LOG, *options, span, "--", *paths, has_patterns=True)
    commit, path, done = Commit("", 0, ""), "", 0
    for chunk in output:
        text, at = b"\n" + chunk, 0
        for part in (*_PART.finditer(text), None):
            _note_removed(
                history, commit, path, _REMOVED.findall(text, at, part.start() if part else len(text))
            )
            if part and part[1]:
                commit, done = _commit(part[0][2:]), done + 1
            elif part:
                path = part[4].decode(errors="replace").rstrip("\t")
            at = part.end() if part else at
        progress(done)
    history.is_whole &= output.is_whole


def _note_removed(history: GitLog, commit: Commit, path: str, lines: list[bytes]) -> None:
    if not lines:
        return
    if is_manifest(path):
        known = history.manifest_lines.setdefault(path, {})
        for line in lines:
            known.setdefault(line[2:].decode(errors="replace").rstrip(), commit.id)
    else:
        names = (found[found.lastindex or 0].decode() for found in _DEFINES.finditer(b"".join(lines)))
        for name in filter(is_compound, names):
            history.definitions.setdefault(name, (commit.id, path))
    history.commits[commit.id] = commit
