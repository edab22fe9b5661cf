"""`undo`."""

from __future__ import annotations

import time
from argparse import Namespace

from memhook.actions.editor import Editor
from memhook.actions.undo import undo_last_trim
from memhook.cli.changes import Change, change_memories, entries_of
from memhook.cli.targets import memories_for, named
from memhook.errors import Refusal
from memhook.naming import counted
from memhook.overflow.operation import timestamp
from memhook.overflow.records import Records
from memhook.store.memory import Memory


def undo(options: Namespace) -> int:
    return change_memories(options, {_trimmed_last(memories_for(options)): []}, _undo)


def _trimmed_last(memories: list[Memory]) -> Memory:
    times, problem = {}, None
    for memory in memories:
        try:
            if trims := Records(memory).ledger.trims:
                times[memory] = trims[-1].time
        except Refusal as refusal:
            problem = refusal
    if not times:
        raise problem or Refusal(f"there is no trim to undo in {named(memories)}")
    # A log can come with a clone, so a trim that claims to lie ahead counts as the oldest.
    now = timestamp(time.time() + 1)
    return max(times, key=lambda memory: times[memory] if times[memory] <= now else "")


def _undo(editor: Editor, _: list[str], change: Change) -> None:
    done = undo_last_trim(editor)
    change.ids = done.returned
    trim = f"the trim of {done.trim.second}"
    if done.returned:
        returned = set(done.returned)
        pieces = [piece for piece in done.trim.departure.entries if piece.full_id in returned]
        undid, put = ("Would undo", "bringing") if change.is_dry else ("Undid", "which brought")
        change.add(
            f"{undid} {trim}, {put} back {counted(len(pieces), 'entry')}.", entries_of(pieces)
        )
    else:
        change.add(
            f"Nothing was left to put back from {trim}. Another undo reaches the one before."
        )
    for damage in done.damage:
        change.add(f"Passed over: {damage}.")
    if not change.is_dry:
        change.add(
            "Hooks now only warn, until the file changes. To keep an entry for good, pin it; or "
            "raise the budget (budget_bytes and budget_lines in memhook.json)."
        )
