"""The safe write: the only way in which MEMORY.md is ever replaced."""

from __future__ import annotations

import os

from memhook.actions.rescue import account_for, discard_displaced, rescue
from memhook.errors import Refusal
from memhook.store import files
from memhook.store.lock import Lock
from memhook.store.memory import Memory
from memhook.store.state import DISPLACED, STAGED
from memhook.store.swap import swap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

ATTEMPTS = 3
PATIENCE = 5.0


class _Changed(Exception):
    """MEMORY.md is no longer what the change was worked out from."""


class Editor:
    def __init__(self, memory: Memory, patience: float = PATIENCE) -> None:
        self.memory = memory
        self.rescued = 0
        self._lock = Lock(memory.work, patience)
        self._is_last_attempt = False

    def __enter__(self) -> Editor:
        self.memory.check_writable()
        self._lock.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    def rescue(self) -> None:
        self.rescued += rescue(self.memory)

    def edit(self, change: Callable[[bytes], Result]) -> Result:
        """Calls `change`, which may call `swap`, and again if the file changes meanwhile."""
        for attempt in range(1, ATTEMPTS + 1):
            self._is_last_attempt = attempt == ATTEMPTS
            self.rescue()
            try:
                return change(self.memory.read())
            except _Changed:
                continue
        raise Refusal(f"{self.memory.path} keeps changing and was left as it is; try again")

    def swap(self, old: bytes, new: bytes) -> None:
        if new == old:
            return
        memory = self.memory
        self.rescue()
        discard_displaced(memory)
        # The swap makes this name true. Until then, `accounted` tells the new file from the old.
        displaced = memory.work_file(DISPLACED)
        files.create(displaced, new, like=os.stat(memory.target))
        account_for(memory, old, replacement=new)
        current = memory.read()
        # A steady writer would starve every attempt, so the last leaves appends to the rescue.
        if current != old and not (self._is_last_attempt and current.startswith(old)):
            raise _Changed
        swap(memory.target, displaced, spare=memory.work_file(STAGED))
        self.rescue()
