"""The globs for a rule about one subject: all that is named for the subject, and all that the rule names."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product

from brain_tui.checks.names import is_a_test
from brain_tui.model.caching import cached_property
from brain_tui.repository.trees import Tree
from brain_tui.repository.words import is_code
from brain_tui.sources.procedures import is_for_agents

_LANGUAGES = {
    "python": "py",
    "typescript": "ts tsx",
    "javascript": "js jsx",
    "react": "tsx jsx ts js",
    "vue": "vue",
    "svelte": "svelte",
    "rust": "rs",
    "golang": "go",
    "go": "go",
    "ruby": "rb",
    "java": "java",
    "kotlin": "kt",
    "swift": "swift",
    "csharp": "cs",
    "php": "php",
    "dart": "dart",
    "elixir": "ex exs",
    "solidity": "sol",
    "css": "css scss",
    "sql": "sql",
    "terraform": "tf",
}
_FILLER = re.compile(
    r"\b(?:rules?|guide(?:lines?)?|conventions?|patterns?|standards?|style|cod(?:e|ing)|best|practices|specific)\b"
)
_PATH = re.compile(r"(?<![\w:/.-])[\w.@\[\]-]+(?:/[\w.@\[\]-]+)+|(?<=`)[\w-]+\.[a-z]{1,5}(?=[`:])")
_A_NAME = re.compile(r"\b(?:[A-Z][a-z0-9]+){2,}\b|\b[a-z0-9]+(?:[-_][a-z0-9]+)+\b")
_A_TABLE = re.compile(r"(?<=`)[a-z][a-z_]{3,}(?<![su])(?=s`)")
_ONLY_USED = re.compile(r"^(?:\.|scripts?\b|bin\b|tools?\b|docs?\b)|.*/\d{8}")
"""What a text tells an agent to run or read, and dated migrations. An agent does not work in those."""
_FOR_ALL_CODE = re.compile(r"(?:^|/)(?:constants|utils?|helpers|common|shared|theme)(?:/|$)")
_AN_IMPORT = re.compile(r"""(?m)^[ \t]*(?:(?:import|from|use|using|\} from) |.*\brequire\()(.*)""")
_A_STATED_SCOPE = re.compile(r"`([\w./-]+)/\*\*`")
_MOST_GLOBS, _MOST_NAMED, _SIBLINGS, _COMPONENT = 24, 150, 3, 8
_PART, _WHOLE = 0.25, 0.4
"""The largest share of the code in one of a rule's folders, and in all that it is scoped to."""


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+|s$", "", name.lower())


def _subject_of(title: str) -> str:
    return _FILLER.sub("", re.sub(r"\(.*\)|[\W\d_]+", " ", title.lower())).strip()


class Scopes:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = dict.fromkeys(path for path in tree.files if is_code(path) and not is_for_agents(path))

    @cached_property
    def _sizes(self) -> Counter[str]:
        """The number of files of code below each folder."""
        return Counter(path[:at] for path in self._files for at, sign in enumerate(path) if sign == "/")

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """The files and folders by their name, without its case, separators and last ending."""
        found = defaultdict(list)
        for path in (*self._files, *self._sizes):
            found[_plain(posixpath.splitext(posixpath.basename(path))[0])].append(path)
        return found

    @cached_property
    def _imports(self) -> dict[str, str]:
        """The import lines of each file of code that is no test."""
        own = (path for path in self._files if not (is_a_test(path) or _ONLY_USED.match(path)))
        return {path: "\n".join(_AN_IMPORT.findall(self._tree.text(path))) for path in own}

    def _callers(self, folders: list[str]) -> set[str]:
        """The files that import from one of the folders."""
        names = {posixpath.basename(one) for one in folders}
        segment = re.compile(rf"[/.:](?:{'|'.join(map(re.escape, names))})(?:[/.:'\"]|\s+import)")
        return {path for path, lines in self._imports.items() if segment.search(lines)}

    def globs_for_languages(self, name: str) -> list[str]:
        """The globs for a title that names only languages, such as "TypeScript / React style"."""
        words = [one for one in _subject_of(name).split() if one not in ("js", "and", "frontend", "backend")]
        if not all(one in _LANGUAGES for one in words):
            return []
        present = {posixpath.splitext(path)[1] for path in self._tree.files}
        endings = dict.fromkeys(ending for one in words for ending in _LANGUAGES[one].split())
        return [f"**/*.{one}" for one in endings if f".{one}" in present]

    def globs_for(self, name: str, text: str) -> list[str]:
        """The globs for the rule or section called `name`; none if that names no small part of the tree."""
        title = next((line for line in text.split("\n") if line.startswith("#")), "")
        if stated := [one for one in _A_STATED_SCOPE.findall(title) if one in self._sizes]:
            is_all = title.rstrip(") \r").endswith("/**`")  # It may go on: "and any code that calls it".
            return [f"{one}/**" for one in stated] if is_all else []
        if by_language := self.globs_for_languages(name):
            return by_language
        subject = _subject_of(name)
        folders = self._folders_for(name, subject)
        named = self._named_in(text, folders)
        spellings, alike = self._files_named_for(subject, folders)
        is_borne_out = any(_is_in(path, folders) or path in alike for path in named)
        if not (folders and is_borne_out):
            return []
        tables, of_tables = self._files_of_tables(text, spellings)
        alike |= of_tables
        outside = (path for path in (named | self._callers(folders)) - alike if not _is_in(path, folders))
        others = self._joined(path for path in outside if not _FOR_ALL_CODE.search(path))
        names = Counter(map(posixpath.basename, folders))
        globs = {f"**/{one}/**" for one, number in names.items() if number > 2}
        globs |= {f"{one}/**" for one in folders if names[posixpath.basename(one)] <= 2}
        globs |= {f"**/*{one}*" for one in spellings} | {f"**/{one}*" for one in tables}
        rest = [f"{one}/**" if one in self._sizes else one for one in others]
        size = len(alike) + sum(self._sizes.get(one, 1) for one in (*folders, *others))
        # A bracket would be read as a class of characters, and a comma parts Cursor's globs.
        is_literal = not any(re.search(r"[\[\]{},]", one) for one in (*globs, *rest))
        fits = is_literal and size <= _WHOLE * len(self._files) and len(globs) + len(rest) <= _MOST_GLOBS
        return [*sorted(globs), *rest] if fits else []

    def _folders_for(self, name: str, subject: str) -> list[str]:
        """The outermost small folders that are called like a subject, or whose path stands in its title."""
        alike = {_plain(subject), *map(_plain, name.split("/")[:-1] if " " not in name else ())} - {""}
        given = self._named_in(name, [])
        own = [
            folder
            for folder, size in self._sizes.items()
            if (_plain(posixpath.basename(folder)) in alike or folder in given)
            and size <= _PART * len(self._files)
            and not folder.startswith(("doc", "."))
        ]
        return [one for one in own if not _is_in(posixpath.dirname(one), own)]

    def _files_named_for(self, subject: str, folders: list[str]) -> tuple[set[str], set[str]]:
        """How the names of files outside the folders spell a subject, and those files."""
        stem = "[-_]?".join(re.sub(r"(?:s|ing)$", "", subject).split())
        if not folders or len(stem) < 4:  # A shorter one stands in too many other words.
            return set(), set()
        pattern = re.compile(rf"(?i){stem}(?=[^/]*$)")
        paths = (path for path in self._files if not _is_in(path, folders) and not _ONLY_USED.match(path))
        found = {path: match[0] for path in paths if (match := pattern.search(path))}
        return set(found.values()), set(found)

    def _files_of_tables(self, text: str, spellings: set[str]) -> tuple[set[str], set[str]]:
        """The plural names in a text, such as `events`, that begin several files' names, and those files."""
        names = {one for one in _A_TABLE.findall(text) if not any(own in one for own in spellings)}
        names -= {one for one in names if one.startswith(tuple(f"{other}_" for other in names))}
        found = defaultdict(set)
        for path, name in product(self._files, names):
            if path.startswith((f"{name}_", f"{name}s_", f"{name}."), path.rfind("/") + 1):
                found[name].add(path)
        most = _PART / 8 * len(self._files)
        few = {name: own for name, own in found.items() if _SIBLINGS <= len(own) <= most}
        return set(few), {path for own in few.values() for path in own}

    def _named_in(self, text: str, folders: list[str]) -> set[str]:
        """The code that a text names by a path, or by a file's name. One in `folders` is meant first."""
        names = list(dict.fromkeys(name.rstrip(".").removeprefix("./") for name in _PATH.findall(text)))
        found = [[one] if self._tree.has(one) else self._tree.ending_in(one) for one in names[:_MOST_NAMED]]
        found += (self._by_stem.get(_plain(one), []) for one in _A_NAME.findall(text))
        found = [[path for path in own if _is_in(path, folders)][:1] or own for own in found]
        paths = (path for own in found if len(own) <= 2 for path in own if not _ONLY_USED.match(path))
        return {path for path in paths if path in self._sizes or path in self._files}

    def _joined(self, paths: Iterable[str]) -> list[str]:
        """Paths in order. A small folder stands for several of its own, and a tiny one for any."""
        found = set(paths)
        siblings = Counter(map(posixpath.dirname, found))
        for folder, number in siblings.items():
            limit = _PART / 4 * len(self._files) if number >= _SIBLINGS else _COMPONENT
            if folder.count("/") and self._sizes[folder] <= limit:
                found.add(folder)
        return sorted(one for one in found if not _is_in(posixpath.dirname(one), found))


def _is_in(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)
