"""The tools, served over standard input and output.

This uses the SDK's plain server, because its decorated one makes a tool list several times as long,
ignores unknown arguments, and words its errors for programmers.
"""

import gc
import io
import os
import sys
from functools import partial
from typing import Any

import anyio
import anyio.to_thread
import msgspec
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from brain_tui import __version__
from brain_tui.agents.clients import MAX_MESSAGE, agent_name, project_folder
from brain_tui.agents.mcp import catalog
from brain_tui.agents.mcp.handlers import Tools
from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput, describe_crash

Request = ServerRequestContext[Any]


def build(brain: Brain, session: str | None = None) -> Server[Any]:
    tools = Tools(brain.acting(interface="mcp", folder=project_folder()), session)
    one_at_a_time = anyio.Lock()

    async def list_tools(request: Request, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(name, tool) for name, tool in catalog.TOOLS.items()])

    async def call_tool(request: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in catalog.TOOLS:
            raise MCPError(types.INVALID_PARAMS, catalog.unknown(params.name))
        client = request.session.client_params
        agent = agent_name(client.client_info.name if client else brain.agent or "")
        call = partial(tools.call, agent, params.name, params.arguments or {}, _window(agent, request))
        try:
            # On a thread, so that the client's pings are answered while we wait for the store's lock.
            async with one_at_a_time:
                shape = await anyio.to_thread.run_sync(call)
            text = msgspec.json.encode(shape).decode()
        except Exception as error:
            return types.CallToolResult(
                content=[types.TextContent(text=describe_crash(error))], is_error=True
            )
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=shape)

    return Server(
        "brain",
        version=__version__,
        instructions=catalog.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _window(agent: str, request: Request) -> str | None:
    """The session that the client is in. Another client may have inherited Claude Code's variable."""
    if agent == "claude-code":
        return os.environ.get("CLAUDE_CODE_SESSION_ID")
    named = dict(request.meta or {}).get("sessionId")
    return named if isinstance(named, str) else None


def _described(name: str, tool: catalog.Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=False)
    if not tool.read_only:
        hints.destructive_hint = name == "forget"
    return types.Tool(name=name, description=tool.description, input_schema=tool.schema, annotations=hints)


class _Messages(io.TextIOWrapper):
    """Standard input, which reports its end at a line over the size limit, since that may never end."""

    is_cut_off = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = super().readline(MAX_MESSAGE + 1)
        self.is_cut_off = len(line) > MAX_MESSAGE
        return "" if self.is_cut_off else line


def serve(brain: Brain, session: str | None) -> None:
    """Serve until the client hangs up. A damaged store is reported by each call, not at the start."""

    async def listen() -> None:
        server = build(brain, session)
        # While this is open, the SDK sends anything else that is printed to standard error.
        async with stdio_server(anyio.wrap_file(messages)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    messages = _Messages(sys.stdin.buffer, "utf-8", "replace")
    gc.freeze()  # The SDK's many objects last as long as we do; walking them would stall a call.
    gc.enable()
    anyio.run(listen)
    if messages.is_cut_off:
        raise InvalidInput("A message is over the limit of 16 MiB, so the server has stopped.")
