"""What one trim took out of a file, and where each piece belongs in today's version of it."""

from __future__ import annotations

from collections import Counter

from memhook.policy.alignment import Alignment, Finder
from memhook.policy.markdown import wording
from memhook.policy.page import Page
from memhook.policy.text import line_marks, plain_lines


class Piece:
    """An entry, a frame or an old pointer, as it stood before the trim."""

    def __init__(self, lines: list[bytes], line: int, at: int) -> None:
        self.lines = lines
        self.line = line  # its line number before the trim
        self.at = at  # how many lines of the trimmed file stand above its place
        self.texts = plain_lines(b"".join(lines))
        self.wording = wording(self.texts)
        self.under: list[Piece] = []  # its frames, outermost first
        self.full_id: str | None = None  # only an entry has one


class Departure:
    def __init__(self, kept: list[str], newline: bytes, pointer_at: int | None) -> None:
        self.kept = kept  # the line marks of the trimmed file
        self.newline = newline
        self.pointer_at = pointer_at  # where the trim wrote its pointer
        self.pieces: list[Piece] = []  # in the file's order
        self.old_pointer: Piece | None = None

    def lines_for(self, piece: Piece, page: Page) -> list[bytes]:
        """Its own bytes, unless the whole file has changed its line ends since."""
        if page.newline == self.newline or not page.lines:
            return piece.lines
        return [line.rstrip(b"\r\n") + page.newline for line in piece.lines]

    def back_in(self, page: Page) -> set[Piece]:
        """The pieces that stand in the file again. A copy that never left does not count."""
        finder = Finder(page.texts)
        gained = Counter(line_marks(page.texts)) - Counter(self.kept)
        back = set()
        for piece in sorted(self.pieces, key=lambda piece: -len(piece.wording)):
            if (
                finder.holds(piece.wording)
                and gained[line_marks([finder.rarest(piece.wording)])[0]] > 0
            ):
                gained.subtract(line_marks(piece.wording))
                back.add(piece)
        for above, piece in zip(self.pieces, self.pieces[1:]):
            if not piece.wording and above in back:
                back.add(piece)  # a closing rule goes where its section goes
        return back


class Places:
    """Where the pieces that are still away belong in `page`."""

    def __init__(self, departure: Departure, page: Page) -> None:
        self.back = departure.back_in(page)
        marks: list[str] = []
        gap_of: dict[Piece, int] = {}
        ends: list[int] = []
        done, pointer_at = 0, departure.pointer_at
        old_pointer = [departure.old_pointer] if departure.old_pointer else []
        for piece in sorted(departure.pieces + old_pointer, key=lambda piece: piece.line):
            marks += departure.kept[done : piece.at]
            done, gap_of[piece] = piece.at, len(marks)
            if piece in self.back:
                marks += line_marks(piece.texts)
                ends.append(len(marks))
        marks += departure.kept[done:]
        alignment = Alignment(marks, line_marks(page.texts))
        gaps = alignment.gaps()
        self.of = {piece: gaps[gap] for piece, gap in gap_of.items()}
        self.known_lines = alignment.matched
        self.below_returned = {gaps[end] for end in ends}
        self.pointer = (
            alignment.new_line.get(pointer_at, page.pointer) if pointer_at is not None else None
        )
