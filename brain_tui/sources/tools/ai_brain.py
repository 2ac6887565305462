"""AI Brain: folders of `**Key**: value` files, with sessions and identities."""

import re
from collections.abc import Mapping
from pathlib import Path

from brain_tui.model import fields as valid
from brain_tui.model.encoding import decode
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory, Version
from brain_tui.model.records import Identity, Session
from brain_tui.model.times import iso
from brain_tui.sources import files
from brain_tui.sources.folders import read_each
from brain_tui.sources.mapping import Raw, adapt, ended_session, session_id, skipping
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Contents, Unit

NAME = "ai-brain"
_PLACES = {
    "fact": "semantic/facts/fact",
    "preference": "semantic/preferences/pref",
    "pattern": "procedural/patterns/pattern",
}
_CATEGORIES = {"preference": "preference", "pattern": "pattern", "correction": "pattern"}
_IDENTITIES = {"ai": "identity/AI.md", "user": "identity/user.md"}
_SESSIONS = "episodic/sessions"
_CONFIDENCE = {"high": 0.9, "medium": 0.6, "low": 0.3}
_NO_SUMMARY = "No summary provided."
_NO_PROJECT = "general"
_CONTENT = re.compile(r"\s*\*\*Content\*\*: ?", re.IGNORECASE)
_PAIR = re.compile(r"^\*\*([\w ]+)\*\*:[ \t]*(.*)$", re.MULTILINE)


def recognises(source: Source) -> bool:
    if not source.is_folder:
        return bool(_CONTENT.match(source.text))
    folders = [_SESSIONS, *(place.rpartition("/")[0] for place in _PLACES.values())]
    return any((source.path / name).is_dir() for name in folders)


def read(source: Source) -> Bundle:
    bundle = source.bundle(NAME)
    folder = source.path if source.is_folder else source.path.parent
    resolved = folder.resolve()
    names = [source.path.name]
    if source.is_folder:
        names = [name for name, _ in files.files_below(folder) if files.is_markdown(name)]
        _add_history(bundle, folder, names)
        names = [name for name in names if name.startswith(("semantic/", "procedural/"))] or [
            name for name in names if "/" not in name
        ]
    read_each(
        bundle, folder, names, lambda _, name, data: _record(data, f"{resolved}/{name}", str(folder / name))
    )
    return bundle


def _pairs(text: str) -> Raw:
    return Raw({key.lower(): value.strip() for key, value in _PAIR.findall(text)})


def _record(data: bytes, key: str, where: str) -> Unit:
    text = decode(data).text.replace("\r\n", "\n")
    start = found.end() if (found := _CONTENT.match(text)) else 0
    # The text may hold bold keys of its own, so it runs to the last Category line.
    keys = list(_PAIR.finditer(text, start + 1))
    ends = [pair.start() for pair in keys if pair[1].lower() == "category"]
    end = ends[-1] if ends else keys[0].start() if keys and start else len(text)
    raw = _pairs(text[end:])
    given = raw.fields("tags", "project", "frequency", "created", type="category", reinforced="accessed")
    given["confidence"] = _CONFIDENCE.get(raw.word("confidence"), raw.get("confidence"))
    given |= {"content": text[start:end], "session": session_id(NAME, raw.take("session"))}
    raw.take("confidence")
    return adapt(key, where, given, raw.rest)


def _add_history(bundle: Bundle, folder: Path, names: list[str]) -> None:
    identities = {place.lower(): who for who, place in _IDENTITIES.items()}
    for name in names:
        with skipping(bundle, str(folder / name)):
            if name.startswith(_SESSIONS):
                top, _, summary = Source(folder / name).text.partition("\n## Summary")
                bundle.contents.sessions.append(session(Path(name).stem, _pairs(top), summary))
            elif (who := identities.get(name.lower())) and (
                text := valid.prose(Source(folder / name).text, who)
            ):
                version = Version(text, files.modified((folder / name).stat()), NAME)
                bundle.contents.identities.append(Identity(who, (version,)))
    if (active := folder / "index" / "active-session.json").is_file():
        with skipping(bundle, str(active)):
            raw = Source(active).top
            bundle.contents.sessions.append(session(raw.get("id"), raw, raw.get("summary")))


def session(given_id: object, raw: Raw, summary: object) -> Session:
    facts = raw.fields(
        "started", "ended", "project", created="memories created", recalled="memories recalled"
    )
    facts["summary"] = None if str(summary).strip() == _NO_SUMMARY else summary
    if facts.get("project") == _NO_PROJECT:
        del facts["project"]
    return ended_session(NAME, given_id, facts)


def render(contents: Contents) -> dict[str, bytes]:
    names = {one.id: f"session-{one.started:%Y%m%d}-{digest(one.id)[:6]}" for one in contents.sessions}
    texts = {_IDENTITIES[one.id]: one.text for one in contents.identities if one.text}
    texts |= {
        f"{_SESSIONS}/{names[one.id]}.md": _session_text(one, names[one.id]) for one in contents.sessions
    }
    for memory in (memory for memory in contents.memories if memory.in_use):
        category = _CATEGORIES.get(memory.type, "fact")
        mark = digest(memory.id)
        while (name := f"{_PLACES[category]}-{mark[:8]}.md") in texts:
            mark = digest(mark)
        texts[name] = _memory_text(memory, category, names.get(memory.session or ""))
    return {name: text.encode() for name, text in texts.items()}


def _bold(values: Mapping[str, object]) -> str:
    return "".join(f"**{key}**: {value}\n" for key, value in values.items() if value not in (None, ""))


def _memory_text(memory: Memory, category: str, session_name: str | None) -> str:
    level = min(_CONFIDENCE, key=lambda word: abs(_CONFIDENCE[word] - memory.confidence))
    return _bold(
        {
            # The tool reads back only the first line.
            "Content": " ".join(line.strip() for line in memory.content.split("\n") if line.strip()),
            "Category": category,
            "Scope": "long-term",
            "Confidence": level,
            "Source": "explicit" if memory.protected else "inferred",
            "Created": iso(memory.created),
            "Accessed": iso(memory.recalled or memory.reinforced or memory.created),
            "Frequency": memory.frequency,
            "Tags": ", ".join(memory.tags),
            "Project": memory.project,
            "Session": session_name,
        }
    )


def _session_text(one: Session, name: str) -> str:
    facts = {
        "Started": iso(one.started),
        "Ended": iso(one.ended or one.active or one.started),
        "Project": one.project or _NO_PROJECT,
        "Memories Created": one.created,
        "Memories Recalled": one.recalled,
    }
    return f"# Session: {name}\n\n{_bold(facts)}\n## Summary\n{one.summary or _NO_SUMMARY}\n"
