"""The steps that take the tables of an older store format to the next one."""

import os
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import msgspec

from brain_tui.model.bookkeeping import LOADED_FORMATS, OWN_FILES, UNREAD
from brain_tui.model.vocabulary import CLAUDE_TYPES, first_tier
from brain_tui.store.expecting import digest_of
from brain_tui.store.journal import Tables
from brain_tui.text import structure
from brain_tui.text.classify import type_under
from brain_tui.text.secrets import redact

Fields = dict[str, Any]
_GUESSED, _DEFAULTS = ("type", "tier", "is_type_guessed"), (("type", "fact"), ("tier", "episodic"))


def _each(tables: Tables, name: str) -> Iterator[Fields]:
    """Each record of a table as plain fields. Whatever is changed in them is stored."""
    table = tables.get(name, {})
    for doc_id, raw in list(table.items()):
        try:
            fields = msgspec.json.decode(raw, type=Fields)
        except msgspec.DecodeError:
            continue  # It is reported as damage when it is read.
        yield fields
        table[doc_id] = msgspec.Raw(msgspec.json.encode(fields))


def to_format_2(tables: Tables) -> None:
    """Files get their audience, contexts lose their secrets, and every document is read again."""
    audiences, mirrors = dict[str, Fields](), set[str]()
    for folder in _each(tables, "folders"):
        if folder["format"] == "markdown":
            mirrors.add(folder["id"])
            continue
        top = None if folder.get("followed") in (None, "", OWN_FILES) else folder["followed"]
        is_shared = bool(top) and folder["id"].startswith(f"{top}{os.sep}") and ".local." not in folder["id"]
        folder["audience"] = {
            "readers": folder.get("clients") or [folder["id"]],
            "checkout": top,
            "is_shared": is_shared,
        }
        audiences |= dict.fromkeys(folder.get("memory_ids", ()), folder["audience"])
        folder |= {"digest": UNREAD} if folder.get("digest") else {}
    for entry in _each(tables, "files"):
        if (lines := entry.pop("lines", None)) is not None:
            entry["index_line"] = "".join(text for _, text in lines)
        if (dispute := entry.get("dispute")) and entry["folder"] not in mirrors:
            entry["dispute"] = {"finding": dispute["finding"]}
            if entry.get("kept") and not dispute.get("settled"):
                entry["agreed"][0] = UNREAD
    for memory in _each(tables, "memories"):
        memory |= {"audience": audiences[memory["id"]]} if memory["id"] in audiences else {}
        _clean(memory)
    _guess_again(tables)
    for step in _each(tables, "steps"):
        for table, _, _, restore in step["changes"]:
            _clean(restore if restore and table == "memories" else {})
    # A hook in a stranger's checkout of the same name could take a project's path.
    followed = {
        one["project"]: one["id"] for one in reversed(list(_each(tables, "followed"))) if one.get("project")
    }
    for project in _each(tables, "projects"):
        project["path"] = followed.get(project["id"], project["path"])
        project["repositories"] = [{"path": project["path"]}]


def _guess_again(tables: Tables) -> None:
    """Guess type and tier anew for passages and notes that still have format 1's guess, set by no step."""
    guesses = dict[str, tuple[Fields, Fields]]()
    changes = (change for step in list(_each(tables, "steps")) for change in step["changes"])
    chosen = {name for _, name, _, restore in changes if restore and restore.keys() & {"type", "tier"}}
    for memory in _each(tables, "memories"):
        if (
            memory.get("source_format") not in LOADED_FORMATS
            or not memory.get("imported")
            or memory["id"] in chosen
        ):
            continue
        label, kind = (memory.get("metadata") or {}).get("source_type"), memory.get("type", "fact")
        tiers = [first_tier(memory.get("importance", 5))]
        if memory["source_format"] == "claude-md":
            tiers.append("semantic")
        was_guessed = kind == CLAUDE_TYPES.get(
            label or "", type_under(memory["content"], memory.get("context"))
        )
        if was_guessed and memory.get("tier", "episodic") in tiers:
            name = None if memory.get("line") else PurePath(memory.get("source") or "").name
            guess = structure.guessed(memory | {"type": None, "tier": None}, name)
            guesses[memory["id"]] = dict(memory), {key: guess[key] for key in _GUESSED}
            memory |= guesses[memory["id"]][1]
    _expect_guesses(tables, guesses)


def _expect_guesses(tables: Tables, guesses: dict[str, tuple[Fields, Fields]]) -> None:
    """Keep the steps on those memories undoable. Each has its fields as they were, and its new guess."""
    done = next((stack.get("done", 0) for stack in list(_each(tables, "stacks"))), 0)
    steps, expected = {int(step["id"]): step for step in _each(tables, "steps")}, {}
    for numbers in (range(done, 0, -1), range(done + 1, max(steps, default=0) + 1)):
        states = {name: was for name, (was, _) in guesses.items()}
        for table, name, expect, restore in (
            one for n in numbers if n in steps for one in steps[n]["changes"]
        ):
            if table == "memories" and name in states:
                if expect == digest_of(table, states[name]):
                    new = (states[name] | guesses[name][1]).items()
                    expected[expect] = digest_of(
                        table, {key: one for key, one in new if (key, one) not in _DEFAULTS}
                    )
                states[name] = {
                    key: one for key, one in (states[name] | (restore or {})).items() if one is not None
                }
    for step in _each(tables, "steps"):
        for change in step["changes"]:
            change[2] = expected.get(change[2], change[2])


def _clean(memory: Fields) -> None:
    if memory.get("context"):
        memory["context"] = redact(memory["context"])[0]
    if isinstance(heading := (memory.get("metadata") or {}).get("heading"), str):
        memory["metadata"]["heading"] = redact(heading)[0]
