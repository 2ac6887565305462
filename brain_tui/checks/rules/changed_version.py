"""changed-value, for what manifests require: a version was the lowest allowed, and is too low now."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from brain_tui.checks.lines import Line
from brain_tui.checks.names import is_a_service, is_a_test
from brain_tui.checks.then import held_then, may_tell_of_a_change
from brain_tui.model.records import Diagnostic
from brain_tui.repository import manifests
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.manifests import Number

_VERSION = re.compile(
    r"(?<![\w/@.-])(?P<name>@?[A-Za-z][\w./-]{1,40}?(?: CSS| Query| Router| Kit)?)"
    r"(?:[`*]{0,2}:?[`*]{0,2}(?: \| | \(?| [Vv]ersion:?[*]{0,2} )|@| ?(?=[>=^~])"
    r"|[`*]{0,2}:? [-A-Za-z ]{1,30} \((?=v))"
    r"[`*]{0,2}(?P<sign>>= ?|≥ ?|~> ?|== ?|[v^~])?(?P<number>\d{1,4}(?:\.\d{1,4}){0,2})(?P<wild>\.x)?"
    r"(?P<plus>\+| or (?:later|newer|higher))?"
    r"(?![\w%/-]|\.\d|\+? (?:features?|syntax|style|upgrade|migration|was|(?!based)\w{3,}ed)\b)"
)
_LANDMARK = re.compile(
    r"(?i)\b(?:since|as of|in|from|before|after|until|to|than|breaks?|introduc\w+|added)\W+$"
)
_MOST_MAJORS = 3
_Sources = dict[str, list[Number]]
"""The lowest versions of one dependency, by manifest."""


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    @cache
    def versions(commit: str) -> dict[str, _Sources]:
        found: dict[str, _Sources] = defaultdict(lambda: defaultdict(list))
        for path, one in manifests.requirements(codebase.at(commit) if commit else codebase.now):
            found[one.name][path] += [one.lowest] if one.lowest and not is_a_test(path) else []
        return found

    def sources(key: str, commit: str) -> _Sources:
        return versions(commit).get(key, {})

    for line in (line for line in lines if re.search(r"\d", line.text)):
        for found in _VERSION.finditer(line.text):
            key = manifests.key_of(found["name"])
            if (
                key in versions("")
                and not is_a_service(found["name"], line)
                and not _LANDMARK.search(line.text[: found.start()])
            ):
                yield from _checked(line, found, codebase, partial(sources, key))


def _checked(
    line: Line, found: re.Match[str], codebase: Codebase, sources: Callable[[str], _Sources]
) -> Iterator[Diagnostic | None]:
    said, end = manifests.number_of(found["number"]), found.end("wild" if found["wild"] else "number")
    # Markup may stand between a name and its version, which is then the reference by itself.
    is_apart = re.search(r"[*`|]", line.text[found.start() : end])
    text = line.text[found.start("number") if is_apart else found.start() : end]
    # Who writes "1.2.0 or later" does not care for the last part.
    said = said[:2] if found["plus"] or found["sign"] not in (None, "v", "==") else said

    def agreeing(commit: str) -> list[str]:
        paths = [path for path, own in sources(commit).items() if any(_cut(one, said) == said for one in own)]
        near = ([path for path in paths if path.rpartition("/")[0] == folder] for folder in line.file.folders)
        return next(filter(None, near), paths)

    now = {path: min(own) for path, own in sources("").items() if own}
    if all(_cut(one, said) <= said for one in now.values()):
        yield None
    elif line.denies(text):
        return
    elif held := held_then(line, text, codebase, agreeing):
        # Where the manifest that agreed no longer says, all the others must have moved on.
        path = min([path for path in held[1] if path in now] or now, key=now.__getitem__)
        yield _raised(line, found, text, path, now[path], codebase) if _cut(now[path], said) > said else None
    elif _is_plainly_behind(line, found, lowest := min(now.values())):
        path = min(now, key=now.__getitem__)
        raised = _raised(line, found, text, path, lowest, codebase)
        yield replace(raised, is_sure=False, has_held=False, commit=None, date=None, subject=None)


def _is_plainly_behind(line: Line, found: re.Match[str], lowest: Number) -> bool:
    """Whether a version that never held is outdated, and not a count or another project's."""
    behind = lowest[0] - manifests.number_of(found["number"])[0]
    is_a_claim = not (found["plus"] or line.is_code or line.file.is_procedure or line.illustrates(found[0]))
    return is_a_claim and 0 < behind <= _MOST_MAJORS and not may_tell_of_a_change(line, found[0])


def _cut(version: Number, said: Number) -> Number:
    return (*version, 0, 0)[: len(said)]


def _raised(
    line: Line, found: re.Match[str], text: str, path: str, now: Number, codebase: Codebase
) -> Diagnostic:
    key, said = manifests.key_of(found["name"]), manifests.number_of(found["number"])

    def allows(manifest: str) -> bool:
        own = manifests.requirements_in(path.rpartition("/")[2], manifest) or ()
        return any(one.name == key and _cut(one.lowest, said) <= said for one in own)

    edit, wild = codebase.loss_of(path, allows), found["wild"] or ""
    # "22 or later" would be untrue of a floor of 22.18.
    is_a_floor = found["plus"] or (found["sign"] or "").startswith((">", "≥"))
    new = _cut(now, (0, 0) if is_a_floor and not (said[1:] or wild) and any(now[1:2]) else said)
    fix = text.removesuffix(found["number"] + wild) + ".".join(map(str, new)) + wild
    is_a_range = re.match(r"\+?\W{0,3}(?:[-–/,]|to|and|or|through) ?v?\d", line.text[found.end("number") :])
    is_no_pin = found["sign"] == "==" and f"=={fix.rpartition('=')[2]}" not in codebase.now.text(path)
    is_told_apart = fix in line.text or re.search(rf"\[[^\]]*{re.escape(text)}[^\]]*\]\(", line.text)
    whose = "" if text.startswith(found["name"]) else f"of {found['name']} "
    problem = f"{whose}became {'.'.join(map(str, now))} ({path})"
    return line.diagnostic(
        text,
        problem,
        key,
        commit=edit and edit.commit,
        fix=None if is_a_range or is_no_pin or is_told_apart else fix,
    )
