"""Errors whose message is written for the person or agent who will read it."""


class BrainError(Exception):
    """Anything that brain-tui refuses or fails to do. Nothing was changed."""


class InvalidInput(BrainError, ValueError):
    """A value, query or file that cannot be used."""


class NotFound(BrainError, LookupError):
    """An id or path that names nothing."""


class NotAllowed(BrainError):
    """Something that only a person may do, or that is outside a skill's scope."""


class StoreError(BrainError):
    """The store could not be read or written."""


class StoreDamaged(StoreError):
    """A file of the store is not what was written. It is left as it is."""
