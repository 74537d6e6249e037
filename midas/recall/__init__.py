"""Answering a query: what to search for, how to weigh it, and what comes back."""
