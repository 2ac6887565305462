"""What manifests require: dependencies, runtimes and package managers, with their lowest versions."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from brain_tui.repository.trees import Tree

Number = tuple[int, ...]
_Pairs = Iterable[tuple[str, object]]
LOCKS = (
    {
        "package-lock.json": "npm",
        "pnpm-lock.yaml": "pnpm",
        "yarn.lock": "yarn",
        "bun.lock": "bun",
        "bun.lockb": "bun",
    },
    {"uv.lock": "uv", "poetry.lock": "poetry", "Pipfile.lock": "pipenv", "pdm.lock": "pdm"},
)
"""For each language, the package manager of each lock file."""
RUNTIMES = ("node", "python", "go", "rust", "ruby", "php", "elixir", "erlang", "java", "bun", "deno")
_LOWEST = re.compile(r"(?:^|[\s,(])(?:>=?|[=~^]=?>?|===)?\s*(?:[a-z]+-?)?(\d{1,9}(?:\.\d{1,9}){0,2})")
_UPPER_BOUND = re.compile(r"(?:<=?|!=)\s*[\d.*]+")
_SAME = {
    "nodejs": "node",
    "golang": "go",
    "nextjs": "next",
    "vuejs": "vue",
    "tailwind": "tailwindcss",
    "expressjs": "express",
    "reactjs": "react",
    "angular": "@angular/core",
    "laravel": "laravel/framework",
}


class Requirement(NamedTuple):
    name: str
    """The name as `key_of` spells it."""
    lowest: Number
    """The lowest version allowed. Empty if any will do, or another file decides."""


def key_of(name: str) -> str:
    """One spelling for "Node.js", "node" and "nodejs"."""
    key = re.sub(r"[._ -]", "", name.lower())
    return _SAME.get(key, key)


def number_of(text: str) -> Number:
    return tuple(map(int, text.split(".")))


def structured(name: str, text: str) -> dict[str, Any] | None:
    """A JSON, TOML or YAML file's top table; None if it has none."""
    import yaml

    with suppress(ValueError, RecursionError, yaml.YAMLError):
        if name.endswith((".yml", ".yaml")):
            found = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        else:
            found = json.loads(text) if name.endswith(".json") else tomllib.loads(text)
        return found if isinstance(found, dict) else None
    return None


def table(value: object, *keys: str) -> dict[str, Any]:
    """The table below some keys; empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _tables(data: object, name: str) -> _Pairs:
    """The entries of each table, at any depth, whose key matches."""
    for key, value in table(data).items():
        yield from table(value).items() if re.fullmatch(name, key) else _tables(value, name)


def _package_json(data: dict[str, Any]) -> _Pairs:
    yield from _tables(data, r"\w*[dD]ependencies|engines|volta|catalog|require(?:-dev)?")
    yield from (pair for own in table(data, "catalogs").values() for pair in table(own).items())
    if isinstance(manager := data.get("packageManager"), str):
        yield manager.partition("@")[0], manager.partition("@")[2]


def _pep_508(lines: object) -> _Pairs:
    from packaging.requirements import InvalidRequirement
    from packaging.requirements import Requirement as Parsed

    for line in lines if isinstance(lines, list) else ():
        with suppress(InvalidRequirement):
            parsed = Parsed(re.split(r"\s(?:#|--|\\)", str(line))[0])
            yield parsed.name, str(parsed.specifier)


def _pyproject(data: dict[str, Any]) -> _Pairs:
    project = table(data, "project")
    groups = (*table(project, "optional-dependencies").values(), *table(data, "dependency-groups").values())
    own = project.get("dependencies"), table(data, "build-system").get("requires")
    for lines in (*own, *groups, table(data, "tool", "uv").get("dev-dependencies")):
        yield from _pep_508(lines)
    yield from _tables(table(data, "tool", "poetry"), r"(?:dev-)?dependencies")
    yield from [("python", project["requires-python"])] if "requires-python" in project else ()


def _cargo(data: dict[str, Any]) -> _Pairs:
    yield from _tables(data, r"(?:dev-|build-)?dependencies")
    for package in (table(data, "package"), table(data, "workspace", "package")):
        yield from [("rust", package["rust-version"])] if "rust-version" in package else ()


def _go_mod(text: str) -> _Pairs:
    yield from (("go", version) for version in re.findall(r"(?m)^(?:go |toolchain go)(\S+)", text))
    for module, version in re.findall(r"(?m)^(?:require)?\s+(\S+) (v\S+)\s*$", text):
        yield re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2], version


def _gems(text: str) -> _Pairs:
    """The gems and versions on a Gemfile's literal lines. The rest is Ruby, and cannot be read."""
    yield from re.findall(
        r"""(?m)^\s*(?:gem|\w+\.add_\w*dependency)\W+([\w-]+)["'](?:, *["']([^"']+))?""", text
    )
    yield from re.findall(r"""(?m)^(ruby) ["']([^"']+)""", text)


_STRUCTURED: dict[str, Callable[[dict[str, Any]], _Pairs]] = {
    r"package\.json|composer\.json|pnpm-workspace\.yaml": _package_json,
    r"pyproject\.toml": _pyproject,
    r"Cargo\.toml": _cargo,
    r"rust-toolchain\.toml": lambda data: [("rust", table(data, "toolchain").get("channel"))],
    r"\.?mise\.toml": lambda data: (
        (re.split("[:/]", name)[-1], one) for name, one in table(data, "tools").items()
    ),
    r"pubspec\.yaml": lambda data: _tables(data, r"(?:dev_)?dependencies"),
}
_PLAIN: dict[str, Callable[[str], _Pairs]] = {
    r"requirements.*\.txt": lambda text: _pep_508(text.splitlines()),
    r"go\.mod": _go_mod,
    r"Gemfile|.*\.gemspec": _gems,
    r"mix\.exs": lambda text: re.findall(r'(?:\{:|\b(?=elixir:))(\w+)[,:] "([^"]+)"', text),
    r"\.tool-versions": lambda text: re.findall(r"(?m)^([\w-]+) +(\S+)", text),
    r"\.nvmrc|\.node-version": lambda text: [("node", text)],
    r"\.python-version": lambda text: [("python", text)],
    r"\.ruby-version": lambda text: [("ruby", text)],
}
MANIFEST = re.compile("|".join((*_STRUCTURED, *_PLAIN)))


def requirements_in(name: str, text: str) -> list[Requirement] | None:
    """The requirements in a manifest's text. None if it cannot be parsed."""
    if plain := next((read for pattern, read in _PLAIN.items() if re.fullmatch(pattern, name)), None):
        pairs = plain(text)
    elif (data := structured(name, text)) is None:
        return None
    else:
        pairs = next(read for pattern, read in _STRUCTURED.items() if re.fullmatch(pattern, name))(data)
    return [Requirement(key_of(key), _lowest(wanted)) for key, wanted in pairs]


def _lowest(wanted: object) -> Number:
    """The lowest version that a range allows, of all its alternatives."""
    text = table(wanted).get("version", wanted)
    ranges = _UPPER_BOUND.sub("", text.strip()).split("||") if isinstance(text, str) else [""]
    found = (_LOWEST.search(one.strip()) for one in ranges)
    return min(number_of(one[1]) if one else () for one in found)


def requirements(tree: Tree) -> Iterator[tuple[str, Requirement]]:
    """All of a tree's requirements, each with its manifest, the topmost first."""
    for path in tree.named(MANIFEST):
        yield from ((path, one) for one in tree.parse(path, requirements_in) or ())


def managers_of(tree: Tree, folder: str, tool: str) -> dict[str, str]:
    """The lock file of each package manager of a tool's language, in the nearest folder with any."""
    locks = next((locks for locks in LOCKS if tool in locks.values()), {})
    while True:
        found = {
            manager: path
            for name, manager in locks.items()
            if tree.has(path := f"{folder}/{name}".lstrip("/"))
        }
        if found or not folder:
            return found
        folder = folder.rpartition("/")[0]


def uses(tree: Tree, name: str) -> bool:
    """Whether something is a dependency, or the package manager."""
    key = key_of(name)
    return key in managers_of(tree, "", key) or any(one.name == key for _, one in requirements(tree))
