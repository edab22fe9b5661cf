"""Where the pieces of a departure belong in today's version of the file."""

from __future__ import annotations

from memhook.document.markdown import HEADING, heading_level
from memhook.document.page import Page
from memhook.document.text import line_marks
from memhook.putback.alignment import Alignment
from memhook.putback.departure import Departure, Piece
from memhook.putback.returned import back_in

_WITNESSES = 3  # how far below a reworded frame a line must still match


class Places:
    def __init__(self, departure: Departure, page: Page) -> None:
        self.back = back_in(page, departure)
        self._page = page
        # The file as it was left, with what has come back since.
        marks: list[str] = []
        self._gap_of: dict[Piece, int] = {}
        done, ends = 0, []
        for piece in departure.pieces:
            marks += departure.kept[done : piece.at]
            done = max(done, piece.at)
            self._gap_of[piece] = len(marks)
            if piece in self.back:
                marks += line_marks(piece.texts)
                ends.append(len(marks))
        alignment = Alignment(marks + departure.kept[done:], line_marks(page.texts))
        gaps = alignment.gaps()
        self._new_line = alignment.new_line
        self._section_ends: dict[int, int] = {}
        self.of = {piece: gaps[gap] for piece, gap in self._gap_of.items()}
        self.known_lines = alignment.matched
        self.below_returned = {gaps[end] for end in ends}

    def line_of(self, frame: Piece) -> int | None:
        """Where a frame that stayed is now. A reworded one is known by the lines below it."""
        gap = self._gap_of[frame]
        if gap in self._new_line:
            return self._new_line[gap]
        for below in range(1, _WITNESSES + 1):
            at = self._new_line.get(gap + below, -1) - below
            if at >= 0 and at not in self.known_lines and self._page.texts[at + below]:
                is_alike = heading_level(self._page.texts[at]) == heading_level(frame.texts[0])
                return at if is_alike and self._page.texts[at] else None
        return None

    def is_under(self, at: int, heading: Piece) -> bool:
        """Whether the gap above line `at` is in the section of a heading that stayed."""
        page, start = self._page, self.line_of(heading)
        if start is None:
            return False
        if page.kinds[start] != HEADING or {start, at - 1} <= self.known_lines:
            return True  # it follows the very line that it always followed
        if start not in self._section_ends:
            self._section_ends[start] = self._end_of_section(start)
        return start < at <= self._section_ends[start]

    def _end_of_section(self, start: int) -> int:
        page = self._page
        for at in range(start + 1, len(page.lines)):
            if page.kinds[at] == HEADING and page.level(at) <= page.level(start):
                return at
        return len(page.lines)
