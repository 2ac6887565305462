"""Which files of a checkout are for agents: skills, commands, subagents, settings, and broken links."""

import re
from collections.abc import Iterator
from pathlib import Path

from brain_tui.repository.manifests import structured, table
from brain_tui.repository.naming import real
from brain_tui.repository.trees import Tree

_CLIENTS = r"\.(?:claude|agents|codex|gemini|cursor|github|opencode|cline|devin|windsurf|kiro|roo|kilo)"
_PROCEDURE = re.compile(
    rf"(?:^|/)(?:{_CLIENTS}/(?:skills/(?P<skill>[^/]+)/(?:.*/)?SKILL\.md|(?:commands?|agents?|prompts)/.*\.(?:md|toml))"
    r"|\.clinerules/workflows/[^/]*\.md)$"
)
_TEXT = re.compile(r".*\.(?:md|toml)")
_INSTRUCTIONS = re.compile(
    r"(?:CLAUDE|AGENTS|GEMINI|copilot-instructions)\.md|\.(?:cursor|windsurf|cline)rules"
)
_LOCK = re.compile(r"skills-lock\.json|\.skill-lock\.json")
_ELSEWHERE = re.compile(r"(?:^|/)(?:fixtures?|testdata|templates?|examples?)/")
_FOR_AGENTS = re.compile(
    r"(?i)(?:^|/)(?:\.(?:claude|agents?|codex|gemini|cursor|opencode|cline|clinerules|devin|windsurf|kiro|roo|kilo"
    r"|serena|github/(?:agents|chatmodes|hooks|instructions|prompts|skills))(?:/|$)"
    r"|(?:(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md|copilot-instructions\.md|\.(?:cursor|windsurf)rules"
    r"|\.?mcp\.json|\.claude\.json|opencode\.jsonc?|\.aider\.conf\.yml|\.brain-proofs\.jsonl)$)"
)


def is_for_agents(path: str) -> bool:
    """Whether a client would load or obey a file or folder, also where names have no letter case."""
    return bool(_FOR_AGENTS.search(path))


def in_tree(tree: Tree) -> Iterator[str]:
    """The paths of a project's own procedures. A skill in a lock file or with a licence was installed."""
    installed = {name for path in tree.named(_LOCK) for name in table(tree.parse(path, structured), "skills")}
    for path in tree.named(_TEXT):
        if (found := _PROCEDURE.search(path)) and not _ELSEWHERE.search(path[: found.start() + 1]):
            folder = path.rpartition("/")[0]
            is_licensed = any(tree.has(f"{folder}/LICENSE{ending}") for ending in ("", ".txt", ".md"))
            if not (found["skill"] and (found["skill"] in installed or is_licensed)):
                yield path


def broken_links(top: Path, tree: Tree) -> Iterator[str]:
    """The instruction files that are broken links. One into a submodule or outside may work elsewhere."""
    for name in tree.named(_INSTRUCTIONS):
        if (
            (path := top / name).is_symlink()
            and not path.exists()
            and (target := real(path)).is_relative_to(top)
        ):
            inside = target.relative_to(top).as_posix()
            if not tree.is_in_a_submodule(inside) and (target == path or not tree.has(inside)):
                yield name
