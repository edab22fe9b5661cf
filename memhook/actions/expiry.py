"""Removes from the private stores what has been kept for long enough."""

from __future__ import annotations

import os
import time

from memhook.actions.rescue import SET_ASIDE
from memhook.errors import Busy
from memhook.overflow.log import Log, sortable
from memhook.overflow.operation import DROP, EDIT, TRIM, timestamp
from memhook.store import files, heartbeat, private
from memhook.store.memory import Memory
from memhook.store.private import PrivateStore, stores_in
from memhook.store.state import State, today

MOST_DROPPED_BYTES = 64 * files.MIB
_DAY = 86_400
_SWEPT = "swept"


def expire(store: PrivateStore, days: int) -> None:
    """The caller holds the store's lock. Restores and forgets hold only hashes, and stay."""
    limit = _limit(days)
    if not days:
        store.remove(private.SNAPSHOT, private.TOPICS)
    if files.modified(store.path(private.OLD_OVERFLOW)) < limit:
        store.remove(private.OLD_OVERFLOW)
    oldest_name = sortable(timestamp(limit))
    room = MOST_DROPPED_BYTES
    for name in sorted(Log(store.dropped, is_private=True).named(DROP, EDIT, TRIM), reverse=True):
        is_the_newest = room == MOST_DROPPED_BYTES
        room -= files.size_of(os.path.join(store.dropped, name))
        if not days or name < oldest_name or (room < 0 and not is_the_newest):
            store.remove(os.path.join("dropped", name))


def old_work_files(memory: Memory) -> list[str]:
    """Old versions of MEMORY.md hold dropped text too. A rescue needs them for a day at most."""
    limit = _limit(max(memory.settings.keep_dropped_days, 1))
    names = files.names_in(memory.work)
    paths = [os.path.join(memory.work, n) for n in names if n.startswith((SET_ASIDE, "displaced"))]
    return [path for path in paths if files.is_regular(path) and os.lstat(path).st_ctime < limit]


def sweep(config: str) -> None:
    """Once a day, for the memories that no hook visits any more."""
    shared = PrivateStore(stores_in(config))
    if shared.load(_SWEPT) == today():
        return
    try:
        with shared.locked(patience=0) as is_usable:
            if not (is_usable and shared.save(_SWEPT, today())):
                return
    except Busy:
        return
    for name in files.names_in(shared.folder):
        if name.startswith(heartbeat.PREFIX) and files.modified(shared.path(name)) < _limit(365):
            shared.remove(name)
        store = PrivateStore(shared.path(name))
        state = State(store.load(private.STATE))
        try:
            if state.path:
                _sweep_store(store, state)
        except Busy:
            continue


def _sweep_store(store: PrivateStore, state: State) -> None:
    last_seen = files.modified(store.path(private.STATE))
    if not os.path.lexists(state.path) and last_seen < _limit(state.keep_days):
        import shutil

        shutil.rmtree(store.folder, ignore_errors=True)
        return
    with store.locked(patience=0):
        expire(store, state.keep_days)


def _limit(days: int) -> float:
    return max(time.time() - days * _DAY, 0)
