"""Finds the lines of an earlier version of a file in today's version."""

from __future__ import annotations

from collections import Counter


class Alignment:
    """Matches the lines that are unique in both versions, and then their neighbours.

    This takes linear time, and follows a section that has been moved elsewhere.
    """

    def __init__(self, old: list[str], new: list[str]) -> None:
        self.new_line: dict[int, int] = {}
        self.matched: set[int] = set()
        self._old, self._new = old, new
        self._extend(0, 0, 1)
        in_old, in_new = Counter(old), Counter(new)
        places = {line: at for at, line in enumerate(new) if in_new[line] == in_old[line] == 1}
        anchors = [(at, places[line]) for at, line in enumerate(old) if line in places]
        for at, place in anchors:
            self._extend(at, place, 1)
        for at, place in anchors:
            self._extend(at - 1, place - 1, -1)
        self._extend(len(old) - 1, len(new) - 1, -1)

    def gaps(self) -> list[int]:
        """For the gap above each old line, and the one below the last, where it is now."""
        gaps = [0]
        for at in range(len(self._old)):
            was_edited = gaps[-1] < len(self._new) and gaps[-1] not in self.matched
            gaps.append(self.new_line[at] + 1 if at in self.new_line else gaps[-1] + was_edited)
        return gaps

    def _extend(self, at: int, place: int, step: int) -> None:
        while (
            0 <= at < len(self._old)
            and 0 <= place < len(self._new)
            and at not in self.new_line
            and place not in self.matched
            and self._old[at] == self._new[place]
        ):
            self.new_line[at] = place
            self.matched.add(place)
            at, place = at + step, place + step
