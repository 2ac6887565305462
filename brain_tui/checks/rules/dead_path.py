"""dead-path: a path or link led somewhere when it was written, and does not now."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import NamedPath, Target, has_file_ending, paths_in, target_of
from brain_tui.checks.then import departure_of, held_then, may_tell_of_a_change
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree
from brain_tui.repository.words import files_naming

_PLACEHOLDER = re.compile(
    r"(?i:(?<![a-z])(?:foo|bar|xx+|your|my|some|new|examples?|(?:file)?name|file|module|feature|yyyy|path|[xyzn]))"
    r"(?![a-z])"
)
_MAKES_IT = re.compile(
    r"(?i)\b(?:(?:sav|writ|plac|stor|creat|generat|produc)(?:e[sd]?|ing|ten)|(?:put|output|add)(?:s|ed|ing)?"
    r"|go(?:es)? (?:in|to))\b|\[ \]"
)
_SUPPOSES = re.compile(
    r"(?i)\b(?:e\.g|examples?|such as|like|if|optional|plan\w*|will|would|future|to ?do|new)\b"
)
_SETTINGS = re.compile(r"\.(?:json|ya?ml|toml|\w*ignore)$")
_SET_ASIDE = re.compile(r"(?i)(?:^|/)[._]?(?:archived?s?|attic|legacy|deprecated|old)/")


class _Gone(NamedTuple):
    line: Line
    named: NamedPath
    target: Target
    tree: Tree
    """The one that had it."""
    has_held: bool = True
    """False if it had gone before the line was written."""

    @property
    def path(self) -> str:
        return self.target.paths[0]


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    gone, unknown = list[_Gone](), list[tuple[Line, NamedPath]]()
    for line in lines:
        for named in (_as_meant(line, one, codebase) for one in paths_in(line)):
            now = target_of(named, line, codebase.now)
            is_there = (now and now.base is not None) or _is_on_disk(line, named, codebase)
            one = None if is_there else _once_there(line, named, codebase)
            if is_there or (_still_holds(one, now, codebase.now) if one else now):
                yield None
            elif one:
                gone += [one] if _is_a_claim(one, codebase) else []
            elif _should_be_here(line, named, codebase):
                unknown.append((line, named))
    # A name that the code still spells is of a file that the program reads or makes.
    spelled = {one.named.name for one in gone if _is_only_a_name(one.named) and has_file_ending(one.path)}
    spelled |= {posixpath.basename(named.name) for _, named in unknown}
    naming = files_naming(codebase.now, spelled)
    spelled = {name for name, paths in naming.items() if not all(map(_SETTINGS.search, paths))}
    yield from (
        _gone(one, codebase) for one in gone if not (_is_only_a_name(one.named) and one.named.name in spelled)
    )
    for line, named in unknown:
        if named.is_link or posixpath.basename(named.name) not in spelled:
            yield _never_held(line, named, codebase.now)


def _is_only_a_name(named: NamedPath) -> bool:
    return named.is_bare and not (named.is_drawn or named.is_link)


def _as_meant(line: Line, named: NamedPath, codebase: Codebase) -> NamedPath:
    """The path, taken out of its drawn tree if the diagram's labels above it are no folders."""
    if not named.is_drawn:
        return named
    if len(line.drawn) <= 2 or not has_file_ending(named.name):
        return named._replace(is_drawn=not has_file_ending(line.drawn[0]))
    above = line._replace(drawn=line.drawn[:-1])
    is_a_folder = target_of(named, above, codebase.now) or target_of(named, above, codebase.gone)
    return named._replace(is_drawn=bool(is_a_folder))


def _once_there(line: Line, named: NamedPath, codebase: Codebase) -> _Gone | None:
    """Where a path led when it was written, or else before that."""
    if not (earlier := target_of(named, line, codebase.gone)):
        return None
    if held := held_then(
        line, named.text, codebase, lambda commit: target_of(named, line, codebase.at(commit))
    ):
        return _Gone(line, named, held[1], codebase.at(held[0]))
    is_telling = not named.is_bare or re.search(r"[_-]|[a-z][A-Z]", named.name)
    if is_telling and has_file_ending(named.name) and _is_plainly_meant(line, named):
        # A file that was moved about has had several paths, of which the last counts.
        removal = codebase.removal_of(earlier.paths[0])
        last = [path for path in earlier.paths if codebase.removal_of(path) == removal]
        return _Gone(line, named, earlier._replace(paths=last), codebase.gone, has_held=False)
    return None


def _is_on_disk(line: Line, named: NamedPath, codebase: Codebase) -> bool:
    """Whether a path exists, even if ignored or behind a link. No clone has an empty folder."""
    folders = [codebase.top / folder for folder in line.file.folders]
    folders += [line.file.path.parent] if line.file.path else []
    name = "/".join(line.drawn) if named.is_drawn else named.name.lstrip("/")
    return any(_holds_something(folder / name) for folder in folders)


def _holds_something(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file() or any(path.iterdir())
    return False


def _still_holds(one: _Gone, now: Target | None, tree: Tree) -> bool:
    if any(tree.has(path) or tree.is_in_a_submodule(path) for path in one.target.paths):
        return True
    is_loose = one.target.base is None or _is_only_a_name(one.named) or not one.has_held
    # An import names a module without its ending, whether that is a folder or a file.
    may_be_a_module = not (one.named.text.endswith("/") or has_file_ending(one.path))
    return bool(now and is_loose) or (
        may_be_a_module and any(path.startswith(f"{one.path}.") for path in tree.files)
    )


def _is_a_claim(one: _Gone, codebase: Codebase) -> bool:
    """Whether a lost path counts: no example, name of many files, place for new files or generated file."""
    line, named, target, tree, _ = one
    if _is_only_a_name(named) and (target.paths[1:] or _shows_a_style(line, named)):
        return False
    if target.base is None and line.file.is_procedure and (line.is_code or named.is_bare):
        return False  # A skill's samples are often meant for any project.
    if one.path not in tree.files:
        is_empty = all(name.endswith("keep") for name in tree.below(one.path))
        is_a_place = _MAKES_IT.search(line.sentence_with(named.text)) and not named.is_drawn
        if is_empty or (is_a_place and codebase.now.has(posixpath.dirname(one.path))):
            return False
    return not codebase.is_ignored(one.path)


def _shows_a_style(line: Line, named: NamedPath) -> bool:
    is_of_naming = line.file.is_procedure or re.search(
        r"(?i)\bnam(?:e|ing)|case\b", f"{line.context} {line.text}"
    )
    return bool(is_of_naming) and line.illustrates(named.text)


def _gone(one: _Gone, codebase: Codebase) -> Diagnostic:
    line, named, path, now = one.line, one.named, one.path, codebase.now
    commit, new = codebase.removal_of(path), codebase.moved_to(path)
    if new:
        problem = (
            f"became the folder {new}/" if new in now.folders and has_file_ending(path) else f"moved to {new}"
        )
    else:
        problem = "was deleted" if commit and not codebase.caveat else "is gone"
    cause, is_a_package = departure_of(path, codebase) or (path, False)
    is_sure = not is_a_package or one.target.base is not None or named.is_drawn
    fix = _fix(one, new, now) if new else None
    return line.diagnostic(
        named.text, problem, cause, commit=commit, fix=fix, is_sure=is_sure, has_held=one.has_held
    )


def _fix(one: _Gone, new: str, now: Tree) -> str | None:
    """The new path, spelled from where the old one was, if it then leads there."""
    line, named, target, *_ = one
    became_a_folder = new in now.folders and has_file_ending(one.path)
    is_an_argument = any(named.text in span and named.text != span for span in line.code) and not line.drawn
    is_set_aside = _SET_ASIDE.search(new) and not _SET_ASIDE.search(one.path)
    if is_set_aside or new == line.file.name or (became_a_folder and is_an_argument):
        return None
    base = target.base
    if named.is_drawn:
        base = one.path.removesuffix(named.name).rstrip("/")
    elif base is None:
        base = one.path.removesuffix(posixpath.normpath(named.name)).rstrip("/")
    name = posixpath.relpath(f"/{new}", f"/{base}")
    if name.startswith("..") and not (named.is_link or named.text.startswith("..")):
        name = new
    opening = re.match(r"\./(?!\.\.)|/|", named.text)
    name = (opening[0] if opening and not name.startswith("..") else "") + name
    slash = "/" if named.text.endswith("/") or became_a_folder else ""
    text = (quote(name) if named.is_link else name) + slash
    mended = line._replace(text=line.text.replace(named.text, text), drawn=(*line.drawn[:-1], name))
    leads = target_of(named._replace(text=text, name=name), mended, now)
    is_named_already = any(other.name == name and other.is_link == named.is_link for other in paths_in(line))
    return text if leads and leads.paths == [new] and not is_named_already and " " not in text else None


def _is_plainly_meant(line: Line, named: NamedPath) -> bool:
    """Whether the words around a path that did not hold when written show that it should exist."""
    sentence = f"{line.context.rpartition('›')[2]} {line.sentence_with(named.text)}"
    is_unreal = _MAKES_IT.search(sentence) or _SUPPOSES.search(sentence) or _PLACEHOLDER.search(named.name)
    return not (line.file.is_procedure or is_unreal or may_tell_of_a_change(line, named.text))


def _should_be_here(line: Line, named: NamedPath, codebase: Codebase) -> bool:
    """Whether a path that the repository never had is meant as one of its files."""
    name = posixpath.normpath(named.name)
    is_a_caption = line.is_code and line.text.lstrip("#/ ") == named.text
    if is_a_caption or not (has_file_ending(name) and _is_plainly_meant(line, named)):
        return False
    if named.is_link:
        path = posixpath.normpath(posixpath.join(line.file.folders[0], name))
        return (
            bool(line.file.name) and not path.startswith(("..", "/", "~")) and not codebase.is_ignored(path)
        )
    folder = NamedPath(posixpath.dirname(name), posixpath.dirname(name))
    above = target_of(folder, line, codebase.now) if folder.name and not named.is_drawn else None
    if not above or above.base is None:
        return False
    return not codebase.is_ignored(posixpath.join(above.paths[0], posixpath.basename(name)))


def _never_held(line: Line, named: NamedPath, now: Tree) -> Diagnostic:
    """The diagnostic for a path that never held. Only a link is sure; others may mean another checkout."""
    namesakes = now.ending_in(posixpath.basename(named.name))
    problem = "is not in the checkout" + (f", but {namesakes[0]} is" if len(namesakes) == 1 else "")
    fix = None
    if len(namesakes) == 1 and named.is_link:
        fix = quote(posixpath.relpath(f"/{namesakes[0]}", f"/{line.file.folders[0]}"))
    return line.diagnostic(named.text, problem, named.name, fix=fix, is_sure=named.is_link, has_held=False)
