"""Browse, prune and approve the memories of AI coding agents."""

from typing import TYPE_CHECKING

from brain_tui.model.errors import BrainError, InvalidInput, NotAllowed, NotFound, StoreDamaged, StoreError

__all__ = ["Brain", "BrainError", "InvalidInput", "NotAllowed", "NotFound", "StoreDamaged", "StoreError"]
__version__ = "0.1.0"

if TYPE_CHECKING:
    from brain_tui.brain import Brain
else:

    def __getattr__(name: str) -> object:
        # `brain --help` should not load the store.
        if name != "Brain":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from brain_tui.brain import Brain

        return Brain
