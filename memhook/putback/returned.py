"""Which pieces of a departure stand in the file again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from memhook.document.links import has_link
from memhook.document.markdown import says_something
from memhook.document.page import Page
from memhook.document.passages import passages_of
from memhook.document.presence import Presence, headings_above
from memhook.document.text import line_marks
from memhook.putback.departure import POINTER, Departure, Piece


def back_in(page: Page, departure: Departure) -> set[Piece]:
    """A copy that never left does not count."""
    leaving = [p for p in departure.pieces if not p.stayed and p.role != POINTER]
    marks = line_marks(page.texts)
    gained = Counter(marks) - Counter(departure.kept)
    back = _verbatim(page, departure, leaving, gained) if gained else set()

    unexplained = set()
    for passage in passages_of(page.texts, page.kinds) if gained else ():
        if any(gained[mark] > 0 for mark in marks[passage.start : passage.end]):
            unexplained.add(passage.form)
    if unexplained:
        presence = Presence(page)
        for piece in leaving:
            is_new = any(passage.form in unexplained for passage in passages_of(piece.texts))
            if is_new and presence.has(piece.texts, piece.nearest_heading()):
                back.add(piece)  # a formatter has been over it

    for before, piece in zip(leaving, leaving[1:]):
        if not piece.wording and before in back:
            back.add(piece)  # a closing rule goes where its section goes
    return back


def _verbatim(
    page: Page, departure: Departure, leaving: list[Piece], gained: Counter[str]
) -> set[Piece]:
    """Uses up the `gained` lines that it explains."""
    finder = _Finder(page.texts)
    above, present = headings_above(page.texts, page.levels()), set(page.texts)

    def is_in_place(piece: Piece, at: int) -> bool:
        """The same words under another heading are another entry, but a link is itself."""
        heading = next(iter(piece.headings()), None)
        if heading is None or heading.texts[0] == above[at] or has_link(piece.wording[0]):
            return True
        return heading.stayed and heading.texts[0] not in present  # it was renamed

    back = set()
    for piece in sorted(leaving, key=lambda piece: -len(piece.wording)):
        is_new = piece.wording and gained[line_marks([finder.rarest(piece.wording)])[0]] > 0
        if is_new and any(is_in_place(piece, at) for at in finder.starts(piece.wording)):
            gained.subtract(line_marks(piece.wording))
            back.add(piece)
    return back


class _Finder:
    """Finds lines that follow one another, whatever blank lines and rules part them."""

    def __init__(self, texts: list[str]) -> None:
        self._numbers = [at for at, text in enumerate(texts) if says_something(text)]
        self._lines = [texts[at] for at in self._numbers]
        self._places: dict[str, list[int]] = {}
        for at, line in enumerate(self._lines):
            self._places.setdefault(line, []).append(at)

    def rarest(self, lines: list[str]) -> str:
        return min(lines, key=lambda line: len(self._places.get(line, ())))

    def starts(self, lines: list[str]) -> Iterator[int]:
        offset = lines.index(self.rarest(lines))
        for place in self._places.get(lines[offset], ()):
            start = place - offset
            if start >= 0 and self._lines[start : start + len(lines)] == lines:
                yield self._numbers[start]
