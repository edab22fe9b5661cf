"""Reverses the last trim."""

from __future__ import annotations

from memhook.actions.editor import Editor
from memhook.actions.repoint import repointed, reworded_pointer
from memhook.document.page import Page
from memhook.errors import Refusal
from memhook.overflow.departures import departure_of, latest_copy
from memhook.overflow.operations import Operation
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import FORGET, RESTORE, UNDO, Record
from memhook.putback.undoing import undone
from memhook.startup import digest
from memhook.store import state


class Undo:
    """One trim reversed, as yet in memory only."""

    def __init__(self, overflow: Overflow, trim: Operation, data: bytes) -> None:
        departure = departure_of(overflow, trim)
        settled = {full_id for op in overflow.since(trim, RESTORE, FORGET) for full_id in op.ids}
        copies = (latest_copy(overflow, full_id) for full_id in settled.difference(trim.ids))
        older = [copy[1] for copy in copies if copy]
        self.trim = trim
        self.data, self.returned = undone(Page(data), departure, settled, older)
        # A torn trim lists more than it holds, which is damage only if its entries had moved.
        listed = trim.fields.get("ids", "").split() if self.returned else trim.ids
        readable = {piece.full_id for piece in departure.pieces} | settled
        self.damaged: list[str] = [full_id for full_id in listed if full_id not in readable]


def undo_last_trim(editor: Editor) -> Undo:
    return editor.edit(lambda data: _undo(editor, data))


def _undo(editor: Editor, data: bytes) -> Undo:
    memory, overflow = editor.memory, Overflow(editor.memory)
    if not overflow.trims:
        raise Refusal(f"there is no trim of {memory.path} to undo")
    undo = Undo(overflow, overflow.trims.pop(), data)
    new, tokens = undo.data, [undo.trim.token]
    # A trim that never swapped, or that the model wrote over, is not worth a step of its own.
    while overflow.trims:
        earlier = Undo(overflow, overflow.trims[-1], new)
        if earlier.returned or earlier.damaged:
            break
        tokens.append(overflow.trims.pop().token)
    overflow.undone.update(tokens)
    if overflow.since(undo.trim, RESTORE, FORGET):
        history = overflow.history()
        new = repointed(new, len(history.moved), history.topics, memory.settings)

    editor.swap(data, new)
    state.clear(memory)
    # Logged last and unsynced, so that running an interrupted undo again never reaches further
    # back. If the record is lost, the entries in the file still show that the trim is reversed.
    header = Record(UNDO, {"trims": tokens, "after": digest(new)})
    overflow.append(header, reworded_pointer(data), sync=False)
    return undo
