"""Checks the overflow, the pointer line, and the links between a memory's files."""

from __future__ import annotations

import os

from memhook.actions.archive import check_archive
from memhook.actions.link_check import link_warnings
from memhook.document import OVERFLOW, pointer
from memhook.document.page import Page
from memhook.document.presence import Finder
from memhook.document.text import ID_DIGITS
from memhook.overflow.departures import departure_of
from memhook.overflow.operations import Operation
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import FORGET, RESTORE, TRIM
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhook.contracts import Verification


def verify_memory(memory: Memory) -> Verification:
    memory.check_confined()
    overflow = Overflow(memory)
    page = Page(memory.read() if os.path.lexists(memory.path) else b"", bool(overflow.data))
    archive = check_archive(memory.folder)
    return {
        "path": memory.path,
        "records": sum(len(operation.records) for operation in overflow.operations),
        "pointers": archive.pointers,
        "resolved": archive.pointers - archive.failed,
        "failed": archive.failed,
        "damage": [*overflow_damage(overflow, page), *archive.damage],
        "warnings": [*_pointer_warnings(overflow, page), *link_warnings(overflow, page)],
    }


def overflow_damage(overflow: Overflow, page: Page) -> Iterator[str]:
    def at(offset: int) -> str:
        return f"{OVERFLOW} line {overflow.line_number(offset)}"

    for operation in overflow.operations:
        if operation.is_torn:
            if _had_swapped(overflow, operation, page):
                yield f"{at(operation.start)}: this trim was cut short after its entries had moved"
            continue
        if not operation.has_header or not operation.footer.intact:
            yield f"{at(operation.start)}: the first or last line of this operation was changed"
        for record in operation.records:
            if overflow.lines_of(record) is None:
                name = (
                    f"entry {record.fields['id'][:ID_DIGITS]}"
                    if "id" in record.fields
                    else "a record"
                )
                yield f"{at(record.start)}: {name} does not match its checksum"
        if len(operation.records) < operation.fields.get("records", 0):
            yield f"{at(operation.start)}: records are missing from this trim"
    for offset in _conflict_markers(overflow):
        yield f"{at(offset)}: a merge conflict was left unresolved"

    counted = None if page.pointer is None else pointer.count_in(page.texts[page.pointer])
    held = len(overflow.known_ids())
    if page.pointer is not None and not overflow.data:
        yield f"MEMORY.md points to {OVERFLOW}, which is missing or empty"
    elif counted is not None and counted > held:
        yield f"the pointer counts {counted} entries, but {OVERFLOW} holds {held}"


def _had_swapped(overflow: Overflow, torn: Operation, page: Page) -> bool:
    """A crash tears only a trim whose entries are all still in the file."""
    if torn.kind != TRIM:
        return False
    later = {i for operation in overflow.since(torn, TRIM, RESTORE, FORGET) for i in operation.ids}
    finder = Finder(page.texts)
    entries = [piece for piece in departure_of(overflow, torn).pieces if piece.full_id]
    return any(e.full_id not in later and not finder.holds(e.wording) for e in entries)


def _conflict_markers(overflow: Overflow) -> Iterator[int]:
    """Those outside every record's text. One inside breaks a checksum, or is the text's own."""
    texts = [(r.start, r.end, r.text) for op in overflow.operations for r in op.records if r.text]
    marker = b"\n<<<<<<< "
    offset = overflow.data.find(marker)
    while offset >= 0:
        if not any(start <= offset < end and marker[1:] in text for start, end, text in texts):
            yield offset + 1
        offset = overflow.data.find(marker, offset + 1)


def _pointer_warnings(overflow: Overflow, page: Page) -> Iterator[str]:
    if page.pointer is None and overflow.memory.settings.pointer:
        finder = Finder(page.texts)
        trims = overflow.trims[-1:]
        pieces = [piece for trim in trims for piece in departure_of(overflow, trim).pieces]
        moved = overflow.moved()
        if any(piece.full_id in moved and not finder.holds(piece.wording) for piece in pieces):
            yield "MEMORY.md has no pointer line; the next trim writes one"
