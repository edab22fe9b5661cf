"""Reverses the last trim."""

from __future__ import annotations

from memhook.actions.repoint import repointed, reworded_pointer
from memhook.errors import Refusal
from memhook.policy.departure import Piece
from memhook.policy.page import Page
from memhook.policy.text import ID_DIGITS
from memhook.policy.undoing import undone
from memhook.startup import digest
from memhook.store import state
from memhook.store.departures import departure_of, latest_copy
from memhook.store.editor import Editor
from memhook.store.operations import FORGET, RESTORE, UNDO, Operation
from memhook.store.overflow import Overflow
from memhook.store.records import Record


class Undo:
    def __init__(self, time: str, entries: list[Piece], damaged: list[str]) -> None:
        self.time = time  # of the trim
        self.ids = [(piece.full_id or "")[:ID_DIGITS] for piece in entries]
        self.damaged = damaged  # the ids of entries whose records could not be trusted


def undo_last_trim(editor: Editor) -> Undo:
    return editor.edit(lambda data: _undo(editor, data))


def _undo(editor: Editor, data: bytes) -> Undo:
    memory, overflow = editor.memory, Overflow(editor.memory)
    if not overflow.trims:
        raise Refusal(f"there is no trim of {memory.path} to undo")
    trim = overflow.trims.pop()
    new, entries, damaged = _reversed(overflow, trim, data)
    tokens = [trim.token]
    # A trim that never swapped, or that the model wrote over, is not worth a step of its own.
    while overflow.trims and _reversed(overflow, overflow.trims[-1], new)[1:] == ([], []):
        tokens.append(overflow.trims.pop().token)
    overflow.undone.update(tokens)
    if overflow.since(trim, RESTORE, FORGET):
        history = overflow.history()
        new = repointed(new, len(history.moved), history.topics, memory.settings)

    editor.swap(data, new)
    state.clear(memory)
    # Logged last and unsynced, so that running an interrupted undo again never reaches further
    # back. If the record is lost, the entries in the file still show that the trim is reversed.
    header = Record(UNDO, {"trims": tokens, "after": digest(new)})
    overflow.append(header, reworded_pointer(data), sync=False)
    return Undo(trim.fields.get("time", ""), entries, damaged)


def _reversed(
    overflow: Overflow, trim: Operation, data: bytes
) -> tuple[bytes, list[Piece], list[str]]:
    departure = departure_of(overflow, trim)
    settled = {full_id for op in overflow.since(trim, RESTORE, FORGET) for full_id in op.ids}
    readable = {piece.full_id for piece in departure.pieces} | settled
    damaged = [full_id[:ID_DIGITS] for full_id in trim.ids if full_id not in readable]
    copies = (latest_copy(overflow, full_id) for full_id in settled.difference(trim.ids))
    older = [copy[1] for copy in copies if copy]
    return *undone(Page(data), departure, settled, older), damaged
