"""Keep an MCP server on loopback under mixed load, and watch it: python scripts/soak.py MINUTES

The store is capped, so the server's memory, file handles and latency should all stay flat. It needs Linux's /proc.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from midas import Memory

RECORDS, PERIODS, CLIENTS, CALLS_A_CONNECTION, PAUSE = 5_000, 10, 2, 100, 0.05
WORDS = [f"{a}{b}{c}" for a in ("ka", "lo", "mi", "nu", "pe") for b in ("ra", "so", "ti", "vu") for c in "bdfgklmnp"]


class Sample(NamedTuple):
    calls: int
    recall_ms: float
    private_mb: float
    handles: int
    threads: int


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=9)).capitalize()


def a_call(chance):
    calls = [
        (10, "recall", {"query": sentence(chance)}),
        (3, "remember", {"content": sentence(chance), "importance": 1}),
        (2, "capture", {"content": sentence(chance), "session": f"s{chance.randrange(50)}"}),
        (2, "build_context", {"query": sentence(chance)}),
        (1, "resume", {}),
        (1, "check_memory_use", {"query": f"Deploy {chance.choice(WORDS)}", "intended_use": "external_action"}),
        (1, "stats", {}),
    ]
    return chance.choices(calls, [weight for weight, *_ in calls])[0][1:]


async def keep_calling(url, chance, deadline, times):
    """Clients come and go, on both protocols."""
    for mode in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.cycle(["auto", "legacy"])):
        async with (
            httpx2.AsyncClient(trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            later = (a_call(chance) for _ in range(CALLS_A_CONNECTION) if time.monotonic() < deadline)
            for name, arguments in itertools.chain([("recall", {"query": sentence(chance)})], later):
                start = time.perf_counter()
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                times.append((name, time.perf_counter() - start))
                await anyio.sleep(PAUSE)


async def one_period(url, pid, chance, seconds):
    times = []
    async with anyio.create_task_group() as group:
        for _ in range(CLIENTS):
            group.start_soon(keep_calling, url, chance, time.monotonic() + seconds, times)
    status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return Sample(
        len(times),
        round(statistics.median(took for name, took in times if name == "recall") * 1e3, 1),
        round(int(status["RssAnon"].split()[0]) / 1024),
        len(list(Path(f"/proc/{pid}/fd").iterdir())),
        int(status["Threads"]),
    )


def main(minutes):
    chance, samples = random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch:
        with Memory(path := Path(scratch) / "m.db") as memory:
            memory.remember_many(sentence(chance) for _ in range(RECORDS))
        variables = os.environ | {"MIDAS_MCP_MAX_RECORDS": str(RECORDS), "MIDAS_MCP_EMBEDDER": "hashing"}
        command = [sys.executable, "-m", "midas", "serve", "--http", "--port", "0", "--db", path]
        with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(line for line in server.stderr if "http://" in line).split()[-1]
                for _ in range(PERIODS):
                    samples.append(anyio.run(one_period, url, server.pid, chance, 60 * minutes / PERIODS))
                    print(samples[-1], flush=True)
            finally:
                server.terminate()
    early, late = samples[1], samples[-1]
    assert late.private_mb <= 1.2 * early.private_mb, "memory grew"
    assert late.handles <= early.handles + 16, "file handles grew"
    print(f"{sum(each.calls for each in samples):,} calls; memory and handles stayed flat")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 30)
