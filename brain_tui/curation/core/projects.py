"""Which project a folder belongs to, and the projects of a brain."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui.curation.core import Core, building
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory
from brain_tui.model.records import Project
from brain_tui.model.reports import ProjectSummary
from brain_tui.model.results import Changed, count
from brain_tui.repository.naming import checkout_of, git_folder_of, label_of, main_checkout_of


def working_folder(core: Core) -> Path:
    try:
        return core.caller.folder or Path.cwd()
    except OSError:
        return Path.home()


def working_project(core: Core) -> str | None:
    return name_of(core, working_folder(core))


def name_of(core: Core, folder: Path) -> str | None:
    """The project of the repository around a folder. One that is new gets a label that no other has."""
    main, table, names = main_checkout_of(folder), core.store.projects, core.shared.project_names
    with core.reading():
        key, projects = (main, table.mark, _settings_stamp(main)), {one.id: one for one in table.all()}
        if not table.pending() and key in names:
            return names[key]
    name = _known_name(main, projects) or _free_label(main, projects)
    if not table.pending():
        names[key] = name
    return name


def _settings_stamp(main: Path) -> int:
    """The time at which git's config last changed, as it does when a remote changes."""
    with suppress(OSError):
        return (git_folder_of(main) / "config").stat().st_mtime_ns
    return 0


def _known_name(main: Path, projects: dict[str, Project]) -> str | None:
    owners = {repository: one.id for one in projects.values() for repository in one.repositories}
    namesake = projects.get(label_of(main) or "")
    if not (owners or namesake):
        return None
    from brain_tui.repository import repositories

    if (
        namesake
        and namesake.path != str(main)
        and not any(one.remotes or one.first_commit for one in namesake.repositories)
    ):
        owners[repositories.identify(Path(namesake.path))] = namesake.id  # Only its path is on record.
    elif namesake and not namesake.repositories:
        return namesake.id
    if found := repositories.which(main, list(owners)):
        return owners[found]
    # Without git, only its name can tell that a folder has moved.
    unmarked = (one for one in owners if not (one.remotes or one.first_commit or Path(one.path).exists()))
    return next((owners[one] for one in unmarked if namesake and owners[one] == namesake.id), None)


def _free_label(main: Path, projects: dict[str, Project]) -> str | None:
    labels = [label_of(main, parts) for parts in range(1, len(main.parts) + 1)]
    numbered = (f"{labels[0]}-{number}" for number in range(2, len(projects) + 3))
    return next(label for label in (*labels, *numbered) if label not in projects)


def claim(core: Core, folder: Path, instead: str | None = None) -> str | None:
    """Record a folder's repository and give its project. A project named `instead` gets the path."""
    from brain_tui.repository import repositories

    table, main = core.store.projects, main_checkout_of(folder)
    if not (name := instead or name_of(core, folder)) or not folder.is_dir():
        return name
    project = table.get(name) or Project(name, "")
    if not (project.path and Path(project.path).is_dir()):
        project = replace(project, path=str(main if (main / ".git").exists() else checkout_of(folder)))
    old = repositories.which(main, project.repositories)
    is_current = old and Path(old.path).is_dir() and old.path != str(main)
    if not (instead or is_current):
        others = (one for one in project.repositories if one != old)
        project = replace(
            project, repositories=(*others, repositories.identify(main, quickly=core.caller.is_hook))
        )
    return table.put(project).id


def is_replaced(core: Core, top: Path, project: str | None) -> bool:
    """Whether another repository now lies where a project's checkout was."""
    known, main = core.store.projects.get(project or ""), str(main_checkout_of(top))
    was_here = known and any(
        one.path == main and (one.remotes or one.first_commit) for one in known.repositories
    )
    return bool(was_here) and top.is_dir() and name_of(core, top) != project


def note_checkout(core: Core, project: str | None) -> None:
    """Claim a project's name when we are working in it, so that no other repository of that name gets it."""
    known = core.store.projects.get(project or "")
    is_settled = known and known.repositories and Path(known.path).is_dir()
    if project and not is_settled and project == working_project(core):
        claim(core, working_folder(core))


def is_for_this_checkout(core: Core) -> Callable[[Memory], bool]:
    """A test that leaves out the files of a project's other checkouts, if the current one is followed."""
    followed = core.store.followed
    here = followed.get(str(checkout_of(working_folder(core)))) if len(followed) > 2 else None
    others = tuple(
        f"{one.id}{os.sep}" for one in followed.all() if here and one.project == here.project and one != here
    )
    return lambda memory: (
        not (
            memory.audience
            and f"{memory.audience.checkout}{os.sep}" in others
            and (memory.source or "").startswith(others)
        )
    )


def checkouts(core: Core) -> dict[str, str]:
    with core.reading():
        followed = {one.project: one.id for one in core.store.followed.all() if one.project}
        return followed | {project.id: project.path for project in core.store.projects.all()}


def list_projects(core: Core) -> list[ProjectSummary]:
    with core.reading() as now:
        memories = core.store.memories.all()
        live = Counter(memory.project for memory in memories if memory.is_live(now))
        sessions = Counter(session.project for session in core.store.sessions.all())
        followed, paths = (one.project for one in core.store.followed.all()), checkouts(core)
        names = {name for name in (*(memory.project for memory in memories), *sessions, *followed) if name}
    return [
        {"name": name, "memories": live[name], "sessions": sessions[name], "path": paths.get(name)}
        for name in sorted(names)
    ]


def require_known(core: Core, name: str | None) -> None:
    if all(project["name"] != name for project in list_projects(core)):
        raise NotFound(f"There is no project {fields.shown(name)}. `brain project list` shows them.")


def rename(core: Core, old_name: str, new_name: str) -> Changed:
    core.require_person("rename a project")
    old, new = fields.project(old_name), fields.project(building.safe_text(new_name, "project"))
    if not old or not new:
        raise InvalidInput("A project's name cannot be empty.")
    require_known(core, old)
    store = core.store
    with core.operation("rename-project", "rename a project") as operation:
        for memory in store.memories.all():
            if memory.project == old:
                scope = building.scope_in(new, memory.scope)
                operation.ids.append(store.memories.put(memory.but(project=new, scope=scope)).id)
        for table in (store.tables[name] for name in ("sessions", "folders", "followed", "findings")):
            for record in table.where(project=old):
                table.put(replace(record, project=new))
        for relation in store.relations.where(project=old):
            store.relations.remove(relation.id)
            store.relations.put(replace(relation, project=new))
        if known := store.projects.get(old):
            store.projects.remove(old)
            kept = store.projects.get(new) or Project(new, known.path)
            store.projects.put(replace(kept, repositories=kept.repositories + known.repositories))
    return Changed(changed=operation.ids, message=f"Moved {count(len(operation.ids), 'memory')} to {new}")
