"""An entry that the model cannot see, and the terms by which it is found."""

from __future__ import annotations

from memhook.document.links import Topic, linked_files
from memhook.recall.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ENTRY_CHARACTERS = 20_000
TOPIC_CHARACTERS = 400
MOST_TOPICS = 3


class Note:
    def __init__(self, full_id: str, text: bytes, heading: str, date: int, value: str) -> None:
        self.full_id = full_id
        self.data = text
        self.text = text.decode("utf-8", "replace")
        self.heading = heading
        self.date = date
        self.value = value  # its class
        self.reason = ""
        self.moved = ""  # the day on which it moved; empty for one that the client cuts
        self.line = 0  # where one that the client cuts starts

    def terms(self, read_topic: Callable[[str], str]) -> list[str]:
        text = self.text[:ENTRY_CHARACTERS]
        topics = [Topic(read_topic(name)) for name in linked_files(text)[:MOST_TOPICS]]
        about = [
            f"{topic.value('description')} {topic.body[:TOPIC_CHARACTERS]}" for topic in topics
        ]
        return terms(" ".join([self.heading, text, *about]))
