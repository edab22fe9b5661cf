"""What the plan needs to know about earlier trims, restores and undos."""

from __future__ import annotations

from memhook.document.markdown import heading_level
from memhook.document.presence import headings_above
from memhook.document.text import fingerprint


class History:
    def __init__(self) -> None:
        self.has_trims = False
        self.moved: set[str] = set()  # full ids
        self.topics: dict[str, int] = {}
        self.restored: set[str] = set()  # restore marks
        self.undone_to: str | None = None  # the file's checksum, if the last action was an undo


def restore_marks(texts: list[str]) -> list[str]:
    """A mark for each line. A restored entry is known by its first, because its id can change.

    A heading such as "Changes" may recur all through a journal, so its mark includes its parent.
    """
    pairs = zip(headings_above(texts), texts)
    return [fingerprint([above, text] if heading_level(text) else [text]) for above, text in pairs]
