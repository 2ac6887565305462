"""What each real client was seen to do, with invented payloads."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp.types import Implementation

from brain_tui.agents.mcp.handlers import Tools
from brain_tui.agents.mcp.server import build
from brain_tui.store.private_files import write_atomic
from brain_tui.sync.writing import swap
from tests.helpers import posix_only, write_jsonl

RULE = "The ibis gateway is rebooted every Sunday."


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


def called(brain, name, tool, arguments, meta=None):
    async def work():
        async with Client(build(brain), client_info=Implementation(name=name, version="1")) as client:
            try:
                return (await client.call_tool(tool, arguments, meta=meta)).structured_content
            except MCPError as error:
                return error

    return asyncio.run(work())


@pytest.mark.parametrize(
    ("client", "variable", "meta", "ended", "joined"),
    [
        ("claude-code", "first", None, False, "first"),
        ("claude-code", "first", None, True, "second"),
        ("claude-code", "unknown", None, False, "second"),
        ("codex", "", {"sessionId": "first"}, False, "first"),
        ("codex", "first", None, False, "second"),
    ],
)
def test_two_windows_keep_their_own_memories(brain, hook, monkeypatch, client, variable, meta, ended, joined):
    for session in ("first", "second"):
        hook("start", "--client", client, session_id=session)
    if ended:
        hook("end", "--client", client, session_id="first")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", variable)
    stored = called(brain, client, "remember", {"content": RULE}, meta)
    assert brain.show(stored["memory_id"]).session == joined


def test_an_unknown_tool_is_a_protocol_error(brain):
    error = called(brain, "codex", "approve", {})
    assert error.code == -32602 and "Use one of: remember" in error.message


@pytest.mark.parametrize(("client", "least", "most"), [("codex", 8_000, 16_000), ("gemini", 16_000, 30_000)])
def test_an_answer_fits_its_client(brain, tmp_path, client, least, most):
    rows = [
        {"content": f"Module m{n}x keeps table t{n}y. " + f"Detail d{n} matters. " * 9} for n in range(40)
    ]
    brain.import_(write_jsonl(tmp_path / "in.jsonl", rows))
    answer = Tools(brain).call(client, "recall", {"query": "module table", "depth": 2, "limit": 40})
    assert least < len(json.dumps(answer, separators=(",", ":"), ensure_ascii=False).encode()) <= most


def test_geminis_copy_of_our_context_is_not_searched_for(brain, hook):
    brain.remember(RULE)
    brain.remember("Refunds go through the ledger service.")
    hook("start", "--client", "gemini", session_id="s")
    prompt = f"<hook_context>{'refunds ledger service ' * 200}</hook_context>\n\nWhen is the ibis rebooted?"
    text = context(hook("prompt", "--client", "gemini", session_id="s", prompt=prompt))
    assert RULE in text and "ledger" not in text


def test_after_clear_gemini_is_briefed_with_its_first_prompt(brain, hook):
    brain.remember(RULE)
    assert hook("start", "--client", "gemini", session_id="s", source="clear") == {}
    first, second = (hook("prompt", "--client", "gemini", session_id="s", prompt="Hello") for _ in range(2))
    assert RULE in context(first) and second == {}
    assert [(one.id, one.ended) for one in brain.sessions()] == [("s", None)]


@pytest.mark.parametrize("connected", [["claude-code"], ["claude-code", "cursor"]])
def test_cursor_is_answered_once_and_as_cursor(brain, hook, cli, connected):
    brain.remember(RULE, project="shop")
    for client in connected:
        cli("connect", client, "--yes")
    payload = {"conversation_id": "c", "cursor_version": "3.20", "workspace_roots": ["/code/shop"]}
    (answer,) = filter(None, (hook("start", "--client", client, **payload) for client in connected))
    assert RULE in answer["additional_context"]
    assert [(one.id, one.agent) for one in brain.sessions()] == [("c", "cursor")]


@posix_only
def test_cursors_spelling_of_a_windows_folder_is_mended(brain, hook):
    (Path.cwd() / "c:" / "code" / "shop" / ".git").mkdir(parents=True)
    hook("start", conversation_id="c", workspace_roots=["/c:/code/shop/src"])
    assert brain.sessions()[0].project == "shop"


@pytest.mark.parametrize("write", [write_atomic, lambda path, data: swap(path, b"old", data)])
def test_on_windows_a_file_that_is_being_read_is_replaced_a_moment_later(tmp_path, monkeypatch, write):
    (path := tmp_path / "CLAUDE.md").write_bytes(b"old")
    replace, refusals = Path.replace, [PermissionError()] * 2

    def refusing(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Path, "replace", refusing)
    write(path, b"new")
    assert path.read_bytes() == b"new"
