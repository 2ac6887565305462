"""Telling a person's verdict on another machine from a hand edit of the same file.

Our layout writes `status: approved # seal 1a2b3c4d`, a checksum of what was judged. An edit by hand
or by an agent leaves it stale. It shares the status line so that git has no extra line to clash on.
"""

import re
from collections.abc import Mapping

from brain_tui.model.encoding import decode
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory

_STATUS_LINE = re.compile(r"^(status *:[^#\r\n]*?)(?: # seal (\w+))?(?=[ \t]*(?: #.*)?\r?$)", re.MULTILINE)


JUDGED = ("status", "state", "content", "title", "project", "type", "tier", "importance", "ttl_days")
"""What decides whether, where and how an agent is given a memory."""


def of(fields: Mapping[str, object]) -> str | None:
    judged = "\n".join(str(fields.get(name)) for name in JUDGED)
    return None if fields["status"] == "candidate" else digest(judged)[:8]


def found_in(data: bytes) -> str | None:
    line = _STATUS_LINE.search(decode(data).text)
    return line[2] if line else None


def applied(data: bytes, memory: Memory) -> bytes:
    saved, seal = decode(data), of({name: getattr(memory, name) for name in JUDGED})
    text = _STATUS_LINE.sub(lambda line: line[1] + (f" # seal {seal}" if seal else ""), saved.text, count=1)
    return data if text == saved.text else saved.encode(text)
