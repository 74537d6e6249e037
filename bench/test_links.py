"""Causal traces, and what the optional features cost a recall."""

import random

import numpy as np

from midas import Memory
from midas.recall.ranking import Ranking
from midas.recall.request import to_request

from . import corpus
from .timing import median_time, recalling


def test_a_trace_of_1000_links(changing, data, report):
    memory, _ = changing
    chance, ids = random.Random(0), [memory.remember("The root cause").id]
    for _ in range(10):
        batch = [{"content": text, "caused_by": [chance.choice(ids)]} for text in chance.sample(data.sentences, 100)]
        ids += [record.id for record in memory.remember_many(batch)]
    seconds = median_time(lambda root: memory.trace_cause(root, "effects"), ids[:1] * 30)
    report.add("A trace of 1,000 links", seconds * 1e3, "ms", at_most=10)
    for name, options in {
        "near": {"near": ids[150]},
        "prefer_tags": {"prefer_tags": "ab"},
        "expand": {"expand": True},
    }.items():
        report.add(f"Recall with {name}", median_time(recalling(memory, **options), data.queries) * 1e3, "ms")
    assert len(memory.trace_cause(ids[0], "effects")) == 1000


def test_features_that_are_not_in_use(memory, loaded, data, report):
    """Against the same recall with nothing around the ranking: no cache, trace, lists of namespaces or history."""

    parts = memory._parts

    def bare(query):
        snapshot, vectorizer = parts.index.snapshot(), parts.vectorizer
        embed, request = lambda text: vectorizer.query(text, snapshot.identity), to_request(parts.clock, limit=10)
        return Ranking(memory.store, snapshot, query, embed, lambda: vectorizer.trust, request).best(10)

    rounds = np.array([[median_time(way, data.queries) for way in (recalling(memory), bare)] for _ in range(9)])
    report.add("Everything around the ranking", 100 * (np.median(rounds[:, 0] / rounds[:, 1]) - 1), "%", at_most=3)
    with Memory(loaded.path, cache=1000, now=lambda: corpus.NOW) as cached:
        first = cached.recall_many(data.queries, limit=10)
        report.add("A recall from the cache", median_time(recalling(cached, now=corpus.NOW), data.queries) * 1e3, "ms")
        assert cached.recall(data.queries[0], limit=10) == first[0]
