"""The shapes that kernels share.

A *doc* is one entry of a part, named by its position. It owns a run of *passages*, each a vector, and a run of
*terms*, each a 64-bit hash: first its *facets*, which filters test, led by the namespace; then its words in order.
*Width* is the vector length after padding to a multiple of 64.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Levels = NDArray[np.int8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Structs = NDArray[Any]

DAY = 86_400.0
MAX_IMPORTANCE = 5
IMPORTANCE_WEIGHT = 0.12  # in the prior
TURN_BITS = 28
NO_LAST_SEQ = 2**63 - 1

# Traits. Only a turn of a conversation has any.
CHAT = 1
ASKS = 2  # it ends in a question
REPLIES = 4  # it is the assistant's
REACTS = 8  # it opens with a reaction to the turn before

DOC = np.dtype(
    [
        ("seq", "<i8"),
        ("created", "<f8"),  # seconds
        ("retired", "<f8"),  # seconds; infinity while the doc is current
        ("place", "<i8"),  # its session's number above TURN_BITS and its turn below; 0 without a session
        ("first_term", "<i8"),
        ("first_passage", "<u4"),
        ("word_count", "<u4"),
        ("touched", "<f8"),  # seconds; recency decays from here
        ("facet_count", "<u2"),
        ("passage_count", "<u2"),
        ("half_life", "<u2"),  # days
        ("importance", "u1"),  # 1 to 5; 0 once erased
        ("traits", "u1"),
    ]
)

# A term dictionary is an open-addressed table of these. Its length is a power of two.
ENTRY = np.dtype([("term", "<i8"), ("first_posting", "<i8"), ("postings", "<i4"), ("docs", "<i4")])
VACANT, ERASED = 0, 1  # values of `term` that no hash takes

TERM = np.dtype([("term", "<i8")])
WORD = np.dtype(
    [
        ("successor", "<i8"),  # the word that follows it in the query
        ("weight", "<f8"),  # the query's sum to 1
        ("pair_weight", "<f8"),  # of it and its successor together
        ("stands_for", "<i4"),  # the place of the query's word that it is a relative of, or else its own
        # The rest is the scorer's scratch, and all but the last are zero between docs.
        ("occurrences", "<i4"),
        ("paired", "<i4"),
        ("stand_in", "<i4"),
        ("matched", "<i8"),
    ]
)

# A posting is a doc in the low bits and its BM25 impact, out of 63, above them.
DOC_BITS = 24
DOC_MASK = (1 << DOC_BITS) - 1


class Part(NamedTuple):
    """All that it takes to score a doc exactly."""

    docs: Structs  # DOC
    terms: Longs
    vectors: Levels  # (passages, width): rotated, in steps of the scale
    scales: Floats  # (passages,)
    masked: Bytes  # (docs,): nonzero where a later change replaced or erased the doc; empty if none did


CENTROID_ZERO = 64


class Centroids(NamedTuple):
    packed: Levels  # (cells / 16, width / 4, 16, 4): four levels of each of 16 to a line, offset by CENTROID_ZERO
    scales: Floats  # (cells,)
    inverse_lengths: Floats  # (cells,)


class Cells(NamedTuple):
    """The inverted file. `codes.py` describes a block."""

    starts: Longs  # (cells + 1,): each cell's first block
    blocks: Ints  # (blocks, width / 32 + 2, 16)
    slot_docs: Ints  # (blocks * 16,)


class Probe(NamedTuple):
    """A query's vector. It has no rows of `tables` if there is none."""

    levels: Levels  # (3, width): the levels, those above zero, and minus those below
    tables: Bytes  # (width / 32, 2, 64): what each four sign bits are worth; `codes.py` gives the order
    scale: float
    table_step: float


class Keywords(NamedTuple):
    """A query's words and their relatives, as an open-addressed table."""

    table: Structs  # TERM
    words: Structs  # WORD, for each place of the table; unset where that is vacant
    mean_length: float


class Weights(NamedTuple):
    meaning: float
    keywords: float
    noise: float  # a cosine up to this says nothing
    curve: float  # from 0, where meaning is the cosine, to 1, where it is the square
    convincing: float  # a cosine that is evidence enough alone
    importance: float
    recency: float
    now: float
    period_start: float = 0.0
    period_end: float = 0.0
    other_time: float = 1.0  # the fit of a doc from outside the period
    other_speaker: float = 1.0  # the fit of a chat turn by none of the speakers asked about
    luck: float = 0.0  # taken off a cosine, times the log of the doc's passages
    opening: float = 1.0  # the fit of a session's first exchange
    reaction: float = 1.0  # the fit of a later turn that opens with a reaction


class Favours(NamedTuple):
    """What a query prefers without insisting on it."""

    speakers: Longs  # facets
    tags: Longs  # facets; each that a doc has adds `tag_lift` to its prior
    seqs: Longs  # sorted; each adds the matching one of `lifts` to its doc's prior
    lifts: Doubles
    tag_lift: float = 0.0
    largest_lift: float = 0.0  # of both together


class Filter(NamedTuple):
    facets: Longs  # a doc must have all of them
    min_importance: int  # at least 1
    since: float
    until: float
    current_at: float
    last_seq: int = NO_LAST_SEQ  # docs that were written after this log entry fail


POOL_SLACK = 128  # the most that may come between two chances to prune


class Pool(NamedTuple):
    """Room for candidates. It is pruned back to about `keep` whenever that many more have come."""

    scores: Floats  # (3 * keep + 2 * POOL_SLACK,)
    docs: Ints  # the same
    keep: int
    must_sift: bool  # whether a candidate might be dead or fail the filter
    first: int  # only docs from here
    stop: int  # to before here are looked at
