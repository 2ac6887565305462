"""Regular expressions that cost nothing until they are used, so that commands start fast."""

import re
from collections.abc import Callable
from functools import cache


def lazy_pattern(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    return cache(lambda: re.compile(source, flags))
