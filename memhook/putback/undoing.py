"""Reverses a trim: the same bytes as before it, with later edits kept."""

from __future__ import annotations

from memhook.document.blocks import blocks_of
from memhook.document.markdown import BLANK, HEADING, heading_level
from memhook.document.page import Page
from memhook.document.text import line_marks, plain_lines
from memhook.putback.departure import Departure, Piece
from memhook.putback.places import Places
from memhook.putback.restoring import restored


def undone(
    page: Page, departure: Departure, skip: set[str], older: list[Piece]
) -> tuple[bytes, list[str]]:
    """The file with the trim reversed, and the ids put back: all that are not in `skip`.

    `older` are entries of earlier trims that have been restored since this one.
    """
    page = _with_own_bom_only(page, departure)
    places = Places(departure, page)
    away = [p for p in departure.pieces if p not in places.back and p.full_id not in skip]
    entries = [piece.full_id for piece in away if piece.full_id]
    if not entries:
        return page.data, []
    if departure.old_pointer:
        away = sorted([*away, departure.old_pointer], key=lambda piece: piece.line)
    runs: dict[int, list[Piece]] = {}
    for piece in away:
        runs.setdefault(places.of[piece], []).append(piece)

    dropped = {places.pointer}
    block_starts = {block.start for block in blocks_of(page)}
    inserted: dict[int, list[bytes]] = {}
    strays = []
    for at, run in runs.items():
        if at in places.below_returned and _is_new_blank(page, places, at):
            dropped.add(at)  # `restore` added it, in place of what now comes back
        at = _past_older_entries(page, places, at, [p for p in older if p.at < run[0].line])
        while _is_new(page, places, at) and not (
            at in block_starts and _may_follow(page, at, run[0])
        ):
            at += 1
        for piece in run:
            heading = next((frame for frame in piece.headings() if frame in departure.stayed), None)
            if heading is None or places.is_under(at, heading):
                inserted.setdefault(at, []).extend(departure.lines_for(piece, page))
            elif piece.full_id:
                strays.append(piece)

    lines = []
    for at in range(len(page.lines) + 1):
        lines += inserted.get(at, [])
        lines += page.lines[at : at + 1] if at not in dropped else []
    data = page.join(lines)
    for entry in strays:  # their section was deleted or rewritten, so their places are gone
        data = restored(Page(data), departure, entry)
    return data, entries


def _with_own_bom_only(page: Page, departure: Departure) -> Page:
    """A line that was appended with a BOM keeps it, even if the trim brought it to the top."""
    if page.bom and departure.kept[:1] == line_marks(
        plain_lines(page.bom + b"".join(page.lines[:1]))
    ):
        page = Page(page.bom + page.data)
        page.bom, page.data = b"", page.data[len(page.bom) :]
    return page


def _past_older_entries(page: Page, places: Places, at: int, older: list[Piece]) -> int:
    for piece in sorted(older, key=lambda piece: piece.line):
        if _is_new(page, places, at) and page.texts[at : at + len(piece.texts)] == piece.texts:
            at += len(piece.texts)
    return at


def _is_new(page: Page, places: Places, at: int) -> bool:
    return at < len(page.lines) and at not in places.known_lines


def _is_new_blank(page: Page, places: Places, at: int) -> bool:
    return (
        _is_new(page, places, at) and page.kinds[at] == BLANK and not _is_new(page, places, at + 1)
    )


def _may_follow(page: Page, at: int, piece: Piece) -> bool:
    """A section that comes back must not adopt lines that were written under another heading."""
    level = heading_level(piece.texts[0])
    return not level or (page.kinds[at] == HEADING and page.level(at) <= level)
