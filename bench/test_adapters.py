"""What each adapter adds to the call that it wraps, in a large store."""

import asyncio
import inspect
import time
from types import SimpleNamespace

import numpy as np
import pytest
from langchain.agents.middleware import ModelRequest, ToolCallRequest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.runtime import Runtime
from llama_index.core.llms import ChatMessage

from midas import Memory
from midas.asynchronous import AsyncMemory
from midas.integrations.langchain import MidasGuard, MidasMiddleware, MidasRetriever, describe_call
from midas.integrations.langgraph_store import MidasStore
from midas.integrations.llamaindex import MidasMemory

from .timing import durable_commit_time, median_time

SPACE = "space-7"
PER_USER = 20


@pytest.fixture
def compare(report):
    """Report the median of what an adapter adds. The two calls take turns to go first, as the second runs warmer."""

    async def seconds(function, each):
        start = time.perf_counter()
        if inspect.isawaitable(result := function(each)):
            await result
        return time.perf_counter() - start

    async def measure(calls, inputs):
        times = np.empty((len(inputs), 2))
        for row, each in enumerate(inputs):
            for column in (row % 2, 1 - row % 2):
                times[row, column] = await seconds(calls[column], each)
        return np.median(times, axis=0) * 1e3

    def run(name, adapted, plain, inputs):
        ours, bare = asyncio.run(measure((adapted, plain), inputs))
        report.add(f"{name} adds", ours - bare, "ms", at_most=0.3, detail=f"{ours:.3f} against {bare:.3f} ms")

    return run


def path_of(number):
    return "users", str(number // PER_USER), "notes"


def filled(memory, sentences, count):
    """As `put` would leave them, but in bulk."""

    def item(number):
        path, text = path_of(number), sentences[number % len(sentences)]
        tags = [f"item:{'.'.join(path[:depth])}" for depth in range(len(path) + 1)]
        metadata = {"ns": path, "key": str(number), "value": {"text": text}}
        return {"content": text, "kind": "key_value", "namespace": ".".join(path), "tags": tags, "metadata": metadata}

    return MidasStore(memory, fields=["text"]), memory.remember_many(map(item, range(count)))


def test_async(memory, data, compare):
    compare("AsyncMemory.recall", AsyncMemory.wrapping(memory).recall, memory.recall, data.queries)


def test_chat_adapters(changing, data, compare):
    memory, _ = changing
    runtime, middleware = Runtime(), MidasMiddleware(memory, namespace=SPACE)

    def assemble(query):
        return memory.assemble(query, namespace=SPACE)

    def capture(text, role="user"):
        return memory.capture(text, actor=role, namespace=SPACE, untrusted=role != "user")

    for query in data.queries:  # or whichever call came first would store it, and the other would find a repeat
        capture(query), capture(query, "assistant")
    turns = {query: [HumanMessage(query)] for query in data.queries}
    asked = {q: ModelRequest(model=None, messages=m, state={"messages": m}, runtime=runtime) for q, m in turns.items()}
    replied = {query: {"messages": [*turns[query], AIMessage(query)]} for query in turns}
    calls = {q: {"name": "publish", "args": {"text": q}, "id": "1"} for q in turns}
    called = {q: ToolCallRequest(calls[q], None, {}, SimpleNamespace(context=None)) for q in turns}
    guard, retriever = MidasGuard(memory, queue=False), MidasRetriever(memory=memory, namespace=SPACE)
    chat = MidasMemory.from_defaults(memory, namespace=SPACE)
    said = {query: [ChatMessage(role="user", content=query)] for query in turns}
    pairs = {
        "LangChain recall and capture": (
            lambda query: middleware.wrap_model_call(asked[query], id),
            lambda query: (assemble(query), capture(query)),
        ),
        "LangChain capture of a reply": (
            lambda query: middleware.after_agent(replied[query], runtime),
            lambda query: capture(query, "assistant"),
        ),
        "LangChain guard": (
            lambda query: guard.wrap_tool_call(called[query], id),
            lambda query: memory.guard_reliance(
                describe_call(calls[query]), intended_use="external_action", queue=False
            ),
        ),
        "LangChain retriever": (retriever.invoke, lambda query: memory.recall(query, namespace=SPACE)),
        "LlamaIndex recall, without LlamaIndex's buffer,": (lambda q: chat.memory_blocks[0].aget(said[q]), assemble),
    }
    for name, (adapted, plain) in pairs.items():
        compare(name, adapted, plain, data.queries)
    assert retriever.invoke(data.queries[0])


def test_langgraph(data, memory, report, compare, tmp_path):
    with (
        Memory(tmp_path / "small.db", embedder=memory.embedder) as few,
        Memory(tmp_path / "large.db", embedder=memory.embedder) as many,
    ):
        (small, _), (large, records) = filled(few, data.sentences, 1_000), filled(many, data.sentences, data.count)
        numbers = np.random.default_rng(0).integers(data.count, size=1_000).tolist()
        ids = {number: records[number].id for number in numbers}
        reads = {
            "get": lambda store, number: store.get(path_of(number), str(number)),
            "search of a prefix": lambda store, number: store.search(path_of(number)[:2]),
            "list_namespaces": lambda store, number: store.list_namespaces(prefix=path_of(number)[:2]),
        }
        for name, read in reads.items():
            base = median_time(lambda number, read=read: read(small, number % 1_000), numbers)
            seconds = median_time(lambda number, read=read: read(large, number), numbers)
            label = f"LangGraph {name}: {data.count:,} items over 1,000"
            report.add(label, seconds / base, "x", at_most=1.5, detail=f"{seconds * 1e3:.3f} ms")
            assert read(large, numbers[0])
        compare(
            "LangGraph get", lambda number: reads["get"](large, number), lambda number: many.get(ids[number]), numbers
        )
        signals = ["neighbours", "session", "speaker", "dates", "prior"]
        compare(
            "LangGraph search by meaning",
            lambda query: large.search(("users",), query=query),
            lambda query: many.recall(query, limit=10, tags=["item:users"], without=signals),
            data.queries,
        )
        texts = list(enumerate(data.queries))
        compare(
            "LangGraph put",
            lambda each: large.put(("fresh",), str(each[0] // 2), {"text": each[1]}),  # every other one replaces
            lambda each: many.remember(each[1], kind="key_value", namespace="fresh"),
            texts,
        )
        report.add("  one durable commit, for scale", durable_commit_time(tmp_path) * 1e3, "ms")
