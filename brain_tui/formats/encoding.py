"""Bytes to text, and back again in the way that they were saved."""

import codecs
import re
from typing import NamedTuple

from brain_tui.model.errors import InvalidInput

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_SAMPLE = 65_536
_NOT_TEXT = "It is not text in UTF-8 or UTF-16."


class Text(NamedTuple):
    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"
    """What ends its first line. CRLF stays in `text`, so that mixed line ends survive an edit."""

    def new(self, lines: str) -> str:
        """Text that is about to be added, with this file's line ends."""
        return lines.replace("\n", "\r\n") if self.newline == "\r\n" else lines

    def encode(self, text: str) -> bytes:
        text = text.replace("\n", "\r") if self.newline == "\r" else text
        try:
            return self.mark + text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:
            return text.encode(errors="replace")  # The old code page has no room for the new text.

    @property
    def warnings(self) -> list[str]:
        return ["It is not UTF-8, so it was read as Windows-1252."] if self.encoding == "cp1252" else []


def decode(data: bytes) -> Text:
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", _unmarked(data)))
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InvalidInput(_NOT_TEXT) from None
        text, encoding = _nearly_utf8(data[len(mark) :])
    if "\0" in text:
        raise InvalidInput(_NOT_TEXT)
    end = text.find("\n")
    if end < 0 and "\r" in text:
        return Text(text.replace("\r", "\n"), encoding, mark, "\r")
    return Text(text, encoding, mark, "\r\n" if end > 0 and text[end - 1] == "\r" else "\n")


def _unmarked(data: bytes) -> str:
    """UTF-16 without a byte order mark shows as a NUL beside every ASCII letter."""
    if b"\0" in data[:2]:
        for encoding, letters, zeros in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
            if not any(data[zeros:8:2]) and not _CONTROL.search(data[letters:8:2]):
                return encoding
    return "utf-8"


def _nearly_utf8(data: bytes) -> tuple[str, str]:
    sample = data[:_SAMPLE]
    lost = len(sample) - len(sample.decode(errors="ignore").encode())
    if _CONTROL.search(sample) or lost * 8 > len(sample):
        raise InvalidInput(_NOT_TEXT)
    if data.decode(errors="ignore").isascii():
        try:
            return data.decode("cp1252"), "cp1252"
        except UnicodeDecodeError:
            pass
    # Only the records that hold the damaged bytes will be refused.
    return data.decode(errors="surrogateescape"), "utf-8"
