"""Windows replaces no file while another program reads it, which mostly takes a moment."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
_TRIES, _PAUSE = 10, 0.03


def retried(replace: Callable[[], T]) -> T:
    for _ in range(_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return replace()
        time.sleep(_PAUSE)
    return replace()
