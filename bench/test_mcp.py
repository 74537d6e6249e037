"""The MCP server over stdio, against the SDK's own floor."""

import itertools
import json
import os
import subprocess
import sys
import time

import anyio
import numpy as np
from mcp import Client, StdioServerParameters

EMPTY_SERVER = """
from mcp.server import MCPServer
server = MCPServer("empty", log_level="ERROR")
@server.tool(structured_output=False)
def recall(query: str) -> str:
    return ""
server.run()
"""
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
OPENING = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def seconds_to_lines(arguments, lines, sent=()):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in sent).encode())
        process.stdin.flush()
        *_, last = itertools.islice(process.stdout, lines)
        seconds = time.perf_counter() - start
        process.communicate()
    return seconds, last


def test_start(loaded, report):
    ours, floor = [], []
    for _ in range(9):
        seconds, listed = seconds_to_lines(["-m", "midas.mcp_server", "--db", loaded.path], 2, OPENING)
        ours.append(seconds)
        floor.append(seconds_to_lines(["-uc", "from mcp.server import MCPServer; print()"], 1)[0])
    detail = f"{np.median(ours) * 1e3:.0f} / {np.median(floor) * 1e3:.0f} ms"
    ratio = np.median(ours) / np.median(floor)
    report.add("Start to tools/list, over importing mcp", ratio, "x", at_most=1.3, detail=detail)
    report.add("All tool schemas", len(listed), "B", at_most=12_000)
    assert len(json.loads(listed)["result"]["tools"]) == 23


def test_recall_over_stdio(loaded, data, report):
    async def round_trip(*arguments):
        times = []
        async with Client(
            StdioServerParameters(command=sys.executable, args=[*arguments], env=dict(os.environ))
        ) as client:
            for query in data.queries * 3:
                start = time.perf_counter()
                result = await client.call_tool("recall", {"query": query})
                times.append(time.perf_counter() - start)
                assert not result.is_error
        return np.median(times) * 1e3

    ours = anyio.run(round_trip, "-m", "midas.mcp_server", "--db", str(loaded.path))
    empty = anyio.run(round_trip, "-c", EMPTY_SERVER)
    report.add("recall over stdio, beyond an empty tool", ours - empty, "ms", at_most=1.5, detail=f"{ours:.2f} ms")
