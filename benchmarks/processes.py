"""Timing whole processes, and calls to an MCP server."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, Self, TypeVar

T = TypeVar("T")
Figures = Iterator[tuple[str, str]]
BRAIN = str(Path(sys.executable).with_name("brain"))
REFERENCE = "@modelcontextprotocol/server-memory"
EMPTY_SERVER = [
    sys.executable,
    "-c",
    "import anyio\nfrom mcp.server.lowlevel import Server\nfrom mcp.server.stdio import stdio_server\n"
    "async def listen():\n    server = Server('empty')\n    async with stdio_server() as streams:\n"
    "        await server.run(*streams, server.create_initialization_options())\nanyio.run(listen)",
]


def against(ours: float, theirs: float | None = None) -> str:
    return f"{ours:.1f} ms" + (f" ({ours / theirs:.2f}x of {theirs:.1f})" if theirs else "")


def timed(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The median, in milliseconds."""
    spans = []
    for given in inputs:
        started = time.perf_counter()
        work(given)
        spans.append((time.perf_counter() - started) * 1000)
    return median(spans)


def run(command: Sequence[str], given: str = "") -> None:
    subprocess.run(command, input=given.encode(), stdout=subprocess.DEVNULL, check=True)


def measured(command: Sequence[str]) -> tuple[float, float]:
    """Seconds and peak megabytes of one run."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    peak = 0.0
    # Not getrusage, whose figure for a child starts from its parent's.
    while process.poll() is None:
        peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - started, peak


def peak_megabytes(pid: int) -> float:
    found = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()
    return int(found[0]) / 1024 if found else 0


def install_reference(folder: Path) -> list[str] | None:
    """The command of the reference memory server, if Node is there to run it."""
    if not shutil.which("npm"):
        return None
    done = subprocess.run(["npm", "install", "--silent", "--prefix", str(folder), REFERENCE], check=False)
    return (
        None if done.returncode else ["node", str(folder / "node_modules" / REFERENCE / "dist" / "index.js")]
    )


class Server:
    """The least that a client must do, so that the server is what is timed."""

    def __init__(self, command: Sequence[str], **environment: str) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
        )
        client = {"name": "bench", "version": "1"}
        self._send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send("notifications/initialized", {})

    def _send(self, method: str, params: dict[str, Any]) -> bytes:
        assert self._process.stdin and self._process.stdout
        numbered = {} if method.startswith("notifications") else {"id": 1}
        self._process.stdin.write(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | numbered).encode() + b"\n"
        )
        self._process.stdin.flush()
        return self._process.stdout.readline() if numbered else b""

    def call(self, tool: str, **arguments: Any) -> None:
        answer = json.loads(self._send("tools/call", {"name": tool, "arguments": arguments}))
        if "result" not in answer or answer["result"].get("isError"):
            raise RuntimeError(answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.communicate()
