"""Tells whether text that once left a file stands in it again."""

from __future__ import annotations

from memhook.document.markdown import heading_level, says_something

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Finder:
    """Finds lines that follow one another, whatever blank lines and rules part them."""

    def __init__(self, texts: list[str]) -> None:
        self._numbers = [at for at, text in enumerate(texts) if says_something(text)]
        self._lines = [texts[at] for at in self._numbers]
        self._places: dict[str, list[int]] = {}
        for at, line in enumerate(self._lines):
            self._places.setdefault(line, []).append(at)

    def rarest(self, lines: list[str]) -> str:
        return min(lines, key=lambda line: len(self._places.get(line, ())))

    def runs(self, lines: list[str]) -> Iterator[list[int]]:
        """The line numbers of each place at which `lines` stand."""
        offset = lines.index(self.rarest(lines)) if lines else 0
        for place in self._places.get(lines[offset], ()) if lines else ():
            run = slice(place - offset, place - offset + len(lines))
            if place >= offset and self._lines[run] == lines:
                yield self._numbers[run]

    def holds(self, lines: list[str]) -> bool:
        return any(self.runs(lines))


def headings_above(texts: list[str], levels: list[int] | None = None) -> list[str]:
    """For each line, the nearest heading that it stands under."""
    open_headings: list[tuple[int, str]] = []
    found = []
    for text, level in zip(texts, levels or map(heading_level, texts)):
        while level and open_headings and open_headings[-1][0] >= level:
            open_headings.pop()
        found.append(open_headings[-1][1] if open_headings else "")
        if level:
            open_headings.append((level, text))
    return found
