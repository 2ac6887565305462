"""The scripts, targets and recipes that a repository defines, for each program that runs them."""

import json
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from brain_tui.repository.manifests import structured, table
from brain_tui.repository.trees import Tree

Scripts = dict[str, str]
"""What each name runs. A name with `*` stands for all that it matches."""
_ANY = {"*": ""}
_MAKE_RULE = re.compile(r"^([^\s#:=.][^#:=\n]*?)\s*::?(?![:=])([^\n]*(?:\n\t.*)*)", re.MULTILINE)
_MAKE_VARIABLE = re.compile(r"^([\w-]+) *[:?+]*= *(.*)", re.MULTILINE)
_MAKE_USE = re.compile(r"\$[({]([\w-]+)[)}]")
_RECIPE = re.compile(r"^@?([\w-]+)(?: [^\n]*?)?:(?!=)([^\n]*(?:\n[ \t].*)*)", re.MULTILINE)


def _bodies(entries: dict[str, Any]) -> Scripts:
    return {
        name: body if isinstance(body, str) else json.dumps(body, default=str)
        for name, body in entries.items()
    }


def _below(*places: str) -> Callable[[str, str], Scripts]:
    """A parser for the tables at some dotted keys. A file that cannot be parsed may define anything."""

    def parse(name: str, text: str) -> Scripts:
        if (data := structured(name, text)) is None:
            return _ANY
        return {
            key: body for place in places for key, body in _bodies(table(data, *place.split("."))).items()
        }

    return parse


def _make(name: str, text: str) -> Scripts:
    text, found = text.replace("\r\n", "\n").replace("\\\n", " "), {}
    variables = dict(_MAKE_VARIABLE.findall(text))
    for targets, body in _MAKE_RULE.findall(text):
        targets = _MAKE_USE.sub(lambda use: variables.get(use[1], "*"), targets)
        # What a function or the shell computes may be any name.
        for target in re.sub(r"\$.*[)}]|%", "*", targets).split():
            found[target] = body if "\n\t" in body else ""
    return found


def _just(name: str, text: str) -> Scripts:
    others = re.findall(r"(?m)^(?:alias|mod\??) +([\w-]+)", text)
    recipes = {recipe: body if "\n" in body else "" for recipe, body in _RECIPE.findall(text)}
    return recipes | dict.fromkeys(others, "")


def _rake(name: str, text: str) -> Scripts:
    return dict.fromkeys(re.findall(r"""(?:\btask|Task\.new)[ (]+[:"']?([\w:]*\w)""", text), "")


def _task(name: str, text: str) -> Scripts:
    tasks = table(structured(name, text), "tasks")
    aliases = (alias for one in tasks.values() for alias in table(one).get("aliases") or ())
    return _bodies(tasks) | dict.fromkeys(map(str, aliases), "")


class Runner(NamedTuple):
    files: re.Pattern[str]
    """The names of the files that define its scripts."""
    parse: Callable[[str, str], Scripts]
    folder: str = ""
    """A folder of which every file may hold scripts, or be one."""
    has_namespaces: bool = False
    """Whether `db:seed` may be defined as `seed`."""


_PACKAGE = Runner(re.compile(r"package\.json"), _below("scripts"))
_PYTHON = Runner(
    re.compile(r"pyproject\.toml"),
    _below(
        "project.scripts", "tool.poetry.scripts", "tool.pdm.scripts", "tool.poe.tasks", "tool.taskipy.tasks"
    ),
)
RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _PACKAGE),
    **dict.fromkeys(("uv", "poetry", "pdm", "poe"), _PYTHON),
    "composer": Runner(re.compile(r"composer\.json"), _below("scripts")),
    "deno": Runner(re.compile(r"deno\.json"), _below("tasks")),
    "make": Runner(re.compile(r"(?:GNU)?[mM]akefile(?:\..*)?|.*\.mk"), _make),
    "just": Runner(re.compile(r"(?i)\.?justfile|.*\.just"), _just),
    "rake": Runner(re.compile(r"Rakefile|.*\.rake"), _rake, has_namespaces=True),
    "task": Runner(re.compile(r"(?i).*task.*\.ya?ml"), _task, ".taskfiles/", has_namespaces=True),
    "mise": Runner(re.compile(r"\.?mise(?:\.\w+)?\.toml"), _below("tasks"), "mise"),
}


def files_of(tree: Tree, tool: str) -> list[str]:
    """The files that define a tool's scripts, the topmost first."""
    runner = RUNNERS[tool]
    searched = tree.files if runner.folder else ()
    inside = [path for path in searched if runner.folder in path.partition("/")[0] + "/"]
    return list(dict.fromkeys([*tree.named(runner.files), *inside]))


def defines(tool: str, scripts: Scripts | None, name: str) -> bool:
    """Whether a file's scripts have that name. A file that could not be read may have it."""
    last = name.rpartition(":")[2] if RUNNERS[tool].has_namespaces else name
    if scripts is None or name in scripts or last in scripts:
        return True
    return any("*" in one and fnmatchcase(name, one) for one in scripts)


def definers_of(tree: Tree, tool: str, name: str) -> list[str]:
    """The files that define a script. In mise's folders, a file is the task of its own name."""
    runner, found = RUNNERS[tool], []
    for path in files_of(tree, tool):
        if path.endswith((".toml", ".yml", ".yaml")) or runner.files.fullmatch(path.rpartition("/")[2]):
            found += [path] if defines(tool, tree.parse(path, runner.parse), name) else []
        elif re.search(rf"/{re.escape(name.replace(':', '/'))}(?:\.\w+|/_default)?$", path):
            found.append(path)
    return found


def is_a_module(justfile: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^mod\?? +{re.escape(name)}\b", justfile))
