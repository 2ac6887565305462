"""Which project a folder belongs to, and the projects of a brain."""

from collections import Counter
from pathlib import Path

import msgspec

from brain_tui.checkout.naming import checkout_of, project_of
from brain_tui.curation.core import Core, building
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.records import Project
from brain_tui.model.results import Changed, ProjectSummary, count


def working_folder(core: Core) -> Path:
    try:
        return core.caller.folder or Path.cwd()
    except OSError:
        return Path.home()


def working_project(core: Core) -> str | None:
    return project_of(working_folder(core))


def note_checkout(core: Core, project: str | None) -> None:
    """Remember where a project lives when we are working in it, so that a scan can check its files."""
    checkout = checkout_of(working_folder(core))
    if project and project == working_project(core) and (checkout / ".git").exists():
        core.store.projects.put(Project(project, str(checkout)))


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


def rename(core: Core, old_name: str, new_name: str) -> Changed:
    core.require_person("rename a project")
    old, new = fields.project(old_name), fields.project(building.safe_text(new_name, "project"))
    if not old or not new:
        raise InvalidInput("A project's name cannot be empty.")
    if all(project["name"] != old for project in list_projects(core)):
        raise NotFound(f"There is no project {fields.shown(old)}. `brain project list` shows them.")
    store, replace = core.store, msgspec.structs.replace
    with core.operation("rename-project", "rename a project") as operation:
        for memory in store.memories.all():
            if memory.project == old:
                scope = building.scope_in(new, memory.scope)
                operation.ids.append(store.memories.put(memory.but(project=new, scope=scope)).id)
        for session in store.sessions.where(project=old):
            store.sessions.put(replace(session, project=new))
        for folder in store.folders.where(project=old):
            store.folders.put(replace(folder, project=new))
        for one in store.followed.where(project=old):
            store.followed.put(replace(one, project=new))
        for relation in store.relations.where(project=old):
            store.relations.remove(relation.id)
            store.relations.put(replace(relation, project=new))
        if known := store.projects.get(old):
            store.projects.remove(old)
            store.projects.put(store.projects.get(new) or Project(new, known.path))
    return Changed(changed=operation.ids, message=f"Moved {count(len(operation.ids), 'memory')} to {new}")
