"""What the plan needs to know about earlier trims, restores and undos."""

from __future__ import annotations

from memhook.policy.markdown import heading_level
from memhook.policy.text import fingerprint


class History:
    def __init__(self) -> None:
        self.moved: set[str] = set()  # full ids
        self.topics: dict[str, int] = {}
        self.restored: set[str] = set()  # restore marks
        self.undone_to: str | None = None  # the file's checksum, if the last action was an undo

    def has_restored(self, texts: list[str]) -> bool:
        """Whether a restored entry starts on any of these lines."""
        return bool(self.restored) and any(
            restore_mark(texts[at : at + 2]) in self.restored for at in range(len(texts))
        )


def restore_mark(texts: list[str]) -> str:
    """Knows a restored entry by its opening, since its id changes when its section shrinks."""
    return fingerprint(texts[:2] if heading_level(texts[0]) else texts[:1])
