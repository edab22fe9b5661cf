"""`restore`, `undo` and `forget`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable

from memhook import messages
from memhook.actions.editor import Editor
from memhook.actions.forget import forget_entries
from memhook.actions.restore import restore_entries
from memhook.actions.undo import undo_last_trim
from memhook.cli.output import say, say_json, say_line, short_path
from memhook.cli.targets import for_each, memories_at, refuse_stranger
from memhook.document.page import Page
from memhook.document.text import ID_DIGITS
from memhook.errors import Refusal
from memhook.overflow.departures import full_id_for
from memhook.overflow.overflow import Overflow
from memhook.store import files
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import Change

LISTED = 10
Done = tuple[list[str], list[str]]  # the ids of the entries, and what to tell the user


def undo(options: Namespace) -> int:
    """Of several memories, the one that was trimmed last."""
    memories = _memories(options)
    logs = [log for log in map(_overflow, memories) if log.trims]
    if not logs:
        raise Refusal(f"there is no trim to undo in {_overflows(memories)}")
    latest = max(
        logs,
        key=lambda log: (
            log.trims[-1].fields.get("time", ""),
            os.stat(log.memory.overflow).st_mtime_ns,
        ),
    )
    return _carry_out([latest.memory], _undo, options)


def restore(options: Namespace) -> int:
    wanted = _find(options)
    return _carry_out(list(wanted), lambda editor: _restore(editor, wanted[editor.memory]), options)


def forget(options: Namespace) -> int:
    wanted = _find(options, everywhere=True)
    return _carry_out(list(wanted), lambda editor: _forget(editor, wanted[editor.memory]), options)


def _undo(editor: Editor) -> Done:
    done = undo_last_trim(editor)
    trim = f"the trim of {done.trim.fields['time']}" if done.trim.has_header else "the last trim"
    if done.returned:
        notes = [f"Undid {trim}: put back {messages.counted(len(done.returned), 'entry')}."]
    else:
        notes = [f"Nothing was left to put back from {trim}. Another undo reaches the one before."]
    if done.damaged:
        notes.append(f"The records of {_listed(done.damaged)} are damaged or missing; see verify.")
    notes.append(
        "Hooks now only warn, until the file changes. To keep entries for good, bring them back "
        "with restore, or raise the budget (budget_bytes and budget_lines in memhook.json)."
    )
    return done.returned, notes


def _restore(editor: Editor, full_ids: list[str]) -> Done:
    returned = restore_entries(editor, full_ids)
    notes = [
        f"Restored {i[:ID_DIGITS]}."
        if i in returned
        else f"{i[:ID_DIGITS]} is in the file already."
        for i in full_ids
    ]
    return full_ids, [" ".join([*notes, "Only trim --force moves a restored entry again."])]


def _forget(editor: Editor, full_ids: list[str]) -> Done:
    erasure = forget_entries(editor, full_ids)
    notes = [
        f"Erased {_listed(full_ids)} from memhook's files. Topic files, transcripts, backups and "
        "git history may hold copies."
    ]
    if erasure.shortened:
        notes.append(f"The same text was also taken out of {_listed(erasure.shortened)}.")
    if erasure.similar:
        notes.append(f"Some of its lines are also in {_listed(erasure.similar)}, which stay.")
    if erasure.stands_in(Page(editor.memory.read()).texts):
        notes.append("MEMORY.md itself still holds the text; delete it there.")
    return full_ids, notes


def _listed(full_ids: list[str]) -> str:
    more = f" and {len(full_ids) - LISTED} more" if full_ids[LISTED:] else ""
    return ", ".join(full_id[:ID_DIGITS] for full_id in full_ids[:LISTED]) + more


def _carry_out(memories: list[Memory], job: Callable[[Editor], Done], options: Namespace) -> int:
    def change(memory: Memory) -> Change:
        refuse_stranger(memory)
        if not os.path.lexists(memory.path):  # the overflow outlives a MEMORY.md that was deleted
            files.create(memory.path, b"", like=os.stat(memory.overflow))
        memory.read()
        with Editor(memory) as editor:
            ids, notes = job(editor)
        notes += [messages.rescued(editor.rescued)] if editor.rescued else []
        return {"path": memory.path, "ids": [i[:ID_DIGITS] for i in ids], "notes": notes}

    changes, status = for_each(memories, change)
    if options.json:
        say_json({"files": changes})
    for done in [] if options.json else changes:
        say_line(f"{short_path(done['path'])}:")
        for note in done["notes"]:
            say(note, 2)
    return status


def _find(options: Namespace, everywhere: bool = False) -> dict[Memory, list[str]]:
    """Finds every id before anything is changed."""
    memories = _memories(options)
    logs = list(map(_overflow, memories))
    wanted_in: dict[Memory, list[str]] = {}
    for wanted in dict.fromkeys(options.ids):
        found = {log.memory: full_id for log in logs if (full_id := full_id_for(log, wanted))}
        if not found:
            raise Refusal(f"no entry {wanted} in {_overflows(memories)}; search lists the ids")
        if len(found) > 1 and not everywhere:
            raise Refusal(f"{wanted} is in {_overflows(list(found))}; choose one with --path")
        for memory, full_id in found.items():
            wanted_in.setdefault(memory, []).append(full_id)
    return wanted_in


def _memories(options: Namespace) -> list[Memory]:
    return memories_at([options.path] if options.path else [], options.flags)


def _overflow(memory: Memory) -> Overflow:
    memory.check_confined()
    return Overflow(memory)


def _overflows(memories: list[Memory]) -> str:
    return memories[0].overflow if len(memories) == 1 else f"{len(memories)} memories"
