"""Where agents keep what they load. A new tool of a known shape is one row."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from brain_tui.model.bookkeeping import INSTRUCTIONS

When = Literal["start", "demand"]


class KnownPlace(NamedTuple):
    root: str
    """A key of `TOOL_FOLDERS`, or `ANY_FOLDER` or `TOP`."""
    pattern: str
    """A glob below the root. `**` stands for any folders, and a folder of notes ends in `/`."""
    format: str
    clients: tuple[str, ...] = ()
    """The clients that load the store without being asked to."""
    when: When = "start"
    is_per_checkout: bool = False
    """The store lies in a tool's folder, but was made for one checkout."""


ANY_FOLDER, TOP = "any folder of a checkout", "the top of a checkout"
TOOL_FOLDERS = {
    "claude": ("CLAUDE_CONFIG_DIR", "", ".claude"),
    "codex": ("CODEX_HOME", "", ".codex"),
    "gemini": ("GEMINI_CLI_HOME", ".gemini", ".gemini"),
    "cursor": ("", "", ".cursor"),
    "opencode": ("XDG_CONFIG_HOME", "opencode", ".config/opencode"),
    "hermes": ("HERMES_HOME", "memories", ".hermes/memories"),
    "codex-memories": ("CODEX_HOME", "memories", ".codex/memories"),
    "openclaw": ("", "", ".openclaw/workspace"),
    "windsurf": ("", "", ".codeium/windsurf"),
    "copilot": ("", "", ".copilot"),
    "cline": ("", "", "Documents/Cline"),
    "agents": ("", "", ".agents"),
    "serena": ("", "", ".serena"),
    "vscode": ("XDG_CONFIG_HOME", "Code/User", ".config/Code/User"),
    "vscode-mac": ("", "", "Library/Application Support/Code/User"),
    "vscode-windows": ("APPDATA", "Code/User", "AppData/Roaming/Code/User"),
}
"""For each tool's folder: the variable that moves it, its path below that, and its usual path below home."""

NOTES, INDEXED_NOTES, CLAUDE_NOTES = "notes", "indexed-notes", "claude-memory"
_CLAUDE, _CODEX, _GEMINI, _COPILOT = ("claude-code",), ("codex",), ("gemini",), ("copilot",)
UNREAD_NOTES = ".claude/memory"
"""A folder in which people keep copies of their notes, but which no client reads."""
_AGENTS_MD = ("codex", "cursor", "copilot", "opencode")
_COPILOT_MEMORY = "[Gg]it[Hh]ub.copilot-chat/memory-tool/memories/"

PLACES = (
    KnownPlace("claude", "projects/*/memory/", CLAUDE_NOTES, _CLAUDE, "demand", is_per_checkout=True),
    KnownPlace("claude", "CLAUDE.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace("claude", "rules/**/*.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace("claude", "agent-memory/*/", CLAUDE_NOTES, when="demand"),
    KnownPlace("codex", "AGENTS.md", INSTRUCTIONS, _CODEX),
    KnownPlace("codex", "AGENTS.override.md", INSTRUCTIONS, _CODEX),
    KnownPlace("codex-memories", "memory_summary.md", "codex-memory", _CODEX),
    KnownPlace("codex-memories", "MEMORY.md", "codex-memory", _CODEX, "demand"),
    KnownPlace("gemini", "GEMINI.md", INSTRUCTIONS, _GEMINI),
    KnownPlace("gemini", "tmp/*/memory/", INDEXED_NOTES, _GEMINI, "demand", is_per_checkout=True),
    KnownPlace("opencode", "AGENTS.md", INSTRUCTIONS, ("opencode",)),
    KnownPlace("hermes", "MEMORY.md", "hermes", ("hermes",)),
    KnownPlace("hermes", "USER.md", "hermes", ("hermes",)),
    KnownPlace("openclaw", "MEMORY.md", "openclaw", ("openclaw",)),
    KnownPlace("openclaw", "USER.md", "openclaw", ("openclaw",)),
    KnownPlace("openclaw", "memory/*.md", "openclaw", ("openclaw",), "demand"),
    KnownPlace("windsurf", "memories/global_rules.md", INSTRUCTIONS, ("windsurf",)),
    KnownPlace("copilot", "copilot-instructions.md", INSTRUCTIONS, _COPILOT),
    KnownPlace("cline", "Rules/*.md", INSTRUCTIONS, ("cline",)),
    KnownPlace("serena", "memories/global/", NOTES, when="demand"),
    *(
        place
        for editor in ("vscode", "vscode-mac", "vscode-windows")
        for place in (
            KnownPlace(editor, f"globalStorage/{_COPILOT_MEMORY}", NOTES, _COPILOT),
            KnownPlace(editor, f"workspaceStorage/*/{_COPILOT_MEMORY}repo/", NOTES, _COPILOT, "demand", True),
        )
    ),
    KnownPlace(ANY_FOLDER, "CLAUDE.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace(ANY_FOLDER, "CLAUDE.local.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace(ANY_FOLDER, ".claude/CLAUDE.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace(ANY_FOLDER, "AGENTS.md", INSTRUCTIONS, _AGENTS_MD),
    KnownPlace(ANY_FOLDER, "AGENTS.override.md", INSTRUCTIONS, _CODEX),
    KnownPlace(ANY_FOLDER, "AGENTS.local.md", INSTRUCTIONS),
    KnownPlace(ANY_FOLDER, "GEMINI.md", INSTRUCTIONS, _GEMINI),
    KnownPlace(ANY_FOLDER, "GEMINI.local.md", INSTRUCTIONS),
    KnownPlace(ANY_FOLDER, ".gemini/GEMINI.md", INSTRUCTIONS, _GEMINI),
    KnownPlace(ANY_FOLDER, ".claude/rules/**/*.md", INSTRUCTIONS, _CLAUDE),
    KnownPlace(ANY_FOLDER, f"{UNREAD_NOTES}/", CLAUDE_NOTES, when="demand"),
    KnownPlace(ANY_FOLDER, ".claude/agent-memory/*/", CLAUDE_NOTES, when="demand"),
    KnownPlace(ANY_FOLDER, ".claude/agent-memory-local/*/", CLAUDE_NOTES, when="demand"),
    KnownPlace(ANY_FOLDER, ".cursor/rules/**/*.mdc", INSTRUCTIONS, ("cursor",)),
    KnownPlace(ANY_FOLDER, ".cursor/rules/**/*.md", INSTRUCTIONS, ("cursor",)),
    KnownPlace(ANY_FOLDER, ".cursorrules", INSTRUCTIONS, ("cursor",)),
    KnownPlace(ANY_FOLDER, ".github/copilot-instructions.md", INSTRUCTIONS, _COPILOT),
    KnownPlace(ANY_FOLDER, ".github/instructions/**/*.instructions.md", INSTRUCTIONS, _COPILOT),
    KnownPlace(ANY_FOLDER, ".kiro/steering/**/*.md", INSTRUCTIONS, ("kiro",)),
    KnownPlace(ANY_FOLDER, ".roo/rules/**/*.md", INSTRUCTIONS, ("roo",)),
    KnownPlace(ANY_FOLDER, ".devin/rules/*.md", INSTRUCTIONS, ("windsurf",)),
    KnownPlace(ANY_FOLDER, ".windsurf/rules/*.md", INSTRUCTIONS, ("windsurf",)),
    KnownPlace(ANY_FOLDER, ".windsurfrules", INSTRUCTIONS, ("windsurf",)),
    KnownPlace(ANY_FOLDER, ".clinerules", INSTRUCTIONS, ("cline",)),
    KnownPlace(ANY_FOLDER, ".clinerules/*.md", INSTRUCTIONS, ("cline",)),
    KnownPlace(ANY_FOLDER, ".clinerules/*.txt", INSTRUCTIONS, ("cline",)),
    KnownPlace(ANY_FOLDER, ".serena/memories/", NOTES, when="demand"),
    KnownPlace(TOP, "memory-bank/", NOTES, ("cline",)),
)

_PROCEDURES = (
    ("claude", "skills", (*_CLAUDE, "cursor", "copilot", "opencode")),
    ("claude", "commands agents", _CLAUDE),
    ("agents", "skills", (*_CODEX, *_GEMINI, "cursor", "copilot")),
    ("gemini", "skills agents", _GEMINI),
    ("cursor", "skills commands agents", ("cursor",)),
    ("github", "skills prompts agents", _COPILOT),
    ("opencode", "skills commands agents", ("opencode",)),
    *((name, "skills", (name,)) for name in ("cline", "windsurf", "kiro", "roo")),
)
PROCEDURES = tuple(
    KnownPlace(root, f"{folder}{kind}/", "skills" if kind == "skills" else "procedures", clients, "demand")
    for tool, kinds, clients in _PROCEDURES
    for kind in kinds.split()
    for root, folder in ((TOP, f".{tool}/"), (tool, ""))
    if root in (TOP, "claude", "agents", "gemini", "cursor", "opencode")
)
"""The folders of skills, commands and subagents. They are followed, but neither imported nor compared."""
LOADING_CLIENTS = tuple(dict.fromkeys(client for place in PLACES for client in place.clients))


def below_home(text: str, home: Path) -> Path:
    return home / text[2:] if text.startswith("~/") else Path(text)


def tool_folder(name: str, home: Path | None = None) -> Path:
    variable, below, usual = TOOL_FOLDERS[name]
    home, moved = home or Path.home(), os.environ.get(variable)
    return below_home(moved, home).absolute() / below if moved else home / usual


def hooks_file(client: str) -> Path:
    """Where one of the clients that `connect` knows keeps the user's hooks."""
    is_apart = client in ("codex", "cursor")
    return tool_folder(client.removesuffix("-code")) / ("hooks.json" if is_apart else "settings.json")


def has_our_hooks(client: str) -> bool:
    with suppress(OSError, KeyError):
        words = rf"hook\W+start\W+--client\W+{client}"  # In one line, or as a list of arguments.
        return re.search(words.encode(), hooks_file(client).read_bytes()) is not None
    return False
