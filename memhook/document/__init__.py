"""Bytes to lines, blocks, sections and entries. Nothing here touches a file or a clock."""

OVERFLOW = "MEMORY-overflow.md"
