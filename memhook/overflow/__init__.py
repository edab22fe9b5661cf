"""The record of what left a memory, and the readable file that shows it."""
