"""The quick way with a turn that only added lines: renew the snapshot, and parse nothing."""

from __future__ import annotations

from memhook.errors import Busy
from memhook.store import files
from memhook.store.memory import Memory
from memhook.store.snapshot import Snapshot, added_lines
from memhook.store.state import Stamp, State

MOST_LINES = 50
PATIENCE = 0.2


def has_caught_up(memory: Memory, data: bytes, stamp: Stamp) -> bool:
    try:
        with memory.private.locked(PATIENCE) as has_store:
            return has_store and _catch_up(memory, data, stamp)
    except Busy:
        return False


def _catch_up(memory: Memory, data: bytes, stamp: Stamp) -> bool:
    state, snapshot = State.of(memory), Snapshot(memory)
    if snapshot.data is None or state.surroundings != stamp.surroundings or state.told:
        return False
    added = added_lines(snapshot.data, data)
    if added is None or len(added) > MOST_LINES or snapshot.lost_topics(stamp.topics):
        return False
    lines = [line.strip() for line in added if line.strip()]
    if any(b"memhook moved" in line or line.startswith(b"<<<<<<<") for line in lines):
        return False
    # Recall's index covers the topic files that MEMORY.md does not link.
    for name in snapshot.changed_topics(stamp.topics):
        if name.removesuffix(".md").encode("utf-8", "replace") not in data:
            return False
    overflow = files.read(memory.overflow) if lines else None
    if overflow and any(line in overflow for line in lines):  # an entry may be back
        return False
    if not snapshot.take(data, stamp.topics):
        return False
    state.contents, state.is_settled = stamp.contents, False
    return state.save(memory)
