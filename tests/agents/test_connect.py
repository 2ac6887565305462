import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_tui import Brain
from brain_tui.agents.connect import changes, json_edit
from brain_tui.agents.connect.entries import files_of
from brain_tui.agents.connect.launch import Launch, is_our_hook
from brain_tui.cli.invocation import Invocation
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.sources.known_places import has_our_hooks
from tests.helpers import posix_only

THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "say héllo"}]}
THEIRS = {
    "mcpServers": {"github": {"command": "gh-mcp", "env": {"TOKEN": "hunter2"}}},
    "hooks": {"SessionStart": [THEIR_HOOK]},
    "env": {"API_KEY": "hunter2"},
}
LAYOUTS = {
    "spaces": json.dumps(THEIRS, indent=4) + "\n",
    "one line": json.dumps(THEIRS, ensure_ascii=False, separators=(",", ":")),
    "windows": "\ufeff" + json.dumps(THEIRS, indent="\t").replace("\n", "\r\n") + "\r\n",
}
CODEX = '# Mine.\nmodel = "o9"\n\n[mcp_servers.github.env]\nTOKEN = "hunter2"  # work\n\n[tui]\nbell = true\n'
GEMINI = ".gemini/settings.json"


@pytest.fixture
def connect(cli, monkeypatch):
    monkeypatch.delenv("BRAIN_PATH")
    return lambda *arguments: cli("connect", *arguments, "--yes")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def files(home):
    return {
        path.relative_to(home).as_posix(): path.read_bytes() for path in home.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("client", CLIENTS)
def test_connecting_twice_adds_once_and_removing_leaves_no_file(connect, home, client):
    assert connect(client).code == 0
    first = files(home)
    assert "already connected" in connect(client).out
    assert files(home) == first
    assert b"".join(first.values()).count(b"--client") == 3 and has_our_hooks(client)
    assert connect(client, "--remove").code == 0
    assert files(home) == {}
    assert "not connected" in connect(client, "--remove").out


def test_each_client_gets_its_own_shape(connect, home):
    for client in CLIENTS:
        connect(client)
    found = {name: json.loads(data) for name, data in files(home).items() if name.endswith(".json")}
    server = found[".claude.json"]["mcpServers"]["brain"]
    assert Path(server["command"]).is_absolute() and Path(server["command"]).is_file()
    assert server["args"] == ["mcp"]
    codex = tomllib.loads((home / ".codex/config.toml").read_text())
    assert codex == {"mcp_servers": {"brain": server}, "mcp_optional_startup_grace_ms": 8_000}
    assert list(found[".claude/settings.json"]["hooks"]) == ["SessionStart", "UserPromptSubmit", "SessionEnd"]
    assert found[".codex/hooks.json"]["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert found[GEMINI]["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 5_000
    assert found[".cursor/hooks.json"]["version"] == 1
    assert list(found[".cursor/hooks.json"]["hooks"]["beforeSubmitPrompt"][0]) == ["command"]
    assert found[".cursor/mcp.json"]["mcpServers"]["brain"]["env"] == {
        "CLAUDE_PROJECT_DIR": "${workspaceFolder}"
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_settings_are_kept_and_never_printed(connect, home, layout):
    path = write(home / GEMINI, LAYOUTS[layout])
    result = connect("gemini")
    assert '+    "brain": {' in result.out and "hunter2" not in result.out + result.err
    assert files(home)[GEMINI + ".brain-tui.bak"] == LAYOUTS[layout].encode()
    settings = json.loads(path.read_bytes())
    assert settings["env"] == THEIRS["env"] and list(settings["mcpServers"]) == ["github", "brain"]
    assert settings["hooks"]["SessionStart"][0] == THEIR_HOOK and len(settings["hooks"]["SessionStart"]) == 2
    if layout == "windows":
        data = path.read_bytes()
        assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\n") == data.count(b"\r\n")
    connect("gemini", "--remove")
    assert files(home) == {GEMINI: LAYOUTS[layout].encode()}


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        *(
            ("gemini", GEMINI, text)
            for text in ("", "{ }", '{"hooks": {"SessionEnd": []}, "mcpServers": {}}')
        ),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": [{"command": "x"}]}}'),
        *(
            ("codex", ".codex/config.toml", text)
            for text in (
                *("", CODEX, "\ufeff" + CODEX.replace("\n", "\r\n"), 'model = "o9"', "[mcp_servers]\n"),
                *('mcp_servers = { a = { command = "a" } }\n', 'mcp_servers.a.command = "a"\n'),
            )
        ),
    ],
)
def test_remove_restores_the_bytes_even_after_a_reconnect(connect, home, client, name, text, monkeypatch):
    path = write(home / name, text)
    assert connect(client).code == 0
    monkeypatch.setenv("BRAIN_CONFIG", str(home / "brain.toml"))
    assert connect(client, "--brain", home / "second").code == 0
    assert b"second" in path.read_bytes()
    assert "already connected" in connect(client, "--brain", home / "second").out
    assert connect(client, "--remove").code == 0
    assert files(home) == {name: text.encode()}


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [*(("gemini", GEMINI, text) for text in LAYOUTS.values()), ("codex", ".codex/config.toml", CODEX)],
)
def test_remove_keeps_what_changed_in_between(connect, home, client, name, text):
    path = write(home / name, text)
    connect(client)
    later = "\n# Added later.\n[profiles.x]\nfast = true\n" if client == "codex" else ""
    path.write_bytes(path.read_bytes().replace(b"hunter2", b"rotated") + later.encode())
    connect(client, "--remove")
    assert path.read_bytes() == (text.replace("hunter2", "rotated") + later).encode()


def test_what_the_user_added_to_our_entries_stays(connect, home):
    ours = {"command": "brain", "args": ["mcp"], "env": {"KEY": "hunter2"}, "trust": True}
    mixed = [{"command": "brain hook start", "timeout": 1}, {"command": "brain hook start && say hi"}]
    settings = {"mcpServers": {"brain": ours}, "hooks": {"SessionStart": [{"hooks": mixed}]}}
    path = write(home / GEMINI, json.dumps(settings))
    assert "hunter2" not in connect("gemini").out
    settings = json.loads(path.read_text())
    assert settings["mcpServers"]["brain"] | {"command": "brain"} == ours
    assert settings["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] == 1
    connect("gemini", "--remove")
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": mixed[1:]}]}}


@pytest.mark.parametrize(
    ("client", "name", "text", "cause"),
    [
        ("claude-code", ".claude/settings.json", '{"env": "hunter2",}', "line 1"),
        ("claude-code", ".claude/settings.json", "[]", "not hold an object"),
        ("claude-code", ".claude/settings.json", '{"hooks": {"SessionEnd": {}}}', "SessionEnd is not a list"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": null}', "mcpServers is not an object"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {"brain": {"command": "npx"}}}', "another MCP server"),
        ("codex", ".codex/config.toml", "key = hunter2", "line 1"),
    ],
)
def test_unusable_settings_stop_every_change(connect, home, client, name, text, cause):
    path = write(home / name, text)
    result = connect(client)
    assert result.code == 1 and str(path) in result.err and cause in result.err
    assert "hunter2" not in result.err
    assert files(home) == {name: text.encode()}


def test_a_failed_write_takes_back_the_others(connect, home, monkeypatch):
    write(home / ".claude.json", "{}")
    real_write = changes._write

    def full_disk(path, data):
        if path.name == "settings.json":
            raise OSError(28, "No space left on device")
        real_write(path, data)

    monkeypatch.setattr(changes, "_write", full_disk)
    assert "No space left on device. No file was changed." in connect("claude-code").err
    assert files(home) == {".claude.json": b"{}"}


def test_nothing_is_written_unasked(cli, home):
    refused = cli("connect", "codex")
    assert refused.code == 1 and "+[mcp_servers.brain]" in refused.out and "--yes" in refused.err
    planned = cli("connect", "codex", "--dry-run", "--json").json
    assert [(Path(file["path"]).name, file["action"]) for file in planned["files"]] == [
        ("config.toml", "create"),
        ("hooks.json", "create"),
    ]
    assert files(home) == {}


def test_a_change_made_while_the_question_is_open_survives(cli, home, monkeypatch):
    monkeypatch.setattr(Invocation, "confirm", lambda *_: write(home / GEMINI, '{"theme": "dark"}'))
    cli("connect", "gemini")
    assert list(json.loads((home / GEMINI).read_text())) == ["theme", "mcpServers", "hooks"]


def test_moved_settings_folders_are_honoured(connect, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "a"))
    monkeypatch.setenv("CODEX_HOME", str(home / "b"))
    connect("claude-code")
    connect("codex")
    assert set(files(home)) == {"a/.claude.json", "a/settings.json", "b/config.toml", "b/hooks.json"}


@posix_only
def test_a_symlink_and_its_mode_are_kept(connect, home):
    real = write(home / "dotfiles" / "claude.json", "{}\n")
    real.chmod(0o640)
    (home / ".claude.json").symlink_to(real)
    for flags, connected in (([], True), (["--remove"], False)):
        connect("claude-code", *flags)
        assert ("brain" in real.read_text()) == connected
        assert (home / ".claude.json").is_symlink() and real.stat().st_mode & 0o777 == 0o640


@posix_only
def test_the_hook_line_runs_without_the_users_shell(connect, home):
    connect("claude-code", "--brain", "it's $my brain; really")
    settings = json.loads((home / ".claude/settings.json").read_text())
    line = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    bare = {"HOME": str(home), "PATH": ""}
    subprocess.run(line, shell=True, env=bare, cwd=home, input=b'{"session_id": "s"}', capture_output=True)
    with Brain.open("it's $my brain; really") as brain:
        assert [session.id for session in brain.sessions()] == ["s"]
    connect("claude-code", "--remove")
    assert not (home / ".claude/settings.json").exists()


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text(max_size=3), VALUES, min_size=1), VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_a_json_edit_changes_one_value_and_can_be_taken_back(document, value, indent):
    text = json.dumps(document, indent=indent)
    edited = json_edit.put(text, ["ours", "list", 0], value)
    assert json.loads(edited) == document | {"ours": {"list": [value]}}
    assert json_edit.delete(edited, ["ours"]) == text


COMMENTED = [
    '// mine\n{\n  "theme": "dark" // easy on the eyes\n}\n',
    '{\n  /* "hooks": {}, */\n  "url": "http://x//y", // not a comment in there\n  "a": 1\n  // last\n}\n',
    '{\n  "mcpServers": {\n    // none yet\n    "gh": {"command": "gh"} /* work */\n  }\n}\n',
    '{ "a": 1 // one line\n}',
    "{\n  // nothing yet\n}\n",
]


@pytest.mark.parametrize("text", COMMENTED)
def test_comments_in_geminis_settings_stay(connect, home, text):
    path = write(home / GEMINI, text)
    assert connect("gemini").code == 0
    assert json_edit.parse(path.read_text())["mcpServers"]["brain"]["args"] == ["mcp"]
    assert set(text.replace(",", "").split()) - {"}"} <= set(path.read_text().replace(",", "").split())
    path.with_name("settings.json.brain-tui.bak").unlink()
    connect("gemini", "--remove")
    assert path.read_text() == text


def test_gemini_is_found_where_its_variable_says(connect, home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    connect("gemini")
    assert list(files(home)) == [f"moved/{GEMINI}"]


@pytest.mark.parametrize(("own", "grace"), [("", 8_000), ("mcp_optional_startup_grace_ms = 0\n", 0)])
def test_codex_waits_for_the_server_unless_the_user_chose_how_long(connect, home, own, grace):
    path = write(home / ".codex/config.toml", own + CODEX)
    connect("codex")
    settings = tomllib.loads(path.read_text())
    assert settings["mcp_optional_startup_grace_ms"] == grace
    assert "required" not in settings["mcp_servers"]["brain"]
    write(path, path.read_text() + "\n[features]\napps = false\n")
    connect("codex", "--remove")
    assert path.read_text() == own + CODEX + "\n[features]\napps = false\n"


@pytest.mark.parametrize(
    ("client", "opening"),
    [
        ("gemini", "& 'C:/My Tools/$x/brain.exe' hook"),
        ("cursor", "& 'C:/My Tools/$x/brain.exe' hook"),
        ("codex", "& 'C:/My Tools/$x/brain.exe' hook"),
    ],
)
def test_on_windows_a_hook_is_written_for_the_clients_shell(monkeypatch, client, opening):
    monkeypatch.setattr(sys, "platform", "win32")
    line = Launch(("C:\\My Tools\\$x\\brain.exe",), (), {}).hook_line("start", client)
    assert line.startswith(opening) and is_our_hook(line)


def test_on_windows_claude_code_runs_a_hook_without_a_shell(home, monkeypatch):
    launch, file = Launch(("C:\\Users\\O'Neil & Co\\brain.exe",), (), {}), files_of("claude-code")[1]
    monkeypatch.setattr(sys, "platform", "linux")
    as_a_line = file.connected(LAYOUTS["spaces"], launch)
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        text = file.connected(as_a_line, launch)
        assert file.connected(text, launch) == text
    theirs, ours = json.loads(text)["hooks"]["SessionStart"]
    assert theirs == THEIR_HOOK and ours["hooks"][0]["command"] == launch.program[0]
    assert ours["hooks"][0]["args"] == ["hook", "start", "--client", "claude-code"]
    assert json.loads(file.disconnected(text)) == THEIRS
    assert json.loads(file.connected(text, launch)) == json.loads(as_a_line)


@pytest.mark.parametrize(("tagged", "is_refused"), [("uv", True), ("uv/archive/env", False)])
def test_a_program_in_a_cache_is_not_connected(connect, home, monkeypatch, tagged, is_refused):
    monkeypatch.setattr(sys, "argv", [str(write(home / "uv/archive/env/bin/brain", ""))])
    write(home / tagged / "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55")
    outcome = connect("gemini")
    assert ("lies in the cache" in outcome.err) == is_refused != (home / GEMINI).exists()
    assert connect("gemini", "--remove").code == 0
