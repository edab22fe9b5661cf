"""For each term, the entries that hold it, and how to score them: BM25F."""

from __future__ import annotations

import math

SATURATION = 1.2  # k1
LENGTH_WEIGHT = 0.75  # b
PART_WEIGHT = 0.5
FEWEST_ENTRIES = 30  # among fewer, a term's rarity says little
MOST_HOLDERS = 5_000  # a term that more entries hold is slow to count and tells nothing
FULL_WEIGHT = 4  # that of a word in the entry itself. One in a topic file's body has 1.
SHORTEST_USUAL = 20 * FULL_WEIGHT  # or among terse entries, every sentence would count as long


class Match:
    def __init__(self, number: int) -> None:
        self.number = number
        self.shared = 0
        self.score = 0.0


class Index:
    """Numbers are kept as characters, because a string is far quicker to load than a list."""

    def __init__(self, lengths: list[int], postings: dict[str, str], names: dict[str, str]) -> None:
        self.lengths = lengths  # of each entry, by weight
        self.postings = postings  # an entry's number and the term's weight in it, by turns
        self.names = names  # for each identifier, the numbers of the entries that hold it

    def holders_of_name(self, name: str) -> list[int]:
        return list(map(ord, self.names.get(name, "")))

    def matches(self, query: list[str], parts_too: bool = False) -> list[Match]:
        """Best first. A term that one entry of usual length holds once is worth 1 to it."""
        lookups = [(1.0, self.postings.get(term, "")) for term in query]
        if parts_too:
            lookups += [(PART_WEIGHT, self._postings_of_part(term)) for term in query]
        total = max(len(self.lengths), FEWEST_ENTRIES)
        usual_length = max(sum(self.lengths) / max(len(self.lengths), 1), SHORTEST_USUAL)
        found: dict[str, Match] = {}
        for weight, postings in sorted(lookups, key=lambda lookup: len(lookup[1])):
            holders = len(postings) // 2
            if holders > MOST_HOLDERS and found:
                break
            worth = weight * (SATURATION + 1) * _rarity(holders, total) / _rarity(1, total)
            for number, amount in zip(postings[::2], postings[1::2]):
                if number not in found:
                    found[number] = Match(ord(number))
                match = found[number]
                length = self.lengths[match.number] / usual_length
                count = ord(amount) / FULL_WEIGHT / (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length)
                match.shared += 1
                match.score += worth * count / (count + SATURATION)
        return sorted(found.values(), key=lambda match: (-match.score, -match.number))

    def _postings_of_part(self, part: str) -> str:
        """Those of the longer terms that have `part` in them."""
        amounts: dict[str, str] = {}
        for term, postings in self.postings.items():
            if part in term and part != term:
                amounts.update(zip(postings[::2], postings[1::2]))
        return "".join(number + amount for number, amount in amounts.items())


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))
