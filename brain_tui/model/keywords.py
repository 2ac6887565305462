"""The keywords that `Brain` takes. `fields` checks their values, and also accepts them as text."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

Readable = str | PathLike[str] | BinaryIO
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""


class MemoryFields(TypedDict, total=False):
    title: str | None
    type: str | None
    tier: str | None
    status: str | None
    importance: float | str | None
    confidence: float | str | None
    ttl_days: int | str | None
    tags: Sequence[str] | None
    entities: Sequence[str] | None
    people: Sequence[str] | None
    method: str | None
    project: str | None
    scope: str | None
    source: str | None
    kind: str | None
    category: str | None
    domain: str | None
    subtype: str | None
    repo: str | None
    branch: str | None
    task_key: str | None
    episode_id: str | None
    workstream_key: str | None
    metadata: Mapping[str, Any] | None


class Edits(MemoryFields, total=False):
    content: str
    add_tags: Sequence[str]
    remove_tags: Sequence[str]
    add_metadata: dict[str, Any] | None
    dry_run: bool


class Acting(TypedDict, total=False):
    agent: str | None
    session: str | None
    interface: str
    folder: Path | None


class ImportOptions(TypedDict, total=False):
    format: str | None
    project: str | None
    approve: bool
    dry_run: bool
    progress: Progress
