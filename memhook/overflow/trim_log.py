"""Writes a plan into the overflow, as the records of one trim."""

from __future__ import annotations

from memhook.document import pointer
from memhook.document.entries import Part
from memhook.document.text import line_marks, newline_of, plain_lines
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import END, ENTRY, FRAME, POINTER, TRIM, Record
from memhook.policy.plan import Plan
from memhook.policy.ranking import Candidate
from memhook.startup import digest

REMEMBERED_TOPICS = 12


def log_trim(overflow: Overflow, plan: Plan) -> None:
    remainder = plan.remainder
    records = _records(plan)
    entries = [record for record in records if record.kind == ENTRY]
    fields: dict[str, object] = {
        "before": digest(plan.page.data),
        "newline": newline_of(remainder.data).decode(),
        "pointer_at": remainder.pointer_at,
        "records": len(records),
        "ids": " ".join(record.fields["id"] for record in entries),
        "kept": " ".join(line_marks(plain_lines(b"".join(remainder.lines)))),
    }
    if _is_logged(overflow, fields, records):
        return
    ever_moved = overflow.known_ids()
    for record in entries:
        if record.fields["id"] in ever_moved and overflow.stored_text(record) is not None:
            record.text, record.fields["stored_above"] = None, True
            record.caption += " (its text stands above)"
    topics = pointer.commonest(remainder.topics, REMEMBERED_TOPICS)
    overflow.append(Record(TRIM, fields), records, Record(END, {"topics": topics}))


def _is_logged(overflow: Overflow, fields: dict[str, object], records: list[Record]) -> bool:
    """A trim whose swap failed is tried again on every turn, and must not be logged each time."""
    if not overflow.operations or overflow.operations[-1].is_torn:
        return False
    last = overflow.operations[-1]
    is_same = all(last.fields.get(name) == value for name, value in fields.items())
    return (
        is_same and len(last.records) == len(records) and all(map(overflow.lines_of, last.records))
    )


def _records(plan: Plan) -> list[Record]:
    """In the file's order: all that leaves, and the frames that stay above entries that leave."""
    candidates: dict[Part, Candidate] = {candidate.entry: candidate for candidate in plan.moving}
    staying = {frame for c in plan.moving for frame in c.entry.frames()} - plan.remainder.gone
    spans = [*plan.remainder.spans, *((frame, frame.start, frame.end) for frame in staying)]
    records = []
    above = -1 if plan.remainder.pointer_at is not None else 0  # lines gone, less the new pointer
    for part, start, end in sorted(spans, key=lambda span: span[1]):
        place = {"line": start + 1, "at": start - above}
        if part is None:
            record = Record(POINTER, place, "The pointer line that this replaced:")
        elif part in candidates:
            record = _entry_record(candidates[part], place)
        else:
            record = Record(FRAME, {**place, "stayed": True} if part in staying else place)
        records.append(record.holding(plan.page.lines[start:end]))
        above += 0 if part in staying else end - start
    return records


def _entry_record(candidate: Candidate, place: dict[str, int]) -> Record:
    entry = candidate.entry
    fields = {
        "id": entry.full_id,
        "heading": entry.section_name,
        "class": candidate.value,
        "reason": candidate.reason,
        "date": candidate.date,
        "under": [frame.start + 1 for frame in entry.frames()],
    }
    under = f", under {entry.section_name}" if entry.section_name else ""
    caption = f"### {entry.id}, {candidate.value}{under}"
    return Record(ENTRY, {**fields, **place}, caption)
