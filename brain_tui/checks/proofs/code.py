"""The part of a checkout that a model may read and cite, and whether a proof holds in it."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks.proofs import quotes
from brain_tui.model.errors import InvalidInput
from brain_tui.model.proofs import Proof
from brain_tui.repository import globs
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.naming import real
from brain_tui.repository.trees import Tree, text_of
from brain_tui.sources.procedures import is_for_agents
from brain_tui.text.secrets import REDACTED, find_secrets, redact, spans_in
from brain_tui.text.secrets.key_files import has_a_key, is_named_as_a_key

_LONGEST_PATH, _LONGEST_QUOTE, _AROUND = 500, 2_000, 200
_IS_A_WORD = re.compile(r"[a-z]{,12}|.{,5}").fullmatch


class Refused(InvalidInput):
    """A claim or a proof that cannot be used. The message goes on from "It"."""


class Code:
    def __init__(self, codebase: Codebase, memory_files: Collection[str] = ()) -> None:
        """`memory_files` are the paths in the checkout that memories come from, which prove nothing."""
        self.codebase, self._memory_files = codebase, memory_files
        self.text: Callable[[str], str] = lru_cache(64)(lambda path: self._text_in(codebase.now, path))
        self.is_withheld: Callable[[str], bool] = cache(self._is_withheld)

    def _is_withheld(self, path: str) -> bool:
        return path in self._memory_files or is_for_agents(path) or is_named_as_a_key(path)

    def _text_in(self, tree: Tree, path: str) -> str:
        return "" if has_a_key(text := tree.text(path)) else text

    def copy_to(self, folder: Path, tick: Callable[[], None]) -> None:
        """Write the tracked files that may be read. One over the size limit is empty, as for proofs."""
        top, now, links = self.codebase.top, self.codebase.now, {}
        is_a_real_folder = cache(lambda path: real(top / path) == top / path)
        for path in (path for path, blob in now.files.items() if blob and not self.is_withheld(path)):
            tick()
            if not is_a_real_folder(posixpath.dirname(path)):
                continue
            if (top / path).is_symlink():
                links[folder / path] = real(top / path)
            elif (data := now.read(path)) is not None and not has_a_key(text_of(data)):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(data)
        for link, target in links.items():
            if target.is_relative_to(top) and (inside := folder / target.relative_to(top)).exists():
                with suppress(OSError):  # Windows may allow no links.
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(os.path.relpath(inside, link.parent))

    def cleaned(self, proof: Proof) -> Proof:
        """An untrusted proof with its path in our spelling. Raises Refused if it may not be tested."""
        if [bool(proof.path), bool(proof.absent), bool(proof.glob)].count(True) != 1:
            raise Refused("has a proof of no known shape")
        path = self._inside(proof.cited)
        if not proof.glob:
            if len(proof.quote) > _LONGEST_QUOTE:
                raise Refused(f"quotes more than {_LONGEST_QUOTE:,} characters")
            return Proof(path, proof.quote.strip()) if proof.path else Proof(absent=path)
        if proof.count is None or not globs.is_plain(path):
            raise Refused("has a glob that is too intricate, or has no count")
        return Proof(glob=f"{path}/" if proof.glob.endswith("/") else path, count=proof.count)

    def _inside(self, given: str) -> str:
        top, path = self.codebase.top, posixpath.normpath(given.strip().replace("\\", "/"))
        path = path.removeprefix(f"{top.as_posix()}/")
        if len(path) > _LONGEST_PATH or not path.isprintable() or spans_in(path):
            raise Refused("has a proof of no known shape")
        if re.match(r"[/~]|\w:|\.\.?(?:/|$)|(?i:\.git(?:/|$))", path):
            raise Refused("cites a path outside the checkout")
        if self.is_withheld(path):
            raise Refused("cites an agent's own file, or a key")
        return path

    def redacted(self, text: str, cited: Iterable[Proof]) -> str:
        """A model's words without secrets, including bare copies of the secrets in the files it cited."""
        for path in {proof.path for proof in cited if text and proof.path}:
            for _, secret in find_secrets(self.text(path)):
                text = text if _IS_A_WORD(secret) else text.replace(secret, REDACTED)
        return redact(text)[0]

    def admitted(self, proof: Proof) -> Proof:
        """A cleaned proof as it is kept, in the code's own spacing. Raises Refused unless it holds now."""
        top = self.codebase.top
        if proof.quote:
            proof = replace(proof, path=self._inside(real(top / proof.path).as_posix()))
            if span := quotes.span_to_cite(self.text(proof.path), proof.quote):
                proof = replace(proof, quote=_without_secrets(self.text(proof.path), *span))
                if not re.search(r"\w", proof.quote):
                    raise Refused("quotes nothing but signs or a secret")
        # What the copy lacks may well exist: a build's output, or what a submodule holds.
        missing = proof.absent or (globs.fixed_folder(proof.glob) if proof.count == 0 else "")
        is_unseen = missing and not self.codebase.now.has(missing) and self._is_out_of_sight(missing)
        if is_unseen or not (held := self.held(proof)):
            raise Refused("has no proof that holds")
        return held

    def _is_out_of_sight(self, path: str) -> bool:
        codebase = self.codebase
        return (
            os.path.lexists(codebase.top / path)
            or codebase.now.is_in_a_submodule(path)
            or codebase.is_ignored(path)
        )

    def held(self, proof: Proof, tree: Tree | None = None) -> Proof | None:
        """The proof with its present line, if it holds now or in another tree."""
        now = self.codebase.now
        if proof.quote:
            text = self._text_in(tree, proof.path) if tree else self.text(proof.path)
            span = quotes.span_in_code(text, proof.quote)
            return span and replace(proof, line=text.count("\n", 0, span[0]) + 1, loss=None)
        if proof.glob:
            holds = len(self.matches(proof.glob, tree or now)) == proof.count
        else:
            holds = (tree or now).has(proof.cited) == bool(proof.path)
        return replace(proof, loss=None) if holds else None

    def matches(self, glob: str, tree: Tree) -> list[str]:
        return [path for path in globs.matching(tree, glob) if not self.is_withheld(path)]


def _without_secrets(text: str, start: int, end: int) -> str:
    """The longest part of a span that is no secret. The words around the span may give one away."""
    left, edges = max(start - _AROUND, 0), [start]
    for secret in spans_in(text[left : end + _AROUND]):
        edges += (min(max(left + edge, start), end) for edge in secret[:2])
    parts = (text[first:last].strip() for first, last in zip(edges[::2], [*edges[1::2], end], strict=True))
    return max(parts, key=len)
