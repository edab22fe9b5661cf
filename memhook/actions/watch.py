"""Compares a memory with its snapshot, and has what it lost put on record."""

from __future__ import annotations

from memhook.errors import Busy
from memhook.overflow.records import Records
from memhook.store import topics
from memhook.store.memory import Memory
from memhook.store.snapshot import Snapshot, added_lines
from memhook.store.state import State

PATIENCE = 1.0


def records_with_losses(memory: Memory) -> Records:
    """For commands that only look. What was deleted since the last hook ran has an id too."""
    records, listing = Records(memory), topics.scan(memory.folder)
    if memory.named_by_clone or not _shows_loss(Snapshot(memory), records.data, listing):
        return records
    try:
        with memory.private.locked(PATIENCE) as has_store:
            if has_store:
                listing = topics.scan(memory.folder)
                record_losses(Records(memory), Snapshot(memory), listing, State.of(memory))
    except Busy:
        pass  # a hook is doing the same
    return Records(memory)


def record_losses(
    records: Records, snapshot: Snapshot, listing: topics.Listing, state: State
) -> bool:
    """The snapshot is renewed only once the losses are safe. False if that has to wait."""
    memory = records.memory
    if not memory.settings.keep_dropped_days or records.page.conflict_line():
        return True
    snapshot.check_copies()
    if memory.private.has_stumbled:
        return False
    old = snapshot.data
    if _shows_loss(snapshot, records.data, listing):
        from memhook.actions.losses import log_losses

        if not log_losses(records, snapshot, listing, state):
            return False
    return (old is None and records.is_missing) or snapshot.take(records.data, listing)


def _shows_loss(snapshot: Snapshot, data: bytes, listing: topics.Listing) -> bool:
    if snapshot.data is None:
        return False
    return added_lines(snapshot.data, data) is None or bool(snapshot.lost_topics(listing))
