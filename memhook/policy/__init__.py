"""What stays and what goes. Nothing in this package touches a file or a clock."""

OVERFLOW = "MEMORY-overflow.md"
