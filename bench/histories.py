"""Gives a machine the past that a case needs: moved entries, a long log, or transcripts."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from memhook.actions.trim import operation_for
from memhook.overflow import codec
from memhook.overflow.log import name_of
from memhook.overflow.operation import TRIM, Operation
from tests.support.machine import Machine, write
from tests.support.planning import plan_for
from tests.support.samples import bullets, invented_words, linked_index


def move_entries(machine: Machine, count: int) -> None:
    """About so many, by real trims of a hundred each."""
    for seed in range(count // 100):
        machine.remember(linked_index(225, seed=seed + 1))
        machine.run("trim", "--budget-bytes=24000", "--keep-dropped-days=0")


def log_operations(machine: Machine, count: int) -> None:
    """Written straight into the log, since each real trim would read all those before it."""
    follows: list[str] = []
    for step in range(1, count + 1):
        data = bullets(8, f"trim {step} took", width=100).encode()
        trim = operation_for(plan_for(data, budget_lines=7), Operation.now(TRIM))
        trim.step, trim.follows = step, follows
        write(machine.log / name_of(trim), codec.encode(trim))
        follows = [trim.id]


def write_transcripts(machine: Machine, megabytes: int, sessions: int = 20) -> None:
    """Turns of a prompt, an edit and the tool's result."""
    words = invented_words(3000)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    rows = []
    for at in range(0, 2500, 25):
        text = " ".join(words[at : at + 25])
        edit = {"file_path": f"src/{words[at]}.py", "old_string": text, "new_string": text * 10}
        for kind, content in (
            ("user", text),
            ("assistant", [{"type": "tool_use", "name": "Edit", "input": edit}]),
            ("user", [{"type": "tool_result", "content": text * 30}]),
        ):
            rows.append({"type": kind, "timestamp": now, "message": {"content": content}})
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    repeats = round(megabytes * 1e6 / sessions / len(data))
    for session in range(sessions):
        write(machine.folder.parent / f"{session}.jsonl", data * repeats)


def resetter(machine: Machine) -> Callable[[], None]:
    """Puts the memory's folder back as it is now, with no private store."""
    pristine = Path(tempfile.mkdtemp(dir=machine.root))
    shutil.copytree(machine.folder, pristine, dirs_exist_ok=True)

    def reset() -> None:
        shutil.rmtree(machine.stores, ignore_errors=True)
        for path in list(machine.folder.iterdir()):
            if path.is_dir():
                shutil.rmtree(path)
            elif not (pristine / path.name).exists():
                path.unlink()
        # Topic files are overwritten. Deleting hundreds would slow ext4's next creations.
        shutil.copytree(pristine, machine.folder, dirs_exist_ok=True)

    return reset
