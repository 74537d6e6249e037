"""Connecting coding agents to Midas, by editing their configuration files."""
