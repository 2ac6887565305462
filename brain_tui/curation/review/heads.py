"""Whether a checkout has moved on since the last scan. Cheap enough to ask at every sync."""

import os
from pathlib import Path

from brain_tui.curation.core import Core
from brain_tui.repository.naming import git_folder_of

KEY = "heads"
_MOVE_WITH_HEAD = ("HEAD", "logs/HEAD", "reftable/tables.list", "shallow")


def folders(core: Core) -> list[Path]:
    """The git checkouts of projects, and those that are followed; none for a hook."""
    with core.reading():
        paths = [
            *(one.path for one in core.store.projects.all()),
            *(one.id for one in core.store.followed.all()),
        ]
    if core.caller.is_hook:
        return []
    return [Path(one) for one in dict.fromkeys(paths) if os.path.lexists(f"{one}/.git")]


def files_of(top: Path) -> list[Path]:
    """The git files that change when a checkout moves to another commit."""
    return [git_folder_of(top) / name for name in _MOVE_WITH_HEAD]


def stamp(core: Core) -> str:
    files = (file for top in folders(core) for file in files_of(top))
    return " ".join(str(file.stat().st_mtime_ns) for file in files if os.access(file, os.R_OK))


def have_moved(core: Core) -> bool:
    return bool(now := stamp(core)) and now != core.index.kept(KEY)
