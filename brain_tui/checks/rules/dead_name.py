"""dead-name: the code had a symbol, flag, variable or key when a line named it, and has lost it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace
from rapidfuzz import fuzz

from brain_tui.checks.lines import Line
from brain_tui.checks.names import defines, is_a_test, is_compound, is_defined, names_in
from brain_tui.checks.then import departure_of, held_then, may_tell_of_a_change
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase, stem_of
from brain_tui.repository.log import Edit
from brain_tui.repository.trees import Tree
from brain_tui.repository.words import Mention, Words, lines_naming, replacement, whole

_WELL_KNOWN = re.compile(r"(?:GITHUB|GH|AWS|NODE|NPM|DOCKER|RUST|CARGO|XDG|GIT|PYTHON|KUBE)_")
_PROGRAMS = re.compile(r"(?:git|gh|rsync|curl|grep|pytest|ruff|mypy|pip|docker|kubectl|terraform|cargo|npx)$")
_MOST_FILES = 50
_ALIKE, _TELLING = 75, 5
"""A new name needs this likeness, of 100, to the old one, or so many words in the line that defines it."""


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    named = [(line, name) for line in lines for name in names_in(line)]
    words, gone = Words(codebase, {name for _, name in named}), []
    files = _file_names(codebase.now)
    for line, name in named:
        if name not in words.missing or _folded(name) in files:
            yield None
        elif not (line.illustrates(name) or line.denies(name)) and (
            held := held_then(line, name, codebase, partial(words.mentions, word=name))
        ):
            ranked = sorted(held[1], key=lambda one: (is_a_test(one.path), not defines(one)))
            if _is_worth_telling(line, ranked[0]) and not codebase.now.is_in_a_submodule(ranked[0].path):
                gone.append((line, ranked[0]))
    found = [_gone(line, mention, codebase) for line, mention in gone]
    # Where several names gave way to one, they were merged, and a line that lists them needs new words.
    takers = Counter(fix for fix, _ in {(one.fix, one.reference) for one in found})
    yield from (one if takers[one.fix] == 1 else replace(one, fix=None) for one in found)


def _is_its_own_sample(line: Line, name: str) -> bool:
    """Whether a skill's own sample defines the name. Samples are often meant for any project."""
    samples = (one.text for one in line.file.lines if one.is_code and name in one.text)
    return line.file.is_procedure and any(defines(Mention("", text, name)) for text in samples)


def _is_worth_telling(line: Line, mention: Mention) -> bool:
    """Whether a lost name was the project's own: the code defined it, or had it as a key or a string."""
    name = mention.word
    if is_a_test(mention.path) or _is_its_own_sample(line, name):
        return False
    if defines(mention):
        return not _may_be_anothers(line, mention)
    is_a_key = re.search(rf"""["']{re.escape(name)}["']|^\s*{re.escape(name)}:""", mention.line)
    return (
        bool(is_a_key)
        and name in line.code
        and not (name.startswith("--") or may_tell_of_a_change(line, name))
    )


def _folded(name: str) -> str:
    return re.sub(r"[_-]", "", name).lower()


def _file_names(tree: Tree) -> set[str]:
    """The folded names of files and folders, by which a component, package or workflow may be known."""
    return {_folded(stem_of(path)) for path in (*tree.files, *tree.folders)}


def _may_be_anothers(line: Line, mention: Mention) -> bool:
    """Whether a flag or a variable may belong to another program."""
    commands = [
        span.split()[0] for span in line.code if mention.word in span and mention.word.startswith("--")
    ]
    is_of_its_file = PurePath(mention.path).stem in line.text
    return bool(_WELL_KNOWN.match(mention.word)) or (
        any(map(_PROGRAMS.match, commands)) and not is_of_its_file
    )


def _gone(line: Line, mention: Mention, codebase: Codebase) -> Diagnostic:
    name, is_own = mention.word, defines(mention)
    edit = codebase.loss_of(mention.path, lambda text: next(lines_naming(text, name), None))
    new = _new_name(mention, edit, codebase) if edit and is_own and is_compound(name) else None
    problem = f"was renamed to {new}" if new else f"was removed from {mention.path}"
    fix = None if not new or whole(new).search(line.text) else new
    cause, is_a_package = (not new and departure_of(mention.path, codebase)) or (name, False)
    commit, is_sure = edit and edit.commit, is_own and not is_a_package
    return line.diagnostic(name, problem, cause, commit=commit, fix=fix, is_sure=is_sure)


def _new_name(mention: Mention, edit: Edit, codebase: Codebase) -> str | None:
    """The name that took its place in the same commit, and that the file still defines."""
    path = mention.path if edit.after else codebase.moved_to(mention.path) or ""
    before, now = codebase.text(edit.before), codebase.now.text(path)
    new = replacement(before, codebase.text(edit.after) or now, mention.word)
    if not new or whole(new).search(before):
        return None
    # Any class may take the place of `class Cart:`, but hardly another function has the same parameters.
    is_telling = fuzz.ratio(new, mention.word) >= _ALIKE or len(re.findall(r"\w+", mention.line)) >= _TELLING
    if not (is_telling or _is_replaced_in_use(mention.word, new, edit, codebase)):
        return None
    return new if is_defined(new, now) else None


def _is_replaced_in_use(old: str, new: str, edit: Edit, codebase: Codebase) -> bool:
    """Whether the commit also gave the new name to a line that only used the old one."""
    for one in [edit, *codebase.edits_by(edit.commit)[:_MOST_FILES]]:
        uses = [
            row for row in lines_naming(codebase.text(one.before), old) if not defines(Mention("", row, old))
        ]
        if any(whole(old).sub(new, row) in codebase.text(one.after) for row in uses[:1]):
            return True
    return False
