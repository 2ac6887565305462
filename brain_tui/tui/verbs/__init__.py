"""What the keys do. Each function is named by one row of `actions.py`, and loads when its key is pressed."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain_tui.tui.verbs import (
        agent_start,
        curating,
        editing,
        exploring,
        forms,
        general,
        importing,
        models,
        moving,
        reports,
        sessions,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
