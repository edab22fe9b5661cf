"""Builds an index of notes."""

from __future__ import annotations

from memhook.document.identifiers import identifiers_in
from memhook.document.links import Topic, linked_files
from memhook.recall.index import FULL_WEIGHT, Index
from memhook.recall.notes import Note
from memhook.recall.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ENTRY_CHARACTERS = 20_000
MOST_TOPICS = 3


def index_of(notes: list[Note], read_topic: Callable[[str], str], body_characters: int) -> Index:
    lengths = []
    postings: dict[str, list[int]] = {}
    names: dict[str, str] = {}
    for number, note in enumerate(notes):
        weights = _weights(note, read_topic, body_characters)
        lengths.append(sum(weights.values()))
        for term, weight in weights.items():
            if term in postings:
                postings[term] += number, weight
            else:
                postings[term] = [number, weight]
        own = set(identifiers_in(note.text[:ENTRY_CHARACTERS]))
        own.update([name.rpartition(".")[0] for name in own if "." in name])
        for name in own:
            names[name] = names.get(name, "")[:3] + chr(number)
    packed = {term: "".join(map(chr, numbers)) for term, numbers in postings.items()}
    return Index(lengths, packed, names)


def _weights(note: Note, read_topic: Callable[[str], str], body_characters: int) -> dict[str, int]:
    """The first line counts twice. A topic file's description counts as the entry does."""
    text = note.text[:ENTRY_CHARACTERS]
    links = [] if note.file else linked_files(text)[:MOST_TOPICS]
    topics = [Topic(read_topic(name)) for name in links]
    about = [text.lstrip().partition("\n")[0], note.heading, text]
    about += [topic.value("description") for topic in topics]
    weights: dict[str, int] = {}
    for term in terms(" ".join(about)):
        weights[term] = weights.get(term, 0) + FULL_WEIGHT
    for term in terms(" ".join([topic.body[:body_characters] for topic in topics])):
        weights[term] = weights.get(term, 0) + 1
    return weights
