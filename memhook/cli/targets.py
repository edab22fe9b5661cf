"""Turns a command's PATH arguments into memories, and runs a job on each."""

from __future__ import annotations

import os

from memhook.claude.locate import AGENT_FOLDERS, Locator
from memhook.claude.project import current_project
from memhook.cli.output import complain
from memhook.document import OVERFLOW
from memhook.errors import Refusal
from memhook.store import files
from memhook.store.memory import NAME, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")


def memories_at(paths: list[str], flags: dict[str, object]) -> list[Memory]:
    locator = Locator(current_project(), flags)
    if not paths:
        return existing(locator, locator.main() + locator.agents())
    found = [memory for path in paths for memory in _at(locator, os.path.abspath(path))]
    return list({memory.path: memory for memory in found}.values())


def existing(locator: Locator, memories: list[Memory]) -> list[Memory]:
    if not locator.project.has_memory():
        raise Refusal("Claude Code's memory is switched off for this project; name a PATH")
    found = [
        memory for memory in memories if any(map(os.path.lexists, (memory.path, memory.overflow)))
    ]
    if not found:
        expected = os.path.join(locator.project.memory_folder()[0], NAME)
        raise Refusal(f"this project has no memory yet (there is no {expected}); name a PATH")
    return found


def for_each(memories: list[Memory], job: Callable[[Memory], Result]) -> tuple[list[Result], int]:
    """The results and the exit status. One bad file does not stop the others."""
    results, status = [], 0
    for memory in memories:
        try:
            results.append(job(memory))
        except (Refusal, OSError) as error:
            complain(error)
            status = 1
    return results, status


def refuse_stranger(memory: Memory) -> None:
    if memory.named_by_clone:
        raise Refusal(
            f"{memory.named_by_clone} is checked in and points outside the project; "
            f"if you trust it, name the path: {memory.path}"
        )


def _at(locator: Locator, path: str) -> list[Memory]:
    if os.path.isdir(path) and os.path.basename(path) != NAME:
        names = [name for name in files.names_in(path) if name.lower() == NAME.lower()]
        if not names:
            if agents := locator.agents_in(path):
                return agents
            if not os.path.exists(os.path.join(path, OVERFLOW)):
                raise Refusal(f"there is no {NAME} in {path} or in its folders")
        path = os.path.join(path, NAME if NAME in names or not names else names[0])
    elif not any(map(os.path.lexists, (path, os.path.join(os.path.dirname(path), OVERFLOW)))):
        raise Refusal(f"there is no {path}")
    home, name = os.path.split(os.path.dirname(path))
    return [locator.memory(path, name if os.path.basename(home) in AGENT_FOLDERS else None)]
