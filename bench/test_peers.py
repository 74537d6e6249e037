"""Midas beside whole products as the store grows, each in a fresh process with both cores."""

import importlib.util

import pytest

from .report import figure
from .stores import IN_THE_PEERS_PYTHON

MILLION = 1_000_000
LARGEST = dict.fromkeys(["midas-memory 1.0", "midas-memory 1.0, ANN", "LanceDB"], MILLION)
LARGEST |= {"Chroma": 100_000, "meta-agents-db": 10_000}  # which keeps their loads to minutes
MODULES = {"LanceDB": "lancedb", "Chroma": "chromadb"}
RECALL_TARGETS = {("midas-memory 1.0", 100_000): 8, ("midas-memory 1.0", MILLION): 50, ("LanceDB", MILLION): 20}


@pytest.mark.parametrize("peer", LARGEST)
def test_against_a_product(stores, sizes, report, peer):
    if not (stores.peer_python if peer in IN_THE_PEERS_PYTHON else importlib.util.find_spec(MODULES[peer])):
        pytest.skip("it needs the bench extra, or --peer-python")
    for size in (size for size in sizes if size <= LARGEST[peer]):
        loads = [stores.loaded(name, size) for name in ("Midas", peer)]
        ours, theirs = (stores.read(name, size) for name in ("Midas", peer))
        report.curves["size"].setdefault(peer, []).append((theirs.median, size))
        is_headline = (peer, size) == ("midas-memory 1.0", MILLION)
        report.add(
            f"Recall at {size:,} against {peer}",
            theirs.median / ours.median,
            "x",
            at_least=RECALL_TARGETS.get((peer, size)),
            detail=f"{figure(ours.median * 1e3)} / {figure(theirs.median * 1e3)} ms; {theirs.setting}",
        )
        rates, opening = [load.per_second for load in loads], f"{ours.first:.2f} / {theirs.first:.2f} s"
        target, detail = 10 if is_headline else None, f"{rates[0]:,.0f} / {rates[1]:,.0f} a second"
        report.add("  bulk ingest", rates[0] / rates[1], "x", at_least=target, detail=detail)
        report.add("  open and first recall", theirs.first / ours.first, "x", at_least=target, detail=opening)
        report.add("  its disk a record", loads[1].bytes / size, "B", detail=f"{theirs.private_mb:,.0f} MB private")
        assert theirs.median > 0


def test_as_the_store_grows(stores, sizes, report):
    readers = {}
    for size in sizes:
        load, reader = stores.loaded("Midas", size), readers.setdefault(size, stores.read("Midas", size))
        report.curves["size"].setdefault("Midas", []).append((reader.median, size))
        report.add(f"Recall at {size:,}", reader.median * 1e3, "ms", at_most=0.25 if size <= 1_000 else None)
        report.add("  bulk ingest, indexing included", load.per_second, "/s")
        report.add("  the loader's private memory", load.private_mb, "MB", at_most=6_000)
        report.add("  a reader's", reader.private_mb, "MB", at_most=400 if size <= MILLION else 1_000)
        report.add("  open and first recall", reader.first, "s")
        disk = (load.bytes - load.text_bytes) / size
        report.add(
            "  disk a record, index included and text aside", disk, "B", at_most=1_500 if size >= MILLION else None
        )
        if size > MILLION and MILLION in readers:
            report.add("  recall over that at a million", reader.median / readers[MILLION].median, "x", at_most=3)
            report.add("  opening over that at a million", reader.first / readers[MILLION].first, "x", at_most=1.5)
    assert len(readers) == len(sizes)
