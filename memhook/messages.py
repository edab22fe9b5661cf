"""The sentences that hooks and commands share."""

from __future__ import annotations

import os
import sys

import memhook
from memhook.document import OVERFLOW
from memhook.document.size import CLIFF, on_disk
from memhook.policy.ranking import KEEP_FLOOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.document.size import Size
    from memhook.policy.plan import Plan
    from memhook.store.memory import Memory


def command(*arguments: str) -> str:
    """A command line that runs this very copy of memhook when it is pasted into a shell."""
    package = os.path.abspath(memhook.__path__[0])
    program = package if os.path.isdir(package) else os.path.dirname(package)
    return " ".join(map(_quoted, [sys.executable, program, *arguments]))


def _quoted(word: str) -> str:
    if os.name == "nt":  # forward slashes and double quotes suit cmd and Git Bash alike
        word = word.replace("\\", "/")
    if all(character.isalnum() or character in "/._-:+@" for character in word):
        return word
    return f'"{word}"' if os.name == "nt" else "'" + word.replace("'", "'\\''") + "'"


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def sized(size: Size, unit: str = "bytes") -> str:
    return f"{counted(size.length, unit[:-1])}, {counted(size.lines, 'line')}"


def name_of(memory: Memory) -> str:
    return "MEMORY.md" if memory.is_main else f"the MEMORY.md of agent {memory.agent}"


def moved(memory: Memory, plan: Plan) -> str:
    unit = memory.settings.unit
    return (
        f"Moved {counted(len(plan.moving), 'entry')} from {name_of(memory)} to {OVERFLOW}, "
        f"leaving {sized(plan.remainder.size, unit)} (it was {sized(plan.before, unit)})."
    )


def proposal(memory: Memory, plan: Plan) -> str:
    unit = memory.settings.unit
    return (
        f"A trim of {name_of(memory)} ({sized(plan.before, unit)}) {would_move(plan)}, "
        f"leaving {sized(plan.remainder.size, unit)}."
    )


def would_move(plan: Plan) -> str:
    return f"would move {counted(len(plan.moving), 'lowest-value entry')}"


def budget(memory: Memory) -> str:
    return (
        f"The budget is {sized(memory.settings.budget, memory.settings.unit)}; to raise it, set "
        "budget_bytes and budget_lines in memhook.json in Claude Code's config folder."
    )


def floor(memory: Memory, plan: Plan) -> str:
    kind = "keep floor" if plan.state == KEEP_FLOOR else "value floor"
    name = name_of(memory)
    holders = [
        f"{counted(len(held), noun)} ({sized(plan.size_of(held))})"
        for held, noun in (
            (plan.held_by_value, "protected or valued entry"),
            (plan.held_by_pins, "recent entry"),
        )
        if held
    ]
    return (
        f"{name[0].upper()}{name[1:]} stays over its budget of "
        f"{sized(memory.settings.budget, memory.settings.unit)} at the {kind}, held by "
        f"{' and '.join(holders) or 'its title and front matter'}. Condense it by hand, or "
        "use trim --force."
    )


def cut(memory: Memory, data: bytes) -> str | None:
    if not on_disk(data).exceeds(CLIFF):  # the client never counts more than is on disk
        return None
    from memhook.document.cliff import client_view

    line = client_view(data, memory.is_main).cut_line
    if line is None:
        return None
    lost = counted(on_disk(data).lines - line + 1, "line")
    return f"Claude Code cuts {name_of(memory)} at line {line:,}, and drops {lost}."


def left_alone(memory: Memory) -> str:
    return (
        f"memhook leaves it alone, because {memory.named_by_clone} is checked in and points "
        "outside the project."
    )


def rescued(count: int) -> str:
    return f"Rescued {counted(count, 'line')} written during a trim; see the end of MEMORY.md."


def undo_hint(memory: Memory) -> str:
    return f"To undo: {command('undo', memory.path)}"
