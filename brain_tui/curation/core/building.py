"""From a caller's input to a memory that is valid, classified and free of secrets."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

import msgspec

from brain_tui.curation.core import Core
from brain_tui.model import fields as validate
from brain_tui.model.errors import InvalidInput, NotAllowed
from brain_tui.model.memory import History, Memory, Version, title_of
from brain_tui.model.vocabulary import REDACTED, TYPE_DEFAULTS, WORKING_TTL_DAYS, first_tier
from brain_tui.text import classify, junk, secrets, tags

T = TypeVar("T")
Synonyms = Mapping[str, tuple[str, ...]]
_KEPT_WORDINGS = 20
RESTATED, DECLINED = "restated", "declined"


def redacted(value: Any, found: list[str]) -> Any:
    """Any JSON-like value with its secrets replaced. Their kinds are added to `found`."""
    if isinstance(value, str):
        text, kinds = secrets.redact(value)
        found += [kind for kind in kinds if kind not in found]
        return text
    if isinstance(value, Mapping):
        return {redacted(key, found): _redacted_entry(key, inner, found) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [redacted(inner, found) for inner in value]
    return value


def _redacted_entry(key: object, value: Any, found: list[str]) -> Any:
    """A value redacted together with its key, since a password is known by the key it stands under."""
    if isinstance(value, list | tuple):
        return [_redacted_entry(key, inner, found) for inner in value]
    if isinstance(value, str) and key not in validate.IMPORTABLE:
        label = f"{key}: "
        together = redacted(label + value, found)
        return together.removeprefix(label) if together.startswith(label) else redacted(value, found)
    return redacted(value, found)


def redacted_record(record: T) -> T:
    found: list[str] = []
    clean = redacted(msgspec.to_builtins(record), found)
    return msgspec.convert(clean, type(record)) if found else record


def safe_text(value: object, name: str) -> str:
    return secrets.redact(validate.prose(value, name))[0]


def safe_fields(
    given: Mapping[str, object], allowed: Mapping[str, validate.Parser] = validate.SETTABLE
) -> tuple[dict[str, Any], list[str]]:
    """Validated fields, and the kinds of secret taken out of them."""
    fields = validate.clean_fields(given, allowed)
    found: list[str] = []
    # What was given, not what was cleaned: lower-casing a tag would disguise a token.
    free = {name: given[name] for name in fields if name in given and name in _FREE_TEXT}
    safe = redacted(free, found)
    if found:
        fields |= validate.clean_fields(safe, allowed)
        if fields.get("content") == REDACTED:
            raise InvalidInput(f"Nothing is left of the text once its {found[0]} is redacted.")
    return fields, found


_FREE_TEXT = (validate.CLEARABLE - {"ttl_days", "subtype"}) | {"content", "context", "author", "session"}


def refuse_verdicts_from_agents(core: Core, fields: Mapping[str, object]) -> None:
    if core.caller.agent and fields.get("status", "candidate") != "candidate":
        raise NotAllowed(
            f"An agent cannot set the status {fields['status']}; the allowed value is candidate."
        )


def build(core: Core, fields: Mapping[str, Any], now: datetime, **fixed: Any) -> Memory:
    return filled_in(fields, now, core.shared.synonyms, {"id": core.fresh_id()} | fixed)


def filled_in(fields: Mapping[str, Any], now: datetime, synonyms: Synonyms, fixed: dict[str, Any]) -> Memory:
    """A new memory from validated fields, with everything that they leave open filled in."""
    values = {name: value for name, value in fields.items() if value not in (None, ())} | fixed
    content = values["content"]
    type_ = values.get("type") or classify.type_under(content, values.get("context"))
    defaults = TYPE_DEFAULTS[type_]
    tier = values.setdefault("tier", first_tier(values.setdefault("importance", defaults.importance)))
    if "ttl_days" not in fields and tier != "semantic" and "imported" not in values:
        values["ttl_days"] = defaults.ttl_days or (WORKING_TTL_DAYS if tier == "working" else None)
    values.setdefault("confidence", defaults.confidence)
    values.setdefault("title", title_of(content))
    values.setdefault("updated", values.setdefault("created", now))
    if "tags" not in values:
        values["tags"] = tags.make_tags(content, synonyms)
    entities = values["entities"] if "entities" in values else tags.find_entities(content)
    values["entities"] = tuple(dict.fromkeys((*entities, *values.get("people", ()))))
    values["type"] = type_
    memory = Memory(**values)
    validate.check_subtype(memory.kind, memory.subtype)
    return memory


def _title_for(memory: Memory, text: str) -> str | None:
    """The title of a new text, if the memory's own was only made from its text."""
    if memory.title == title_of(memory.content) and not (memory.line or memory.home):
        return title_of(text)
    if memory.imported or memory.home:
        from brain_tui.markdown.document import plain_title

        if memory.title in (plain_title(memory.content), title_of(memory.content)):
            return plain_title(text)
    return None


def junk_reason(memory: Memory) -> str | None:
    """Why a memory looks like junk. Passing state is allowed if it was saved as working, or by a person."""
    meant = memory.protected or (memory.tier == "working" and not memory.imported)
    return junk.chatter(memory.content) or (None if meant else junk.passing_state(memory.content))


def scope_in(project: str | None, scope: str | None) -> str | None:
    """A scope that names a project follows its memory to another one."""
    return project and f"project:{project}" if (scope or "").lower().startswith("project:") else scope


def revised(core: Core, memory: Memory, fields: Mapping[str, Any], now: datetime) -> Memory:
    """The memory with new field values. What was worked out from the old text follows the new one."""
    changes = dict(fields)
    old, new = memory.content, changes.get("content", memory.content)
    if not changes.get("title", memory.title):
        changes["title"] = title_of(new)
    elif "title" not in changes and new != old:
        changes["title"] = _title_for(memory, new) or memory.title
    if new != old:
        if "tags" not in changes and memory.tags == tags.make_tags(old, core.shared.synonyms):
            changes["tags"] = tags.make_tags(new, core.shared.synonyms)
        if "entities" not in changes and memory.entities == tags.find_entities(old):
            changes["entities"] = tags.find_entities(new)
    if (project := changes.get("project", memory.project)) != memory.project:
        changes.setdefault("scope", scope_in(project, memory.scope))
    if changes.get("tier") == "semantic" and memory.tier != "semantic":
        changes.setdefault("ttl_days", None)
    if changes.get("status") == "approved" and memory.status != "approved":
        changes |= {"confirmed": now, "held": None}
    if changes.get("type", memory.type) != memory.type:
        changes["is_type_guessed"] = False
    result = memory.but(**changes)
    if result.people:
        result = result.but(entities=tuple(dict.fromkeys(result.entities + result.people)))
    if new != old and "held" not in changes:
        result = result.but(held=junk_reason(result))
    validate.check_subtype(result.kind, result.subtype)
    return memory if result == memory else result.but(updated=now)


def save_revision(core: Core, old: Memory, new: Memory, reason: str, author: str | None = None) -> Memory:
    """Store a changed memory. Its old text, if replaced, becomes a version."""
    if new.content != old.content:
        _add_version(core, old.id, Version(old.content, old.updated, old.author, reason))
        # A person's edit elsewhere in the text must not make another's unseen change theirs.
        if core.caller.agent or not (new.status == "candidate" and vouched_text(core, old)):
            new = new.but(author=author or core.caller.author)
    return core.store.memories.put(new)


def vouched_text(core: Core, memory: Memory) -> Version | None:
    """The text that a person vouched for or wrote, with their later edits, if its file has another now."""
    versions = replaced_texts(core, memory.id) if memory.status == "candidate" else []
    marked = (at for at, one in enumerate(versions) if one.status and one.content != memory.content)
    if (start := max(marked, default=None)) is None:
        return None
    from brain_tui.text.merging import merged

    text, following = versions[start].content, [one.content for one in versions[start + 1 :]]
    for version, after in zip(versions[start:], [*following, memory.content], strict=True):
        if version.reason == "edited":
            text = merged(version.content, text, after) or text
    return msgspec.structs.replace(versions[start], content=text) if text != memory.content else None


def is_news(core: Core, memory: Memory, text: str) -> bool:
    """Whether a text is neither a memory's own nor one of its versions."""
    return text != memory.content and all(one.content != text for one in past_versions(core, memory.id))


def keep_wording(core: Core, memory: Memory, wording: str, now: datetime) -> None:
    kept = sum(version.reason == RESTATED for version in past_versions(core, memory.id))
    if kept < _KEPT_WORDINGS and is_news(core, memory, wording):
        _add_version(core, memory.id, Version(wording, now, core.caller.author, RESTATED))


def keep_declined(core: Core, memory: Memory, text: str | None, author: str | None, now: datetime) -> None:
    """Put a file's text that is about to be overwritten into the memory's history."""
    if text and is_news(core, memory, text):
        _add_version(core, memory.id, Version(text, now, author, DECLINED))


def past_versions(core: Core, memory_id: str) -> tuple[Version, ...]:
    history = core.store.histories.get(memory_id)
    return history.versions if history else ()


def replaced_texts(core: Core, memory_id: str) -> list[Version]:
    """The texts that a memory really had, oldest first."""
    return [version for version in past_versions(core, memory_id) if version.reason in ("patched", "edited")]


def _add_version(core: Core, memory_id: str, version: Version) -> None:
    core.store.histories.put(History(memory_id, (*past_versions(core, memory_id), version)))
