"""Something that the model cannot see: a moved or cut entry, or a topic file that nothing links."""

from __future__ import annotations

Saved = tuple[str, str, str, int, str, str, str]


class Note:
    def __init__(self, full_id: str, text: str, heading: str, date: int, source: str) -> None:
        self.full_id = full_id
        self.text = text
        self.heading = heading
        self.date = date
        self.source = source  # where to read it
        self.moved = ""  # the day on which it did
        self.file = ""  # for a topic file, its name

    def saved(self) -> Saved:
        return self.full_id, self.text, self.heading, self.date, self.source, self.moved, self.file

    @classmethod
    def from_saved(cls, saved: Saved) -> Note:
        note = cls(*saved[:5])
        note.moved, note.file = saved[5:]
        return note
