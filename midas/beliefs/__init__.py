"""Keeping memory current and bounded: capture, revision and forgetting."""
