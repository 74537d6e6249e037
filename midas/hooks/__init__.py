"""Claude Code's hooks, translated into library calls."""
