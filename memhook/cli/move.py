"""`move`."""

from __future__ import annotations

from argparse import Namespace

from memhook import messages
from memhook.actions.editor import Editor
from memhook.actions.trim import trim_memory
from memhook.cli.changes import Change, change_memories
from memhook.cli.targets import entries_for
from memhook.document.text import ID_DIGITS
from memhook.errors import Refusal
from memhook.recall.stocking import restock
from memhook.store.memory import Memory


def move(options: Namespace) -> int:
    wanted: dict[Memory, list[str]] = {}
    for holdings, named in entries_for(options).items():
        for full_id in holdings.entries_named(named):
            loaded_id = holdings.loaded_id(full_id)
            if loaded_id is None:
                raise Refusal(
                    f"{full_id[:ID_DIGITS]} is not an entry of {holdings.memory.path} now; "
                    "search --loaded lists those"
                )
            wanted.setdefault(holdings.memory, []).append(loaded_id)
    return change_memories(options, wanted, _move)


def _move(editor: Editor, full_ids: list[str], change: Change) -> None:
    trim = trim_memory(editor, only=full_ids)
    restock(editor, trim.records)
    change.ids = [candidate.entry.full_id for candidate in trim.plan.moving]
    change.add(messages.moved(trim, "Would move" if change.is_dry else "Moved"))
    if cut := messages.cut(editor.memory, trim.plan.remainder.data):
        change.add(cut)
    if trim.is_done:
        change.last_line = messages.undo_hint(editor.memory)
