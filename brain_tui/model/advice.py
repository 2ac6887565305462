"""Advice on what a session starts with, and the record of files that a step has rewritten."""

from typing import Literal

import msgspec

AdviceRule = Literal[
    "scope-rule", "make-skill", "move-reference", "twins", "twin-drift", "make-global", "returned-text"
]


class Advice(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    rule: AdviceRule
    reason: str
    gist: str
    tokens: int
    """What a session is spared."""
    files: list[str]
    description: str = ""
    """The description of the skill that it makes. A person may give another."""
    warning: str = ""
    """What a person should know beside its diff."""
    edits: dict[str, tuple[bytes | None, bytes | None]] = {}
    """By path, the bytes before and after. None is no file."""


class FileSection(msgspec.Struct, frozen=True, kw_only=True):
    """A heading of a project's shared instructions, with all that stands under it."""

    checkout: str
    path: str
    lines: tuple[int, int]
    """Its first and its last line, from 1."""
    title: str
    depth: int
    """How many of the listed sections it stands in."""
    tokens: int


class Rewrite(msgspec.Struct, frozen=True):
    """Whole files that one step has changed. Their bytes may hold secrets, so they lie apart, in `kept/`."""

    id: str
    paths: tuple[str, ...]
