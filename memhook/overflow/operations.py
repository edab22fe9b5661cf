"""An operation is the records that one command appended, between a header and an end marker.

Its markers all carry one random token that none of its text holds. So text cannot forge or
end a record, and a reader can step over a whole operation with a single search.
"""

from __future__ import annotations

import os
from functools import cached_property

from memhook.document.text import split_lines
from memhook.overflow.records import (
    END,
    ENTRY,
    FORGET,
    MARKER,
    RESCUE,
    RESTORE,
    TOKEN_DIGITS,
    TRIM,
    UNDO,
    Record,
    decode,
    fenced,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_ANY_MARKER = b"\n" + MARKER


class Operation:
    def __init__(self, data: bytes, start: int, token: str) -> None:
        self.token = token
        self.start = start
        self.mending = b""  # what would close a fence that a crash left open
        self._data = data
        self._marker = _ANY_MARKER + token.encode() + b" "
        self._closing = data.find(self._marker + END.encode() + b" ", start - 1) + 1
        self.is_closed = self._closing > 0
        self.end = _line_end(data, self._closing) if self.is_closed else self._torn_end()
        self.header = decode(data, start, _line_end(data, start))
        is_header = self.header.kind in (TRIM, RESTORE, UNDO, FORGET, RESCUE)
        self.has_header = is_header and self.header.intact
        self.kind = self.header.kind if self.has_header else TRIM
        self.fields = self.header.fields if self.has_header else {}

    @property
    def footer(self) -> Record:
        return decode(self._data, self._closing, self.end)

    @property
    def is_torn(self) -> bool:
        return not self.is_closed or self._data.find(b'"torn"', self._closing, self.end) > 0

    @property
    def is_whole(self) -> bool:
        return self.has_header and not self.is_torn

    @cached_property
    def ids(self) -> list[str]:
        """The full ids of its entries, from the header where that can be believed."""
        if self.kind == TRIM and not self.is_whole:
            return [r.fields["id"] for r in self.records if r.kind == ENTRY and r.intact]
        ids: list[str] = self.fields.get("ids", "").split()
        return ids

    @cached_property
    def records(self) -> list[Record]:
        """The records between its header and its end marker."""
        last = self._closing if self.is_closed else self.end
        starts = [*self._marker_starts(last), last]
        spans = list(zip(starts, starts[1:]))[self.has_header :]
        return [decode(self._data, start, end) for start, end in spans]

    def _marker_starts(self, end: int) -> Iterator[int]:
        start = self.start
        while 0 < start < end:
            yield start
            start = self._data.find(self._marker, start, end) + 1

    def _torn_end(self) -> int:
        """Without its end marker, an operation ends with the fence of its last record."""
        last = max(self._data.rfind(self._marker) + 1, self.start)
        below = _line_end(self._data, last)
        lines = split_lines(self._data[below:])
        opening, closing = fenced(lines)
        if opening is None or any(line.startswith(MARKER) for line in lines[:opening]):
            return below
        if closing is None:
            self.mending = lines[opening].rstrip() + b"\n"
            return len(self._data)
        return below + sum(map(len, lines[: closing + 1]))


def operations_in(data: bytes) -> list[Operation]:
    found = []
    start = data.find(_ANY_MARKER) + 1
    while start:
        token = data[start + len(MARKER) : start + len(MARKER) + TOKEN_DIGITS + 1]
        if token[TOKEN_DIGITS:] == b" " and not token[:-1].strip(b"0123456789abcdef"):
            found.append(Operation(data, start, token[:-1].decode()))
            start = found[-1].end - 1
        start = data.find(_ANY_MARKER, start) + 1
    return found


def encode(header: Record, records: list[Record], footer: Record) -> bytes:
    text = b"".join(record.text or b"" for record in records)
    while (token := os.urandom(TOKEN_DIGITS // 2).hex()).encode() in text:
        pass
    return b"".join(record.encode(token) for record in (header, *records, footer))


def _line_end(data: bytes, start: int) -> int:
    return data.find(b"\n", start) + 1 or len(data)
