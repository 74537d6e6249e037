"""Steps that need a fresh process, for any of the products. Each prints what it measured as JSON."""

import contextlib
import itertools
import json
import statistics
import sys
import threading
import time
from pathlib import Path

import corpus
from products import PRODUCTS, K, embedding

name, step, path, folder, model, count = *sys.argv[1:4], Path(sys.argv[4]), sys.argv[5], int(sys.argv[6])
product = PRODUCTS[name](path, model)

HELD_AT_MOST = 1_000_000  # records; more are made while they load, and that time counts
RECALL, TUNING_QUERIES, TIMED_SECONDS = 0.95, 100, 15


def private_mb(process=Path("/proc/self")):
    """Of a process and its children, on Linux."""
    with contextlib.suppress(OSError, IndexError):
        children = [pid for file in process.glob("task/*/children") for pid in file.read_text().split()]
        own = int((process / "status").read_text().split("RssAnon:")[1].split()[0]) / 1024
        return own + sum(private_mb(Path("/proc", pid)) for pid in children)
    return 0


def records():
    return corpus.records(corpus.read_lines(folder / "sentences.txt"), count)


def load():
    def watch():
        while not time.sleep(0.5):
            sizes.append(private_mb())

    given, sizes = list(records()) if count <= HELD_AT_MOST else records(), [0]
    threading.Thread(target=watch, daemon=True).start()
    with product.loading() as store:
        start = time.perf_counter()
        store(given)
        measured = {"per_second": count / (time.perf_counter() - start), "private_mb": max(sizes)}
    return measured | {"text_bytes": sum(len(record["content"].encode()) for record in records())}


def recall_of(queries):
    """A function that gives a vector search's recall@10."""
    embed = embedding(model)
    cosines = embed(queries) @ embed([record["content"] for record in records()]).T
    bars = [row[row.argpartition(-K)[-K]] - 1e-6 for row in cosines]
    return lambda search: statistics.mean(
        (row[list(search(query))] >= bar).sum() / K for query, row, bar in zip(queries, cosines, bars, strict=True)
    )


def read():
    queries, measure = corpus.read_lines(folder / "queries.txt"), None
    for file in [Path(path), *Path(path).rglob("*"), *Path(f"{path}-index").glob("*")]:  # into the page cache
        with contextlib.suppress(IsADirectoryError), file.open("rb") as stream:
            while stream.read(1 << 24):
                continue
    start, first = time.perf_counter(), None
    for setting, recall, search in (ladder := iter(product.open())):
        assert len(recall(queries[0]))
        first = first or time.perf_counter() - start
        if not search:
            break
        measure = measure or recall_of(queries[:: max(1, len(queries) // TUNING_QUERIES)])
        setting += f", recall {(reached := measure(search)):.3f}"
        if reached >= RECALL:
            break
    times, deadline = [], time.perf_counter() + TIMED_SECONDS
    for query in itertools.takewhile(lambda _: time.perf_counter() < deadline, queries * 3):
        start = time.perf_counter()
        recall(query)
        times.append(time.perf_counter() - start)
    del ladder
    return {"first": first, "median": statistics.median(times), "private_mb": private_mb(), "setting": setting}


def write():
    """Remember each line of standard input, and answer with its id."""
    memory = product.memory()
    for line in sys.stdin:
        print(memory.remember(line).id, flush=True)
    memory.store.close()


print(json.dumps({"load": load, "read": read, "write": write}[step]()))
