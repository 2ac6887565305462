"""Which checkout a folder is in, and what its project is called."""

import os
from pathlib import Path

from brain_tui.model import fields


def real(path: str | os.PathLike[str]) -> Path:
    """Absolute, with `~` and links resolved. Unlike `Path.resolve`, this cannot raise."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def work_tree_of(folder: Path) -> Path | None:
    """The top of the git work tree around a folder. One at home holds settings, and is no project."""
    folder, home = real(folder), real("~")
    tops = (above for above in (folder, *folder.parents) if os.path.lexists(above / ".git"))
    return next((top for top in tops if top != home), None)


def checkout_of(folder: Path) -> Path:
    """The main checkout of the repository around a folder, else the folder itself."""
    if not (top := work_tree_of(folder)):
        return real(folder)
    try:
        # A worktree's git folder names the shared one; a submodule's does not.
        own = top / (top / ".git").read_text(encoding="utf-8").partition("gitdir:")[2].strip()
        shared = real(own / (own / "commondir").read_text(encoding="utf-8").strip())
    except (OSError, ValueError):
        return top
    return shared.parent if shared.name.startswith(".") else shared


def project_of(folder: Path) -> str | None:
    """The one name for a folder's project, in hooks, imports and worktrees alike."""
    name = checkout_of(folder).name.removesuffix(".git")
    return fields.project(name.encode(errors="replace").decode())
