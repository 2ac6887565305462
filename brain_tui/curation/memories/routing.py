"""Choosing the brain that a new memory goes to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from brain_tui.config import Route, brain_folder, expanded
from brain_tui.curation.core import Core, Shared, projects
from brain_tui.curation.memories import remember as remembering
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import shown
from brain_tui.model.memory import Memory
from brain_tui.model.results import Remembered


def remember(
    core: Core,
    content: str,
    given: Mapping[str, object],
    supersedes: str | None,
    relation: Sequence[str] | None,
    destination: str | None,
) -> Remembered:
    """Remember in the named brain, else in the one that a rule picks, else in this one."""
    if destination is not None:
        _known(core, destination)
    elif core.config.routes and not supersedes:
        destination = _route(core, remembering.prepare(core, content, given).memory)
    folder = brain_folder(destination, core.config) if destination else core.store.folder
    if folder == core.store.folder:
        return remembering.remember(core, content, given, supersedes, relation)
    shared = core.shared.destinations.setdefault(folder, Shared(folder, core.config))
    # Sessions belong to one brain, but the project that this one gave the memory goes with it.
    project = remembering.prepare(core, content, given).memory.project
    there = Core(shared, replace(core.caller, session=None), core.now)
    result = remembering.remember(there, content, {**given, "project": project}, supersedes, relation)
    result.destination = destination
    result.message += f" In the brain {destination}."
    return result


def _known(core: Core, name: str) -> str:
    names = ["default", *(known for known in core.config.destinations if known != "default")]
    if name not in names:
        raise InvalidInput(f"Unknown destination {shown(name)}. Use one of: {', '.join(names)}.")
    return name


def _route(core: Core, memory: Memory) -> str | None:
    """The destination of the first rule that fits."""
    rule = next((rule for rule in core.config.routes if _fits(core, rule, memory)), None)
    return _known(core, rule.to) if rule else None


def _fits(core: Core, rule: Route, memory: Memory) -> bool:
    here = projects.working_folder(core).resolve()
    return (
        (rule.folder is None or here.is_relative_to(expanded(rule.folder).resolve()))
        and (rule.entity is None or rule.entity.lower() in memory.entities)
        and (rule.content is None or rule.content.casefold() in memory.content.casefold())
        and all(str(memory.metadata.get(key)) == str(value) for key, value in rule.metadata.items())
    )
