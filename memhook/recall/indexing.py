"""Builds an index of notes."""

from __future__ import annotations

from memhook.document.links import Topic, linked_files
from memhook.recall.index import Index
from memhook.recall.notes import Note
from memhook.recall.terms import plain_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ENTRY_CHARACTERS = 20_000
MOST_TOPICS = 3


def index_of(notes: list[Note], read_topic: Callable[[str], Topic], body_characters: int) -> Index:
    entries = []
    for note in notes:
        # The first line counts twice. A topic file's description counts as the entry does.
        text = note.text[:ENTRY_CHARACTERS].strip()
        topics = [] if note.file else list(map(read_topic, linked_files(text)[:MOST_TOPICS]))
        about = [text.partition("\n")[0], note.heading, text]
        about += [topic.value("description") for topic in topics]
        bodies = [topic.body[:body_characters] for topic in topics]
        entries.append((plain_words(" ".join(about)), plain_words(" ".join(bodies))))
    return Index(entries)
