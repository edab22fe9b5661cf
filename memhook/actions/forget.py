"""Erases entries from every file that memhook wrote."""

from __future__ import annotations

import os

from memhook.actions.editor import Editor
from memhook.actions.repoint import repointed, reworded_pointer
from memhook.actions.rescue import discard_displaced
from memhook.overflow.erasure import Erasure
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import FORGET, Record
from memhook.overflow.rewriting import rewritten
from memhook.store import files, state
from memhook.store.swap import replace_patiently


def forget_entries(editor: Editor, full_ids: list[str]) -> Erasure:
    """MEMORY.md is the user's to edit, so only its pointer changes."""
    return editor.edit(lambda data: _forget(editor, data, full_ids))


def _forget(editor: Editor, data: bytes, full_ids: list[str]) -> Erasure:
    memory, overflow = editor.memory, Overflow(editor.memory)
    erasure = Erasure(overflow, full_ids)
    history = overflow.history()
    topics = erasure.other_topics(history.topics)
    editor.swap(data, repointed(data, len(history.moved - erasure.ids), topics, memory.settings))
    if editor.rescued:  # that added to the overflow
        overflow = Overflow(memory)
        erasure = Erasure(overflow, full_ids)
    discard_displaced(memory)
    files.remove(memory.work_file(state.INDEX))

    # The overflow goes last: until then, running this again still knows what to erase.
    kept = list(filter(None, map(erasure.left_of, reworded_pointer(data))))
    log = overflow.addition(Record(FORGET, {"ids": " ".join(sorted(erasure.ids))}), kept)
    staged = f"{memory.overflow}.new"
    files.create(staged, rewritten(overflow, erasure) + log, like=os.stat(memory.overflow))
    replace_patiently(staged, memory.overflow)
    files.sync_folder(memory.folder)
    return erasure
