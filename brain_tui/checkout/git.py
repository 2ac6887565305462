"""Asking git, read-only. Nothing that a repository's config names is run."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from brain_tui.checkout.naming import real, work_tree_of

_SECONDS = 5
_SETTINGS = ("core.fsmonitor=false", "protocol.allow=never", "blame.ignoreRevsFile=")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}


def ask(top: Path, *arguments: str) -> str:
    """What git prints, or nothing if it is absent, fails or takes too long."""
    # Inside a git hook these would point at another repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", top, *settings, *arguments],
            env=inherited | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")


def line_dates(path: Path, lines: list[str]) -> dict[int, datetime]:
    """When each of a file's present lines was committed, by index. An uncommitted one is left out."""
    from rapidfuzz.distance import Indel

    path = real(path)
    if not (top := work_tree_of(path.parent)):
        return {}
    # Of HEAD and not of the work tree, which git would pass through the repository's filters.
    output = ask(top, "blame", "--porcelain", "--no-textconv", "HEAD", "--", str(path.relative_to(top)))
    times: dict[str, int] = {}
    committed, commits, commit = [], [], ""
    for row in output.split("\n"):
        if row.startswith("\t"):
            committed.append(row.strip().lstrip("\ufeff"))
            commits.append(commit)
            commit = ""
        elif not commit:
            commit = row.partition(" ")[0]
        elif row.startswith("author-time "):
            times[commit] = int(row.partition(" ")[2])
    same = Indel.opcodes(committed, [line.strip() for line in lines]).as_matching_blocks()
    return {
        block.b + step: datetime.fromtimestamp(times[commits[block.a + step]], UTC)
        for block in same
        for step in range(block.size)
        if 0 < times[commits[block.a + step]] < 2**33
    }
