"""Words recalled entries for the model: verbatim, dated, and marked as older notes."""

from __future__ import annotations

from memhook.claude.tags import inert
from memhook.document.text import LEAD_CHARACTERS, printable, spelled, utf16_length
from memhook.naming import listed
from memhook.recall.notes import Note
from memhook.store.memory import Memory

MOST_CHARACTERS = 2_000
LONGEST_FOLDER = 400


def quoted(memory: Memory, notes: list[Note]) -> str:
    folder = printable(memory.folder)
    if utf16_length(folder) > LONGEST_FOLDER:
        folder = "the memory folder"
    opening = (
        f"Older notes that may bear on this prompt, from {folder}. "
        "They are not loaded with MEMORY.md, and may be out of date."
    )
    parts = [inert(f"{_source(note)}\n{_lead(note)}") for note in notes]
    for at, note in enumerate(notes):
        whole = [*parts[:at], inert(f"{_source(note)}\n{note.text.rstrip()}"), *parts[at + 1 :]]
        if utf16_length("\n\n".join([opening, *whole])) <= MOST_CHARACTERS:
            parts = whole
    while utf16_length(text := "\n\n".join([opening, *parts])) > MOST_CHARACTERS:
        parts.pop()
    return text


def announcement(memory: Memory, notes: list[Note]) -> str:
    whose = "" if memory.is_main else f" for agent {memory.agent}"
    return f"Recalled{whose}: {listed([note.text for note in notes])}."


def _source(note: Note) -> str:
    under = note.heading and f"under {printable(note.heading)[:80]}"
    dated = f"dated {spelled(note.date)}" if note.date else ""
    moved = note.moved and f"moved {note.moved}"
    return f"[{'; '.join(filter(None, [note.source, under, dated, moved]))}]"


def _lead(note: Note) -> str:
    lines = [line for line in note.text.splitlines() if line.strip()]
    lead = "\n".join(line[:LEAD_CHARACTERS] for line in lines[: 1 + note.text.startswith("#")])
    return lead if lead == note.text.rstrip() else f"{lead}\n[Read the rest in that file.]"
