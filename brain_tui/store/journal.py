"""The journal's lines: a CRC-32 in hex, a space, and one operation as JSON."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from brain_tui.store.private_files import opened, write_all

Tables = dict[str, dict[int, msgspec.Raw]]
"""Table name to document id to document, still encoded: most are never needed."""
REMOVED = msgspec.Raw(b"null")

# What a killed writer or a power cut can leave: the start of a line, or blocks of zeros.
_TORN = re.compile(rb"(?:[0-9a-f]{0,8}|[0-9a-f]{8} (?:\{.*)?)\0*", re.DOTALL)


class JournalEntry(msgspec.Struct):
    seq: int
    changes: Tables


class JournalLine(NamedTuple):
    start: int
    end: int
    checksum: bytes
    operation: JournalEntry | None
    """None if the line is damaged."""


_decoder = msgspec.json.Decoder(JournalEntry)


def encode(operation: JournalEntry) -> bytes:
    body = msgspec.json.encode(operation)
    return b"%08x %b\n" % (zlib.crc32(body), body)


def header(seq: int) -> bytes:
    """A journal's first line, which names the snapshot that it follows."""
    return encode(JournalEntry(seq, {}))


def parse(data: bytes, offset: int = 0) -> list[JournalLine]:
    """The lines of `data`, which began at `offset`. An unfinished last line was never acknowledged."""
    lines, start, view = [], 0, memoryview(data)
    while end := data.find(b"\n", start) + 1:
        checksum, body = data[start : start + 8], view[start + 9 : end - 1]
        operation = None
        if data[start : start + 9] == b"%08x " % zlib.crc32(body):
            with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                operation = _decoder.decode(body)
        lines.append(JournalLine(offset + start, offset + end, checksum, operation))
        start = end
    tail = data[start:]
    if not _TORN.fullmatch(tail) or _has_junk_for_newline(tail):
        lines.append(JournalLine(offset + start, offset + len(data), b"", None))
    return lines


def _has_junk_for_newline(tail: bytes) -> bool:
    return len(tail) > 10 and tail[-1] != 0 and tail[:8] == b"%08x" % zlib.crc32(tail[9:-1])


def append(path: Path, at: int, line: bytes) -> None:
    """Write durably after the last whole line, or leave the journal as it was."""
    with opened(path, os.O_WRONLY) as descriptor:
        try:
            if os.lseek(descriptor, 0, os.SEEK_END) != at:
                os.ftruncate(descriptor, at)
                os.lseek(descriptor, at, os.SEEK_SET)
            write_all(descriptor, line)
            os.fsync(descriptor)
        except BaseException:
            with suppress(OSError):
                os.ftruncate(descriptor, at)
            raise
