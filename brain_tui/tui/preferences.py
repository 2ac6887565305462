"""The choices made in the UI that outlive it. Kept apart from config, which is the user's to write."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated

import msgspec

from brain_tui.config import config_folder


class Visit(msgspec.Struct, frozen=True):
    at: datetime
    projects: frozenset[str] = frozenset()
    """The paths of the projects that were on this computer."""
    stores: dict[str, int] = {}
    """The tokens of each synced file or folder of a project, by its path."""


class Preferences(msgspec.Struct):
    theme: str | None = None
    depth: Annotated[int, msgspec.Meta(ge=0, le=2)] = 2
    program: str | None = None
    """The program that was last asked to verify, or for a second opinion."""
    visits: dict[str, Visit] = {}
    """The last visit to each brain, by the brain's path."""

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode((config_folder() / "ui.json").read_bytes(), type=cls)
        except (OSError, ValueError):
            return cls()

    def save(self) -> None:
        with suppress(OSError):
            config_folder().mkdir(parents=True, exist_ok=True)
            (config_folder() / "ui.json").write_bytes(msgspec.json.encode(self))
