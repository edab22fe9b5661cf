"""Brings moved entries back for good."""

from __future__ import annotations

from memhook.actions.repoint import repointed, reworded_pointer
from memhook.errors import Refusal
from memhook.policy.departure import Departure, Piece
from memhook.policy.history import restore_mark
from memhook.policy.page import Page
from memhook.policy.restoring import restored
from memhook.policy.text import ID_DIGITS
from memhook.store.departures import departure_of
from memhook.store.editor import Editor
from memhook.store.operations import RESTORE
from memhook.store.overflow import Overflow
from memhook.store.records import Record


def restore_entries(editor: Editor, full_ids: list[str]) -> list[str]:
    """Returns the full ids of the entries that were not in the file already."""
    return editor.edit(lambda data: _restore(editor, data, full_ids))


def _restore(editor: Editor, data: bytes, full_ids: list[str]) -> list[str]:
    overflow = Overflow(editor.memory)
    new, returned, marks = data, [], []
    for full_id in full_ids:
        departure, entry = _latest_copy(overflow, full_id)
        before, new = new, restored(Page(new), departure, entry)
        returned += [full_id] if new != before else []
        marks.append(restore_mark(entry.wording))
    history = overflow.history()
    still_moved = history.moved.difference(full_ids)
    editor.swap(data, repointed(new, len(still_moved), history.topics, editor.memory.settings))
    # Logged after the swap: a log that ran ahead would hide an entry that never came back.
    header = Record(RESTORE, {"ids": " ".join(full_ids), "marks": marks})
    overflow.append(header, reworded_pointer(data))
    return returned


def _latest_copy(overflow: Overflow, full_id: str) -> tuple[Departure, Piece]:
    trims = overflow.holders().get(full_id, [])
    for trim in reversed(trims):
        departure = departure_of(overflow, trim)
        for piece in departure.pieces:
            if piece.full_id == full_id:
                return departure, piece
    if not trims:
        raise Refusal(f"{full_id[:ID_DIGITS]} was forgotten, and cannot be restored")
    raise Refusal(
        f"the record of {full_id[:ID_DIGITS]} is damaged; "
        f"copy what is left of it from {overflow.memory.overflow} by hand"
    )
