"""One file, read and made safe; and the bytes that a memory should have as a file."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from brain_tui import sources
from brain_tui.curation.core import building
from brain_tui.curation.transfer import importing
from brain_tui.markdown.context import standing_alone
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Link, Memory, title_of
from brain_tui.sync.folders import checksums, seal
from brain_tui.sync.folders.folder import Folder
from brain_tui.text import secrets

_VERDICT = ("status", "state")


@dataclass
class Note:
    name: str
    data: bytes
    digest: str
    incoming: importing.Incoming
    stated: dict[str, Any]
    """What it says about its memory."""
    seal: str | None = None
    sides: "tuple[Note, Note] | None" = None
    """Both versions, if it holds git's conflict markers. The rest then describes the first."""

    @property
    def id(self) -> str | None:
        return self.incoming.record.id

    @property
    def content(self) -> str:
        return str(self.stated["content"])

    @property
    def is_sealed(self) -> bool:
        """A person gave its status to this very text."""
        return bool(self.seal) and self.seal == seal.of(self.incoming.fields | self.stated)

    @property
    def secrets(self) -> list[str]:
        return [kind for side in self.sides or (self,) for kind in side.incoming.secrets]

    @property
    def copy(self) -> bytes:
        return redacted(self.data) if self.secrets else self.data


def parse(folder: Folder, name: str, data: bytes) -> Note:
    if any("\ud800" <= letter <= "\udfff" for letter in name):
        raise InvalidInput("Its name is not valid Unicode.")
    if not (halves := sources.split_conflict(data)):
        return _whole(folder, name, data)
    sides = []
    for half in halves:
        with suppress(InvalidInput):  # One side may have emptied the file.
            sides.append(_whole(folder, name, half))
    first = sides[0] if sides else _whole(folder, name, halves[0])
    return Note(name, data, digest(data), first.incoming, first.stated, first.seal, (first, sides[-1]))


def _whole(folder: Folder, name: str, data: bytes) -> Note:
    record = folder.format.parse(folder.path, name, data)
    incoming = importing.accept(record, record.where, folder.format.name)
    stated = {field: value for field, value in incoming.fields.items() if field in checksums.SHARED}
    if folder.project or folder.record.is_truth:
        stated.pop("project", None)
    if not record.id:
        stated = {field: value for field, value in stated.items() if field not in _VERDICT}
        return Note(name, data, digest(data), incoming, stated)
    stated["title"] = stated.get("title") or title_of(stated["content"])
    stated["links"] = tuple(Link(*link) for link in record.links)
    stated["superseded_by"] = record.superseded_by
    stated.setdefault("status", "candidate")
    if stated.get("state") in (None, "expired"):
        stated["state"] = "active"
    return Note(name, data, digest(data), incoming, stated, seal.found_in(data))


def edited(folder: Folder, memory: Memory, note: Note) -> bytes:
    """The note with what differs from the memory changed. Its secrets stay until a person redacts them."""
    memory = memory if folder.is_ours else standing_alone(memory)
    raw, safe = note.incoming.record.fields, note.incoming.fields
    left = {name: raw[name] for name in raw if note.secrets and safe.get(name) == getattr(memory, name)}
    if secrets.REDACTED in memory.content:
        known = [version.content for version in building.past_versions(folder.core, memory.id)]
        left["content"] = secrets.unredacted(memory.content, raw["content"], [*known, memory.content])
    if folder.project and not folder.is_ours:
        left["project"] = raw.get("project", memory.project)
    return folder.format.render(memory.but(**left), note.data)


def agrees(folder: Folder, memory: Memory, note: Note) -> bool:
    return not note.sides and edited(folder, memory, note) == note.data


def rendered(folder: Folder, memory: Memory, name: str, previous: Note | None) -> Note:
    if previous and previous.sides:
        previous = min(previous.sides, key=lambda side: side.content != memory.content)
    fresh = memory if folder.is_ours else standing_alone(memory)
    data = edited(folder, memory, previous) if previous else folder.format.render(fresh, None)
    if folder.is_ours and not (previous and not previous.id and data == previous.data):
        data = seal.applied(data, memory)
    # Read whole: conflict markers that a memory itself quotes are no conflict.
    return _whole(folder, name, data)


def redacted(data: bytes) -> bytes:
    saved = decode(data)
    text, kinds = secrets.redact(saved.text)
    return saved.encode(text) if kinds else data


def secrets_in(data: bytes) -> list[str]:
    return [secret for _, secret in secrets.find_secrets(decode(data).text)]


def masked(data: bytes, found: list[str]) -> bytes:
    saved = decode(data)
    text = saved.text
    for secret in sorted(filter(secrets.is_unmistakable, found), key=len, reverse=True):
        text = text.replace(saved.new(secret), secrets.REDACTED).replace(secret, secrets.REDACTED)
    text = "\n".join(
        secrets.redact(line)[0] if any(secret in found for _, secret in secrets.find_secrets(line)) else line
        for line in text.split("\n")
    )
    return data if text == saved.text else saved.encode(text)
