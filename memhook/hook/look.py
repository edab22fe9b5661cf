"""The look that comes before any parsing. It usually shows that there is nothing to do."""

from __future__ import annotations

import os

from memhook.claude import (
    EVENTS,
    POST_TOOL_USE,
    PROMPT,
    SESSION_START,
    STOP,
    SUBAGENT_START,
    SUBAGENT_STOP,
)
from memhook.claude.locate import Locator
from memhook.claude.project import current_project, working_folder
from memhook.document.size import CLIFF, on_disk
from memhook.errors import Refusal
from memhook.store import files, state
from memhook.store.memory import NAME, Memory


def has_work(payload: bytearray, event: str | None, flags: dict[str, object]) -> bool:
    """May say yes wrongly, which only costs time, and never says no wrongly."""
    events = [event] if event else [name for name in EVENTS if f'"{name}"'.encode() in payload]
    if not (events and os.environ.get("CLAUDE_PROJECT_DIR")):
        return bool(payload)
    locator = Locator(current_project(), flags)
    return any(_has_work(locator, name, payload) for name in events)


def _has_work(locator: Locator, event: str, payload: bytearray) -> bool:
    if event == POST_TOOL_USE:
        return NAME.encode() in payload
    if event == SESSION_START and b'"compact"' in payload:
        return True
    return any(
        needs_attention(memory, event) or (event == SESSION_START and memory.settings.problems)
        for memory in memories_for(locator, event)
    )


def memories_for(locator: Locator, event: str) -> list[Memory]:
    if event == PROMPT:
        return locator.main()
    if event in (STOP, SESSION_START):
        return locator.main() + locator.agents()
    agents = locator.agents(working_folder())
    return locator.main() + agents if event == POST_TOOL_USE else agents


def earns_strike(memory: Memory, event: str) -> bool:
    return event == (STOP if memory.is_main else SUBAGENT_STOP)


def needs_attention(memory: Memory, event: str) -> bool:
    try:
        if event == PROMPT:
            return memory.settings.recall and (
                os.path.exists(memory.overflow) or _may_be_cut(memory)
            )
        if event == SUBAGENT_START:
            return _may_be_cut(memory)
        data = memory.peek()
        return data is not None and _needs_tending(memory, data, event)
    except (Refusal, OSError):
        return True  # so that it gets reported


def _may_be_cut(memory: Memory) -> bool:
    return on_disk(memory.peek() or b"").exceeds(CLIFF)


def _needs_tending(memory: Memory, data: bytes, event: str) -> bool:
    settings, work_files = memory.settings, files.names_in(memory.work)
    if state.ACCOUNTED in work_files and state.displaced_has_changed(memory):
        return True
    size = on_disk(data)
    if not (
        size.exceeds(settings.budget) and (size := memory.size_of(data)).exceeds(settings.budget)
    ):
        return state.STATE in work_files
    if event == SESSION_START:
        return size.exceeds(settings.cliff)
    if not (earns_strike(memory, event) or settings.is_urgent(size)):
        return False
    return state.load(memory).settled != state.stamp(memory, data)
