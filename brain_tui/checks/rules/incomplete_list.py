"""incomplete-list: a line listed all that a folder held when it was written, and the folder has more now."""

import re
from collections.abc import Iterator, Sequence

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import paths_in, target_of
from brain_tui.checks.then import held_then
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree

_NO_MEMBER = re.compile(r"[._]|(?:index|mod|README|CLAUDE|AGENTS)\b|.*[._](?:test|spec|d)\.")
_OPEN_ENDED = re.compile(
    r"(?i)\.\.\.|…|\*\.|\b(?:etc|e\.g|such as|including|like|key|main|notabl\w+|important)\b"
)
_FEWEST, _NAMED = 3, 3


def check(lines: Sequence[Line], codebase: Codebase) -> Iterator[Diagnostic | None]:
    for line in lines:
        listed = _stems(line.children) if line.children else set(re.findall(r"[\w-]+", line.text))
        is_a_list = len(line.children) >= _FEWEST or line.text.count(",") >= _FEWEST - 1
        if (
            not is_a_list
            or _OPEN_ENDED.search(line.text)
            or _OPEN_ENDED.search(line.context.rpartition("›")[2])
        ):
            continue
        for named in paths_in(line)[:1]:
            target = target_of(named, line, codebase.now)
            if target and len(target.paths) == 1 and target.paths[0] in codebase.now.folders:
                yield from _checked(line, named.text, target.paths[0], listed, codebase)


def _stems(names: Sequence[str]) -> set[str]:
    return {name.partition("/")[0].partition(".")[0] for name in names}


def _members(tree: Tree, folder: str) -> set[str]:
    return _stems([path for path in tree.below(folder) if not _NO_MEMBER.match(path.partition("/")[0])])


def _checked(
    line: Line, text: str, folder: str, listed: set[str], codebase: Codebase
) -> Iterator[Diagnostic | None]:
    def was_whole(commit: str) -> bool:
        then = _members(codebase.at(commit), folder)
        return len(then) >= _FEWEST and then <= listed

    if len((now := _members(codebase.now, folder)) & listed) < _FEWEST - 1:
        return
    if not (missing := sorted(now - listed)):
        yield None
    elif held_then(line, text, codebase, was_whole):
        more = f" and {len(missing) - _NAMED} more" if missing[_NAMED:] else ""
        problem = f"was listed whole, and now also has {', '.join(missing[:_NAMED])}{more}"
        yield line.diagnostic(text, problem, folder, is_sure=False)
