"""A deterministic suite for memory that agents act on."""
