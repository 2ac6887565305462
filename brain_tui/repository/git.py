"""Asking git, read-only. Nothing that a repository's config names is run."""

import os
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from brain_tui.repository import executables
from brain_tui.repository.naming import real, work_tree_of

_SETTINGS = (
    *("core.fsmonitor=false", "protocol.allow=never", "core.quotePath=false", "color.ui=never"),
    *("log.follow=false", "log.showSignature=false", "log.showRoot=true", "i18n.logOutputEncoding=UTF-8"),
    f"diff.orderFile={os.devnull}",
)
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_KEPT = ("GIT_CONFIG_", "GIT_EXEC_PATH")
"""The `GIT_` variables to pass on, as for `safe.directory`. In a hook, others point at another repository."""


class GitError(Exception):
    """Git gave no answer. The message says why."""

    def about(self, top: Path | None) -> str:
        return f"git gives no history of {top}: {self}."


def start(top: Path, *arguments: str, has_patterns: bool = False) -> "subprocess.Popen[bytes]":
    """Start git with three pipes. `has_patterns` is only for paths that we spell ourselves."""
    own = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    own |= _ENVIRONMENT | ({} if has_patterns else {"GIT_LITERAL_PATHSPECS": "1"})
    settings, pipe = [word for setting in _SETTINGS for word in ("-c", setting)], subprocess.PIPE
    try:
        command = executables.command(["git", "-C", str(top), *settings, *arguments], top)
        return subprocess.Popen(command, env=own, stdin=pipe, stdout=pipe, stderr=pipe)
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    except (OSError, ValueError) as error:
        raise GitError(str(error)) from None


def run(top: Path, *arguments: str, given: str = "", has_patterns: bool = False) -> str:
    """What git prints. Raises GitError if it fails; an exit with 1 only means that nothing matched."""
    with start(top, *arguments, has_patterns=has_patterns) as git:
        try:
            output, errors = git.communicate(given.encode(errors="replace"))
        except OSError as error:
            git.kill()
            raise GitError(str(error)) from None
    if git.returncode not in (0, 1):
        reasons = [line for line in errors.decode(errors="replace").split("\n") if line.startswith("fatal: ")]
        raise GitError(reasons[0].removeprefix("fatal: ") if reasons else f"git exited with {git.returncode}")
    return output.decode(errors="replace")


def ask(top: Path, *arguments: str, given: str = "", has_patterns: bool = False) -> str:
    """What git prints; nothing if it fails."""
    with suppress(GitError):
        return run(top, *arguments, given=given, has_patterns=has_patterns)
    return ""


def line_times(path: Path) -> list[tuple[str, int]]:
    """Each committed line of a file, stripped, with the time at which it was written."""
    path = real(path)
    if not (top := work_tree_of(path.parent)):
        return []
    # Of HEAD and not of the work tree, which git would pass through the repository's filters.
    options = ("--porcelain", "--no-textconv", "--no-ignore-revs-file")
    output = ask(top, "blame", *options, "HEAD", "--", str(path.relative_to(top)))
    times: dict[str, int] = {}
    found, commit = [], ""
    for row in output.split("\n"):
        if row.startswith("\t"):
            found.append((row.strip().lstrip("\ufeff"), times[commit]))
            commit = ""
        elif not commit:
            commit = row.partition(" ")[0]
        elif row.startswith("author-time "):
            times[commit] = int(row.partition(" ")[2])
    return found


def line_dates(path: Path, lines: list[str]) -> dict[int, datetime]:
    """When each of a file's present lines was committed, by index. An uncommitted one is left out."""
    from rapidfuzz.distance import Indel

    committed = line_times(path)
    same = Indel.opcodes([text for text, _ in committed], [line.strip() for line in lines])
    return {
        block.b + step: datetime.fromtimestamp(time, UTC)
        for block in same.as_matching_blocks()
        for step, (_, time) in enumerate(committed[block.a : block.a + block.size])
        if 0 < time < 2**33
    }


def head(path: Path) -> str:
    """The commit and the branch that the work tree around a file is on; empty if there is none."""
    top = work_tree_of(path.parent)
    return " ".join(ask(top, "rev-parse", "HEAD", "--abbrev-ref", "HEAD").split()) if top else ""


def branch_left(path: Path, then: str) -> str | None:
    """The branch of `then`, an earlier `head`, if the work tree is now on one that has not merged it."""
    top, branch = work_tree_of(path.parent), then.partition(" ")[2]
    unmerged = ask(top, "for-each-ref", "--no-merged=HEAD", f"refs/heads/{branch}") if top and branch else ""
    return branch if unmerged else None


def is_foreign(line: str, path: Path, then: str) -> bool:
    """Whether the work tree has left `then`, an earlier `head`, for a branch whose file never had `line`."""
    top = work_tree_of(path.parent)
    if not (top and then) or not set(then.split()).isdisjoint(set(head(path).split()) - {"HEAD"}):
        return False
    log = ("log", "-1", "--format=%h", "--no-textconv")
    return bool(ask(top, *log, "--all", "--reflog", "--", str(path))) and not ask(
        top, *log, f"-S{line}", "HEAD", "--", str(path)
    )
