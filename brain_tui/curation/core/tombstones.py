"""Knowing a purged text again without keeping it."""

import os
from collections.abc import Iterable
from hashlib import blake2b

from brain_tui.curation.core import Core
from brain_tui.model.records import Tombstone
from brain_tui.text.judge import normalise


def _hash(text: str, salt: str) -> str:
    return blake2b(normalise(text).encode(), digest_size=16, key=salt.encode()[:64]).hexdigest()


def _salt(tombstone: Tombstone) -> list[str]:
    return [tombstone.salt]


def _hashes(tombstone: Tombstone) -> tuple[str, ...]:
    return tombstone.hashes


def add(core: Core, texts_by_id: dict[str, Iterable[str]]) -> None:
    # One salt for the brain, so that a lookup hashes once.
    salt = next(iter(core.grouped(core.store.tombstones, _salt)), None) or os.urandom(16).hex()
    for memory_id, texts in texts_by_id.items():
        core.store.tombstones.put(Tombstone(memory_id, salt, tuple(_hash(text, salt) for text in texts)))


def was_purged(core: Core, text: str) -> bool:
    with core.store.mutex:
        table = core.store.tombstones
        return any(_hash(text, salt) in core.grouped(table, _hashes) for salt in core.grouped(table, _salt))
