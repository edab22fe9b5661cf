"""Checks the log, the overflow, the pointer, and the links between a memory's files."""

from __future__ import annotations

import os

from memhook.actions.archive import check_archive
from memhook.actions.link_check import link_warnings
from memhook.actions.reconcile import Mending
from memhook.overflow.adoption import has_conflict
from memhook.overflow.records import Records
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhook.contracts import Verification


def verify_memory(memory: Memory) -> Verification:
    records = Records(memory)
    archive = check_archive(memory.folder)
    operations = records.ledger.operations
    return {
        "path": memory.path,
        "records": sum(len(operation.departure.pieces) for operation in operations),
        "pointers": archive.pointers,
        "resolved": archive.pointers - archive.failed,
        "failed": archive.failed,
        "damage": [*_damage(records), *archive.damage],
        "warnings": [*_warnings(records), *link_warnings(records)],
    }


def _damage(records: Records) -> Iterator[str]:
    yield from records.log.damage.values()
    if line := records.page.conflict_line():
        yield f"MEMORY.md line {line}: a merge conflict was left unresolved"
    if lost := records.lost_count():
        yield (
            f"the pointer counts entries that neither the log nor the overflow has: {lost:,} "
            "missing. Get both back from git or a backup, or delete the pointer"
        )
    if records.format_1 and not records.is_kept_by_memhook:
        if count := records.damaged_records:
            yield f"records of the overflow do not match their checksums: {count:,} in all"
        if has_conflict(records.overflow or b""):
            yield "the overflow has a merge conflict that was left unresolved"


def _warnings(records: Records) -> Iterator[str]:
    mending = Mending(records)
    overflow = os.path.basename(records.memory.overflow)
    if mending.rebuilds:
        yield f"{overflow} lacks entries or holds a merge conflict; the next turn rebuilds it"
    elif mending.mends_records:
        yield f"{overflow} or the log is out of date; the next turn mends that"
    if mending.changes_pointer and not records.page.pointers:
        yield "MEMORY.md has no pointer line; the next turn puts it back"
    if len(records.page.pointers) > 1:
        yield "MEMORY.md has more than one pointer; the next turn leaves one"
