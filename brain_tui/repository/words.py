"""Where the code names a word. Prose, comments, lock files and vendored code do not count."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from brain_tui.repository.codebase import Codebase
from brain_tui.repository.trees import Tree, is_vendored, text_of

_NO_CODE = re.compile(
    r"(?i)(?:\.(?:md|mdc|mdx|markdown|txt|rst|adoc|jsonl|log|patch|diff|snap|lock|sum|map|svg|csv|tsv|po|ipynb"
    r"|min\.js|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|mp[34]|zip|gz)|-lock\.\w+|rules)$|(?:^|/)(?:change|history)\w*$"
)
_STILL_CODE = re.compile(r"(?:CMakeLists|requirements[^/]*)\.txt$")
_SPACES = bytes(byte if re.match(rb"\w", bytes([byte])) else 32 for byte in range(256))
_COMMENT = re.compile(r"(?:^|\s)(?://|#+(?:\s|$)|<!--)|^\s*(?:/?\*+\s|/\*\*|--+\s|;;|%%)")
_OPENS_DOCSTRING = re.compile(r"\n[ \t]*r?$")
_FEW, _LONGEST_LINE, _MOST_LINES = 12, 500, 20


class Mention(NamedTuple):
    path: str
    line: str
    word: str


def is_code(path: str) -> bool:
    return not is_vendored(path) and (not _NO_CODE.search(path) or bool(_STILL_CODE.search(path)))


@cache
def whole(word: str) -> re.Pattern[str]:
    """A pattern for a word that is no part of a longer one. A hyphen joins only words that have one."""
    edge = r"[\w-]" if "-" in word else r"\w"
    return re.compile(rf"{re.escape(word)}(?<!{edge}.{{{len(word)}}})(?!{edge})", re.ASCII)


def lines_naming(text: str, word: str) -> Iterator[str]:
    """The lines of code that hold a word outside a comment or a docstring."""
    has_docstrings = '"""' in text
    for found in whole(word).finditer(text):
        at = found.start()
        start = text.rfind("\n", max(at - _LONGEST_LINE, 0), at) + 1 or max(at - _LONGEST_LINE, 0)
        if not _COMMENT.search(text[start:at]) and not (has_docstrings and _is_in_a_docstring(text, at)):
            yield text[start:at] + text[at : at + _LONGEST_LINE].partition("\n")[0]


def _is_in_a_docstring(text: str, at: int) -> bool:
    opening = text.rfind('"""', 0, at)
    if opening < 0 or text.count('"""', 0, at) % 2 == 0:
        return False
    return opening == 0 or bool(_OPENS_DOCSTRING.search(text, max(opening - 80, 0), opening))


class Words:
    """A search for some words: first for those that the code now lacks, then for where it had them."""

    def __init__(self, codebase: Codebase, words: Collection[str]) -> None:
        self._codebase, self._by_part = codebase, defaultdict[bytes, set[str]](set)
        for word in words:
            self._by_part[max(word.encode().translate(_SPACES).split(), key=len, default=b"")].add(word)
        self._in_blob: dict[str, list[tuple[str, str]]] = {}
        self._in_tree: dict[str, dict[str, list[Mention]]] = {}
        self._is_code = cache(is_code)
        self._drop_those_in_use()
        self.missing = {word for own in self._by_part.values() for word in own}

    def _drop_those_in_use(self) -> None:
        now, algorithm = self._codebase.now, "sha256" if len(self._codebase.head) > 40 else "sha1"
        for path in filter(self._is_code, now.files):
            if not self._by_part:
                return
            data = now.read(path) or b""
            for part, word, _ in list(self._found_in(data, 1)):
                self._by_part[part].discard(word)
                if not self._by_part[part]:
                    del self._by_part[part]
            # A file that is the same in an earlier tree need not be read again there.
            self._in_blob[hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()] = []

    def _found_in(self, data: bytes, most: int) -> Iterator[tuple[bytes, str, str]]:
        if b"\0" in data[:1000]:
            return
        is_few = len(self._by_part) <= _FEW
        parts: Iterable[bytes] = (
            filter(data.__contains__, self._by_part)
            if is_few
            else self._by_part.keys() & data.translate(_SPACES).split()
        )
        text = ""
        for part in parts:
            for word in (word for word in self._by_part[part] if word.encode() in data):
                text = text or text_of(data)
                for line in islice(lines_naming(text, word), most):
                    yield part, word, line

    def mentions(self, commit: str, word: str) -> list[Mention]:
        """Where the code named one of the `missing` words at a commit."""
        if commit not in self._in_tree:
            self._in_tree[commit] = self._search(self._codebase.at(commit))
        return self._in_tree[commit].get(word, [])

    def _search(self, tree: Tree) -> dict[str, list[Mention]]:
        found = defaultdict(list)
        for path, blob in tree.files.items():
            if self._in_blob.get(blob) != [] and self._is_code(path):
                if blob not in self._in_blob:
                    self._in_blob[blob] = [
                        one[1:] for one in self._found_in(tree.read(path) or b"", _MOST_LINES)
                    ]
                for word, line in self._in_blob[blob]:
                    found[word].append(Mention(path, line, word))
        return found


def files_naming(tree: Tree, words: Collection[str]) -> dict[str, list[str]]:
    """For each of a few words, the files of code that have it."""
    found = defaultdict[str, list[str]](list)
    for path in filter(is_code, tree.files if words else ()):
        data = tree.read(path) or b""
        for word in (word for word in words if word.encode() in data):
            found[word] += [path] if next(lines_naming(text_of(data), word), None) else []
    return found


def replacement(before: str, after: str, old: str) -> str | None:
    """The word that took another's place on lines that are otherwise the same. None unless all agree."""
    earlier, found = {line.strip() for line in before.split("\n")}, set()
    changed = [line.strip() for line in after.split("\n") if line.strip() not in earlier]
    for line in lines_naming(before, old):
        parts = whole(old).split(line.strip())
        if len(parts) == 2 and re.search(r"[A-Za-z]", "".join(parts)):
            pattern = re.compile(r"([\w-]+)".join(map(re.escape, parts)))
            found |= {one[1] for one in map(pattern.fullmatch, changed) if one}
    return found.pop() if len(found) == 1 else None
