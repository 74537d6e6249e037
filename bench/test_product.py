"""Text in and records out, as users call it."""

import contextlib
import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from . import corpus
from .timing import agreement_of, median_time, recalling

FILTERS = {
    "no filter": {},
    "the last year (50%)": {"since": corpus.NOW - 365 * 86_400},
    "importance 5 (5%)": {"min_importance": 5},
    "last 90 days, importance 3 up (4%)": {"since": corpus.NOW - 90 * 86_400, "min_importance": 3},
    "one namespace (1%)": {"namespace": "space-7"},
    "a week of one namespace (0.01%)": {"namespace": "space-7", "since": corpus.NOW - 7.3 * 86_400},
}


@pytest.mark.benchmark(group="recall")
@pytest.mark.parametrize("name", FILTERS)
def test_recall(memory, data, timed, report, name):
    recall, exact = recalling(memory, **FILTERS[name]), recalling(memory, exact=True, **FILTERS[name])
    times = timed(recall, data.queries)
    report.add(f"Recall, {name}: median", np.median(times) * 1e3, "ms")
    if not FILTERS[name]:
        report.add("  p99 over the median", np.percentile(times, 99) / np.median(times), "x", at_most=3)
    if "namespace" in FILTERS[name]:
        ratio = np.median(times) / median_time(recalling(memory), data.queries)
        report.add("  over the unfiltered time", ratio, "x", at_most=1.5)
    agreement = agreement_of(recall, exact, data.queries)
    report.add("  top-10 agreement with exact=True", agreement, "", at_least=0.95)
    assert agreement > 0.9


@pytest.mark.benchmark(group="recall")
def test_recall_after_another_process_writes(changing, data, timed, report):
    memory, write = changing
    warm, texts = median_time(recalling(memory), data.queries), iter(data.sentences)
    times = timed(recalling(memory), data.queries, before=lambda: write(next(texts)))
    report.add("First recall after another's write, over a warm one", np.median(times) / warm, "x", at_most=3)
    assert write("a quokka guards the zeppelin") == memory.recall("quokka zeppelin")[0].record.id


@pytest.mark.benchmark(group="recall")
def test_recall_while_another_process_writes(changing, data, timed, report):
    (memory, write), stop, written = changing, threading.Event(), []
    quiet, segments = median_time(recalling(memory), data.queries), set()

    def keep_writing():
        while not stop.wait(0.002):
            written.append(write(data.sentences[len(written)]))
            if len(written) % 100 == 0:
                segments.update(memory.store.index_folder.glob("*.segment"))

    with contextlib.ExitStack() as stack:
        (thread := threading.Thread(target=keep_writing)).start()
        stack.callback(thread.join)
        stack.callback(stop.set)
        times = timed(recalling(memory), data.queries * (30_000 // len(data.queries)))
    detail = f"{len(written) / times.sum():.0f} writes/s, {len(segments) - 1} new segments"
    report.add("Recall while another process writes: median", np.median(times) * 1e3, "ms", detail=detail)
    worst = np.percentile(times, 99)
    report.add("  p99 over the quiet median", worst / quiet, "x", at_most=4, detail=f"{worst * 1e3:.2f} ms")
    assert memory.get(written[-1])


@pytest.mark.benchmark(group="write")
def test_remember(changing, data, timed, report):
    memory, _ = changing
    before = memory.stats().total
    times = timed(lambda text: memory.remember(text, namespace="space-7"), data.sentences[-1000:])
    report.add("One remember of a corpus sentence: median", np.median(times) * 1e3, "ms")
    assert memory.stats().total == before + 1000


def test_first_compile(tmp_path, report):
    start = time.perf_counter()
    script, environment = "import midas; midas.Memory().recall('x')", os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    report.add("First-ever compile", time.perf_counter() - start, "s", at_most=20)
    assert "Compiling" in done.stderr
