"""Text made safe to show: nothing in it can steer a terminal or reorder what is read."""

from functools import cache

_BIDI_CONTROLS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))


@cache
def _visible() -> dict[int, str]:
    pictures = {code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"}
    # These have no control picture, and a lone surrogate cannot even be encoded.
    unprintable = (*range(0x80, 0xA0), *_BIDI_CONTROLS, *range(0xD800, 0xE000))
    return pictures | {0x7F: "␡"} | dict.fromkeys(unprintable, "\ufffd")


def printable(text: str) -> str:
    """The text with every control character but newline and tab replaced by a visible one."""
    if text.isprintable():
        return text
    return text.replace("\r\n", "\n").translate(_visible())


def one_line(text: str) -> str:
    """The `printable` text on one line: each line break or tab, with its spaces, becomes one space."""
    if text.isprintable():
        return text
    parts = printable(text).replace("\t", "\n").splitlines()
    return " ".join(filter(None, map(str.strip, parts)))
