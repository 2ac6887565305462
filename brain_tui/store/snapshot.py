"""The snapshot: a file in stock TinyDB's format, with our format version in its `meta` table."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec

from brain_tui.model.errors import StoreDamaged, StoreError
from brain_tui.store.journal import Tables


def _to_format_2(tables: Tables) -> None:
    from brain_tui.store import migrations  # It loads the rules for secrets.

    migrations.to_format_2(tables)


FORMAT = 2
MIGRATIONS: dict[int, Callable[[Tables], None]] = {1: _to_format_2}
"""A format version to the step that takes its tables, journal applied, to the next version."""

_OPENING = b'{"meta":{"1":{'
_SEAL = _OPENING + b'"checksum":"'
_SEALED_FROM = len(_SEAL) + len('01234567",')
_VERSION = rb'"meta":\s*\{\s*"1":\s*\{[^{}]*?"format":\s*(\d{1,9})'


class Meta(msgspec.Struct):
    format: int
    seq: int = 0
    """The last operation that the snapshot includes."""
    marks: dict[str, str] = {}
    """For each table, the operation that last changed it."""


def damaged(path: Path, problem: str) -> StoreDamaged:
    error = StoreDamaged(f"{path} {problem}. It was left as it is; run `brain doctor --repair`.")
    error.problem = f"{path} {problem}."
    return error


def encode(meta: Meta, tables: Tables) -> bytes:
    data = msgspec.json.encode({"meta": {1: meta}, **tables})
    # Stock TinyDB opens a file in the locale's encoding, which on Windows is not UTF-8.
    rest = memoryview(data if data.isascii() else _escape(data))[len(_OPENING) :]
    return b"".join((_SEAL, b'%08x",' % zlib.crc32(rest), rest))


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
        _refuse_newer(msgspec.json.decode(tables["meta"][1])["format"], path)
        meta = msgspec.json.decode(tables.pop("meta")[1], type=Meta)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, KeyError, TypeError):
        # A newer format may have a shape that we cannot read, and must not be "repaired".
        _refuse_newer(claimed_format(data), path)
        raise damaged(path, "is damaged") from None
    # A changed letter leaves valid JSON, so only the checksum can tell.
    if data.startswith(_SEAL) and not data.startswith(
        b"%08x" % zlib.crc32(memoryview(data)[_SEALED_FROM:]), len(_SEAL)
    ):
        raise damaged(path, "does not match its checksum")
    if not all(version in MIGRATIONS for version in range(meta.format, FORMAT)):
        raise damaged(path, f"claims store format {meta.format}, which never existed")
    return meta, tables


def claimed_format(data: bytes) -> int:
    """The version that a snapshot starts with, however damaged the rest is; 0 if there is none."""
    found = re.search(_VERSION, data[:256])
    return int(found[1]) if found else 0


def _refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise StoreError(
            f"{path.parent} was written by a newer brain-tui (store format {version}; this one reads "
            f"up to {FORMAT}). Upgrade brain-tui to open it."
        )


def migrate(meta: Meta, tables: Tables) -> None:
    for version in range(meta.format, FORMAT):
        MIGRATIONS[version](tables)
