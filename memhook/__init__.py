"""Keeps Claude Code's MEMORY.md small enough to load whole."""

__version__ = "1.0.0"
