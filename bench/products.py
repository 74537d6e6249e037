"""Whole products: text in and ten records out. Imports wait for their use, since peers run in another Python.

Each has a `loading`, and an `open` that returns a ladder of recalls from quick to thorough. Where the ladder has
several rungs, each comes with a vector search that returns record numbers, by which the rung is chosen.
"""

import contextlib
import functools
import itertools
import os
from pathlib import Path

import corpus

K = 10


def embedding(model):
    from model2vec import StaticModel

    return StaticModel.from_pretrained(model).encode


def batches(records, size):
    numbered = enumerate(records)
    while batch := list(itertools.islice(numbered, size)):
        yield [number for number, _ in batch], [record for _, record in batch]


def fields_of(record):
    return {"importance": record["importance"], "created_at": record["created_at"], **record["metadata"]}


class Midas:
    """It uses only what midas-memory 1.0 also has, so the same code times both."""

    def __init__(self, path, model):
        self.path, self.model = path, model

    def memory(self, **options):
        from midas import Memory, SQLiteStore
        from midas.embeddings import Model2VecEmbedder

        store = SQLiteStore(self.path, **options)
        return Memory(store=store, embedder=Model2VecEmbedder(self.model), now=lambda: corpus.NOW)

    @contextlib.contextmanager
    def loading(self):
        memory = self.memory()
        yield memory.remember_many
        memory.store.close()

    def open(self):
        memory = self.memory()
        return [("defaults", lambda query: memory.recall(query, limit=K), None)]


class MidasMemoryANN(Midas):
    def open(self):
        @functools.cache
        def numbers():
            return {text.strip(): number for number, text in enumerate(corpus.read_lines(Path("sentences.txt")))}

        for probes in (8, 16, 32, 64, 128, 256):
            memory = self.memory(ann_threshold=10_000, ann_nprobe=probes)

            def search(query, memory=memory):
                found = memory.store.search(memory.embedder.embed(query), limit=K)
                return [numbers()[record.content.strip()] for _, record in found]

            yield f"{probes} probes", functools.partial(memory.recall, limit=K), search


class LanceDB(Midas):
    @contextlib.contextmanager
    def loading(self):
        import lancedb
        import pyarrow as pa

        embed, database = embedding(self.model), lancedb.connect(self.path)

        def as_table(numbers, records):
            texts = [record["content"] for record in records]
            vectors = embed(texts)
            table = pa.Table.from_pylist(list(map(fields_of, records))).append_column("number", [numbers])
            column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
            return table.append_column("text", [texts]).append_column("vector", column)

        def load(records):
            table = database.create_table("m", pa.concat_tables(itertools.starmap(as_table, batches(records, 50_000))))
            table.create_index("text", config=lancedb.index.FTS())
            if table.count_rows() > 10_000:
                table.create_index("vector", config=lancedb.index.HnswSq(distance_type="dot", ef_construction=100))

        yield load

    def open(self):
        import lancedb

        embed, table = embedding(self.model), lancedb.connect(self.path).open_table("m")

        def rung(breadth, refine):
            def tuned(search):
                search = search.distance_type("dot").ef(breadth).select(["number", "text"]).limit(K)
                return (search.refine_factor(refine) if refine else search).to_arrow()

            return (
                f"hybrid, IVF_HNSW_SQ, ef {breadth}, refine {refine or 0}",
                lambda query: tuned(table.search(query_type="hybrid").vector(embed(query)).text(query)),
                lambda query: tuned(table.search(embed(query)))["number"].to_pylist(),
            )

        return [rung(breadth, refine) for breadth in (32, 64, 128, 256, 512, 1024) for refine in (None, 2)]


class Chroma(Midas):
    """By vectors alone: its local edition has no ranked keyword search."""

    def client(self):
        import chromadb

        return chromadb.PersistentClient(self.path, chromadb.Settings(anonymized_telemetry=False))

    @contextlib.contextmanager
    def loading(self):
        embed, index = embedding(self.model), {"space": "ip", "sync_threshold": 100_000}
        collection = self.client().create_collection("memories", configuration={"hnsw": index}, embedding_function=None)

        def load(records):
            for numbers, batch in batches(records, 5_000):
                texts = [record["content"] for record in batch]
                collection.add(list(map(str, numbers)), embed(texts), list(map(fields_of, batch)), texts)

        yield load

    def open(self):
        embed = embedding(self.model)
        for breadth in (50, 100, 200, 400, 800, 1600):
            with self.client() as client:  # a new breadth counts only once the index is loaded again
                collection = client.get_collection("memories", embedding_function=None)
                collection.modify(configuration={"hnsw": {"ef_search": breadth}})

                def recall(query, collection=collection):
                    return collection.query(embed([query]), n_results=K)["ids"][0]

                yield f"vectors alone, ef_search {breadth}", recall, lambda query, found=recall: map(int, found(query))


class MetaAgentsDB(Midas):
    """By words alone: it takes no vectors from outside, and offline it makes none."""

    def database(self):
        os.environ["MADB_OFFLINE"] = "1"
        from meta_agents_db import MetaAgentsDB

        return MetaAgentsDB(self.path, embedding="none")

    @contextlib.contextmanager
    def loading(self):
        database = self.database()
        yield lambda records: [database.write(tenant_id="bench", content=each["content"]) for each in records]
        database.sync()

    def open(self):
        database = self.database()
        return [("words alone", lambda query: database.recall(query, tenant_id="bench", top_k=K), None)]


PRODUCTS = {
    "Midas": Midas,
    "midas-memory 1.0": Midas,
    "midas-memory 1.0, ANN": MidasMemoryANN,
    "LanceDB": LanceDB,
    "Chroma": Chroma,
    "meta-agents-db": MetaAgentsDB,
}
