"""The modules that `Brain` calls. Each loads when first named, so a command pays only for its own."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain_tui.curation import runs, sessions
    from brain_tui.curation.core import places, projects, undo
    from brain_tui.curation.memories import (
        browsing,
        comparing,
        drafts,
        editing,
        json_shapes,
        links,
        moving,
        purge,
        recall,
        remember,
        routing,
    )
    from brain_tui.curation.proofs import excerpts
    from brain_tui.curation.review import (
        audit,
        opinion,
        programs,
        queue,
        rechecking,
        scan,
        verdicts,
        verifying,
    )
    from brain_tui.curation.sessions import identity, loaded
    from brain_tui.curation.transfer import discovery, exporting, importing
    from brain_tui.curation.upkeep import advising, briefing, clearing, consolidate, doctor, health, news
else:

    def __getattr__(name: str) -> ModuleType:
        for group in ("", ".core", ".memories", ".proofs", ".review", ".transfer", ".upkeep", ".sessions"):
            if not name.startswith("_") and find_spec(module := f"{__package__}{group}.{name}"):
                globals()[name] = found = import_module(module)
                return found
        raise AttributeError(name)
