"""Knowing a purged text again without keeping it."""

import os
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b

from brain_tui.curation.core import Core
from brain_tui.model.records import Tombstone
from brain_tui.text.judge import normalise


def _hash(text: str, salt: str) -> str:
    return blake2b(normalise(text).encode(), digest_size=16, key=salt.encode()[:64]).hexdigest()


def _hashes_by_salt(core: Core) -> dict[str, set[str]]:
    def group() -> dict[str, set[str]]:
        grouped: dict[str, set[str]] = defaultdict(set)
        for tombstone in core.store.tombstones.all():
            grouped[tombstone.salt].update(tombstone.hashes)
        return dict(grouped)

    return core.derived("tombstones", [core.store.tombstones], group)


def bury(core: Core, texts_by_id: dict[str, Iterable[str]]) -> None:
    # One salt for the brain, so that a lookup hashes once.
    salt = next(iter(_hashes_by_salt(core)), None) or os.urandom(16).hex()
    for memory_id, texts in texts_by_id.items():
        core.store.tombstones.put(Tombstone(memory_id, salt, tuple(_hash(text, salt) for text in texts)))


def was_purged(core: Core, text: str) -> bool:
    return any(_hash(text, salt) in hashes for salt, hashes in _hashes_by_salt(core).items())
