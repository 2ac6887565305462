"""changed-value: a version, port, limit or default stood on a line of code that has another now."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brain_tui.checks.lines import Line
from brain_tui.checks.names import is_a_test, is_compound, names_in
from brain_tui.checks.paths import nearest
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.manifests import number_of
from brain_tui.repository.words import files_naming, lines_naming

_VALUE = re.compile(r"(?<![\w.,#/-])v?(\d{1,6}(?:\.\d{1,5}){0,2})(?![\w/]|[.,]\d)")
_SETTINGS = re.compile(
    r"package\.json|pyproject\.toml|Cargo\.toml|Makefile|Dockerfile.*|.*compose.*\.ya?ml|\.env\.\w+|pom\.xml"
    r"|gradle\.properties|build\.gradle.*|mix\.exs|global\.json|.*\.props"
    r"|(?:.*\.)?(?:config|settings|constants|server|main|app|_*version_*)\.\w+"
)
_LANDMARK = re.compile(r"(?i)\b(?:since|as of|in|from|before|after|until|than)\W+(?:version\W+)?v?$")
_WORD = re.compile(r"([A-Z]{2,}|[A-Za-z][a-z]+)(?: is)?\W{1,6}$")
_PORT = re.compile(r"(?i)(?:\bport|localhost|127\.0\.0\.1)\W{0,4}$")
_ENDS = r"(?!\w|\.\d| *[*+/] *[\w(]| *<<)"
"""A number that is a part of a sum or a product is not the value."""
_PROPER = re.compile(r"(?<!^)\b[A-Z][a-z]\w+|\b[A-Z][a-z]+[A-Z]\w*")
_MOST_SETTINGS, _NEAR = 40, 60


class _Stated(NamedTuple):
    line: Line
    value: str
    label: str
    """A pattern for what stands before the value in code."""
    name: str = ""
    """The constant or key that the line gives the value of."""


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    found = (_stated(line, one) for line in lines for one in _VALUE.finditer(line.text))
    stated = list(filter(None, found))
    by_name = files_naming(codebase.now, {one.name for one in stated if one.name})
    for one in stated:
        paths = by_name.get(one.name, []) if one.name else codebase.now.named(_SETTINGS)
        paths = nearest(paths, one.line)
        yield from _checked(one, [path for path in paths if not is_a_test(path)][:_MOST_SETTINGS], codebase)


def _stated(line: Line, found: re.Match[str]) -> _Stated | None:
    value, before = found[1], line.text[max(found.start() - _NEAR, 0) : found.start()]
    if _LANDMARK.search(before) or line.illustrates(value):
        return None
    # In a block of code, a setting is mostly a sample of what one may choose.
    for name in (name for name in names_in(line) if is_compound(name) and not line.is_code):
        if re.search(
            rf"{re.escape(name)}[^\w,;]*(?:(?:defaults? to|defaults?|is set to|is|currently|of)\W+)*$", before
        ):
            return _Stated(line, value, rf"\b{re.escape(name)}\b", name)
    if re.fullmatch(r"\d{4,5}", value) and _PORT.search(before):
        return _Stated(line, value, r"(?i:(?<![a-z])port|localhost|expose|listen)")
    if value.count(".") == 2 and (word := _WORD.search(before)):
        return _Stated(line, value, rf"(?i:(?<![a-z]){word[1]})")
    return None


def _checked(stated: _Stated, paths: list[str], codebase: Codebase) -> Iterator[Diagnostic | None]:
    line, value, label, name = stated
    pattern = re.compile(rf"{label}[^\n\d,;]{{0,30}}(?<![\d.]){re.escape(value)}{_ENDS}")

    def opening_in(text: str) -> str | None:
        """The line of code that states the value, up to the value."""
        rows = lines_naming(text, value) if pattern.search(text) else ()
        found = next(filter(None, map(pattern.search, rows)), None)
        return found.string[: found.end() - len(value)].lstrip() if found else None

    def stated_at(commit: str) -> list[tuple[str, str]]:
        openings = ((path, opening_in(codebase.text(f"{commit}:{path}"))) for path in labelled)
        return [(path, opening) for path, opening in openings if opening]

    texts = {path: codebase.now.text(path) for path in paths}
    if any(map(opening_in, texts.values())):
        yield None
        return
    labelled = [path for path, text in texts.items() if re.search(rf"{label}[^\n\d,;]{{0,30}}\d", text)]
    if not (labelled and (held := held_then(line, value, codebase, stated_at))):
        return
    path, opening = held[1][0]
    later = re.compile(
        rf"(?m)^\s*{re.escape(opening)}(\d+(?:\.\d+)*(?:-?(?:a|b|rc|alpha|beta|dev|pre)[.\d]*\b)?){_ENDS}"
    )
    others = set(later.findall(texts[path])) - set(later.findall(codebase.text(f"{held[0]}:{path}")))
    if len(others) == 1 and not re.search(rf"\b{re.escape(new := others.pop())}\b", line.text):
        edit = codebase.loss_of(path, opening_in)
        fix = new if _may_replace(line, value, new) and not (name and held[1][1:]) else None
        # A project's own configuration may differ from the default that the line gives.
        is_sure = not (name and re.search(r"(?i)default", line.text) and re.search(r"config\.\w+$", path))
        # A port that the line gives for some product by name may not be this code's.
        if not name and "." not in value:
            owners = _PROPER.findall(line.sentence_with(value).partition("§")[0].strip(" -*"))
            is_sure = all(owner.lower() in f"{path} {texts[path]}".lower() for owner in owners)
        problem, commit = f"became {new} ({path})", edit and edit.commit
        yield line.diagnostic(value, problem, f"{path} {value}", commit=commit, fix=fix, is_sure=is_sure)


def _may_replace(line: Line, value: str, new: str) -> bool:
    """Whether a fix is safe. It lowers no version, and changes none whose line says what it brought."""
    if len(re.findall(rf"(?<![\d.]){re.escape(value)}(?!\d)", line.text)) > 1:
        return False
    if re.search("[a-z]", new):
        return False  # A prerelease soon changes again.
    rest = line.text.partition(value)[2]
    if not line.is_code and re.search(r"\d|\((?!from|see)", rest[:_NEAR]):
        return False  # Another figure, or a remark, may follow from it.
    is_brief = line.is_code or len(rest.split()) < 4
    return value.count(".") < 2 or (number_of(new) > number_of(value) and is_brief)
