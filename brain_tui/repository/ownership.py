"""Which files of a checkout came with the repository, and which are the user's own."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from brain_tui.repository import git
from brain_tui.repository.naming import real


def is_users_own(path: Path, top: Path) -> bool:
    """Whether git says that a file did not come with the checkout. Without git, nobody can tell."""
    with suppress(git.GitError):
        return (top / ".git").exists() and not git.run(top, "ls-files", "--", str(path))
    return False


def leads_outside(path: Path, top: Path) -> bool:
    """Whether a link that came with a checkout takes a path out of it."""
    if real(path).is_relative_to(top):
        return False
    inside = (one for one in (*reversed(path.parents), path) if one != top and one.is_relative_to(top))
    if not (link := next((one for one in inside if one.is_symlink()), None)):
        return False
    if not (real(link).is_relative_to(top) or is_users_own(link, top)):
        return True
    onward = Path(os.path.normpath(link.parent / link.readlink() / path.relative_to(link)))
    return not real(path).exists() or leads_outside(onward, top)


def ignored(paths: Sequence[Path], top: Path) -> set[Path]:
    """The given files that git ignores in a checkout, which teammates therefore do not get."""
    if not paths or not (top / ".git").exists():
        return set()
    listed = git.ask(
        top, "check-ignore", "-z", "--stdin", given="\0".join(map(str, paths)), has_patterns=True
    )
    return set(map(Path, filter(None, listed.split("\0"))))
