"""What manifests say: scripts and targets, versions, and whose lock file there is.

They are read line by line, so that the lines which git says they once had are read the same way.
"""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from typing import NamedTuple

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
_RANGE = r"(?P<floor>>=? ?)?[=~^v> ]*(?P<number>\d+(?:\.\d+)*)"
_REQUIREMENT = rf"""^\s*["']?(?P<name>[A-Za-z][\w.-]*)(?:\[[\w, -]*\])? ?(?=[=~>]=){_RANGE}"""
_TOML_VERSION = rf"""^(?P<name>(?!version|edition)[\w-]+) ?= ?(?:\{{.*version ?= ?)?["']{_RANGE}"""
_VERSIONS = {
    "package.json": (
        rf'^\s*"(?P<name>(?!version")[@\w./-]+)": ?"{_RANGE}[^" ]*(?: [<|][^"]*)?"',
        r'"packageManager": ?"(?P<name>\w+)@' + _RANGE,
    ),
    "pyproject.toml": (_TOML_VERSION, _REQUIREMENT),
    "requirements*.txt": (_REQUIREMENT,),
    "Cargo.toml": (_TOML_VERSION,),
    "go.mod": (rf"^(?:require )?\s*(?:\S+/)?(?P<name>(?!v\d)[\w.-]+)(?:/v\d+)? {_RANGE}",),
    "Gemfile": (rf"""^\s*gem ["'](?P<name>[\w-]+)["'], ["']{_RANGE}""", rf"""^(?P<name>ruby) ["']{_RANGE}"""),
    ".tool-versions": (rf"^(?P<name>\w+) {_RANGE}",),
    **dict.fromkeys(
        (".nvmrc", ".node-version", ".python-version", ".ruby-version"), (rf"^(?:ruby-)?{_RANGE}",)
    ),
}
_MAKE_TARGET = r"^(?P<name>[\w][\w./ -]*?) ?::?(?!=)(?P<body>.*)"
_SCRIPTS = {
    "package.json": (
        ("npm", "pnpm", "yarn", "bun"),
        r'^\s*"(?P<name>[\w:.-]+)": ?"(?![\d^~>*]|workspace:|catalog:)(?P<body>.*)"',
    ),
    "pyproject.toml": (
        ("uv", "poetry", "pdm"),
        r"""^["']?(?P<name>[\w-]+)["']? ?= ?["'](?P<body>[\w.]+:[\w.]+)["']""",
    ),
    "Cargo.toml": (("cargo",), r'^name ?= ?"(?P<name>[\w-]+)"(?P<body>)'),
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile", "*.mk"), (("make",), _MAKE_TARGET)),
    **dict.fromkeys(
        ("justfile", "Justfile", "*.just"), (("just",), r"^(?:alias )?@?(?P<name>[\w-]+)[^:\n]*:(?P<body>.*)")
    ),
    **dict.fromkeys(("Rakefile", "*.rake"), (("rake",), r"""^\s*task \(?[:"']?(?P<name>\w+)(?P<body>)""")),
}
MANIFESTS = tuple(dict.fromkeys((*_VERSIONS, *_SCRIPTS)))
_IS_MANIFEST = re.compile("|".join(re.escape(name).replace(r"\*", ".*") for name in MANIFESTS))
_RUNTIME_OF = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
}
_SAME = {
    "requirespython": "python",
    "rustversion": "rust",
    "nodejs": "node",
    "golang": "go",
    "nextjs": "next",
    "vuejs": "vue",
    "tailwind": "tailwindcss",
    "expressjs": "express",
}


class Requirement(NamedTuple):
    name: str
    number: tuple[int, ...]
    is_floor: bool


class Script(NamedTuple):
    tool: str
    name: str
    body: str


def is_manifest(path: str) -> bool:
    return bool(_IS_MANIFEST.fullmatch(path.rpartition("/")[2]))


def key_of(name: str) -> str:
    """One spelling for "Node.js", "node" and "nodejs"."""
    key = re.sub(r"[._-]", "", name.lower())
    return _SAME.get(key, key)


def number_of(text: str) -> tuple[int, ...]:
    return tuple(int(part[:9]) for part in text.split("."))


def versions_in(path: str, lines: Iterable[str]) -> Iterator[tuple[str, Requirement]]:
    """Each with its line."""
    file = path.rpartition("/")[2]
    patterns = [re.compile(one) for name, own in _VERSIONS.items() if fnmatch(file, name) for one in own]
    for line in lines:
        if found := next(filter(None, (pattern.search(line) for pattern in patterns)), None):
            name = _RUNTIME_OF.get(file) or found["name"]
            yield line, Requirement(key_of(name), number_of(found["number"]), bool(found["floor"]))


def scripts_in(path: str, lines: Iterable[str]) -> Iterator[tuple[str, Script]]:
    """Each with its line, once for every tool that can run it."""
    file = path.rpartition("/")[2]
    for tools, pattern in (row for name, row in _SCRIPTS.items() if fnmatch(file, name)):
        for line, found in ((line, re.search(pattern, line)) for line in lines):
            for name in found["name"].split() if found else ():
                yield from ((line, Script(tool, name, found["body"].strip())) for tool in tools if found)
