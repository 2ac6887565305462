"""One place where loosely typed input becomes valid field values, for every way in."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import lru_cache, partial
from typing import Any

from brain_tui.model import vocabulary as words
from brain_tui.model.errors import InvalidInput
from brain_tui.model.times import parse_time

_NOTHING = ("", "none", "null", "never", "~")


def shown(value: object) -> str:
    """A value as an error message may quote it: short, on one line, without control characters."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


@lru_cache(maxsize=4096)
def folded(key: str) -> str:
    """One spelling for `createdAt`, `created_at` and `Created At`."""
    return re.sub(r"[\s_-]", "", key.lower())


def text_of(value: object, name: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | date):
        raise InvalidInput(f"{name} must be text, not {type(value).__name__}.")
    text = str(value)
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise InvalidInput(f"{name} is not valid Unicode text.") from None
    if size > words.MAX_MEMORY_BYTES:
        raise InvalidInput(f"{name} is {size:,} bytes; the limit is 256 KiB.")
    if "\0" in text:
        raise InvalidInput(f"{name} holds a NUL byte, so it is not text.")
    return text


def prose(value: object, name: str) -> str:
    """Text with plain line ends and no blank edges. The first line keeps its indent if more follow."""
    text = text_of(value, name).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    edge = len(text) - len(re.sub(r"\A[\s\ufeff]+", "", text))
    if "\n" not in text[edge:]:
        return text[edge:]
    return text[len(text[:edge].rstrip(" \t")) :]


def content(value: object, name: str = "content") -> str:
    text = "" if value is None else prose(value, name)
    if not text:
        raise InvalidInput("The text of a memory cannot be empty.")
    return text


def line(value: object, name: str) -> str | None:
    return None if value is None else " ".join(text_of(value, name).split()) or None


def project(value: object, name: str = "project") -> str | None:
    text = line(value, name)
    return text.casefold() if text else None


def choice(allowed: Iterable[str], value: object, name: str) -> str:
    word = text_of(value, name).strip().lower()
    word = words.TYPE_ALIASES.get(word, word) if name == "type" else word
    for option in allowed:
        if option.replace("-", "_") == re.sub("[- ]", "_", word):
            return option
    raise InvalidInput(f"Unknown {name} {shown(value)}. Use one of: {', '.join(allowed)}.")


def number(value: object) -> float:
    """A value as a float, or NaN if it is not a number, so that every range check refuses it."""
    try:
        return math.nan if isinstance(value, bool) else float(str(value))
    except ValueError:
        return math.nan


def importance(value: object, name: str = "importance") -> int:
    level = words.IMPORTANCE_WORDS.get(str(value).strip().lower()) or number(value)
    if 0 < level < 1:
        return max(1, int(level * 10 + 0.5))
    if not 1 <= level <= 10:
        raise InvalidInput(
            f"{name} {shown(value)} is not allowed. Use 1 to 10, low, medium, high, or a fraction below 1."
        )
    return int(level + 0.5)


def fraction(value: object, name: str) -> float:
    if not 0 <= (level := number(value)) <= 1:
        raise InvalidInput(f"{name} {shown(value)} is not allowed. Use a number from 0 to 1.")
    return level


def whole(low: int, high: int, value: object, name: str) -> int:
    amount = number(value)
    if not (low <= amount <= high and amount.is_integer()):
        raise InvalidInput(f"{name} {shown(value)} is not allowed. Use a whole number, {low} to {high:,}.")
    return int(amount)


def _ttl_days(value: object, name: str) -> int | None:
    return None if str(value).strip().lower() in _NOTHING else whole(1, words.MAX_TTL_DAYS, value, name)


def names(value: object, name: str) -> tuple[str, ...]:
    """The unique, lower-case names in a list or in text with commas."""
    if value is None:
        return ()
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    parts = (part for item in items if item is not None for part in text_of(item, name).split(","))
    return tuple(dict.fromkeys(word for part in parts if (word := " ".join(part.lower().split()))))


def _kind(value: object, name: str) -> str:
    if str(value).strip().lower() == "telemetry":
        raise InvalidInput(f"The kind telemetry is reserved. Use one of: {', '.join(words.KINDS)}.")
    return choice(words.KINDS, value, name)


def _subtype(value: object, name: str) -> str | None:
    every = [subtype for group in words.SUBTYPES.values() for subtype in group]
    return choice(every, value, name) if line(value, name) else None


def mapping(value: object, name: str) -> dict[str, Any]:
    """Free keys and values, reduced to what JSON can hold."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InvalidInput(f"{name} must be a map of keys to values.")
    room = words.MAX_MEMORY_BYTES

    def plain(item: object, depth: int) -> Any:
        nonlocal room
        room -= len(item) if isinstance(item, str) else 1
        if room < 0:
            raise InvalidInput(f"{name} is over the limit of 256 KiB.")
        if depth > words.MAX_NESTING and isinstance(item, Mapping | list | tuple):
            raise InvalidInput(f"{name} is nested past the limit of {words.MAX_NESTING} levels.")
        if isinstance(item, Mapping):
            return {plain(str(key), depth): plain(inner, depth + 1) for key, inner in item.items()}
        if isinstance(item, list | tuple):
            return [plain(inner, depth + 1) for inner in item]
        if item is None or (isinstance(item, int | float) and abs(item) < 2**63):
            return item
        return text_of(item, name)

    return dict(plain(value, 1))


Parser = Callable[[object, str], Any]
_count = partial(whole, 0, 10**9)

SETTABLE: dict[str, Parser] = {
    "content": content,
    "title": line,
    "type": partial(choice, words.TYPES),
    "tier": partial(choice, words.TIERS),
    "status": partial(choice, words.STATUSES),
    "importance": importance,
    "confidence": fraction,
    "ttl_days": _ttl_days,
    "tags": names,
    "entities": names,
    "people": names,
    "method": partial(choice, words.METHODS),
    "project": project,
    "scope": line,
    "source": line,
    "kind": _kind,
    "category": partial(choice, words.CATEGORIES),
    "domain": partial(choice, words.DOMAINS),
    "subtype": _subtype,
    "repo": line,
    "branch": line,
    "task_key": line,
    "episode_id": line,
    "workstream_key": line,
    "metadata": mapping,
}
"""What a caller may give to `remember` and `edit`."""

IMPORTABLE: dict[str, Parser] = SETTABLE | {
    "state": partial(choice, words.STATES),
    "context": line,
    "session": line,
    "author": line,
    "frequency": _count,
    "recalls": _count,
    "recall_sessions": _count,
    **dict.fromkeys(("created", "updated", "confirmed", "reinforced", "recalled"), parse_time),
}
"""What a file may say about a memory."""

CLEARABLE = frozenset(
    name for name, parse in SETTABLE.items() if parse in (line, project, names, mapping, _ttl_days, _subtype)
)
"""Fields for which None is a value. For the others it means "not given"."""


def clean_fields(given: Mapping[str, object], allowed: Mapping[str, Parser] = SETTABLE) -> dict[str, Any]:
    """Validate and normalise fields, or raise InvalidInput for the first that is wrong."""
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name not in allowed:
            raise InvalidInput(f"Unknown field {shown(name)}. Use one of: {', '.join(allowed)}.")
        if name == "content" or name in CLEARABLE or value not in (None, ""):
            fields[name] = allowed[name](value, name)
    scope = "" if fields.get("project") else fields.get("scope") or ""
    if scope.lower().startswith("project:"):
        fields["project"] = project(scope.partition(":")[2])
    elif scope.lower() == "global":
        fields["project"] = None
    return fields


def check_subtype(kind: str, subtype: str | None) -> None:
    if subtype and subtype not in words.SUBTYPES[kind]:
        allowed = ", ".join(words.SUBTYPES[kind]) or "none"
        raise InvalidInput(f"The subtype {subtype} does not fit the kind {kind}, which allows: {allowed}.")
