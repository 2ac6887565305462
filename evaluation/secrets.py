"""Scoring redaction. In a credential's `text`, `{}` stands for its `secret`, which comes in parts."""

import json
from pathlib import Path

from brain_tui.text.secrets import redact

_TELLING = 6
"""Characters. A secret of which so many are left has leaked."""


def is_a_set(path: Path) -> bool:
    return path.name.startswith("secrets")


def _has_leaked(template: str, secret: str) -> bool:
    left = redact(template.replace("{}", secret))[0]
    parts = (secret[at : at + _TELLING] for at in range(max(1, len(secret) - _TELLING + 1)))
    return any(part in left and part not in template for part in parts)


def outcomes(path: Path) -> tuple[list[bool], list[bool]]:
    """Whether each credential was redacted, and whether each look-alike was altered."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    redacted = [not _has_leaked(row["text"], "".join(row["secret"])) for row in rows if "secret" in row]
    return redacted, [bool(redact(row["text"])[1]) for row in rows if "secret" not in row]
