"""The entries that are still in the file, but past the line at which the client cuts it."""

from __future__ import annotations

from functools import cache, partial

from memhook.actions.trim import Trim
from memhook.recall.index import Index, Row
from memhook.recall.notes import Note
from memhook.store.memory import Memory
from memhook.store.topics import topic_text


class Cut:
    def __init__(self, memory: Memory, data: bytes, cut_line: int) -> None:
        trim = Trim(memory, data)
        self._notes = []
        for candidate in trim.plan.ranking:
            entry = candidate.entry
            if entry.end >= cut_line:
                text = b"".join(trim.plan.page.lines[entry.start : entry.end])
                note = Note(
                    entry.full_id, text, entry.section_name, candidate.date, candidate.value
                )
                note.line = entry.start + 1
                self._notes.append(note)
        read_topic = cache(partial(topic_text, memory.folder))
        self.index = Index.of((Row("", [0] * 4, ""), n.terms(read_topic)) for n in self._notes)

    def note(self, number: int) -> Note:
        return self._notes[number]
