"""The overflow's bytes after an erasure. Whatever is not erased stays as it is, damaged or not."""

from __future__ import annotations

from memhook.overflow.erasure import Erasure
from memhook.overflow.operations import Operation
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import TRIM, Record


def rewritten(overflow: Overflow, erasure: Erasure) -> bytes:
    parts, done = [], 0
    for operation in overflow.operations:
        if operation.records:
            parts += [overflow.data[done : operation.start]]
            parts += _parts(overflow.data, operation, erasure)
            done = operation.end
    return b"".join(parts) + overflow.data[done:]


def _parts(data: bytes, operation: Operation, erasure: Erasure) -> list[bytes]:
    records, token = operation.records, operation.token
    left = {record: kept for record in records if (kept := erasure.left_of(record))}
    body = [data[r.start : r.end] if kept is r else kept.encode(token) for r, kept in left.items()]
    head, tail = data[operation.start : records[0].start], data[records[-1].end : operation.end]
    if operation.kind == TRIM and operation.has_header:
        gone = erasure.ids.union(r.fields.get("id", "") for r in records if r not in left)
        fields = {
            **operation.fields,
            "records": operation.fields["records"] - len(records) + len(left),
            "ids": " ".join(i for i in operation.fields["ids"].split() if i not in gone),
        }
        head = Record(TRIM, fields).marker(token) + head.partition(b"\n")[2]
    if not operation.is_torn and "topics" in (footer := operation.footer).fields:
        topics = erasure.other_topics(footer.fields["topics"])
        tail = Record(footer.kind, {"topics": topics}).marker(token)
    return [head, *body, tail]
