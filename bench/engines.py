"""Vector search peers. Each yields, for every setting worth trying, a ladder of searches from quick to thorough.

A search takes a query and a count, and returns passage numbers with their cosines.
Vectors have unit length, so distance ranks as cosine does, and gives better cells than the inner product.
"""

import pytest

CELLS_TO_PROBE = (16, 24, 32, 48, 64, 80, 96, 128, 160, 192, 256, 320, 384, 512, 768)


def _from_distances(squared, found):
    return found[0], 1 - squared[0] / 2


def _cached_faiss(description, vectors, cache):
    faiss = pytest.importorskip("faiss")
    file = cache / f"{description}-{len(vectors)}-{abs(vectors[::1000].sum()):.2f}.faiss"
    if not file.exists():
        index = faiss.index_factory(vectors.shape[1], description)
        index.train(vectors[:: max(1, len(vectors) // 200_000)].copy())
        index.add(vectors)
        faiss.write_index(index, str(file))
    return faiss, faiss.read_index(str(file))


def _cell_count(vectors):
    return 1 << round(4 * len(vectors) ** 0.5).bit_length() - 1 if len(vectors) < 1e6 else 4096


def faiss_ivf_fast_scan(vectors, cache):
    faiss, index = _cached_faiss(f"IVF{_cell_count(vectors)},PQ{vectors.shape[1] // 2}x4fs,RFlat", vectors, cache)

    def search(cells, refine):
        inner = faiss.SearchParametersIVF(nprobe=cells)
        outer = faiss.IndexRefineSearchParameters(k_factor=refine, base_index_params=inner)
        return lambda query, count: _from_distances(*index.search(query[None], count, params=outer))

    for refine in (1, 2, 4, 8, 16, 32):
        yield [(f"nprobe {cells}, refine {refine}x", search(cells, refine)) for cells in CELLS_TO_PROBE]


def faiss_hnsw(vectors, cache):
    faiss, index = _cached_faiss("HNSW32,SQ8", vectors, cache)

    def search(breadth):
        parameters = faiss.SearchParametersHNSW(efSearch=breadth)
        return lambda query, count: _from_distances(*index.search(query[None], count, params=parameters))

    yield [(f"efSearch {breadth}", search(breadth)) for breadth in (32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)]


def rabitqlib_ivf(vectors, cache):
    rabitqlib = pytest.importorskip("rabitqlib")
    index = rabitqlib.IvfIndex(vectors.shape[1], _cell_count(vectors), nbits=8, metric="l2", seed=0)
    index.train(vectors[:: max(1, len(vectors) // 200_000)].copy())
    index.add(vectors)

    def search(cells, accurate):
        return lambda query, count: _from_distances(
            *index.search(query[None], count, cells, high_accuracy=accurate, num_threads=1)[::-1]
        )

    for accurate in (False, True):
        yield [(f"nprobe {cells}, high_accuracy {accurate}", search(cells, accurate)) for cells in CELLS_TO_PROBE]


def turbovec_flat(vectors, cache):
    index = pytest.importorskip("turbovec").TurboQuantIndex(vectors.shape[1], 4)
    index.calibrate(vectors[:: max(1, len(vectors) // 4096)].copy())
    index.add(vectors)

    def search(extra):
        def rescored(query, count):
            found = index.search(query[None], count + extra)[1][0]
            cosines = vectors[found] @ query
            best = (-cosines).argsort()[:count]
            return found[best], cosines[best]

        return rescored

    yield [(f"4 bits, rescoring {extra} more", search(extra)) for extra in (10, 30, 100, 300)]


PEERS = {
    "faiss fast-scan": faiss_ivf_fast_scan,
    "faiss HNSW": faiss_hnsw,
    "rabitqlib": rabitqlib_ivf,
    "turbovec": turbovec_flat,
}
