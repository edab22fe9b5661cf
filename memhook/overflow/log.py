"""A folder with one file for each operation. One that cannot be read is named, and left alone."""

from __future__ import annotations

import os

from memhook.errors import Refusal
from memhook.overflow import codec
from memhook.overflow.operation import Operation
from memhook.store import files
from memhook.store.swap import replace_patiently

MOST_BYTES = 128 * files.MIB


class Log:
    def __init__(self, folder: str, is_private: bool = False) -> None:
        self._is_private = is_private  # then no failure may stop a run
        self.folder = folder
        self.names: list[str] = []
        self.damage: dict[str, str] = {}  # by the name of the file
        self.conflicted: list[Operation] = []
        try:
            self.names = [name for name in files.names_in(folder) if name.endswith(".json")]
        except OSError as error:
            if not (is_private or files.is_lasting(error)):
                raise
            self.damage[""] = f"{folder} cannot be read: {error.strerror}"

    def read(self, names: list[str], kinds: tuple[str, ...]) -> list[Operation]:
        found: dict[str, Operation] = {}
        for name in names:
            try:
                operation = self._read(name)
                if operation.kind not in kinds:
                    raise Refusal(f"{self._path(name)} is of an unknown kind")
            except Refusal as refusal:
                self.damage[name] = str(refusal)
            except OSError as error:
                if not (self._is_private or files.is_lasting(error)):
                    raise
                self.damage[name] = f"{self._path(name)} cannot be read: {error.strerror}"
            else:
                operation.file = name
                found.setdefault(operation.id, operation)
        return list(found.values())

    def named(self, *kinds: str) -> list[str]:
        """The files of these kinds, without opening any."""
        return [name for name in self.names if name.partition("-")[2].partition("-")[0] in kinds]

    def write(self, operation: Operation, staged: str, like: os.stat_result | None) -> None:
        """Without `like`, the file is private and is not synced."""
        name = operation.file or name_of(operation)
        while name in self.damage:
            name = name.removesuffix(".json") + "-again.json"
        files.create(staged, codec.encode(operation), like)
        replace_patiently(staged, self._path(name))
        operation.file = name
        if name not in self.names:
            self.names.append(name)

    def _read(self, name: str) -> Operation:
        path = self._path(name)
        data = files.read(path, MOST_BYTES) or b""
        sides = codec.sides_of(data) if b"<<<<<<<" in data else []
        try:
            if not sides:
                return codec.decode(data)
            # Only forgets change a file, and all are applied again, so either side will do.
            operation, _ = map(codec.decode, sides)
        except Refusal as refusal:
            raise Refusal(f"{path} {refusal}") from None
        self.conflicted.append(operation)
        return operation

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{name}"


def name_of(operation: Operation) -> str:
    return f"{sortable(operation.time)}-{operation.kind}-{operation.id}.json"


def sortable(time: str) -> str:
    return time.replace("-", "").replace(":", "")
