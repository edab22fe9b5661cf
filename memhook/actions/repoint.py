"""Brings the pointer line up to date after entries came back or were forgotten."""

from __future__ import annotations

from memhook.document import pointer
from memhook.document.page import Page
from memhook.overflow.records import POINTER, Record
from memhook.settings import Settings


def repointed(data: bytes, count: int, topics: dict[str, int], settings: Settings) -> bytes:
    page = Page(data)
    if page.pointer is None or not settings.pointer:
        return data
    return page.with_pointer(pointer.compose(count, topics) if count else None)


def reworded_pointer(data: bytes) -> list[Record]:
    """A record of the pointer line if it is in somebody else's words, which must not be lost."""
    page = Page(data)
    if page.pointer is None or pointer.is_own(page.texts[page.pointer]):
        return []
    return [
        Record(POINTER, {}, "The pointer line as it stood:").holding([page.lines[page.pointer]])
    ]
