"""Compares a memory with its snapshot, and has what it lost put on record."""

from __future__ import annotations

from memhook.overflow.records import Records
from memhook.store import topics
from memhook.store.snapshot import Snapshot, added_lines
from memhook.store.state import State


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
    if old is not None:
        has_lost_lines = added_lines(old, records.data) is None
        if has_lost_lines or snapshot.lost_topics(listing):
            from memhook.actions.losses import log_losses

            if not log_losses(records, snapshot, listing, state):
                return False
    return (old is None and records.is_missing) or snapshot.take(records.data, listing)
