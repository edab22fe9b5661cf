"""Brings an earlier wording of a section back into the section that it has become."""

from __future__ import annotations

from memhook.document.entries import Document, Span
from memhook.document.page import Page
from memhook.document.presence import Presence
from memhook.putback.departure import Departure, Piece
from memhook.putback.restoring import restored


def can_merge(page: Page, piece: Piece) -> bool:
    return bool(piece.level) and Presence(page).has(piece.texts[:1], piece.nearest_heading())


def merged(page: Page, section: Piece) -> bytes:
    """The file with the items that the section has lost, and its heading only once."""
    old = Page(b"".join(piece.data for piece in (*section.under, section)), has_top=False)
    document = Document(old, today=0, split_at=range(len(old.lines)))
    presence = Presence(page)
    lost = [e for e in document.entries if not presence.has(e.texts, e.nearest_heading())]
    # A label comes back with a lost item under it, or else by itself.
    carried = {frame for item in lost for frame in item.frames()}
    for frame in {frame for item in document.entries for frame in item.frames()} - carried:
        if not (frame.is_heading or presence.has(frame.texts, frame.nearest_heading())):
            lost.append(document.as_entry(frame))
    spans = [Span(item, item.start, _text_end(old, item.end)) for item in lost]
    gone = {at for span in spans for at in range(span.start, span.end)}
    departure = Departure()
    departure.fill(old, spans, [line for at, line in enumerate(old.lines) if at not in gone])
    return restored(page, departure, departure.entries)[0]


def _text_end(page: Page, end: int) -> int:
    """The blank lines that close a section are still there."""
    while not page.texts[end - 1]:
        end -= 1
    return end
