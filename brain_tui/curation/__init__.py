"""The rules of the product, one module per job. Each function takes the `Core` it acts on.

A module loads when it is first named, so that a command pays only for the jobs it does.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain_tui.curation import (  # noqa: F401
        briefing,
        browsing,
        clearing,
        comparing,
        consolidate,
        documents,
        editing,
        exporting,
        findings,
        health,
        holding,
        identity,
        importing,
        links,
        moving,
        projects,
        purge,
        recall,
        remember,
        review,
        routing,
        runs,
        scan,
        scopes,
        sessions,
        status,
        undo,
        upkeep,
        verdicts,
        views,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_") or not find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
