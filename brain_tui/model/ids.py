"""Short random ids and stable digests."""

import os
import re
from hashlib import blake2b

# No vowels, so an id spells nothing; no 0, 1 or l, so it can be read aloud.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_ALPHABET = _LETTERS + "23456789"
_ID = re.compile(f"[{_LETTERS}][{_ALPHABET}]{{7}}")


def id_from(seed: bytes) -> str:
    """An id of eight characters. The first is a letter, so that no format reads it as a number."""
    first, *rest = blake2b(seed, digest_size=8).digest()
    return _LETTERS[first % len(_LETTERS)] + "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in rest)


def new_id() -> str:
    return id_from(os.urandom(16))


def is_id(text: object) -> bool:
    return isinstance(text, str) and _ID.fullmatch(text) is not None


def digest(data: str | bytes) -> str:
    raw = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    return blake2b(raw, digest_size=8).hexdigest()
