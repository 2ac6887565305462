"""Turning another tool's record into ours without losing any of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from brain_tui.model import fields as valid
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import folded
from brain_tui.model.ids import digest, id_from
from brain_tui.model.records import Relation, Session
from brain_tui.model.times import parse_time
from brain_tui.model.vocabulary import MAX_TTL_DAYS, TYPES
from brain_tui.sources.files import cause
from brain_tui.sources.units import Bundle, Skipped, Unit

EPOCH = datetime.fromtimestamp(0, UTC)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TYPE_WORDS = {
    "architecture": "decision",
    "bugfix": "gotcha",
    "bug": "gotcha",
    "convention": "pattern",
    "learning": "discovery",
    "insight": "discovery",
    "config": "fact",
    "requirement": "fact",
    "procedural": "pattern",
}


def _escaped(name: str) -> str:
    """A name as valid Unicode, which a file name or another tool's id need not be."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


class Raw:
    """Another tool's record, with keys found in any spelling. What no reader takes stays in `rest`."""

    def __init__(self, item: object) -> None:
        if not isinstance(item, dict):
            raise InvalidInput("It is not a JSON object.")
        self.rest: dict[str, Any] = dict(item)
        self._keys = dict(zip(map(folded, item), item, strict=True))

    def has(self, *names: str) -> bool:
        return all(folded(name) in self._keys for name in names)

    def get(self, *names: str) -> Any:
        for name in names:
            key = self._keys.get(folded(name))
            if key is not None and (value := self.rest.get(key)) is not None:
                return value
        return None

    def take(self, name: str) -> Any:
        key = self._keys.get(folded(name))
        return None if key is None else self.rest.pop(key, None)

    def word(self, name: str) -> str:
        return str(self.get(name) or "").strip().lower()

    def inner(self, name: str) -> "Raw":
        """A copy of a nested mapping, or an empty one."""
        value = self.get(name)
        return Raw(value if isinstance(value, dict) else {})

    def take_inner(self, name: str) -> "Raw":
        return Raw(self.take(name) if isinstance(self.get(name), dict) else {})

    def fields(self, *same: str, **renamed: str) -> dict[str, Any]:
        """Take the keys that have our names, and others as `our_name="their name"`."""
        names = dict(zip(same, same, strict=True), **renamed)
        keys = zip(names, map(self._keys.get, map(folded, names.values())), strict=True)
        return {ours: self.rest.pop(key, None) for ours, key in keys if key is not None}


class UnitKeys:
    """Makes the `Unit.key` of each record of one file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: Counter[str] = Counter()

    @cached_property
    def _file(self) -> str:
        return str(self._path.resolve())

    def of_id(self, given: object) -> str:
        text = str(given)
        return text.lower() if _UUID.fullmatch(text) else _escaped(f"{self._file}#{text}")

    def occurrence(self, text: object) -> str:
        """A key from a text and how often it has occurred, so that a line added above changes no key."""
        mark = digest(str(text).strip())
        self._seen[mark] += 1
        return f"{mark}:{self._seen[mark]}"

    def of(self, text: object, given_id: object = None) -> str:
        return self.of_id(self.occurrence(text) if given_id in (None, "") else given_id)


@contextmanager
def skipping(bundle: Bundle, where: str) -> Iterator[None]:
    try:
        yield
    except (InvalidInput, OSError) as error:
        bundle.skipped.append(Skipped(where, cause(error)))


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


@lru_cache(maxsize=4096)
def _clean_word(name: str, value: str) -> Any:
    return valid.IMPORTABLE[name](value, name)


def _clean(name: str, value: object) -> Any:
    """A field's value, validated. Short values recur throughout a store, so their results are cached."""
    if isinstance(value, str) and len(value) < 100:
        return _clean_word(name, value)
    if isinstance(value, list) and valid.IMPORTABLE[name] is valid.names:
        return tuple(dict.fromkeys(word for item in value for word in _clean(name, item)))
    return valid.IMPORTABLE[name](value, name)


def adapt(key: str, where: str, given: Mapping[str, Any], *extras: Mapping[str, Any]) -> Unit:
    """A unit with valid fields. Invalid values and the `extras` become its metadata."""
    fields: dict[str, Any] = {"content": valid.content(given.get("content"))}
    metadata = {name: value for extra in extras for name, value in extra.items() if value is not None}
    warnings = []
    for name, value in given.items():
        if name == "content" or value is None or value == "":
            continue
        if name == "type" and (label := str(value).strip().lower()) not in TYPES:
            metadata.setdefault("source_type", value)
            if label in _TYPE_WORDS:
                fields[name] = _TYPE_WORDS[label]
            continue
        try:
            fields[name] = _clean(name, value)
        except InvalidInput as error:
            metadata |= value if name == "metadata" and isinstance(value, dict) else {f"source_{name}": value}
            warnings.append(f"{error} It is kept as metadata.")
    try:
        valid.check_subtype(fields.get("kind", "fact"), fields.get("subtype"))
    except InvalidInput:
        metadata["source_subtype"] = fields.pop("subtype")
    if metadata:
        fields["metadata"] = storable(metadata | fields.get("metadata", {}), warnings)
    return Unit(key=_escaped(key), where=_escaped(where), fields=fields, warnings=warnings)


def storable(metadata: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    try:
        return valid.mapping(metadata, "metadata")
    except InvalidInput as error:
        warnings.append(f"{error} Only its short values are kept.")
    short = {name: value for name, value in metadata.items() if len(ascii((name, value))) < 500}
    try:
        return valid.mapping(short, "metadata")
    except InvalidInput:
        return {}


def time_or(value: object, default: datetime) -> datetime:
    try:
        return parse_time(value)
    except InvalidInput:
        return default


def expire_at(record: Unit, deadline: object) -> None:
    """Express a date of expiry as days from the record's latest date."""
    known = [record.fields[name] for name in ("created", "reinforced", "confirmed") if name in record.fields]
    if known and (end := time_or(deadline, EPOCH)) > EPOCH:
        record.fields["ttl_days"] = min(MAX_TTL_DAYS, max(1, -((max(known) - end).days)))


def session_id(tool: str, given: object) -> str | None:
    return id_from(f"{tool} session {given}".encode(errors="replace")) if given else None


def ended_session(tool: str, given_id: object, facts: Mapping[str, Any]) -> Session:
    """Another tool's session, marked as ended even if that tool never closed it."""
    started = parse_time(facts.get("started"), "The session's start")
    counts = [valid.number(facts.get(name)) for name in ("created", "recalled")]
    created, recalled = (int(count) if 0 <= count < 1e9 else 0 for count in counts)
    return Session(
        id=str(session_id(tool, given_id or started)),
        started=started,
        ended=time_or(facts.get("ended"), started),
        project=valid.project(facts.get("project")),
        summary=valid.prose(facts.get("summary") or "", "summary"),
        agent=tool,
        created=created,
        recalled=recalled,
    )


def relation(subject: object, type: object, target: object) -> Relation:
    parts = [(valid.line(part, "A relation's part") or "").lower() for part in (subject, type, target)]
    if not all(parts):
        raise InvalidInput("A relation needs two names and a type.")
    return Relation(parts[0], parts[1], parts[2])


def warn_of_more_pages(bundle: Bundle) -> None:
    bundle.warnings.append(f"{bundle.path}: This is one page of a longer export; import the others too.")
