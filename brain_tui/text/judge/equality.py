"""When two texts count as the same text."""

import re
import unicodedata
from functools import lru_cache

_CURLY_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Case carries meaning in short options (-x, -X) and in units (Mb, MB; mW, MW).
_CASED = re.compile(r"(-(?<![\w-]-)[A-Za-z]{1,4}\b|%[A-Za-z]\b|[kKmMgGT](?<=[\d ].)(?:b|W)\b)")
# Left for `re` to compile on first use: ranges this wide are slow to build, and most text is ASCII.
_HAS_WIDE = "[\u2e80-\u9fff]"
_SPACE_BY_WIDE = f"(?<={_HAS_WIDE}) | (?={_HAS_WIDE})"
_CLOSERS = ".!;,。！；，… "


@lru_cache(maxsize=2_048)  # An import, the index and a scan each ask about the same text.
def normalise(text: str) -> str:
    """The text without what never changes a claim: case, spacing, backticks and closing punctuation."""
    text = " ".join(text.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_CURLY_QUOTES)
        if re.search(_HAS_WIDE, text):
            text = re.sub(_SPACE_BY_WIDE, "", text)
    body = text.rstrip(_CLOSERS)
    # A dot that stands alone is an argument, as in "git add ." and "cd ..".
    if body and not text.startswith(" .", len(body)) and not text.startswith("/..", len(body) - 1):
        text = body
    if "`" in text:
        text = " ".join(text.replace("`", "").split()) or text
    parts = _CASED.split(text)
    parts[::2] = [part.lower() for part in parts[::2]]
    return "".join(parts)
