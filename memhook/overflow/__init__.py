"""The log of what left a memory, and the overflow, which is a view of it."""
