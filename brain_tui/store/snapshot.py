"""The snapshot: a file in stock TinyDB's format, with our format version in its `meta` table."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from brain_tui.model.errors import StoreDamaged, StoreError
from brain_tui.store.journal import Tables

FORMAT = 1
MIGRATIONS: dict[int, Callable[[Tables], None]] = {}
"""A format version to the step that takes its tables, journal applied, to the next version."""


class Meta(msgspec.Struct):
    format: int
    seq: int = 0
    """The last operation that the snapshot includes."""
    marks: dict[str, str] = {}
    """For each table, the operation that last changed it."""


def damaged(path: Path, problem: str) -> StoreDamaged:
    return StoreDamaged(f"{path} {problem}. It was left as it is; run `brain doctor --repair`.")


def encode(meta: Meta, tables: Tables) -> bytes:
    data = msgspec.json.encode({"meta": {1: meta}, **tables})
    # Stock TinyDB opens a file in the locale's encoding, which on Windows is not UTF-8.
    return data if data.isascii() else _escape(data)


def _escape(data: bytes) -> bytes:
    import codecs
    from json.encoder import encode_basestring_ascii

    def as_json(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return encode_basestring_ascii(error.object[error.start : error.end])[1:-1], error.end

    codecs.register_error("brain-json", as_json)
    return data.decode().encode("ascii", "brain-json")


def decode(data: bytes, path: Path) -> tuple[Meta, Tables]:
    if not data or data.isspace():
        raise damaged(path, "is empty")
    try:
        tables = msgspec.json.decode(data, type=Tables)
        version = msgspec.json.decode(tables["meta"][1])["format"]
        if version > FORMAT:
            raise StoreError(
                f"{path.parent} was written by a newer brain-tui (store format {version}; this one reads "
                f"up to {FORMAT}). Upgrade brain-tui to open it."
            )
        return msgspec.json.decode(tables.pop("meta")[1], type=Meta), tables
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, KeyError, TypeError):
        raise damaged(path, "is damaged") from None


def migrate(meta: Meta, tables: Tables, path: Path) -> None:
    for version in range(meta.format, FORMAT):
        if version not in MIGRATIONS:
            raise damaged(path, f"claims store format {version}, which never existed")
        MIGRATIONS[version](tables)
