"""Draws a size against its budget and cliff."""

from __future__ import annotations

from memhook.cli.output import GREEN, RED, YELLOW, painted


def gauge(size: int, budget: int, cliff: int, cells: int) -> str:
    """`[#####|##.]` has the budget at the bar and the cliff at the end, and `!` past it."""
    room = cells // 4
    bar = f"[{_filled(size, budget, cells - room)}|{_filled(size - budget, cliff - budget, room)}]"
    if size > cliff:
        return painted(f"{bar}!", RED)
    return painted(f"{bar} ", YELLOW if size > budget else GREEN)


def _filled(amount: int, whole: int, cells: int) -> str:
    count = min(max(-(-amount * cells // max(whole, 1)), 0), cells)
    return "#" * count + "." * (cells - count)
