"""Midas's hot loops. They take arrays and scalars, never allocate, and check no bounds."""
