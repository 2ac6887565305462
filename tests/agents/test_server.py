"""The real `brain mcp` process. Each one takes over a second to start, so a test does much with it."""

import asyncio
import json
import os
import subprocess

from mcp import Client

from brain_tui import Brain
from brain_tui.agents.mcp.server import build
from tests.agents.servers import answer, client_of
from tests.helpers import BRAIN


def test_every_tool_through_the_sdk(brain, hook):
    hook("start", "--client", "codex", session_id="hooked", cwd="/code/shop")

    async def work():
        async with client_of("codex-mcp-client", "legacy", CLAUDE_PROJECT_DIR="/code/shop") as client:
            listed = await client.list_tools()
            names = ["remember", "recall", "show", "forget", "session_start", "session_end", "runs"]
            assert [tool.name for tool in listed.tools] == names
            assert len(json.dumps(listed.model_dump(by_alias=True, exclude_none=True))) < 8_000
            stored = (await answer(client, "remember", content="We chose PostgreSQL."))["memory_id"]
            found = await answer(client, "recall", query="postgres", depth=1)
            assert [hit["summary"] for hit in found["results"]] == ["We chose PostgreSQL."]
            shown = await answer(client, "show", id=stored)
            assert (shown["author"], shown["project"], shown["session"]) == ("codex", "shop", "hooked")
            assert [m["id"] for m in (await answer(client, "session_start"))["memories"]] == [stored]
            assert (await answer(client, "forget", id=stored))["changed"] == [stored]
            assert (await answer(client, "runs", action="record", pipeline="ci"))["kind"] == "outcome"
            assert (await answer(client, "session_end", summary="Done."))["session"]["id"] == "hooked"
            refused = await client.call_tool("remember", {"content": "Tabs.", "tier": 3})
            assert refused.is_error
            assert refused.content[0].text == "tier must be one of: working, episodic, semantic."

    asyncio.run(work())
    last = json.loads((brain.path / "log.jsonl").read_text().splitlines()[-1])
    assert (last["author"], last["interface"]) == ("codex", "mcp")


def test_standard_output_is_protocol_only_on_a_new_and_a_damaged_store(damaged, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("on_event = 'echo noise'\nno_such_setting = 1\n")
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}}
    greeting["clientInfo"] = {"name": "raw", "version": "1"}
    call = {"name": "remember", "arguments": {"content": "We chose PostgreSQL."}}
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    results = []
    for folder in (tmp_path / "new", damaged):
        with subprocess.Popen(
            [*BRAIN, "mcp", "--brain", folder],
            env=os.environ | {"BRAIN_CONFIG": str(config)},
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            text=True,
        ) as server:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
                if "id" in message:
                    reply = json.loads(server.stdout.readline())
                    assert (reply["jsonrpc"], reply["id"]) == ("2.0", message["id"])
            rest, complaints = server.communicate(timeout=60)
        assert (server.returncode, rest) == (0, "")
        assert "no_such_setting" in complaints
        results.append(reply["result"])
    assert results[0]["structuredContent"]["action"] == "new"
    assert results[1]["isError"] and "doctor" in results[1]["content"][0]["text"]


def test_a_crash_does_not_quote_a_memory(brain, monkeypatch, capfd, caplog):
    def crash(self, query, **options):
        raise KeyError("The password is marigold.")

    async def work():
        async with Client(build(brain)) as client:
            return await client.call_tool("recall", {"query": "password"})

    monkeypatch.setattr(Brain, "recall_view", crash)
    result = asyncio.run(work())
    assert result.is_error and "met a bug (KeyError" in result.content[0].text
    assert "marigold" not in "".join([result.content[0].text, *capfd.readouterr(), caplog.text])
