"""Text to vectors. Models load on first use."""

from .base import Embedder
from .hashing import HashingEmbedder
from .models import LocalEmbedder, Model2VecEmbedder
from .names import embedder_named, name_of
from .remote import OpenAIEmbedder
from .reranker import LocalReranker, Reranker

__all__ = [
    "Embedder",
    "HashingEmbedder",
    "LocalEmbedder",
    "LocalReranker",
    "Model2VecEmbedder",
    "OpenAIEmbedder",
    "Reranker",
    "embedder_named",
    "name_of",
]
