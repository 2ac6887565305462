"""Whether a step that changes much must ask first. Every verdict sets this, so it loads nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

must_ask: ContextVar[bool] = ContextVar("must_ask", default=False)


@contextmanager
def asking() -> Iterator[None]:
    token = must_ask.set(True)
    try:
        yield
    finally:
        must_ask.reset(token)
