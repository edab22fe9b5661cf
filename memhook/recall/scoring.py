"""Scores entries by the terms that they share with a query, rare terms counting for more."""

from __future__ import annotations

import math

from memhook.recall.index import Index

USUAL_TERM_COUNT = 40
LENGTH_WEIGHT = 0.3
PART_WEIGHT = 0.5
FEWEST_ENTRIES = 30  # among fewer, a term's rarity says little
MOST_HOLDERS = 5_000  # a term that more entries hold is slow to count and tells nothing


class Match:
    def __init__(self, index: Index, number: int) -> None:
        self.index = index
        self.number = number
        self.shared = 0
        self.score = 0.0


def matches(indexes: list[Index], query: list[str], parts_too: bool = False) -> list[Match]:
    """Best first. A term that only one entry holds is worth 1 to an entry of usual length."""
    total = max(sum(index.count for index in indexes), FEWEST_ENTRIES)
    lookups = [(1.0, [index.holders(term) for index in indexes]) for term in query]
    if parts_too:
        lookups += [(PART_WEIGHT, [i.holders_of_part(term) for i in indexes]) for term in query]
    found: dict[tuple[Index, bytes], Match] = {}
    for weight, holders in sorted(lookups, key=lambda lookup: sum(map(len, lookup[1]))):
        count = sum(map(len, holders))
        if count > MOST_HOLDERS and found:
            break
        worth = weight * math.log(1 + total / max(count, 1)) / math.log(1 + total)
        for index, numbers in zip(indexes, holders):
            for number in numbers:
                match = found.get((index, number)) or Match(index, int(number))
                match.shared += 1
                match.score += worth
                found[index, number] = match
    for match in found.values():
        match.score *= (
            USUAL_TERM_COUNT / max(match.index.term_count(match.number), 1)
        ) ** LENGTH_WEIGHT
    return sorted(found.values(), key=lambda match: (-match.score, -match.number))
