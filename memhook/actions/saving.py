"""The editor's writes of the two logs and the overflow."""

from __future__ import annotations

import os

from memhook.claude import git
from memhook.errors import Refusal
from memhook.overflow import view
from memhook.overflow.ledger import Ledger
from memhook.overflow.operation import TRIM, Operation
from memhook.overflow.records import Records
from memhook.store import files, private
from memhook.store.swap import replace_patiently

PRIVATE_COPIES = 20


def save_log(records: Records, added: list[Operation], like: os.stat_result) -> None:
    memory, log = records.memory, records.log
    operations = records.unsaved + added
    if not operations:
        return
    if records.format_1 and memory.settings.keep_dropped_days:
        old = b"".join(files.read(path) or b"" for path in records.format_1)
        memory.private.write(private.OLD_OVERFLOW, old)
    is_new = not log.names
    if is_new and git.ignores([memory.target, memory.overflow]):
        files.make_ignored_folder(log.folder)
    elif is_new:
        files.make_folder(log.folder)
    for operation in operations:
        log.write(operation, memory.staged, like)
    files.sync_folder(log.folder)
    records.unsaved = []


def save_view(records: Records, ledger: Ledger, like: os.stat_result) -> bool:
    """False if somebody wrote to the overflow meanwhile, whose text has to be adopted first."""
    memory = records.memory
    data = view.render(ledger)
    if data != records.overflow:
        files.create(memory.staged, data, like)
        if files.read(memory.overflow) != records.overflow:
            files.remove(memory.staged)
            return False
        replace_patiently(memory.staged, memory.overflow)
        files.sync_folder(memory.home)
        records.overflow = data
    for path in records.format_1:
        if path != memory.overflow:
            files.remove(path)
    return True


def save_private(records: Records, added: list[Operation], sync: bool = True) -> bool:
    store, log = records.memory.private, records.private_log
    try:
        files.make_folder(log.folder, 0o700)
        like = os.stat(store.path("lock")) if sync else None
        for operation in added + records.unsaved_private:
            log.write(operation, store.path(private.STAGED), like)
        if sync:
            files.sync_folder(log.folder)
    except (Refusal, OSError):
        return False
    records.unsaved_private = []
    return True


def keep_private_copy(records: Records, trim: Operation) -> None:
    """Git can take a trim's log file away while its entries are in no version of MEMORY.md."""
    if records.memory.settings.keep_dropped_days and git.is_in_checkout(records.memory.target):
        save_private(records, [trim], sync=False)
        for name in sorted(records.private_log.named(TRIM))[:-PRIVATE_COPIES]:
            records.memory.private.remove(os.path.join("dropped", name))
