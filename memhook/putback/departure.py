"""What one trim took out of a file, and how much of that is back."""

from __future__ import annotations

from collections import Counter

from memhook.document.links import has_link
from memhook.document.markdown import heading_level, wording
from memhook.document.page import Page
from memhook.document.presence import Finder, headings_above
from memhook.document.text import line_marks, plain_lines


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

    def headings(self) -> list[Piece]:
        """Those above it, nearest first."""
        return [frame for frame in self.under[::-1] if heading_level(frame.texts[0])]


class Departure:
    def __init__(self, kept: list[str], newline: bytes, pointer_at: int | None) -> None:
        self.kept = kept  # the line marks of the trimmed file
        self.newline = newline
        self.pointer_at = pointer_at  # where the trim wrote its pointer
        self.pieces: list[Piece] = []  # in the file's order
        self.stayed: set[Piece] = set()  # the frames above them that did not leave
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
        above, present = headings_above(page.texts, page.levels()), set(page.texts)

        def is_in_place(piece: Piece, at: int) -> bool:
            """The same words under another heading are another entry, but a link is itself."""
            heading = next(iter(piece.headings()), None)
            if heading is None or heading.texts[0] == above[at] or has_link(piece.wording[0]):
                return True
            return heading in self.stayed and heading.texts[0] not in present  # it was renamed

        back = set()
        for piece in sorted(self.pieces, key=lambda piece: -len(piece.wording)):
            is_new = piece.wording and gained[line_marks([finder.rarest(piece.wording)])[0]] > 0
            if is_new and any(is_in_place(piece, run[0]) for run in finder.runs(piece.wording)):
                gained.subtract(line_marks(piece.wording))
                back.add(piece)
        for before, piece in zip(self.pieces, self.pieces[1:]):
            if not piece.wording and before in back:
                back.add(piece)  # a closing rule goes where its section goes
        return back
