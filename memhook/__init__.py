"""Keeps Claude Code's MEMORY.md small enough to load whole."""

from memhook.startup import speed_up

__version__ = "1.1.0"

speed_up()
