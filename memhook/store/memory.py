"""One MEMORY.md: where it and its companions are, and what governs it."""

from __future__ import annotations

import os

from memhook.document import OVERFLOW
from memhook.document.size import Size, measure
from memhook.errors import Refusal
from memhook.settings import Settings
from memhook.store import files

NAME = "MEMORY.md"
MOST_BYTES = 16 * files.MIB


class Memory:
    def __init__(self, path: str, agent: str | None, settings: Settings) -> None:
        self.path = path
        self.agent = agent  # None for the main memory
        self.settings = settings
        self.repository: str | None = None  # a checkout that it may not lead out of
        self.named_by_clone: str | None = None  # a checked-in file that points here from a checkout
        self.folder = os.path.dirname(path)
        self.overflow = f"{self.folder}{os.sep}{OVERFLOW}"
        self.target, self.work = path, f"{self.folder}{os.sep}.memhook"
        if os.path.islink(path):
            # A swap cannot cross file systems, and every link to a file must share its lock.
            self.target = os.path.realpath(path)
            folder, name = os.path.split(self.target)
            suffix = "" if name == NAME else "-" + name.replace(".", "-")
            self.work = os.path.join(folder, f".memhook{suffix}")

    @property
    def is_main(self) -> bool:
        return self.agent is None

    def work_file(self, name: str) -> str:
        return f"{self.work}{os.sep}{name}"

    def size_of(self, data: bytes) -> Size:
        return measure(data, self.settings.unit, self.is_main)

    def peek(self) -> bytes | None:
        """The bytes unchecked, which is enough to see that there is nothing to do."""
        return files.read(self.path, MOST_BYTES, follow=True)

    def read(self) -> bytes:
        self.check_confined()
        data = self.peek()
        if data is None:
            raise Refusal(f"there is no {self.path}")
        files.refuse_utf16(self.path, data)
        return data

    def check_confined(self) -> None:
        if self.repository is not None:
            for path in (self.folder, self.path):
                if not files.is_inside(os.path.realpath(path), os.path.realpath(self.repository)):
                    raise Refusal(f"{path} leads outside its project and was left untouched")
        if os.path.islink(self.work):
            raise Refusal(f"{self.work} is a link; delete it")

    def check_writable(self) -> None:
        self.check_confined()
        if os.path.basename(self.path).lower() != NAME.lower():
            raise Refusal(f"{self.path} is not named {NAME}, so memhook will not rewrite it")
        for path in (self.target, self.folder, os.path.dirname(self.target)):
            # The mode is the owner's wish, even where root could override it.
            if not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
                raise Refusal(f"{path} is read-only and was left untouched")
