"""Signed receipts for decisions and erasures, and their export."""
