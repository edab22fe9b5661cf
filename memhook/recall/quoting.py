"""Words recalled entries for the model: verbatim, dated, and marked as older notes."""

from __future__ import annotations

from memhook.document import OVERFLOW
from memhook.document.text import ID_DIGITS, LEAD_CHARACTERS, printable, spelled, utf16_length
from memhook.recall.notes import Note
from memhook.store.memory import Memory

MOST_CHARACTERS = 2_000
LONGEST_FOLDER = 400


def quoted(memory: Memory, notes: list[Note]) -> str:
    folder = printable(memory.folder)
    opening = (
        "Older notes that may bear on this prompt, from "
        f"{folder if utf16_length(folder) <= LONGEST_FOLDER else 'the memory folder'}. "
        "They are not loaded with MEMORY.md, and may be out of date."
    )
    parts = [f"{_source(note)}\n{_lead(note)}" for note in notes]
    for at, note in enumerate(notes):
        whole = [*parts[:at], f"{_source(note)}\n{note.text.rstrip()}", *parts[at + 1 :]]
        if utf16_length("\n\n".join([opening, *whole])) <= MOST_CHARACTERS:
            parts = whole
    while utf16_length(text := "\n\n".join([opening, *parts])) > MOST_CHARACTERS:
        parts.pop()
    return text


def _source(note: Note) -> str:
    facts = [
        f"{OVERFLOW}, entry {note.full_id[:ID_DIGITS]}"
        if note.moved
        else f"MEMORY.md, line {note.line}",
        note.heading and f"under {printable(note.heading)[:80]}",
        note.date and f"dated {spelled(note.date)}",
        note.moved and f"moved {note.moved}",
    ]
    return f"[{'; '.join(str(fact) for fact in facts if fact)}]"


def _lead(note: Note) -> str:
    lines = [line for line in note.text.splitlines() if line.strip()]
    lead = "\n".join(line[:LEAD_CHARACTERS] for line in lines[: 1 + note.text.startswith("#")])
    return lead if lead == note.text.rstrip() else f"{lead}\n[Read the rest in that file.]"
