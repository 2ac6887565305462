"""One module for each tool's files, ours included. Each loads when it is first named."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain_tui.sources.tools import (
        ai_brain,
        ai_brain_dump,
        amem,
        amem_json,
        amem_markdown,
        amem_mirror,
        backup,
        basic_memory,
        bikky,
        claude_memory,
        engram,
        json_lines,
        mcp_memory,
        mem0,
        our_markdown,
        plain_notes,
        plain_text,
        skillweave,
        spreadsheet,
        wicked_brain,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
