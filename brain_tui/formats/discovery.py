"""Stores in their usual places."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.formats import reading, registry
from brain_tui.formats.base import Found
from brain_tui.formats.source import Source
from brain_tui.model.errors import BrainError

_AGENT_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md")


def discover(home: Path, cwd: Path) -> list[Found]:
    found: dict[Path, Found] = {}
    with suppress(OSError, ValueError):
        for format, path in _places(home, cwd):
            with suppress(BrainError, OSError, ValueError):
                if path.exists() and (count := _count(format, path)):
                    found.setdefault(path.resolve(), Found(format, path, count, format in registry.SYNCABLE))
    return list(found.values())


def _count(format: str, path: Path) -> int:
    if format in registry.SYNCABLE and (names := registry.folder_format(format).list_files(path)):
        return len(names)
    return sum(len(bundle.records) + len(bundle.contents.runs) for bundle in reading.read(path, format))


def _places(home: Path, cwd: Path) -> Iterator[tuple[str, Path]]:
    def expanded(text: str) -> Path:
        return home / text[2:] if text.startswith("~/") else cwd / text

    def setting(name: str, default: Path) -> Path:
        return expanded(os.environ[name]) if os.environ.get(name) else default

    claude = setting("CLAUDE_CONFIG_DIR", home / ".claude")
    root = next((above for above in (cwd, *cwd.parents) if os.path.lexists(above / ".git")), cwd)
    wicked = home / ".wicked-brain"
    places = {
        "claude-memory": [
            *sorted(claude.glob("projects/*/memory")),
            *map(expanded, _moved_memory(claude, root / ".claude")),
        ],
        "claude-md": [
            claude / "CLAUDE.md",
            *(folder / name for folder in (root, cwd) for name in _AGENT_FILES),
            *(rule for folder in (claude, root / ".claude") for rule in sorted(folder.glob("rules/*.md"))),
        ],
        "wicked-brain": [
            setting("WICKED_BRAIN_PATH", wicked) / "memory",
            wicked / "memory",
            *sorted(wicked.glob("projects/*/memory")),
        ],
        "ai-brain": [home / ".learnwy/ai/memory"],
        "amem": [setting("AMEM_DB", setting("AMEM_DIR", home / ".amem") / "memory.db")],
        "engram": [setting("ENGRAM_DATA_DIR", home / ".engram") / "engram.db", cwd / "engram-export.json"],
        "basic-memory": [setting("BASIC_MEMORY_HOME", home / "basic-memory")],
        "mcp-memory": [setting("MEMORY_FILE_PATH", cwd / "memory.jsonl")],
        "skillweave": [folder / ".context/skillweave-memory.ndjson" for folder in (root, cwd)],
    }
    return ((format, path) for format, paths in places.items() for path in paths)


def _moved_memory(*folders: Path) -> Iterator[str]:
    for file in (folder / name for folder in folders for name in ("settings.json", "settings.local.json")):
        with suppress(BrainError, OSError):
            if isinstance(moved := Source(file).top.get("autoMemoryDirectory"), str) and moved:
                yield moved
