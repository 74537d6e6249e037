"""The search index: a tail of recent records and shared segments, all derived from the store."""

from .index import Index, Snapshot

__all__ = ["Index", "Snapshot"]
