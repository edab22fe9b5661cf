"""Reverses a trim: the same bytes as before it, with later edits kept."""

from __future__ import annotations

from memhook.policy.blocks import blocks_of
from memhook.policy.departure import Departure, Piece, Places
from memhook.policy.markdown import BLANK, HEADING, heading_level
from memhook.policy.page import Page


def undone(
    page: Page, departure: Departure, skip: set[str], older: list[Piece]
) -> tuple[bytes, list[Piece]]:
    """The file with the trim reversed, and the entries put back: all that are not in `skip`.

    `older` are entries of earlier trims that have been restored since this one.
    """
    places = Places(departure, page)
    away = [p for p in departure.pieces if p not in places.back and p.full_id not in skip]
    entries = [piece for piece in away if piece.full_id]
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
    for at, run in runs.items():
        if at in places.below_returned and _is_new_blank(page, places, at):
            dropped.add(at)  # `restore` added it, in place of what now comes back
        for piece in sorted(older, key=lambda piece: piece.line):
            stood_above = piece.at < run[0].line and _is_new(page, places, at)
            if stood_above and page.texts[at : at + len(piece.texts)] == piece.texts:
                at += len(piece.texts)
        while _is_new(page, places, at) and not (
            at in block_starts and _may_follow(page, at, run[0])
        ):
            at += 1
        for piece in run:
            inserted.setdefault(at, []).extend(departure.lines_for(piece, page))

    lines = []
    for at in range(len(page.lines) + 1):
        lines += inserted.get(at, [])
        lines += page.lines[at : at + 1] if at not in dropped else []
    return page.join(lines), entries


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
