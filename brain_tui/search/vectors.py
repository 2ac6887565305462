"""The vectors of the memories, cached beside the index and searched by cosine."""

import threading
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy

from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.search.embedder import Embedder, find_weights
from brain_tui.search.filters import Test
from brain_tui.search.index import Index

_IN_PASSING = 1_000
"""How many missing vectors an ordinary call makes. A scan makes all the rest."""
_BATCH = 100

_embedder = lru_cache(maxsize=2)(Embedder)


class Vectors:
    def __init__(self, index: Index, folder: Path) -> None:
        self._index, self._memories = index, index.store.memories
        self.embed = lru_cache(maxsize=256)(_embedder(folder).embed)
        weights = find_weights(folder)
        self._model = f"{weights}:{weights.stat().st_size if weights else 0}"
        self._mutex = threading.Lock()
        self._mark: str | None = None
        self._rows: dict[int, tuple[int, str]] = {}
        """Document id to its row of the matrix and the text in it."""
        self._docs: list[int] = []
        self._matrix: Any = numpy.zeros((0, len(self.embed(""))), numpy.float32)

    def update(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Bring the matrix in step with the store. Without `progress`, only some missing vectors are made."""
        with self._index.store.mutex:
            mark = self._memories.mark
            changed = None if self._mark is None else self._memories.changed_since(self._mark)
            current = (
                self._memories.by_doc_id() if changed is None else {d: self._memories.at(d) for d in changed}
            )
        wanted = {
            doc: (memory.content, digest(self._model + memory.content))
            for doc, memory in current.items()
            if memory and self._rows.get(doc, (0, ""))[1] != memory.content
        }
        scope = (
            "" if len(wanted) > 500 else f"WHERE digest IN ({','.join(repr(w[1]) for w in wanted.values())})"
        )
        cached = dict(self._index.cache.rows(f"SELECT digest, vector FROM vectors {scope}"))
        missing = list({key: text for text, key in wanted.values() if key not in cached}.items())
        making = missing if progress else missing[:_IN_PASSING]
        for start in range(0, len(making), _BATCH):
            made = {key: self.embed(text).tobytes() for key, text in making[start : start + _BATCH]}
            with self._index.cache.writing() as database:
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", made.items())
            cached |= made
            if progress:
                progress(start + len(made), len(making))
        with self._mutex:
            for doc, (text, key) in wanted.items():
                if key in cached:
                    self._place(doc, text, numpy.frombuffer(cached[key], numpy.float32))
            self._mark = mark if len(making) == len(missing) else None

    def _place(self, doc: int, text: str, vector: Any) -> None:
        row = self._rows[doc][0] if doc in self._rows else len(self._docs)
        if row == len(self._docs):
            self._docs.append(doc)
        if row == len(self._matrix):
            self._matrix = numpy.vstack(
                [self._matrix, numpy.zeros((row // 2 + 64, len(vector)), vector.dtype)]
            )
        self._matrix[row], self._rows[doc] = vector, (row, text)

    def of(self, doc: int, text: str) -> Any:
        row, known = self._rows.get(doc, (0, None))
        return self._matrix[row] if known == text else self.embed(text)

    def closest(self, vector: Any, accept: Test, size: int, floor: float) -> list[Memory]:
        with self._mutex:
            cosines = self._matrix[: len(self._docs)] @ vector
        rows = numpy.flatnonzero(cosines >= floor)
        in_order = rows[numpy.argsort(-cosines[rows], kind="stable")]
        memories = (self._memories.at(self._docs[row]) for row in in_order)
        return list(islice((memory for memory in memories if memory and accept(memory)), size))
