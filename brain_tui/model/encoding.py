"""Bytes to text, and back again in the way that they were saved."""

import re
from typing import NamedTuple

from brain_tui.model.errors import InvalidInput

_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_STARTS_WIDE = re.compile(rb"\xff\xfe|\0{0,2}\xfe\xff|[\t-~]\0|\0{1,3}[\t-~]")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
_NOT_TEXT = "It is not text in UTF-8 or UTF-16."


class Text(NamedTuple):
    text: str
    encoding: str = "utf-8"
    bom: str = ""
    newline: str = "\n"
    """What ends its first line. CRLF stays in `text`, so that mixed line ends survive an edit."""

    def new(self, lines: str) -> str:
        """Text that is about to be added, with this file's line ends."""
        return lines.replace("\n", "\r\n") if self.newline == "\r\n" else lines

    def encode(self, text: str) -> bytes:
        text = text.replace("\n", "\r") if self.newline == "\r" else text
        try:
            return (self.bom + text).encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:
            return text.encode(errors="replace")  # The old code page has no room for the new text.

    @property
    def warnings(self) -> list[str]:
        return ["It is not UTF-8, so it was read as Windows-1252."] if self.encoding == "cp1252" else []


def decode(data: bytes) -> Text:
    """Decode a file. UTF-8 with a few bad bytes stays UTF-8, so only the records with them are refused."""
    encoding, readable = "utf-8", data.decode(errors="ignore")
    is_wide = _STARTS_WIDE.match(data)
    damaged = len(data) - len(readable.encode())
    if is_wide or (damaged and readable.isascii()):
        from charset_normalizer import from_bytes

        best = from_bytes(
            data, cp_isolation=_WIDE if is_wide else ["cp1252"], threshold=1.0, preemptive_behaviour=False
        ).best()
        encoding = best.encoding if best else encoding
    whole = data.decode(encoding, "surrogateescape")
    is_binary = not is_wide and damaged and (damaged * 8 > len(data) or _CONTROL.search(whole))
    if is_binary or "\0" in whole:
        raise InvalidInput(_NOT_TEXT)
    text = whole.removeprefix("\ufeff")
    bom, end = whole[: len(whole) - len(text)], text.find("\n")
    if end < 0 and "\r" in text:
        return Text(text.replace("\r", "\n"), encoding, bom, "\r")
    return Text(text, encoding, bom, "\r\n" if end > 0 and text[end - 1] == "\r" else "\n")
