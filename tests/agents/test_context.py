"""What each client starts with, and a briefing that adds only what it lacks."""

import json
from pathlib import Path, PurePosixPath

import pytest

from brain_tui import InvalidInput, NotFound
from brain_tui.sources.owners import slug_of
from tests.sync.checkouts import claude_folder, note, one, repository, write_all

FILES = """
    .claude/CLAUDE.md .claude/rules/deep/u.md .codex/AGENTS.md .gemini/GEMINI.md
    code/CLAUDE.md code/AGENTS.md code/shop/CLAUDE.md code/shop/docs/more.md code/shop/AGENTS.md
    code/shop/GEMINI.md code/shop/src/CLAUDE.md code/shop/src/AGENTS.md code/shop/.claude/rules/scoped.md
    code/shop/.cursor/rules/always.mdc code/shop/.cursor/rules/picked.mdc
"""
HEADS = {
    "code/shop/CLAUDE.md": "See @docs/more.md\n\n",
    "code/shop/.claude/rules/scoped.md": "---\npaths:\n  - src/**\n---\n",
    "code/shop/.cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n",
}


@pytest.fixture
def shop(home, monkeypatch):
    write_all(home, {name: f"{HEADS.get(name, '')}- The rule of {name} holds.\n" for name in FILES.split()})
    monkeypatch.chdir(folder := repository(home / "code/shop", {}))
    return folder


def names(brain, client, when="start"):
    files = brain.context(client=client).files
    return " ".join(Path(one.path).relative_to(Path.home()).as_posix() for one in files if one.when == when)


@pytest.mark.parametrize(
    ("client", "start", "demand"),
    [
        (
            "claude-code",
            ".claude/CLAUDE.md .claude/rules/deep/u.md code/CLAUDE.md "
            "code/shop/CLAUDE.md code/shop/docs/more.md",
            "code/shop/.claude/rules/scoped.md code/shop/src/CLAUDE.md",
        ),
        ("codex", ".codex/AGENTS.md code/shop/AGENTS.md", "code/shop/src/AGENTS.md"),
        ("gemini", ".gemini/GEMINI.md code/shop/GEMINI.md", ""),
        (
            "cursor",
            "code/shop/AGENTS.md code/shop/.cursor/rules/always.mdc code/shop/CLAUDE.md",
            "code/shop/.cursor/rules/picked.mdc code/shop/src/AGENTS.md",
        ),
    ],
)
def test_each_client_has_its_own_files(brain, shop, client, start, demand):
    assert (names(brain, client), names(brain, client, "demand")) == (start, demand)


def test_claude_code_takes_agents_md_only_without_a_claude_md(brain, home, shop):
    (shop / "CLAUDE.md").unlink()
    assert "AGENTS.md" not in names(brain, "claude-code")
    assert str(home / "code/CLAUDE.md") in [str(found.path) for found in brain.discover()]
    (home / "code/CLAUDE.md").unlink()
    assert names(brain, "claude-code").endswith("code/AGENTS.md code/shop/AGENTS.md")


def test_settings_and_overrides_change_what_is_loaded(brain, home, shop):
    write_all(
        shop,
        {
            "AGENTS.override.md": "- Mine.",
            ".gemini/settings.json": '// Ours\n{"context": {"fileName": "AGENTS.md"}}',
        },
    )
    assert names(brain, "codex") == ".codex/AGENTS.md code/shop/AGENTS.override.md"
    assert names(brain, "gemini") == ".gemini/GEMINI.md code/shop/AGENTS.md code/shop/GEMINI.md"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- a\n" * 200, None),
        ("- a\n" * 201, 201),
        ("---\na: b\n---\n\n<!-- one\ntwo -->\n" + "- a\n" * 201, 207),
        (("日" * 99 + "\n") * 190, None),
        (("😀" * 99 + "\n") * 190, 126),
    ],
    ids=["200 lines", "201 lines", "header and comment", "characters", "UTF-16 units"],
)
def test_memory_md_is_cut_where_claude_code_cuts_it(brain, home, shop, text, line):
    write_all(claude_folder(home, shop), {"MEMORY.md": text})
    assert [one.cut_from_line for one in brain.context().files if one.path.endswith("MEMORY.md")] == [line]


def test_codex_cuts_the_projects_files_at_32_kib(brain, shop):
    (shop / "AGENTS.md").write_text(("x" * 99 + "\n") * 499)
    file = brain.context(client="codex").files[1]
    assert (file.cut_from_line, file.tokens) == (328, 8_192)


def test_a_long_path_is_named_as_claude_code_names_it():
    assert slug_of(PurePosixPath("/" + "a" * 200)) == "-" + "a" * 199 + "-b6ymvl"


def test_the_total_has_the_briefing_once_the_client_is_connected(brain, cli, shop):
    found = cli("context", "--client", "codex", "--json").json
    assert list(found["files"][0]) == ["path", "when", "tokens", "cut_from_line", "listed", "sections"]
    assert found["tokens"] == sum(one["tokens"] for one in found["files"] if one["when"] == "start")
    cli("connect", "codex", "--yes")
    said = cli("context", "--client", "codex").out
    assert "The briefing" in said and f"about {found['tokens'] + found['briefing_tokens']} tokens" in said


def test_an_unknown_client_or_project_is_named(brain):
    with pytest.raises(InvalidInput, match="Use one of: claude-code, codex"):
        brain.context(client="clod")
    with pytest.raises(NotFound, match="no project 'nope'"):
        brain.context("nope")


def briefed(brain, client):
    return [memory.content for memory in brain.briefing("shop", client=client).memories]


def test_the_briefing_has_nothing_that_is_loaded_and_other_clients_rules_once_approved(brain, shop):
    brain.remember("The rule of code/shop/CLAUDE.md holds.")
    brain.sync.follow(shop)
    assert briefed(brain, "claude-code") == []
    brain.approve(query="status:candidate,reviewed")
    given = " ".join(briefed(brain, "claude-code"))
    assert "shop/AGENTS.md" in given and ".gemini/GEMINI.md" in given
    assert "CLAUDE.md" not in given and ".claude/" not in given
    assert brain.acting(agent="claude-code").reminder("What is the rule of docs more?").count("more.md") == 0


def test_topic_files_count_as_not_loaded_and_those_past_the_cut_come_first(brain, home, shop):
    index = "- [a](a.md)\n- [b](b.md)\n" + "\n" * 200 + "- [c](c.md)\n\nBuilds take ten minutes.\n"
    texts = {"a": "Carts expire.", "b": "Logs rotate.", "c": "Tax is due."}
    write_all(claude_folder(home, shop), {"MEMORY.md": index} | {f"{n}.md": note(n, texts[n]) for n in texts})
    brain.sync.follow(shop)
    brain.approve(one(brain, "Logs").id)
    given = briefed(brain, "claude-code")
    assert set(given) == {*texts.values(), "Builds take ten minutes."} and given[-1] == "Carts expire."


def test_pruning_says_what_each_session_is_spared(brain, shop):
    brain.sync.follow(shop)
    before = brain.context().tokens
    result = brain.forget(one(brain, "rule of code/shop/CLAUDE.md").id)
    assert result.message.endswith(f"each session is spared {result.spared} tokens")
    assert abs(before - brain.context().tokens - result.spared) <= 1
    assert "spared" not in brain.forget(one(brain, "src/CLAUDE.md").id).message


def test_notes_in_the_checkout_are_loaded_on_demand_once_claude_code_is_pointed_at_them(brain, shop):
    write_all(shop / ".claude/memory", {"MEMORY.md": "- [a](a.md)\n", "a.md": note("a", "Carts expire.")})
    assert "memory/" not in names(brain, "claude-code") + names(brain, "claude-code", "demand")
    moved = json.dumps({"autoMemoryDirectory": str(shop / ".claude/memory")})
    write_all(shop, {".claude/settings.local.json": moved})
    assert names(brain, "claude-code").endswith("memory/MEMORY.md")
    assert "memory/a.md" in names(brain, "claude-code", "demand")
