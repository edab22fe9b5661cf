"""Brings moved entries back for good."""

from __future__ import annotations

from memhook.actions.editor import Editor
from memhook.actions.repoint import repointed, reworded_pointer
from memhook.document.page import Page
from memhook.document.text import ID_DIGITS
from memhook.errors import Refusal
from memhook.overflow.departures import latest_copy
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import RESTORE, Record
from memhook.policy.history import restore_marks
from memhook.putback.restoring import restored


def restore_entries(editor: Editor, full_ids: list[str]) -> list[str]:
    """Returns the full ids of the entries that were not in the file already."""
    return editor.edit(lambda data: _restore(editor, data, full_ids))


def _restore(editor: Editor, data: bytes, full_ids: list[str]) -> list[str]:
    overflow = Overflow(editor.memory)
    new, returned, marks = data, [], []
    for full_id in full_ids:
        if (copy := latest_copy(overflow, full_id)) is None:
            raise _missing(overflow, full_id)
        departure, entry = copy
        before, new = new, restored(Page(new), departure, entry)
        returned += [full_id] if new != before else []
        marks.append(restore_marks([piece.wording[0] for piece in (*entry.under, entry)])[-1])
    history = overflow.history()
    still_moved = history.moved.difference(full_ids)
    editor.swap(data, repointed(new, len(still_moved), history.topics, editor.memory.settings))
    # Logged after the swap: a log that ran ahead would hide an entry that never came back.
    header = Record(RESTORE, {"ids": " ".join(full_ids), "marks": marks})
    overflow.append(header, reworded_pointer(data))
    return returned


def _missing(overflow: Overflow, full_id: str) -> Refusal:
    if full_id not in overflow.trims_by_entry():
        return Refusal(f"{full_id[:ID_DIGITS]} was forgotten, and cannot be restored")
    return Refusal(
        f"the record of {full_id[:ID_DIGITS]} is damaged; "
        f"copy what is left of it from {overflow.memory.overflow} by hand"
    )
