"""The part of a tree that a text is about, as globs."""

import posixpath
import re
from collections import Counter

from brain_tui.model.caching import cached_property
from brain_tui.repository.trees import Tree, is_vendored
from brain_tui.sources.procedures import is_for_agents

_LANGUAGES = {
    "python": "py",
    "typescript": "ts tsx",
    "javascript": "js jsx",
    "react": "tsx jsx",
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
_PATH = re.compile(r"(?<![\w:/.-])[\w.@\[\]-]+(?:/[\w.@\[\]-]+)+|(?<=`)[\w-]+\.[a-z]{1,5}(?=`)")
_ONLY_USED = re.compile(r"^(?:\.|scripts?\b|bin\b|tools?\b)|\.md$")
"""What a text tells an agent to run or read, which is not where the agent then works."""
_FEWEST, _MOST_GLOBS, _MOST_NAMED = 4, 5, 150
_PART, _WHOLE, _COVERED, _COVERED_IF_NAMED = 0.25, 0.4, 0.9, 0.3
"""The largest share of the files in one folder and in all; the least share of a text's paths in them."""


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+|s$", "", name.lower())


class Scopes:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = [path for path in tree.files if not is_vendored(path) and not is_for_agents(path)]

    @cached_property
    def _sizes(self) -> Counter[str]:
        """The number of files below each folder."""
        return Counter(path[:at] for path in self._files for at, sign in enumerate(path) if sign == "/")

    def globs_for(self, name: str, text: str) -> list[str]:
        """The globs for the rule or section called `name`; none if it is about much of the tree."""
        subject = _FILLER.sub("", re.sub(r"[\W\d_]+", " ", name.lower())).strip()
        if endings := _LANGUAGES.get(subject):
            present = {posixpath.splitext(path)[1] for path in self._files}
            return [f"**/*.{one}" for one in endings.split() if f".{one}" in present]
        named, limit = self._named_in(text), _PART * len(self._files)
        alike = {_plain(subject), *(_plain(one) for one in name.split("/")[:-1])} - {""}
        own = [
            folder
            for folder, size in self._sizes.items()
            if _plain(posixpath.basename(folder)) in alike
            and size <= limit
            and not folder.startswith(("doc", "."))
        ]
        if not own and len(named) < _FEWEST:
            return []
        folders = self._covering(named, own, limit)
        covered = sum(_is_in(path, folders) for path in named)
        is_small = sum(self._sizes[one] for one in folders) <= _WHOLE * len(self._files)
        fits = named and covered >= (_COVERED_IF_NAMED if own else _COVERED) * len(named)
        names = Counter(map(posixpath.basename, own))
        globs = {
            f"**/{name}/**" if one in own and names[name := posixpath.basename(one)] > 2 else f"{one}/**"
            for one in folders
        }
        return sorted(globs) if fits and is_small and len(globs) <= _MOST_GLOBS + 1 else []

    def _named_in(self, text: str) -> set[str]:
        """The code that a text names, where a name fits one place."""
        names = list(dict.fromkeys(name.rstrip(".").removeprefix("./") for name in _PATH.findall(text)))
        found = ([one] if self._tree.has(one) else self._tree.ending_in(one) for one in names[:_MOST_NAMED])
        return {
            own[0]
            for own in found
            if len(own) == 1 and not is_for_agents(own[0]) and not _ONLY_USED.search(own[0])
        }

    def _covering(self, named: set[str], own: list[str], limit: float) -> list[str]:
        """The folders to scope to: `own` and others often named, or else the one that holds most paths."""
        folders = [one for one in own if not _is_in(posixpath.dirname(one), own)]
        for _ in range(2 if own else 1):
            left = (f"{path}/" for path in named if not _is_in(path, folders))
            around = Counter(path[:at] for path in left for at, sign in enumerate(path) if sign == "/")
            small = [one for one in around if 0 < self._sizes[one] <= (limit / 4 if own else limit)]
            best = max(small, key=lambda one: (around[one], len(one), one), default="")
            if around[best] < max(2, len(named) / 6):
                break
            folders = [*(one for one in folders if not _is_in(one, [best])), best]
        return folders


def _is_in(path: str, folders: list[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)
