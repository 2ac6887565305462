"""wrong-count: a number of files or lines was right when it was written, and is not now."""

import re
from collections.abc import Callable, Iterator, Sequence

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import only_path
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree, is_vendored

_COUNT = re.compile(
    r"(?<![\w.,<>=≤≥#:/-])(?P<about>~)?(?P<number>\d{1,3}(?:,\d{3})|\d{1,5})"
    r" (?P<what>(?:[A-Za-z-]+ )?[a-z]{3,}s)\b"
)
_LIMIT = re.compile(
    r"(?i)\b(?:under|over|below|above|max\w*|min\w*|most|least|than|to|limit\w*|exceed\w*|first|last)\W+$"
)
_TEST_FILE = re.compile(r"(?:^|/)test_[^/]*\.py$|[._](?:test|spec)\.\w+$|Tests?\.\w+$")
_NO_MEMBER = re.compile(r"(?:^|/)(?:\.|__init__\.|index\.|mod\.rs|README|CLAUDE|AGENTS)")
_SMALLEST, _CLOSE, _FAR = 4, 0.03, 0.25


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    for line, found in [(one, found) for one in lines for found in _COUNT.finditer(one.text)]:
        said = int(found["number"].replace(",", ""))
        if said >= _SMALLEST and not _LIMIT.search(line.text[: found.start()]):
            text, named = found[0], only_path(line, codebase.now)
            path = named[1] if named else ""
            if found["what"].endswith("lines") and path in codebase.now.files:
                yield from _lines(line, text, said, path, codebase)
            elif not found["about"] and (path in codebase.now.folders or found["what"] == "test files"):
                yield from _files(line, text, said, path if path in codebase.now.folders else "", codebase)


def _lines(line: Line, text: str, said: int, path: str, codebase: Codebase) -> Iterator[Diagnostic | None]:
    """Check a size in lines. That is always a round figure, so only a large difference counts."""
    now = codebase.now.text(path).count("\n")
    if abs(now - said) <= _FAR * said:
        yield None
    elif now and held_then(
        line,
        text,
        codebase,
        lambda at: abs(codebase.text(f"{at}:{path}").count("\n") - said) <= _CLOSE * said,
    ):
        yield line.diagnostic(text, f"was the size of {path}, which has {now:,} now", path)


_WAYS: tuple[Callable[[list[str]], int], ...] = (
    lambda files: sum(bool(_TEST_FILE.search(path)) and not is_vendored(path) for path in files),
    lambda files: sum("/" not in path and not _NO_MEMBER.search(path) for path in files),
    lambda files: len({path.partition("/")[0] for path in files if "/" in path}),
    lambda files: sum("/" not in path for path in files),
    lambda files: sum(not _NO_MEMBER.search(path) for path in files),
    len,
)
"""The ways in which a person counts what a folder holds. The first is for tests."""


def _files(line: Line, text: str, said: int, folder: str, codebase: Codebase) -> Iterator[Diagnostic | None]:
    def ways_that_fit(tree: Tree) -> list[Callable[[list[str]], int]]:
        files = tree.below(folder)
        return [way for way in (_WAYS if folder else _WAYS[:1]) if way(files) == said]

    if ways_that_fit(codebase.now):
        yield None
    elif held := held_then(line, text, codebase, lambda commit: ways_that_fit(codebase.at(commit))):
        now = held[1][0](codebase.now.below(folder))
        problem = f"matched {folder + '/' if folder else 'the checkout'}, which has {now:,} now"
        is_of_files = text.endswith(("files", "modules"))
        if now:
            yield line.diagnostic(text, problem, f"{folder} {said}", is_sure=is_of_files)
