"""Store a conversation and ask its questions, with calls that midas-memory 1.0 also has.

Run as a script by that package's Python, it reads a job on standard input and prints the results.
"""

import json
import sys
import time


def fields_of(turn, kind):
    _, session, actor, at, text = turn
    return {"content": text, "kind": kind, "actor": actor, "created_at": at, "metadata": {"session": session}}


def fill(memory, turns, kind):
    """Returns each record's turn."""
    records = memory.remember_many([fields_of(turn, kind) for turn in turns])
    return {record.id: turn[0] for record, turn in zip(records, turns, strict=True)}


def ask(memory, turn_of, questions, limit, **options):
    """Returns the turns found for each question, and the seconds that it took."""
    results = []
    for question in questions:
        start = time.perf_counter()
        hits = memory.recall(question, limit=limit, **options)
        results.append(([turn_of[hit.record.id] for hit in hits], time.perf_counter() - start))
    return results


if __name__ == "__main__":
    from midas import HashingEmbedder, Memory
    from midas.embeddings import Model2VecEmbedder

    job = json.load(sys.stdin)
    embedder = Model2VecEmbedder(job["model"]) if job["model"] else HashingEmbedder()
    peer = Memory(embedder=embedder, now=lambda: job["now"])
    turns = fill(peer, job["turns"], job["kind"])
    print(json.dumps({limit: ask(peer, turns, job["questions"], limit) for limit in job["limits"]}))
