"""Bytes to lines, blocks, sections and entries. Nothing here touches a file or a clock."""

OVERFLOW = "MEMORY-overflow.md"
OPENING_BYTES = 4096  # as much of a topic file as the plan and recall look at
