"""Keeps memhook runs out of each other's way. The system drops the lock when a process dies."""

from __future__ import annotations

import os
import sys
import time

from memhook.errors import Busy
from memhook.store import files

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # C runtimes differ in the number that they give a conflict
            return False
        return True

else:
    import fcntl

    def _take(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


class Lock:
    def __init__(self, folder: str, patience: float) -> None:
        self._folder = folder
        self._patience = patience

    def __enter__(self) -> None:
        files.make_ignored_folder(self._folder)
        path = os.path.join(self._folder, "lock")
        self._descriptor, _ = files.open_regular(path, os.O_RDWR | os.O_CREAT, 0o666)
        deadline = time.monotonic() + self._patience
        while not _take(self._descriptor):
            if time.monotonic() >= deadline:
                os.close(self._descriptor)
                raise Busy(f"another memhook run holds {path}; try again")
            time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
