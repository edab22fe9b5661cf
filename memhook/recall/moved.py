"""The moved entries of a memory, through an index that is cached in `.memhook/`."""

from __future__ import annotations

import os
import zlib

from memhook import __version__
from memhook.errors import Refusal
from memhook.overflow.records import Record, decode
from memhook.recall.index import Index
from memhook.recall.notes import Note
from memhook.store import files, state
from memhook.store.memory import Memory


class Moved:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.index = self._load() if os.path.lexists(memory.overflow) else Index.of([])

    def note(self, number: int) -> Note | None:
        """The index only says where to look. The text comes from records that pass their checks."""
        row = self.index.row(number)
        latest, holder = self._record(*row.spans[:2]), self._record(*row.spans[2:])
        is_sound = latest.intact and holder.intact and latest.fields.get("id") == row.full_id
        if not is_sound or holder.text is None or holder.fields["sum"] != latest.fields["sum"]:
            return None
        note = note_of(latest, holder.text)
        note.moved = row.moved
        return note

    def _record(self, start: int, end: int) -> Record:
        return decode(files.read_part(self._memory.overflow, start, end - start), 0, end - start)

    def _load(self) -> Index:
        stamp = self._stamp()
        try:
            header, _, data = (files.read(self._memory.work_file(state.INDEX)) or b"").partition(
                b"\n"
            )
            if header == _header(stamp, data):
                return Index(data)
        except (Refusal, OSError):
            pass  # as good as missing
        from memhook.recall.indexing import build_index

        index = build_index(self._memory)
        self._save(stamp, index)
        return index

    def _save(self, stamp: str, index: Index) -> None:
        from memhook.actions.editor import Editor

        memory = self._memory
        try:
            # Under the lock, so that it cannot bring back words that `forget` has just erased.
            with Editor(memory, patience=0):
                if self._stamp() == stamp:
                    data = _header(stamp, index.data) + b"\n" + index.data
                    files.replace(
                        memory.work_file(state.INDEX), data, memory.work_file(state.STAGED)
                    )
        except (Refusal, OSError):
            pass  # it is only a cache

    def _stamp(self) -> str:
        """A clone cannot know the inode and change time, so an index that it ships never fits."""
        status = os.lstat(self._memory.overflow)
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def note_of(record: Record, text: bytes) -> Note:
    fields = record.fields
    note = Note(
        fields["id"],
        b"".join(record.lines(text)),
        fields["heading"],
        fields["date"],
        fields["class"],
    )
    note.reason = fields["reason"]
    return note


def _header(stamp: str, data: bytes) -> bytes:
    return f"memhook {__version__} index {stamp} {zlib.crc32(data)}".encode()
