"""Saves what another program wrote to MEMORY.md while memhook was replacing it.

`displaced` is the file that the last swap took away. `accounted` holds the bytes that memhook
knew it to have, under a line with their length and the checksum of the file that replaced it.
"""

from __future__ import annotations

import os
from collections import Counter

from memhook.document.text import BOM, newline_of, split_lines
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import RESCUE, RESCUED, Record
from memhook.startup import digest
from memhook.store import files
from memhook.store.memory import Memory
from memhook.store.state import ACCOUNTED, DISPLACED, STAGED, displaced_has_changed


def account_for(memory: Memory, known: bytes, replacement: bytes) -> None:
    header = f"{len(known)} {digest(replacement)}\n".encode()
    files.replace(memory.work_file(ACCOUNTED), header + known, memory.work_file(STAGED))


def discard_displaced(memory: Memory) -> None:
    for name in (ACCOUNTED, DISPLACED, STAGED):
        files.remove(memory.work_file(name))


def rescue(memory: Memory) -> int:
    """Appends the lines that the displaced file has gained to MEMORY.md, and counts them."""
    if not displaced_has_changed(memory):
        return 0
    header, _, known = (files.read(memory.work_file(ACCOUNTED)) or b"").partition(b"\n")
    displaced = files.read(memory.work_file(DISPLACED))
    length, _, replacement = header.decode("ascii", "replace").partition(" ")
    if displaced is None or length != str(len(known)) or digest(displaced) == replacement:
        discard_displaced(memory)  # the run that left these never swapped
        return 0
    current = memory.read()
    gained = _gained(known, displaced, current)
    if gained:
        record = Record(RESCUED, {}, "Written to MEMORY.md while it was being replaced:")
        Overflow(memory).append(Record(RESCUE, {}), [record.holding(gained)])
        newline = newline_of(current)
        lead = newline if current[-1:] not in (b"", b"\n") else b""
        text = b"".join(line if line.endswith(b"\n") else line + newline for line in gained)
        files.append(memory.target, lead + text, os.stat(memory.target))
    account_for(memory, displaced, b"")
    return sum(1 for line in gained if line.strip())


def _gained(known: bytes, displaced: bytes, current: bytes) -> list[bytes]:
    """The lines of `displaced` that are new, and have not reached the current file either."""
    explained = _tally(known) | _tally(current)
    gained = []
    for line in split_lines(displaced.removeprefix(BOM)):
        explained[line.rstrip()] -= 1
        if explained[line.rstrip()] < 0:
            gained.append(line)
    return gained if b"".join(gained).strip() else []


def _tally(data: bytes) -> Counter[bytes]:
    return Counter(line.rstrip() for line in split_lines(data.removeprefix(BOM)))
