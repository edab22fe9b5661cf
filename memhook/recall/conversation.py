"""Remembers which entries a conversation has been given. It stores ids, and never a prompt."""

from __future__ import annotations

from memhook.errors import Refusal
from memhook.startup import digest
from memhook.store import files, state
from memhook.store.memory import Memory

MOST_LINES = 2_000


class Conversation:
    def __init__(self, memory: Memory, session: str) -> None:
        memory.check_confined()
        self._memory = memory
        self._path = memory.work_file(state.RECALLED)
        self._prefix = digest(ascii(session).encode()).encode() + b" "
        self._lines = (files.read(self._path) or b"").splitlines(keepends=True)

    def has_seen(self, full_id: str) -> bool:
        return self._line(full_id) in self._lines

    def remember(self, full_ids: list[str]) -> None:
        added = [self._line(full_id) for full_id in full_ids]
        try:
            files.make_ignored_folder(self._memory.work)
            if len(self._lines) < MOST_LINES:
                files.append(self._path, b"".join(added), sync=False)
            else:
                files.create(self._path, b"".join(self._lines[MOST_LINES // 2 :] + added))
        except (Refusal, OSError):
            pass  # saying a thing twice is better than never saying it

    def reset(self) -> None:
        others = [line for line in self._lines if not line.startswith(self._prefix)]
        if others != self._lines:
            files.create(self._path, b"".join(others))

    def _line(self, full_id: str) -> bytes:
        return self._prefix + full_id.encode() + b"\n"
