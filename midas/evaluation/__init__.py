"""Measuring recall through the public API: a user's own questions, and a quick check of this machine."""
