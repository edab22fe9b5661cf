"""Reads the payload from a stdin that may be idle, arrive in pieces, or never close."""

from __future__ import annotations

import _thread
import os
import time

from memhook.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import Payload

MOST_BYTES = 16 * 2**20
PATIENCE = 2.0


class Stdin:
    def __init__(self, patience: float = PATIENCE) -> None:
        self._data = bytearray()
        self._has_ended = False
        self._deadline = time.monotonic() + patience

    def first_look(self) -> bytearray:
        """What has come by the time that it looks like a whole object."""
        if not self._data:
            self._wait_for_more()
        return self._data

    def payload(self) -> Payload | None:
        """None unless stdin holds a JSON object with an event's name."""
        import json

        self.first_look()
        while len(self._data) <= MOST_BYTES:
            try:
                found = json.loads(self._data.decode("utf-8", "replace").removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                if not self._wait_for_more():
                    return None
            else:
                is_payload = isinstance(found, dict) and "hook_event_name" in found
                return found if is_payload else None
        raise Refusal(f"the payload is past memhook's limit of {MOST_BYTES >> 20} MiB")

    def _wait_for_more(self) -> bool:
        """A thread does the reading, because Windows cannot wait on a pipe with a timeout."""
        if self._has_ended or time.monotonic() >= self._deadline:
            return False
        finished = _thread.allocate_lock()
        finished.acquire()
        _thread.start_new_thread(self._read, (finished,))
        return finished.acquire(timeout=max(0, self._deadline - time.monotonic()))

    def _read(self, finished: _thread.LockType) -> None:
        while not self._has_ended:
            try:
                piece = os.read(0, 2**18)
            except BlockingIOError:
                time.sleep(0.005)
                continue
            except OSError:
                piece = b""
            self._data += piece
            self._has_ended = not piece or len(self._data) > MOST_BYTES
            if piece.rstrip().endswith(b"}"):
                break
        finished.release()
