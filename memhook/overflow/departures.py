"""Reads a logged trim back, as the pieces that restore and undo work with."""

from __future__ import annotations

from functools import lru_cache

from memhook.document.text import ID_DIGITS
from memhook.errors import Refusal
from memhook.overflow.operations import Operation
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import ENTRY, POINTER
from memhook.putback.departure import Departure, Piece


@lru_cache(maxsize=32)  # restoring many entries asks for the same trims again and again
def departure_of(overflow: Overflow, trim: Operation) -> Departure:
    """Damaged records are left out."""
    newline = trim.fields.get("newline", "\n").encode()
    departure = Departure(
        trim.fields.get("kept", "").split(), newline, trim.fields.get("pointer_at")
    )
    by_line: dict[int, Piece] = {}
    for record in trim.records:
        lines, line = overflow.lines_of(record), record.fields.get("line")
        if not lines or line is None or line in by_line:  # a bad merge can stray or double one
            continue
        piece = by_line[line] = Piece(lines, line, record.fields["at"])
        if record.kind == POINTER:
            departure.old_pointer = piece
        elif record.fields.get("stayed"):
            departure.stayed.add(piece)
        else:
            departure.pieces.append(piece)
        if record.kind == ENTRY:
            piece.full_id = record.fields["id"]
            piece.under = [by_line[line] for line in record.fields["under"] if line in by_line]
            for depth, frame in enumerate(piece.under):
                frame.under = piece.under[:depth]
    return departure


def latest_copy(overflow: Overflow, full_id: str) -> tuple[Departure, Piece] | None:
    """The last intact record of an entry, with the trim that it left in."""
    for trim in reversed(overflow.trims_by_entry().get(full_id, [])):
        departure = departure_of(overflow, trim)
        for piece in departure.pieces:
            if piece.full_id == full_id:
                return departure, piece
    return None


def full_id_for(overflow: Overflow, wanted: str) -> str | None:
    """The entry, forgotten or not, that an id names. As in git, a longer id settles a clash."""
    known = overflow.known_ids()
    matches = sorted(i for i in known if len(wanted) >= ID_DIGITS and i.startswith(wanted.lower()))
    if len(matches) > 1:
        raise Refusal(f"{wanted} names more than one entry; use one of {', '.join(matches)}")
    return matches[0] if matches else None
