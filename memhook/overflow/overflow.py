"""MEMORY-overflow.md: the log of operations, and what it adds up to."""

from __future__ import annotations

import os
import time

from memhook.errors import Refusal
from memhook.overflow import operations
from memhook.overflow.operations import Operation
from memhook.overflow.records import END, FORGET, RESTORE, TRIM, UNDO, Record
from memhook.policy.history import History
from memhook.store import files
from memhook.store.memory import Memory

FORMAT = 1
_FORMAT_LINE = b"<!-- memhook overflow, format "
_PREAMBLE = b"""# MEMORY.md overflow

%s%d -->

memhook moved these entries out of MEMORY.md, word for word. Read and grep them freely, but do
not edit this file: `memhook restore ID` brings an entry back and `memhook forget ID` erases one.

""" % (_FORMAT_LINE, FORMAT)


class Overflow:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.data = files.read(memory.overflow) or b""
        self.operations = operations.operations_in(self.data)
        preamble = self.data[: self.operations[0].start] if self.operations else self.data
        self._has_preamble = _FORMAT_LINE in preamble
        version = preamble.partition(_FORMAT_LINE)[2][:8].partition(b" ")[0]
        if version.isdigit() and int(version) > FORMAT:
            raise Refusal(f"{memory.overflow} is in format {int(version)}; upgrade memhook")
        self.undone = {t for op in self.of_kind(UNDO) for t in op.fields["trims"]}
        self.trims = [
            trim
            for trim in self.of_kind(TRIM)
            if trim.token not in self.undone and (trim.ids or trim.is_whole)
        ]
        self._texts: dict[str, bytes] = {}
        self._texts_read: set[Operation] = set()
        self._trims_by_entry: dict[str, list[Operation]] | None = None

    def of_kind(self, *kinds: str) -> list[Operation]:
        return [operation for operation in self.operations if operation.kind in kinds]

    def since(self, operation: Operation, *kinds: str) -> list[Operation]:
        return [later for later in self.of_kind(*kinds) if later.start > operation.start]

    def moved(self) -> dict[str, Operation]:
        """The full id of each entry that is out, with the last trim that moved it."""
        moved: dict[str, Operation] = {}
        for operation in self.of_kind(TRIM, RESTORE, FORGET):
            if operation.kind != TRIM:
                for full_id in operation.ids:
                    moved.pop(full_id, None)
            elif operation.token not in self.undone:
                moved.update(dict.fromkeys(operation.ids, operation))
        return moved

    def history(self) -> History:
        history = History()
        history.has_trims = bool(self.of_kind(TRIM))
        history.moved = set(self.moved())
        whole = [trim for trim in self.trims[-3:] if not trim.is_torn]
        history.topics = whole[-1].footer.fields.get("topics", {}) if whole else {}
        history.restored = {mark for op in self.of_kind(RESTORE) for mark in op.fields["marks"]}
        if self.operations and self.operations[-1].kind == UNDO:
            history.undone_to = self.operations[-1].fields["after"]
        return history

    def trims_by_entry(self) -> dict[str, list[Operation]]:
        """The full id of every entry that was ever moved, with the trims that did it."""
        if self._trims_by_entry is None:
            self._trims_by_entry = {}
            for trim in self.of_kind(TRIM):
                for full_id in dict.fromkeys(trim.ids):
                    self._trims_by_entry.setdefault(full_id, []).append(trim)
        return self._trims_by_entry

    def known_ids(self) -> set[str]:
        """Those of every entry that was ever moved, forgotten or not."""
        return {full_id for operation in self.of_kind(TRIM, FORGET) for full_id in operation.ids}

    def stored_text(self, record: Record) -> bytes | None:
        """Intact text that an earlier trim holds for this entry, if there is any."""
        for trim in self.trims_by_entry().get(record.fields["id"], []):
            if trim not in self._texts_read and record.fields["sum"] not in self._texts:
                self._texts_read.add(trim)
                stored = (r for r in trim.records if r.intact and r.text is not None)
                self._texts.update((r.fields["sum"], r.text or b"") for r in stored)
        return self._texts.get(record.fields["sum"])

    def lines_of(self, record: Record) -> list[bytes] | None:
        """The lines that a record stands for, or None if it is damaged."""
        if not record.intact or "sum" not in record.fields:
            return None
        text = self.stored_text(record) if record.text is None else record.text
        return None if text is None else record.lines(text)

    def append(
        self, header: Record, records: list[Record], footer: Record | None = None, sync: bool = True
    ) -> None:
        addition = self.addition(header, records, footer)
        files.append(self.memory.overflow, addition, os.stat(self.memory.path), sync)

    def addition(
        self, header: Record, records: list[Record], footer: Record | None = None
    ) -> bytes:
        """The bytes that add one operation, after closing one that a crash left torn."""
        lead = b"\n" if self.data[-1:] not in (b"", b"\n") else b""
        if self.operations and not (last := self.operations[-1]).is_closed:
            lead += last.mending + Record(END, {"torn": True}).encode(last.token)
        if not self._has_preamble and not self.operations:
            lead += _PREAMBLE
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        header.fields = {"time": now, **header.fields}
        header.caption = f"## {header.kind.capitalize()}, {now}"
        return lead + operations.encode(header, records, footer or Record(END, {}))

    def line_number(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1
