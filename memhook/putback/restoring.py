"""Puts entries back under their headings, as near to their old places as the file allows."""

from __future__ import annotations

from memhook.document.blocks import blocks_of
from memhook.document.markdown import BLANK, BULLET, POINTER, ROW, STEP
from memhook.document.page import Page
from memhook.document.presence import Presence
from memhook.putback.bodies import Body
from memhook.putback.departure import TOP, Departure, Piece
from memhook.putback.places import Places


class _Insertion:
    """An entry, or a missing frame with all that comes back under it."""

    def __init__(self, at: int, is_old_place: bool, depth: int) -> None:
        self.at = at
        self.is_old_place = is_old_place
        self.depth = depth
        self.pieces: dict[Piece, None] = {}


def restored(page: Page, departure: Departure, entries: list[Piece]) -> tuple[bytes, list[Piece]]:
    """The file with `entries` in it, and those of them that were not there already."""
    places, presence = Places(departure, page), Presence(page)
    whole = Body(page, blocks_of(page), page.under_title)
    following = {piece.line: piece for piece in departure.pieces if not piece.stayed}
    insertions: dict[Piece, _Insertion] = {}
    returned = []
    for entry in sorted(entries, key=lambda entry: entry.line):
        near = places.of[entry] if departure.kept else len(page.lines)
        body, missing, heading = _frames_of(entry, whole, places, page, near)
        if entry in places.back or (not missing and presence.has(entry.texts, heading)):
            continue
        first = (missing or [entry])[0]
        if first not in insertions:
            near = places.of[first] if departure.kept or entry.role == TOP else near
            at = near if entry.role == TOP else body.opening(first.level, near)
            insertions[first] = _Insertion(at, at == near and not first.stayed, body.depth)
        pieces = [*missing, entry]
        closing = following.get(entry.line + len(entry.lines))
        if closing and not closing.wording and missing:
            pieces.append(closing)
        insertions[first].pieces.update(dict.fromkeys(pieces))
        returned.append(entry)

    by_line: dict[int, list[_Insertion]] = {}
    for insertion in sorted(insertions.values(), key=lambda insertion: -insertion.depth):
        by_line.setdefault(insertion.at, []).append(insertion)
    lines: list[bytes] = []
    for at in range(len(page.lines) + 1):
        if at in by_line:
            _insert(lines, by_line[at], page, departure, following)
        lines += page.lines[at : at + 1]
    return page.join(lines), returned


def _frames_of(
    entry: Piece, body: Body, places: Places, page: Page, near: int
) -> tuple[Body, list[Piece], str]:
    """The body of its innermost frame that is there, those that are not, and the heading above."""
    missing = list(entry.under)
    heading = ""
    while missing:
        frame = missing[0]
        now_at = places.line_of(frame) if frame.stayed else None
        name = frame.texts[0] if now_at is None else page.texts[now_at]
        inner = body.under(name, near)
        if inner is None:
            break
        body = inner
        if frame.level:
            heading = name
        del missing[0]
    return body, missing, heading


def _insert(
    lines: list[bytes],
    insertions: list[_Insertion],
    page: Page,
    departure: Departure,
    following: dict[int, Piece],
) -> None:
    """Adds blank lines only between neighbours that are new to each other."""
    at = insertions[0].at
    # Whether the pointer needs a gap is settled when it is renewed, or taken away.
    is_as_before = insertions[0].is_old_place or page.kinds[at - 1 : at] == [POINTER]
    previous = None
    for piece in [piece for insertion in insertions for piece in insertion.pieces]:
        if previous is not None:
            is_as_before = piece.line == previous.line + len(previous.lines)
            is_as_before = is_as_before or previous in piece.under
        if lines and lines[-1].strip() and not (is_as_before or _is_item(piece)):
            lines.append(page.newline)
        lines += departure.lines_for(piece, page)
        previous = piece
    if previous is None or not previous.texts[-1] or at == len(page.lines):
        return
    left_with_next = previous.line + len(previous.lines) in following
    is_as_before = insertions[-1].is_old_place and not left_with_next
    if page.kinds[at] not in (BLANK, BULLET, STEP, ROW) and not is_as_before:
        lines.append(page.newline)


def _is_item(piece: Piece) -> bool:
    return bool(piece.full_id) and piece.texts[0].startswith(("- ", "* ", "+ ", "|"))
