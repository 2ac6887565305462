"""Folders of skills, commands and subagents. Each file is one memory, with its description as its title."""

from pathlib import PurePath

from brain_tui.markdown import frontmatter
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.sources import files
from brain_tui.sources.folders import Header, NoteFolder
from brain_tui.sources.mapping import adapt
from brain_tui.sources.units import Unit


class Procedures(NoteFolder):
    name = "procedures"

    def is_memory(self, name: str) -> bool:
        return files.is_markdown(name) and PurePath(name).name.lower() != "readme.md"

    def record(self, note: frontmatter.Parsed, key: str, where: str) -> Unit:
        path, about = PurePath(where), " ".join(str(note.values.get("description") or "").split())
        name = path.parent.name if path.name == "SKILL.md" else path.stem
        given = {"content": note.body if note.body.strip() else about, "type": "pattern", "tier": "semantic"}
        return adapt(key, where, given | {"title": f"{name}: {about}".rstrip(": ")[:200]}, note.values)

    def header_of(self, memory: Memory) -> Header:
        return {}

    def compose(self, memory: Memory) -> str:
        raise InvalidInput("A memory cannot be added to a folder of skills, commands or subagents.")


class Skills(Procedures):
    """A folder of skills. Only each SKILL.md is a memory; those below `synced` are managed copies."""

    name = "skills"

    def is_memory(self, name: str) -> bool:
        return name.partition("/")[2] == "SKILL.md"


FOLDER = Procedures()
SKILLS = Skills()
