"""Brings the overflow, the pointer and the caches back in line with the log."""

from __future__ import annotations

from memhook.actions import expiry, rescue
from memhook.actions.editor import Editor
from memhook.actions.saving import save_private
from memhook.document import pointer
from memhook.document.cliff import cut_line_of
from memhook.document.passages import mark_of
from memhook.overflow.ledger import Ledger
from memhook.overflow.operation import ADOPT, TRIM
from memhook.overflow.records import Records
from memhook.policy.catalogue import SHARE_OF_BUDGET
from memhook.store import private


class Mending:
    """What is amiss, and MEMORY.md as it should be."""

    def __init__(self, records: Records) -> None:
        is_ours = records.is_kept_by_memhook
        self.data = _with_sound_pointer(records)
        self.changes_pointer = self.data != records.data
        self.has_displaced = not rescue.is_settled(records.memory)
        self.mends_records = is_ours and (bool(records.unsaved) or not records.is_view_sound)
        self.rebuilds = False
        if self.mends_records and not records.is_view_sound and not records.format_1:
            from memhook.overflow.adoption import has_conflict, lacks_entries

            found = records.overflow or b""
            self.rebuilds = has_conflict(found) or lacks_entries(found, records.ledger)
        self.is_needed = self.mends_records or self.changes_pointer


def reconcile(editor: Editor) -> tuple[Records, Mending]:
    """The records as they are afterwards, and what was mended, or would be if that were allowed."""
    while True:
        records = editor.read()
        mending = Mending(records)
        may_write = editor.refusal(records) is None
        if mending.is_needed and may_write:
            if not editor.mend(records, mending.data, mending.mends_records):
                continue
            editor.state.forgets = []  # what needed mending may have been forgotten text
            records = editor.read()
        _finish_forgets(editor, records, may_write)
        if editor.has_store:
            expiry.expire(editor.memory.private, editor.memory.settings.keep_dropped_days)
        if may_write:
            editor.remove_work_files(records, expiry.old_work_files(editor.memory))
        return records, mending


def repointed(records: Records, ledger: Ledger, must_exist: bool = False) -> bytes:
    """The ledger's file, with a pointer that is up to date."""
    page, settings = ledger.page, records.memory.settings
    if not settings.pointer or not (page.pointers or must_exist):
        return page.data
    catalogue = records.catalogue(ledger)
    has_gap = any(trim.departure.has_gap for trim in records.ledger.trims)
    bare = page.with_pointer(catalogue.line(0), has_gap)
    # Names must not be what takes a file past a limit.
    size = records.memory.size_of(bare)
    limit = settings.cliff if size.length > settings.budget.length else settings.budget
    spare = limit.length - size.length + len(catalogue.line(0) or "")
    room = min(spare, settings.budget.length // SHARE_OF_BUDGET)
    return page.with_pointer(catalogue.line(room), has_gap)


def _with_sound_pointer(records: Records) -> bytes:
    page, ledger = records.page, records.ledger
    if not page.pointers:
        return _with_pointer_back(records)
    pointers = page.pointer_texts()
    secret = {name for forget in records.forgets() for name in forget.names}
    gives_away = bool(secret) and pointer.gives_away(pointers[0], lambda n: mark_of(n) in secret)
    has_adopted = records.adopted is not None and records.is_kept_by_memhook
    is_untouched = all(map(pointer.is_pristine, pointers))
    if gives_away or len(pointers) > 1 or (has_adopted and is_untouched):
        return repointed(records, ledger)
    return page.data


def _with_pointer_back(records: Records) -> bytes:
    ledger, is_main = records.ledger, records.memory.is_main
    if not (ledger.out and any(records.page.texts)) or records.was_undone():
        return records.data
    holders = {copy.operation for copy in ledger.out.values()}
    was_written = any(o.kind == TRIM and o.departure.pointer_at is not None for o in holders)
    was_adopted = records.is_kept_by_memhook and any(o.kind == ADOPT for o in holders)
    if not (was_written or was_adopted):
        return records.data
    data = repointed(records, ledger, must_exist=True)
    would_cut = cut_line_of(data, is_main) is not None
    return records.data if would_cut else data


def _finish_forgets(editor: Editor, records: Records, may_write: bool) -> None:
    """Clears whatever else may hold the text, once for each forget."""
    memory, state = editor.memory, editor.state
    forgets = sorted({forget.id for forget in records.forgets() if forget.marks})
    if set(forgets) <= set(state.forgets):
        return
    if may_write:
        editor.erase_work_files(records)
    if editor.has_store:
        records.dropped()
        if records.unsaved_private and not save_private(records, []):
            return
        memory.private.remove(*private.CACHES)
        state.notices = []
        state.forgets = forgets if may_write else state.forgets
        state.save(memory)
