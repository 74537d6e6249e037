"""Does the right turn come back? Run `python -m bench.quality --help`."""
