"""Lists every public name, one fact to a line. Usage: python -m scripts.interface > FILE"""

import inspect
from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from typing import Any, get_args, get_type_hints

import click

import brain_tui
from brain_tui import Brain
from brain_tui.agents.mcp.catalog import TOOLS
from brain_tui.cli.root import root
from brain_tui.model.fields import SETTABLE
from brain_tui.model.results import plain
from brain_tui.search.query import FIELDS, FLAGS
from brain_tui.tui.actions import ACTIONS

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def facts() -> list[str]:
    lines = [f"name {name}" for name in brain_tui.__all__]
    lines += [f"settable {name}" for name in SETTABLE]
    lines += [f"query {name}:" for name in FIELDS] + [f"query is:{name}" for name in FLAGS]
    lines += [f"key {action.name} {key}" for action in ACTIONS.values() for key in action.keys.split()]
    return sorted({*lines, *_python(), *_command(root, "brain"), *_tools()})


def _python() -> Iterator[str]:
    """`Brain`, and every class of ours that can be reached from it."""
    modules = [
        import_module(found.name)
        for found in walk_packages(brain_tui.__path__, "brain_tui.")
        if not found.name.endswith(("__main__", ".vectors")) and ".tui" not in found.name
    ]
    # What a module imports only for the type checker is looked up here.
    hidden = {name: value for module in modules for name, value in vars(module).items() if _is_ours(value)}
    hidden |= {"r": import_module("brain_tui.model.results"), "datetime": object}
    classes = [Brain]
    for owner in classes:
        lines, annotated = _members(owner)
        yield from lines
        for source in annotated:
            module = vars(import_module(source.__module__))
            hints = get_type_hints(source, hidden | module)
            given = hints.values() if inspect.isclass(source) else [hints.get("return")]
            for kind in (part for hint in given for part in _parts(hint)):
                if _is_ours(kind) and kind not in classes:
                    classes.append(kind)


def _is_ours(value: object) -> bool:
    return inspect.isclass(value) and value.__module__.startswith("brain_tui")


def _parts(hint: object) -> list[Any]:
    return [hint, *(part for inner in get_args(hint) for part in _parts(inner))]


def _members(owner: type) -> tuple[list[str], list[Any]]:
    """The facts about a class, and the objects whose annotations name further classes."""
    name = owner.__name__
    lines = [f"field {name}.{field}" for field in getattr(owner, "__struct_fields__", ())]
    if fields := getattr(owner, "_fields", ()):
        lines.append(f"tuple {name} {' '.join(fields)}")
    annotated: list[Any] = [owner] if lines else []
    for member, value in vars(owner).items():
        function = value.fget if isinstance(value, property) else getattr(value, "__func__", value)
        if member.startswith("_") or not inspect.isfunction(function):
            continue
        annotated.append(function)
        lines.append(f"{'property' if isinstance(value, property) else 'method'} {name}.{member}")
        lines += _parameters(f"{name}.{member}", function)
    return lines, annotated


def _parameters(name: str, function: Any) -> Iterator[str]:
    parameters = list(inspect.signature(function).parameters.values())[1:]
    required = [one.name for one in parameters if one.default is one.empty and one.kind != one.VAR_KEYWORD]
    yield f"requires {name}({', '.join(required)})"
    for position, one in enumerate(parameters):
        where = f"at {position}" if one.kind in _POSITIONAL else one.kind.description
        default = "" if one.default is one.empty or callable(one.default) else f" = {plain(one.default)!r}"
        yield f"parameter {name}({one.name}{default}) {where}"


def _command(command: click.Command, path: str) -> Iterator[str]:
    yield f"command {path}"
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    yield f"requires {path} [{' '.join(str(one.name) for one in command.params if one.required)}]"
    for position, argument in enumerate(arguments):
        yield f"argument {path} {position} {argument.name} x{argument.nargs}"
    for option in command.params:
        if isinstance(option, click.Option):
            yield from (f"{'flag' if option.is_flag else 'option'} {path} {flag}" for flag in option.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if inner := command.get_command(context, name):
                yield from _command(inner, f"{path} {name}")


def _tools() -> Iterator[str]:
    for name, tool in TOOLS.items():
        yield f"tool {name} requires [{' '.join(tool.schema.get('required', ()))}]"
        for argument, schema in tool.schema["properties"].items():
            yield f"tool {name} {argument} {schema['type']}"
            yield from (f"tool {name} {argument} = {value}" for value in schema.get("enum", ()))


if __name__ == "__main__":
    print("\n".join(facts()))
