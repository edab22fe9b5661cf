"""Puts one entry back under its heading, as near to its old place as the file allows."""

from __future__ import annotations

from memhook.document.blocks import MEMBERS, Block, blocks_of
from memhook.document.markdown import BLANK, BULLET, HEADING, POINTER, ROW, STEP, heading_level
from memhook.document.page import Page
from memhook.document.presence import Finder
from memhook.putback.departure import Departure, Piece
from memhook.putback.places import Places


def restored(page: Page, departure: Departure, entry: Piece) -> bytes:
    """The file with `entry` in it. It is unchanged if the entry is there already."""
    places = Places(departure, page)
    near = places.of[entry]
    body, start, missing = blocks_of(page), page.under_title, list(entry.under)
    while missing:
        now_at = places.line_of(missing[0]) if missing[0] in departure.stayed else None
        name = missing[0].texts[0] if now_at is None else page.texts[now_at]
        if not (found := _find_frame(page, body, name, near)):
            break
        head, body = found
        start = head.text_end
        del missing[0]
    end = body[-1].end if body else start
    if entry in places.back or (not missing and Finder(page.texts[start:end]).holds(entry.wording)):
        return page.data

    pieces = [*missing, entry]
    lines = [line for piece in pieces for line in departure.lines_for(piece, page)]
    near = places.of.get(pieces[0], near)
    openings = _openings(page, body, start, heading_level(pieces[0].texts[0]))
    at = next((opening for opening in openings if opening >= near), openings[-1])
    is_new_neighbour = at != near or pieces[0] in departure.stayed
    if (
        is_new_neighbour
        and _needs_blank(page, at - 1)
        and (missing or not _is_item(entry.texts[0]))
    ):
        lines.insert(0, page.newline)
    if entry.texts[-1] and _needs_blank(page, at) and page.kinds[at] not in (BULLET, STEP, ROW):
        is_as_before = at == near and not _left_with_next(departure, entry)
        lines += [] if is_as_before else [page.newline]
    return page.join(page.lines[:at] + lines + page.lines[at:])


def _find_frame(
    page: Page, body: list[Block], name: str, near: int
) -> tuple[Block, list[Block]] | None:
    """The block that opens with `name`, and those under it. Of several, the one over `near`."""
    heads = [at for at, block in enumerate(body) if page.texts[block.start] == name]
    if not heads:
        return None
    at = max((at for at in heads if body[at].start < near), default=heads[0])
    head, end = body[at], at + 1
    while end < len(body) and _is_under(page, head, body[end]):
        end += 1
    return head, body[at + 1 : end]


def _is_under(page: Page, head: Block, block: Block) -> bool:
    if head.kind != HEADING:
        return block.kind in MEMBERS.get(head.kind, ())
    return block.kind != HEADING or page.level(block.start) > page.level(head.start)


def _openings(page: Page, body: list[Block], start: int, level: int) -> list[int]:
    """The lines of `body` above which a section of `level`, or a block if that is 0, can go."""
    openings: list[int] = []
    label = None
    for block in body:
        is_listed = label is not None and _is_under(page, label, block)
        label = label if is_listed else block if block.kind in MEMBERS else None
        is_heading = block.kind == HEADING
        fits = (is_heading and page.level(block.start) <= level) if level else not is_listed
        if fits and block.kind != POINTER:
            openings += range(start, block.start + 1)
        if is_heading and not level:
            return openings
        start = block.text_end
    while start < len(page.kinds) and page.kinds[start] == BLANK:
        openings.append(start)
        start += 1
    return [*openings, start]


def _needs_blank(page: Page, at: int) -> bool:
    return 0 <= at < len(page.kinds) and page.kinds[at] != BLANK


def _is_item(text: str) -> bool:
    return text.startswith(("- ", "* ", "+ ", "|"))


def _left_with_next(departure: Departure, entry: Piece) -> bool:
    return any(piece.line == entry.line + len(entry.lines) for piece in departure.pieces)
