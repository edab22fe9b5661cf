"""Search: moved entries, best first, or newest first when there are no words."""

from __future__ import annotations

from collections.abc import Iterator

from memhook.document.markdown import wording
from memhook.document.page import Page
from memhook.document.phrases import fold
from memhook.document.presence import Finder
from memhook.document.text import plain_lines
from memhook.policy.value import STALE
from memhook.recall.moved import Moved
from memhook.recall.notes import Note
from memhook.recall.scoring import matches
from memhook.recall.terms import terms
from memhook.store.memory import Memory


def search_memory(memory: Memory, words: str) -> Iterator[tuple[float, Note]]:
    memory.check_confined()
    moved = Moved(memory)
    in_file = Finder(Page(memory.peek() or b"").texts)
    query = terms(words)
    ranked = [(m.score, m.number) for m in matches([moved.index], query, parts_too=True)]
    if not query:
        ranked = [(0.0, number) for number in reversed(range(moved.index.count))]
    for score, number in ranked:
        note = moved.note(number)
        # Words too common to be indexed are looked for as they stand.
        if note is None or not (query or fold(words) in fold(note.text)):
            continue
        if note.value == STALE or not in_file.holds(wording(plain_lines(note.data))):
            yield score, note
