"""Works out the overflow without the text of some entries, wherever that text stands."""

from __future__ import annotations

import re

from memhook.policy.alignment import Finder
from memhook.policy.markdown import wording
from memhook.policy.pointer import compose, topics_of
from memhook.policy.text import encode, plain_lines
from memhook.store.operations import ENTRY, POINTER, TRIM, Operation
from memhook.store.overflow import Overflow
from memhook.store.records import Record


class Erasure:
    def __init__(self, overflow: Overflow, full_ids: list[str]) -> None:
        self.ids = set(full_ids)  # grows by the entries that turn out to be the same text
        self._overflow = overflow
        entries = [r for trim in overflow.of_kind(TRIM) for r in trim.records if r.kind == ENTRY]
        texts = {record: self._wording(record) for record in entries}
        self.passages = [texts[r] for r in entries if texts[r] and self._is_wanted(r)]
        # The same text may have left in pieces once, and come back. Those records are only history.
        within = Finder([line for passage in self.passages for line in passage])
        moved = overflow.moved()
        for record, text in texts.items():
            full_id = record.fields.get("id")
            if full_id and (text in self.passages or (full_id not in moved and within.holds(text))):
                self.ids.add(full_id)
        self._words = {word for passage in self.passages for word in _topic_words(passage)}

    def other_topics(self, topics: dict[str, int]) -> dict[str, int]:
        return {
            n: count for n, count in topics.items() if self._words.isdisjoint(n.lower().split())
        }

    def scrub(self, record: Record) -> bool:
        """Takes the erased text out of a record. False if nothing is left of it."""
        lines = self._overflow.lines_of(record)
        if not lines:
            return not self._is_wanted(record) and not self._holds_erased_text(record)
        if self._is_wanted(record):
            return False
        left = _without(lines, self.passages)
        if record.kind == POINTER:
            left = [self._without_words(line) for line in left]
        if left != lines:
            record.fields.pop("stored_above", None)
            record.holding(left)
        return left == lines or bool(b"".join(left).strip())

    def rewritten(self) -> bytes:
        data, parts, done = self._overflow.data, [], 0
        for operation in self._overflow.operations:
            parts += [data[done : operation.start], self._rewritten(operation)]
            done = operation.end
        return b"".join(parts) + data[done:]

    def _rewritten(self, operation: Operation) -> bytes:
        """Whatever is not erased keeps its bytes, damaged or not."""
        data, records = self._overflow.data, operation.records
        sums = [record.fields.get("sum") for record in records]
        left = [(record, old) for record, old in zip(records, sums) if self.scrub(record)]
        body = [
            data[r.start : r.end] if r.fields.get("sum") == old else r.encode(operation.token)
            for r, old in left
        ]
        start, end = (records[0].start, records[-1].end) if records else (operation.end,) * 2
        head, tail = data[operation.start : start], data[end : operation.end]
        if operation.kind == TRIM and operation.has_header and records:
            operation.fields["records"] -= len(records) - len(body)
            ids = operation.fields["ids"].split()
            operation.fields["ids"] = " ".join(i for i in ids if i not in self.ids)
            head = _marker(operation.header, operation) + head.partition(b"\n")[2]
        if records and not operation.is_torn and "topics" in (footer := operation.footer).fields:
            footer.fields["topics"] = self.other_topics(footer.fields["topics"])
            tail = _marker(footer, operation)
        return head + b"".join(body) + tail

    def _is_wanted(self, record: Record) -> bool:
        if record.fields:
            return record.fields.get("id") in self.ids
        marker = self._overflow.data[record.start : record.end].partition(b"\n")[0]
        return record.kind == ENTRY and any(full_id.encode() in marker for full_id in self.ids)

    def _holds_erased_text(self, record: Record) -> bool:
        raw = Finder(plain_lines(self._overflow.data[record.start : record.end]))
        return any(map(raw.holds, self.passages))

    def _wording(self, record: Record) -> list[str]:
        return wording(
            plain_lines(b"".join(self._overflow.lines_of(record) or [record.text or b""]))
        )

    def _without_words(self, line: bytes) -> bytes:
        """An old pointer may name an erased entry's words among its topics."""
        text = line.decode("utf-8", "surrogateescape")
        hidden = self._words - set(re.findall(r"\w+", compose(0, {}).lower()))
        return encode(re.sub(r"\w+", lambda w: "…" if w[0].lower() in hidden else w[0], text))


def _topic_words(passage: list[str]) -> set[str]:
    return {word.lower() for line in passage for t in topics_of(line, line) for word in t.split()}


def _marker(record: Record, operation: Operation) -> bytes:
    return record.encode(operation.token).partition(b"\n")[0] + b"\n"


def _without(lines: list[bytes], passages: list[list[str]]) -> list[bytes]:
    texts = plain_lines(b"".join(lines))
    worded = [at for at, text in enumerate(texts) if wording([text])]
    erased: set[int] = set()
    for passage in passages:
        for first, at in enumerate(worded):
            run = worded[first : first + len(passage)] if texts[at] == passage[0] else []
            if [texts[line] for line in run] == passage:
                erased.update(run)
    return [line for at, line in enumerate(lines) if at not in erased]
