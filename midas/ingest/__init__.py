"""Getting records and their vectors into the store."""
