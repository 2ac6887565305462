"""The commands of package managers and task runners that a line holds."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brain_tui.checks.lines import Line
from brain_tui.repository.scripts import RUNNERS
from brain_tui.text.terms import data_lines

_COMMAND = re.compile(
    rf"(?:^\s*(?:[$>] )?|&& |; )(?:[A-Z_]+=\S+ )*(?:bundle exec |bin/)?(?P<tool>{'|'.join(RUNNERS)}|pipenv) "
    r"(?:(?:-C|-F|--filter|--dir|--cwd|--prefix|-w|--workspace)[ =]\S+ |-r |-s |-j\d* )*"
    r"(?P<run>run(?:-script)? |(?<=deno )task )?(?P<name>[A-Za-z](?:[\w:.-]*\w)?)(?![\w:.-]*[\w/*<{=\[])"
    r"(?P<rest>[^#&;|]*)"
)
_PACKAGE = re.compile(
    r"(?:\bcd|-C|-F|--filter|--dir|--cwd|--prefix|-w|--workspace)[ =]\S*?([\w.-]*\w)/?(?:\s|$)"
)
_ALWAYS_A_SCRIPT = ("make", "just", "rake", "task", "poe")
_RUN_MAY_BE_LEFT_OUT = ("pnpm", "yarn", "bun", "composer", "mise", "pdm")


class TypedCommand(NamedTuple):
    text: str
    """From the program to the name."""
    tool: str
    name: str
    has_run: bool
    arguments: list[str]
    package: str
    """The last part of the folder or workspace that it names, if it names one."""

    @property
    def may_run_a_script(self) -> bool:
        if self.has_run or self.tool in _ALWAYS_A_SCRIPT:
            return self.tool in RUNNERS
        if self.tool == "npm":
            return self.name in ("test", "start")
        return self.tool in _RUN_MAY_BE_LEFT_OUT and not is_built_in(self.tool, self.name)


def is_built_in(tool: str, name: str) -> bool:
    """Whether a tool has a subcommand of that name, which wins over a script."""
    return any(row.split()[0] == tool and name in row.split()[1:] for row in data_lines("subcommands.txt"))


def commands_in(lines: Iterable[Line]) -> Iterator[tuple[Line, TypedCommand]]:
    for line in lines:
        for found in (found for span in line.code for found in _COMMAND.finditer(span)):
            text = found.string[found.start("tool") : found.end("name")]
            package = "".join(_PACKAGE.findall(found.string[: found.end()])[-1:])
            tool, name, run, rest = found.group("tool", "name", "run", "rest")
            yield line, TypedCommand(text, tool, name, bool(run), rest.split(), package)
