"""Whether a checkout has moved on since the last scan. Cheap enough to ask at every sync."""

import os
from pathlib import Path

from brain_tui.curation.core import Core

KEY = "heads"


def folders(core: Core) -> dict[str, Path]:
    """The checkout of each project; none for a hook."""
    with core.reading():
        projects = [] if core.caller.is_hook else core.store.projects.all()
    return {project.id: Path(project.path) for project in projects if os.access(project.path, os.X_OK)}


def stamp(core: Core) -> str:
    files = (top / ".git" / name for top in folders(core).values() for name in ("HEAD", "logs/HEAD"))
    return " ".join(str(file.stat().st_mtime_ns) for file in files if os.access(file, os.R_OK))


def have_moved(core: Core) -> bool:
    return bool(now := stamp(core)) and now != core.index.kept(KEY)
