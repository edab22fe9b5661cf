"""The small files in `.memhook/` that a run looks at before it does any work."""

from __future__ import annotations

from memhook.startup import digest
from memhook.store import files
from memhook.store.memory import Memory

STATE = "state"
DISPLACED = "displaced"
ACCOUNTED = "accounted"
STAGED = "staged"
INDEX = "index"
RECALLED = "recalled"


class State:
    """What hooks remember about a file that is over budget."""

    def __init__(self, strikes: int = 0, told: str = "", settled: str = "") -> None:
        self.strikes = strikes
        self.told = told  # the last standing warning, so that it is given once
        self.settled = settled  # the `stamp` at which there was nothing more to do or say


def load(memory: Memory) -> State:
    fields = (files.read(memory.work_file(STATE)) or b"").decode("ascii", "ignore").split("\n")
    if len(fields) != 4 or not fields[0].isdigit():
        return State()
    return State(int(fields[0]), fields[1], fields[2])


def save(memory: Memory, state: State) -> None:
    text = f"{state.strikes}\n{state.told}\n{state.settled}\n"
    files.replace(memory.work_file(STATE), text.encode(), memory.work_file(STAGED))


def clear(memory: Memory) -> None:
    files.remove(memory.work_file(STATE))


def stamp(memory: Memory, data: bytes) -> str:
    return digest(ascii(vars(memory.settings)).encode() + data)


def displaced_has_changed(memory: Memory) -> bool:
    """Whether somebody may have written to the file that the last swap displaced."""
    accounted = files.read(memory.work_file(ACCOUNTED))
    if accounted is None:
        return False
    return accounted.partition(b"\n")[2] != files.read(memory.work_file(DISPLACED))
