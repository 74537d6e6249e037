"""Recall over chat turns, where speakers, neighbours and sessions all count."""

import time

import numpy as np
import pytest

from midas import Memory, Model2VecEmbedder

from . import corpus
from .timing import agreement_of, recalling

SCOPES = {"no filter": {}, "one namespace of 100": {"namespace": "space-7"}}
SESSION_TURNS = 40
MINUTE = 60


def as_turns(sentences, count):
    """The scale corpus in sessions. Each takes the time and namespace of its first record."""
    for i, record in enumerate(corpus.records(sentences, count)):
        session, turn = divmod(i, SESSION_TURNS)
        if turn == 0:
            start, scope = record["created_at"] - SESSION_TURNS * MINUTE, record["metadata"] | {"session": str(session)}
        actor = "assistant" if turn % 2 else "user"
        yield record | {"kind": "chat", "actor": actor, "created_at": start + turn * MINUTE, "metadata": scope}


@pytest.fixture(scope="module")
def chats(data, model_folder, report):
    turns = list(as_turns(data.sentences, data.count))
    with Memory(data.folder / "chats.db", embedder=Model2VecEmbedder(model_folder), now=lambda: corpus.NOW) as memory:
        memory.recall("compile the kernels and load the model")
        start = time.perf_counter()
        memory.remember_many(turns)
        report.add("Chat: bulk ingest, indexing included", len(turns) / (time.perf_counter() - start), "/s")
        del turns
        memory.recall_many(data.sentences[:200])
        yield memory


@pytest.mark.benchmark(group="chat")
@pytest.mark.parametrize("name", SCOPES)
def test_recall(chats, data, timed, report, name):
    recall, exact = recalling(chats, **SCOPES[name]), recalling(chats, exact=True, **SCOPES[name])
    times = timed(recall, data.queries)
    report.add(f"Chat: recall, {name}: median", np.median(times) * 1e3, "ms")
    report.add("  p99 over the median", np.percentile(times, 99) / np.median(times), "x", at_most=3)
    agreement = agreement_of(recall, exact, data.queries)
    report.add("  top-10 agreement with exact=True", agreement, "", at_least=0.95)
    assert agreement > 0.9
    assert any(hit.context for hit in recall(data.queries[0]))
