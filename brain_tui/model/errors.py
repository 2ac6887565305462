"""Errors whose message is written for the person or agent who will read it."""


class BrainError(Exception):
    """Anything that brain-tui refuses or fails to do. Nothing was changed."""


class InvalidInput(BrainError, ValueError):
    """A value, query or file that cannot be used."""


class WouldChangeMeaning(InvalidInput):
    """A change that cannot be made without changing something that was not chosen."""

    def __init__(self, reason: str, file: str = "The text") -> None:
        self.reason = reason
        super().__init__(f"{file} was left as it is: {reason}. Edit it yourself.")


class NotFound(BrainError, LookupError):
    """An id or path that names nothing."""


class NotAllowed(BrainError):
    """Something that only a person may do, or that is outside a skill's scope."""


class StoreError(BrainError):
    """The store could not be read or written."""


class StoreDamaged(StoreError):
    """A file of the store is not what was written. It is left as it is."""

    problem = ""
    """The message without its advice."""


class WouldOverwrite(BrainError):
    """A file that is not ours is in the way."""


def describe_crash(error: BaseException) -> str:
    """What went wrong and where, without the error's own message, which may quote a memory."""
    if isinstance(error, BrainError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    place, trace = "", error.__traceback__
    while trace:
        if (module := trace.tb_frame.f_globals.get("__name__", "")).startswith("brain_tui"):
            place = f" in {module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return f"brain-tui met a bug ({type(error).__name__}{place}). Your memories are safe; please report it."
