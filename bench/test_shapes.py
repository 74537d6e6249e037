"""Stores of other shapes: wider vectors, long texts, the other back end, and one that has been lived in."""

import itertools
import random
import shutil
import time
from typing import NamedTuple

import numpy as np
import pytest

from midas import Memory, Model2VecEmbedder
from midas.embeddings.base import BuiltInEmbedder

from . import corpus
from .report import figure
from .timing import agreement_of, median_time, recalling

FEWER, WRITTEN_SINGLY, SENTENCES_A_TEXT = 100_000, 30_000, 20


class Widened(BuiltInEmbedder):
    """The static model turned into more dimensions. Its cosines stay the same, so only the width differs."""

    def __init__(self, dim):
        self.static, self.name = Model2VecEmbedder(), f"static in {dim}"
        self.axes = np.linalg.qr(np.random.default_rng(0).normal(size=(dim, self.static.dim)))[0].astype(np.float32)
        self.trust = self.static.trust

    def encode(self, texts):
        return self.static.encode(texts) @ self.axes.T


class Scattered(BuiltInEmbedder):
    """Vectors with no clusters, the worst case for cells."""

    name = "scattered"

    def encode(self, texts):
        return np.array([np.random.default_rng(hash(text) % 2**63).normal(size=256) for text in texts], np.float32)


def in_bulk(memory, data):
    return len(memory.remember_many(corpus.records(data.sentences, data.count)))


def fewer(memory, data):
    return len(memory.remember_many(corpus.records(data.sentences, min(data.count, FEWER))))


def by_topic(memory, data):
    """The corpus is in the order of its conversations, so a stretch of it has topics of its own."""
    numbered = enumerate(corpus.records(data.sentences, data.count))
    placed = (record | {"metadata": {"namespace": f"tenth-{10 * i // data.count}"}} for i, record in numbered)
    return len(memory.remember_many(placed))


def long_texts(memory, data):
    starts = range(0, min(data.count, len(data.sentences)), SENTENCES_A_TEXT)
    texts = [" ".join(data.sentences[start : start + SENTENCES_A_TEXT]) for start in starts]
    return len(memory.remember_many(corpus.records(texts, len(texts))))


def lived_in(memory, data):
    """Its topics drift. A third goes, a few hundred at a time."""
    spread = data.sentences[:: max(1, len(data.sentences) // WRITTEN_SINGLY)]
    records, chance = corpus.records(spread, WRITTEN_SINGLY), random.Random(0)
    ids = []
    while batch := list(itertools.islice(records, 900)):
        ids += [memory.remember(**record).id for record in batch]
        chance.shuffle(ids)
        memory.erase([ids.pop() for _ in range(len(batch) // 3)])
    return WRITTEN_SINGLY


class Shape(NamedTuple):
    fill: object
    embedder: object = Model2VecEmbedder
    index: str = "ivf"
    namespace: str | None = None  # to search in


SHAPES = {
    "Sentences, 256 dimensions": Shape(in_bulk),
    "384 dimensions": Shape(in_bulk, lambda: Widened(384)),
    "768 dimensions": Shape(in_bulk, lambda: Widened(768)),
    "In a tenth with its own topics": Shape(by_topic, namespace="tenth-7"),
    f"Texts of {SENTENCES_A_TEXT} sentences": Shape(long_texts),
    "Single writes, a third erased": Shape(lived_in),
    "Sentences, turbovec": Shape(fewer, index="turbovec"),
    "Random vectors": Shape(fewer, Scattered),
    "Random vectors, turbovec": Shape(fewer, Scattered, "turbovec"),
}


@pytest.fixture(scope="module")
def rows(report):
    yield (found := [])
    report.table(
        ["Store", "Records", "Writes a second", "Recall, ms", "Agreement", "By meaning, ms", "Agreement"], found
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape(data, rows, tmp_path, shape):
    fill, embedder, index, namespace = SHAPES[shape]
    with Memory(tmp_path / "shape.db", embedder=embedder(), now=lambda: corpus.NOW, index=index) as memory:
        memory.recall("load the kernels and the model")
        start, figures = time.perf_counter(), []
        rate = fill(memory, data) / (time.perf_counter() - start)
        for signals in ({"namespace": namespace}, {"namespace": namespace, "hybrid": False}):
            recall = recalling(memory, **signals)
            agreement = agreement_of(recall, recalling(memory, exact=True, **signals), data.queries[::3])
            figures += [figure(1e3 * median_time(recall, data.queries)), f"{agreement:.3f}"]
        rows.append([shape, f"{memory.stats().total:,}", figure(rate), *figures])
    shutil.rmtree(tmp_path)
    assert agreement > 0.5
