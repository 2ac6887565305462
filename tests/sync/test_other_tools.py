"""Faults that users of other memory tools have reported, each on a small invented store."""

import pytest

from tests.helpers import texts
from tests.sync.checkouts import claude_folder, note, one, repository, write_all


def test_a_prohibition_reaches_the_agent_with_its_heading_or_lead_in(brain, tmp_path):
    rules = "## Never\n\n- Commit `.env`\n\n## Git\n\nDo NOT do any of these:\n\n1. Rewrite a pushed tag\n"
    brain.import_(repository(tmp_path / "shop", {"CLAUDE.md": rules}), approve=True)
    lines = brain.briefing("shop").text.splitlines()
    assert [line for line in lines if ".env" in line and "Never" in line]
    assert [line for line in lines if "pushed tag" in line and "Do NOT" in line]
    assert {memory.type for memory in brain.list()} == {"correction"}


def test_paragraphs_commands_and_tables_arrive(brain, tmp_path):
    parts = ["Open a pull request.", "```sh\nmake check\n```", "| Job | Port |\n|---|---|\n| mail | 7025 |"]
    brain.import_(repository(tmp_path / "shop", {"CLAUDE.md": "\n\n".join([*parts, "- Use uv."])}))
    arrived = "\n".join(texts(brain.list()))
    assert [part for part in (*parts, "Use uv.") if part not in arrived] == []


def test_the_prose_beside_observations_arrives(brain, tmp_path):
    text = (
        "---\ntitle: Backups\ntype: note\npermalink: ops/backups\n---\n\n# Backups\n\n"
        "A backup locks the ledger while it runs.\n\n## Observations\n\n- [fact] It takes an hour #ops\n"
    )
    brain.import_(write_all(tmp_path / "notes", {"backups.md": text}))
    assert len(brain.list("ledger")) == len(brain.list("hour")) == 1


def test_the_memory_file_of_hermes(brain, home):
    files = {"MEMORY.md": "The scanner is slow.\n§\nBackups run at night.\n", "USER.md": "Likes tea.\n"}
    brain.import_(write_all(home / ".hermes" / "memories", files))
    assert sorted(texts(brain.list())) == ["Backups run at night.", "Likes tea.", "The scanner is slow."]


def test_the_memory_file_of_codex(brain, home):
    def group(name, tool):
        return (
            f"# Task Group: {name}\n\nscope: builds\napplies_to: cwd=/code/{name}; reuse_rule=here\n\n"
            "## Task 1: Build\n\n### rollout_summary_files\n\n- rollout_summaries/a.md\n\n"
            f"### keywords\n\n- build, cache\n\n## Reusable knowledge\n\n- Use {tool} for packages.\n\n"
        )

    files = {
        "MEMORY.md": group("shop", "pnpm") + group("blog", "npm"),
        "memory_summary.md": "v1\n\n## User preferences\n\n- Prefers small commits.\n",
    }
    brain.import_(write_all(home / ".codex" / "memories", files))
    assert {memory.content: memory.project for memory in brain.list()} == {
        "Use pnpm for packages.": "shop",
        "Use npm for packages.": "blog",
        "Prefers small commits.": None,
    }
    assert "conflict" not in {item.kind for item in brain.review()}


def test_the_memory_files_of_openclaw(brain, tmp_path):
    files = {
        "MEMORY.md": "- The user cycles to work.\n",
        "USER.md": "- Speaks Czech\n",
        "memory/2031-01-05.md": "# 2031-01-05\n\n- The boiler was serviced.\n",
    }
    brain.import_(write_all(tmp_path / "agent", files))
    assert len(brain.list()) == 3


def test_the_memories_of_a_worktree_join_its_project(brain, home, tmp_path):
    worktree = repository(tmp_path / "shop", {"a": ""}) / ".claude" / "worktrees" / "fix-login"
    files = {"MEMORY.md": "- [Auth](auth.md) — auth\n", "auth.md": note("auth", "Cookies are signed.")}
    write_all(claude_folder(home, worktree), files)
    assert not brain.import_(home / ".claude" / "projects").warnings
    assert one(brain, "Cookies").project == "shop"


@pytest.mark.parametrize(
    "name",
    [
        ".serena/memories/git/commits.md",
        ".cursor/rules/style.mdc",
        ".cursorrules",
        ".github/copilot-instructions.md",
        "memory-bank/activeContext.md",
        ".clinerules/rules.md",
        ".windsurfrules",
        "CLAUDE.local.md",
    ],
)
@pytest.mark.parametrize("is_named", [False, True])
def test_a_store_is_found_in_its_checkout_and_by_its_name(brain, tmp_path, name, is_named):
    shop = repository(tmp_path / "shop", {name: "Write dates in ISO form.\n"})
    brain.import_(shop / name if is_named else shop)
    assert [(m.content, m.project) for m in brain.list()] == [("Write dates in ISO form.", "shop")]


def test_a_line_that_gemini_added_can_be_pruned(cli, home):
    kept = "## Gemini Added Memories\n- The user prefers yarn.\n"
    path = (
        write_all(home, {".gemini/GEMINI.md": kept + "- The bucket is named tiles.\n"}) / ".gemini/GEMINI.md"
    )
    assert cli("sync", "add", path).code == cli("import", path).code == 0
    assert "GEMINI.md" in cli("forget", "--containing", "tiles", "--yes").out
    assert path.read_text() == kept


def test_importing_again_retires_what_was_deleted(brain, tmp_path):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": "- The API is on port 7010.\n- Deploy on Fridays.\n"})
    brain.import_(shop)
    brain.import_(write_all(shop, {"CLAUDE.md": "- The API is on port 7020.\n"}))
    assert texts(brain.list()) == ["The API is on port 7020."]
    assert [item.kind for item in brain.review()] == ["candidate"]


def test_a_scan_syncs_first(brain, tmp_path):
    files = {"MEMORY.md": "- [Port](port.md) — port\n", "port.md": note("port", "The API is on port 7010.")}
    brain.sync.add(folder := write_all(tmp_path / "memory", files), project="shop")
    write_all(folder, {"port.md": note("port", "The API is on port 7020 now.")})
    brain.scan()
    assert texts(brain.list()) == ["The API is on port 7020 now."]


@pytest.mark.parametrize(("lines", "is_cut"), [(12, False), (24, True)])
def test_the_cap_of_an_index_counts_characters(brain, tmp_path, lines, is_cut):
    files = {"MEMORY.md": f"- [A](a.md) — {'шрифт ' * 250}\n" * lines, "a.md": note("a", "Fonts are local.")}
    warnings = brain.import_(write_all(tmp_path / "memory", files), project="shop").warnings
    assert any("loads only" in warning for warning in warnings) == is_cut
