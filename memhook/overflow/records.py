"""One record of the overflow, to bytes and back. docs/overflow.md describes the format."""

from __future__ import annotations

import json

from memhook.document.text import printable, split_lines
from memhook.startup import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARKER = b"<!-- memhook "
TOKEN_DIGITS = 8
_CLOSE = b" -->"

TRIM, RESTORE, UNDO, FORGET, RESCUE = "trim", "restore", "undo", "forget", "rescue"
ENTRY, FRAME, POINTER, RESCUED, END = "entry", "frame", "pointer", "rescued", "end"
_TEXT = {"sum": str, "ends": list}
_PLACE = {**_TEXT, "line": int, "at": int}
_REQUIRED: dict[str, dict[str, Any]] = {
    TRIM: {"time": str, "ids": str, "records": int, "kept": str, "newline": str},
    RESTORE: {"ids": str, "marks": list},
    UNDO: {"trims": list, "after": str},
    FORGET: {"ids": str},
    ENTRY: {
        **_PLACE,
        "id": str,
        "under": list,
        "heading": str,
        "class": str,
        "reason": str,
        "date": int,
    },
    FRAME: _PLACE,
    POINTER: _TEXT,
    RESCUED: _TEXT,
}


class Record:
    def __init__(self, kind: str, fields: dict[str, Any], caption: str = "") -> None:
        self.kind = kind
        self.fields = fields
        self.caption = caption
        self.text: bytes | None = None  # None if it has none, or refers to an earlier record's
        self.intact = True
        self.start = self.end = 0  # its bytes in the overflow, once read from there

    def holding(self, lines: list[bytes]) -> Record:
        self.text = b"".join(lines)
        self.fields.update(sum=text_checksum(self.text), ends=_line_ends(lines))
        return self

    def lines(self, text: bytes) -> list[bytes]:
        """The lines of `text` with the ends that they had in MEMORY.md."""
        bodies = iter(_bodies(text))
        return [
            next(bodies, b"") + end.encode()
            for count, end in self.fields["ends"]
            for _ in range(count)
        ]

    def marker(self, token: str) -> bytes:
        fields = json.dumps(self.fields).replace(">", "\\u003e")
        claim = f"{self.kind} {fields}".encode()
        return b"%s%s %s %s%s\n" % (MARKER, token.encode(), claim, _check(claim), _CLOSE)

    def encode(self, token: str) -> bytes:
        parts = [self.marker(token)]
        if self.caption:
            parts.append(printable(self.caption).replace("<", "&lt;").encode() + b"\n")
        if self.text is not None:
            fence = _fence_around(self.text)
            parts += [fence, self.text, b"" if self.text.endswith(b"\n") else b"\n", fence]
        return b"".join(parts) + b"\n"


def decode(data: bytes, start: int, end: int) -> Record:
    """The record whose marker is at `start`. It is returned even if damaged, to be reported."""
    marker, _, rest = data[start:end].partition(b"\n")
    claim, _, check = (
        marker[len(MARKER) + TOKEN_DIGITS + 1 :].rstrip().removesuffix(_CLOSE).rpartition(b" ")
    )
    kind, _, fields = claim.partition(b" ")
    record = Record(kind.decode("ascii", "replace"), {})
    found = _fields(record.kind, fields) if check == _check(claim) else None
    record.start, record.end, record.intact, record.fields = (
        start,
        end,
        found is not None,
        found or {},
    )
    if "sum" in record.fields and not record.fields.get("stored_above"):
        lines = split_lines(rest)
        opening, closing = fenced(lines)
        if opening is not None and closing is not None:
            record.text = b"".join(lines[opening + 1 : closing])
        record.intact = (
            record.text is not None and text_checksum(record.text) == record.fields["sum"]
        )
    return record


def _fields(kind: str, text: bytes) -> dict[str, Any] | None:
    try:
        fields = json.loads(text)
    except ValueError:
        return None
    required = _REQUIRED.get(kind, {}).items()
    is_sound = isinstance(fields, dict) and all(type(fields.get(n)) is t for n, t in required)
    return fields if is_sound else None


def fenced(lines: list[bytes]) -> tuple[int | None, int | None]:
    """Where the fence under a marker opens and closes."""
    opening = next((at for at, line in enumerate(lines[:3]) if line.startswith(b"```")), None)
    if opening is None:
        return None, None
    fence = lines[opening].rstrip()
    below = range(opening + 1, len(lines))
    return opening, next((at for at in below if lines[at].rstrip() == fence), None)


def text_checksum(text: bytes) -> str:
    """Ignores line ends, which git converts, and empty lines at the end, which `ends` counts."""
    return digest(b"\n".join(_bodies(text)).rstrip(b"\n"))


def _bodies(text: bytes) -> list[bytes]:
    return [line.rstrip(b"\r") for line in text.split(b"\n")]


def _check(claim: bytes) -> bytes:
    return digest(claim, 8).encode()


def _line_ends(lines: list[bytes]) -> list[tuple[int, str]]:
    runs: list[tuple[int, str]] = []
    for line in lines:
        end = line[len(line.rstrip(b"\r\n")) :].decode()
        count = runs.pop()[0] if runs and runs[-1][1] == end else 0
        runs.append((count + 1, end))
    return runs


def _fence_around(text: bytes) -> bytes:
    fence = b"```"
    while fence in text:
        fence *= 2
    return fence + b"\n"
