"""Which checkout a folder is in, and which repository that is."""

import os
from pathlib import Path

from brain_tui.model import fields


def real(path: str | os.PathLike[str]) -> Path:
    """A path made absolute, with `~` and links resolved. Unlike `Path.resolve`, this cannot raise."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def work_tree_of(folder: Path) -> Path | None:
    """The top of the git work tree around a folder. One at home holds settings, and is no project."""
    folder, home = real(folder), real("~")
    tops = (above for above in (folder, *folder.parents) if os.path.lexists(above / ".git"))
    return next((top for top in tops if top != home), None)


def checkout_of(folder: Path) -> Path:
    """The work tree around a folder, else the folder itself."""
    return work_tree_of(folder) or real(folder)


def git_folder_of(top: Path) -> Path:
    """Where a work tree's HEAD is. In a linked worktree or a submodule, `.git` is a file that names it."""
    try:
        return top / (top / ".git").read_text(encoding="utf-8").partition("gitdir:")[2].strip()
    except (OSError, ValueError):
        return top / ".git"


def main_checkout_of(folder: Path) -> Path:
    """The checkout around a folder; for a linked worktree, the one that it was made from."""
    top = checkout_of(folder)
    try:
        # A worktree's git folder names the shared one; a submodule's does not.
        own = git_folder_of(top)
        shared = real(own / (own / "commondir").read_text(encoding="utf-8").strip())
    except (OSError, ValueError):
        return top
    return shared.parent if shared.name.startswith(".") else shared


def label_of(folder: Path, parts: int = 1) -> str | None:
    """A name for a folder's project, from the last parts of its main checkout's path."""
    name = "-".join(main_checkout_of(folder).parts[1:][-parts:]).removesuffix(".git")
    return fields.project(name.encode(errors="replace").decode())
