"""`pin` and `unpin`."""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from memhook.actions.editor import Editor
from memhook.actions.pin import pin_entries
from memhook.cli.changes import Change, change_entries, entries_of, ids_of


def pin(options: Namespace) -> int:
    return change_entries(options, partial(_pin, is_pinned=True))


def unpin(options: Namespace) -> int:
    return change_entries(options, partial(_pin, is_pinned=False))


def _pin(editor: Editor, wanted: list[str], change: Change, is_pinned: bool) -> None:
    done = pin_entries(editor, wanted, is_pinned)
    change.ids = [piece.full_id for piece in (*done.changed, *done.brought_back, *done.unchanged)]
    verb = "pin" if is_pinned else "unpin"
    if done.changed:
        did = f"Would {verb}" if change.is_dry else f"{verb.capitalize()}ned"
        change.add(f"{did} {ids_of(done.changed)}.", entries_of(done.changed))
    if done.brought_back:
        did = "Would bring back and pin" if change.is_dry else "Brought back and pinned"
        change.add(f"{did} {ids_of(done.brought_back)}.", entries_of(done.brought_back))
    if done.unchanged:
        change.add(f"{ids_of(done.unchanged)}: {'pinned already' if is_pinned else 'not pinned'}.")
