"""Builds the index of the entries that are out of the file, oldest move first."""

from __future__ import annotations

from functools import cache, partial

from memhook.overflow.overflow import Overflow
from memhook.overflow.records import ENTRY, Record
from memhook.recall.index import Index, Row
from memhook.recall.moved import note_of
from memhook.store.memory import Memory
from memhook.store.topics import topic_text


def build_index(memory: Memory) -> Index:
    overflow = Overflow(memory)
    moved = overflow.moved()
    read_topic = cache(partial(topic_text, memory.folder))
    holders: dict[str, Record] = {}
    entries: dict[str, tuple[Row, list[str]]] = {}
    for trim in overflow.operations:
        for record in trim.records:
            if record.intact and record.text is not None:
                holders[record.fields["sum"]] = record
            if record.intact and record.kind == ENTRY and moved.get(record.fields["id"]) is trim:
                holder = holders.get(record.fields["sum"])
                if holder and holder.text is not None:
                    spans = [record.start, record.end, holder.start, holder.end]
                    row = Row(record.fields["id"], spans, trim.fields.get("time", "unknown"))
                    entries[row.full_id] = row, note_of(record, holder.text).terms(read_topic)
    return Index.of(entries.values())
