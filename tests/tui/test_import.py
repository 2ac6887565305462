import os
import shutil
from types import SimpleNamespace

import pytest
from rich.console import Console
from rich.theme import Theme

from brain_tui.tui.overview import discover, discover_at
from brain_tui.tui.screens.path_picker import matches
from brain_tui.tui.verbs import importing
from brain_tui.tui.views import welcome
from tests.helpers import DATA, SAMPLES, posix_only
from tests.sync.checkouts import RULES, claude_folder, diff, git, is_clean, note, repository, write_all
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
BOTH_WAYS = pytest.mark.parametrize("verb", [importing.follow, importing.copy])


def carry_out(verb, brain, found):
    return verb(SimpleNamespace(brain=brain), found).work(lambda *_: None).message


def size_of(brain):
    memories = brain.list("is:any")
    return len(memories), sum(memory.tokens for memory in memories)


@pytest.fixture
def projects(home):
    """Three checkouts that an agent has worked in, of 6 memories each, and one memory of the user's own."""
    write_all(home, {".claude/CLAUDE.md": "- Answer briefly.\n"})
    for name in ("api", "shop", "web"):
        checkout = repository(home / "code" / name, {"CLAUDE.md": f"- It is called {name}.\n- Use tabs.\n"})
        notes = {f"{number}.md": note(f"n{number}", f"Port {number} of {name}.") for number in range(4)}
        write_all(claude_folder(home, checkout), notes)
    return home / "code"


async def test_the_first_run_brings_in_what_it_finds_with_one_key(brain, home):
    shutil.copytree(SAMPLES / "claude-memory" / "projects", home / ".claude" / "projects")
    async with opened(brain) as ui:
        assert "Your agents have 8 memories" in ui.screen
        assert not brain.path.exists()
        await ui.press("enter")
        assert (len(ui.rows), ui.home.panes.item.kind) == (8, "candidate")


async def test_a_synced_folder_follows_a_rejection(brain, home):
    shutil.copytree(SAMPLES / "claude-memory" / "projects", home / ".claude" / "projects")
    (role,) = home.rglob("user_role.md")
    async with opened(brain) as ui:
        await ui.press("I", "ctrl+s")
        await ui.press("/", *"react", "enter", "r")
        await ui.until(lambda: not role.exists())
        await ui.press("u")
        await ui.until(role.exists)


async def test_a_first_run_in_a_checkout_prunes_its_file(brain, tmp_path, monkeypatch):
    monkeypatch.chdir(shop := repository(tmp_path / "shop", {"CLAUDE.md": RULES}))
    async with opened(brain) as ui:
        await ui.press("enter")
        assert is_clean(shop)
        await ui.filter("env")
        await ui.press("x")
        assert diff(shop) == ["-- Commit `.env`"]
        assert "CLAUDE.md" in ui.screen
        await ui.press("u")
        assert is_clean(shop)


async def test_a_first_run_can_take_a_copy_instead(brain, tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path / "shop", {"CLAUDE.md": RULES}))
    async with opened(brain) as ui:
        assert "take a copy instead" in ui.screen
        await ui.press("y")
        assert (len(ui.rows), brain.sync.followed()) == (6, [])


async def test_importing_a_typed_path(brain):
    async with opened(brain) as ui:
        await ui.press("I", *str(DATA / "cleanup-30.jsonl"))
        await ui.until(lambda: "Would import 30 memories" in ui.screen)
        await ui.press("enter")
        assert len(ui.rows) == 30


CHECKOUTS = {
    "imports": {
        "CLAUDE.md": "@docs/plain.md\n@docs/headed.md\n@AGENTS.md\n",
        "AGENTS.md": RULES,
        "docs/plain.md": "No list here.\n\nNor here.\n",
        "docs/headed.md": note("headed", "- One rule\n- Another"),
    },
    "an import from a folder of notes": {
        "CLAUDE.md": "See @.claude/memory/MEMORY.md and @memory-bank/brief.md\n",
        ".claude/memory/MEMORY.md": "- [A](a.md)\n\nDeploy on Tuesdays.\n",
        ".claude/memory/a.md": note("a", "Logs go to Loki."),
        "memory-bank/brief.md": "- A shop\n- For tiles\n",
        "memory-bank/progress.md": "Refunds are done.\n",
    },
    "bad notes": {
        ".claude/memory/MEMORY.md": "- [Good](good.md)\n- [Gone](gone.md) — was useful\n",
        ".claude/memory/good.md": note("good", "Logs go to Loki."),
        ".claude/memory/twin.md": note("good", "Logs go to Loki."),
        ".claude/memory/empty.md": "",
        ".claude/memory/blank.md": "\n\n",
        ".claude/memory/header.md": "---\ntype: project\n---\n",
        ".claude/memory/half.md": "---\nname: half\n",
        ".claude/memory/binary.md": b"\x00\x01\x02\xff" * 9,
    },
    "a passage that is all secret": {"CLAUDE.md": "- Use tabs.\n\nghp_" + "aB3dE6gH9jK2" * 3 + "\n"},
}


@BOTH_WAYS
@pytest.mark.parametrize("files", CHECKOUTS.values(), ids=CHECKOUTS)
def test_what_is_promised_arrives(brain, tmp_path, monkeypatch, verb, files):
    monkeypatch.chdir(shop := repository(tmp_path / "shop", files))
    found = discover(brain)
    assert f"{found.memories} memor" in carry_out(verb, brain, found)
    assert size_of(brain) == (found.memories, found.tokens)
    assert {memory.project for memory in brain.list("is:any")} == {"shop"}
    assert discover(brain).known == found.memories
    assert is_clean(shop)


@BOTH_WAYS
def test_a_linked_file_and_a_worktree_count_once(brain, tmp_path, monkeypatch, verb):
    shop = repository(tmp_path / "shop", {"AGENTS.md": RULES})
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    git(shop, "worktree", "add", tmp_path / "fix")
    monkeypatch.chdir(tmp_path / "fix")
    found = discover(brain)
    carry_out(verb, brain, found)
    assert found.memories == size_of(brain)[0] == 6


@BOTH_WAYS
def test_other_tools_stores_arrive_as_promised(brain, home, verb):
    for sample, place in {
        "claude-memory": ".claude",
        "wicked-brain": ".wicked-brain",
        "ai-brain": ".learnwy/ai",
        "amem": ".amem",
        "basic-memory": "basic-memory",
        "engram": "workspace",
        "mcp-memory": "workspace",
        "skillweave": "workspace",
    }.items():
        shutil.copytree(SAMPLES / sample, home / place, dirs_exist_ok=True)
    write_all(home, {".claude/CLAUDE.md": RULES})
    found = discover(brain)
    assert len(found.others) == 8
    assert f"{found.memories} memories" in carry_out(verb, brain, found)
    assert size_of(brain) == (found.memories, found.tokens)


def test_one_project_is_promised_with_the_own_files_that_come_along(brain, projects):
    for name, promised in (("api", 7), ("web", 6)):
        found = discover_at(brain, projects / name)
        assert found.memories == promised
        assert f": {promised} memories" in carry_out(importing.follow, brain, found)


@posix_only
def test_the_list_gives_each_file_with_its_tokens(brain, projects):
    console = Console(width=44, theme=Theme({"muted": "dim"}))
    with console.capture() as drawn:
        console.print(welcome.stores(discover_at(brain, projects / "api")))
    lines = drawn.get().splitlines()
    assert lines.pop(2).endswith("-code-api/memory        4      16")
    assert lines == [
        "                            memories  tokens",
        "api                                6      24",
        "  CLAUDE.md                        2       8",
        "your own files                     1       4",
        "  ~/.claude/CLAUDE.md              1       4",
    ]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("~", "~/"),
        ("~/wo", "~/workspace/"),
        ("..", "../"),
        ("../workspace/no", "../workspace/notes"),
        ("notes", "notes"),
        ("notes.", "notes.md"),
        ("my", "my files/"),
        ("my ", "my files/"),
        ("my\\ f", "my files/"),
        ("'my files/' ", "my files/a b.md"),
        ("my files/", "my files/a b.md"),
        (".h", ".hidden"),
    ],
)
@posix_only
def test_a_path_completes_as_in_a_shell(home, typed, completed):
    write_all(home / "workspace", dict.fromkeys(["notes/a", "notes.md", "my files/a b.md", ".hidden"], ""))
    assert matches(typed).completed == completed


@pytest.mark.parametrize(
    "typed", ["nothing", "no/such/", "~nobody-at-all/", "a\0b/", "x" * 5_000 + "/", "'", " "]
)
def test_a_path_that_leads_nowhere_is_named(typed):
    found = matches(typed)
    assert not found.every
    assert found.problem


def test_an_unreadable_folder_says_so(home):
    def refuse(folder):
        raise PermissionError(13, "Permission denied")

    assert matches("~/", refuse) == ("~/", [], "~/ cannot be read: Permission denied.")


@posix_only
async def test_tab_completes_and_enter_follows_a_checkout(brain, projects):
    async with opened(brain, (80, 24)) as ui:
        await ui.press("I", *"~/c", "tab", "tab")
        assert all(f"checkout  ~/code/{name}/" in ui.screen for name in ("api", "shop", "web"))
        assert "enter import a copy  ctrl+s sync  tab complete  ctrl+p preview  esc close" in ui.screen
        await ui.press("ctrl+p")
        await ui.until(lambda: "Would import 6 memories" in ui.screen)
        await ui.press("x")
        assert "~/code/x does not exist." in ui.screen
        await ui.press("enter", "tab", "backspace", "down", "down", "tab")
        assert ui.app.screen.search.value == "~/code/shop/"
        await ui.until(lambda: "Following brings 7 memories" in ui.screen)
        await ui.press("enter")
        assert (brain.sync.followed(), size_of(brain)[0]) == (["global", "shop"], 7)


async def test_keys_typed_ahead_complete_and_follow(brain, projects):
    async with opened(brain) as ui:
        await ui.press("I", *"~/c", "tab", "w", "tab", "enter")
        assert brain.sync.followed() == ["global", "web"]


async def test_a_huge_folder_lists_only_its_first_names(brain, home):
    write_all(home / "workspace", {f"big/log {number:04}": "" for number in range(1_000)})
    async with opened(brain) as ui:
        await ui.press("I", "b", "tab", "tab")
        assert ui.app.screen.search.value == f"big{os.sep}log 0"
        assert "and 800 more" in ui.screen


@pytest.mark.parametrize(
    ("key", "followed", "arrived"), [("enter", ["api", "global", "web"], 13), ("ctrl+o", [], 12)]
)
async def test_marked_rows_are_brought_in_at_once(brain, projects, key, followed, arrived):
    async with opened(brain, (80, 24)) as ui:
        await ui.press("I", "space", "escape", "up", "space", "down", "space")
        assert "2 marked" in ui.screen
        assert ui.screen.count("●project") == 2
        await ui.until(lambda: "Following brings 13 memories, with your own files" in ui.screen)
        await ui.press(key)
        assert (brain.sync.followed(), size_of(brain)[0]) == (followed, arrived)
