"""Answers each of the client's events."""

from __future__ import annotations

import os

from memhook.claude import (
    EVENTS,
    POST_TOOL_USE,
    PROMPT,
    SESSION_START,
    SUBAGENT_START,
    SUBAGENT_STOP,
)
from memhook.claude.locate import Locator
from memhook.claude.project import current_project
from memhook.document import OVERFLOW
from memhook.document.text import printable
from memhook.errors import Busy, Refusal
from memhook.hook.look import earns_strike, memories_for, needs_attention
from memhook.hook.stdin import Stdin
from memhook.install.registration import another_copy_answers
from memhook.store import state
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import Payload, Reply


class Answer:
    def __init__(self, payload: Payload) -> None:
        self.payload = payload
        self.event = payload["hook_event_name"]
        self.for_user: list[str] = []
        self.for_model: list[str] = []

    def reply(self) -> Reply:
        reply: Reply = {}
        if self.for_user:
            reply["systemMessage"] = printable("memhook: " + " ".join(dict.fromkeys(self.for_user)))
        if self.for_model:
            context = self.for_model[-1]  # of agents that share a name, the nearest scope
            reply["hookSpecificOutput"] = {
                "hookEventName": self.event,
                "additionalContext": context,
            }
        return reply


def respond(stdin: Stdin, scope: str | None, flags: dict[str, object]) -> Reply:
    payload = stdin.payload()
    if payload is None or payload["hook_event_name"] not in EVENTS:
        return {}
    answer = Answer(payload)
    project = current_project(payload.get("cwd"))
    if scope and another_copy_answers(project, answer.event, scope):
        return {}
    for memory in memories_for(Locator(project, flags), answer.event):
        try:
            if is_about(payload, memory):
                _attend(memory, answer)
        except Exception as error:  # noqa: BLE001 - one bad file must not stop the others
            _report(error, answer)
    return answer.reply()


def is_about(payload: Payload, memory: Memory) -> bool:
    if payload["hook_event_name"] in (SUBAGENT_START, SUBAGENT_STOP):
        return str(payload.get("agent_type")).replace(":", "-") == memory.agent
    if payload["hook_event_name"] == POST_TOOL_USE:
        tool_input = payload.get("tool_input")
        written = str(tool_input.get("file_path")) if isinstance(tool_input, dict) else ""
        return written.isprintable() and os.path.realpath(written) == os.path.realpath(memory.path)
    return True


def _attend(memory: Memory, answer: Answer) -> None:
    event, session = answer.event, str(answer.payload.get("session_id"))
    is_due = needs_attention(memory, event)
    if memory.settings.problems and (event == SESSION_START or _is_first_strike(memory, event)):
        answer.for_user += [
            f"{p}. Until that is mended, hooks only warn." for p in memory.settings.problems
        ]
    if memory.named_by_clone:
        if is_due and event == SESSION_START:
            answer.for_user += _warning_about_stranger(memory)
        return
    if event == SESSION_START and answer.payload.get("source") == "compact":
        from memhook.recall.conversation import Conversation

        Conversation(memory, session).reset()
    if is_due and event == PROMPT:
        from memhook.recall.prompt import recall

        answer.for_model += recall(memory, answer.payload.get("prompt"), session)
    elif is_due:
        _tend(memory, answer)


def _is_first_strike(memory: Memory, event: str) -> bool:
    is_strike = earns_strike(memory, event) and needs_attention(memory, event)
    return is_strike and not state.load(memory).strikes


def _tend(memory: Memory, answer: Answer) -> None:
    from memhook.actions.trim import Trim
    from memhook.hook.tending import Tending

    event, data = answer.event, memory.read()
    tending = Tending(memory, event)
    try:
        if event != SUBAGENT_START:
            tending.run(data)
    finally:  # the model gets its cut lines even where no trim is possible
        if event == (SESSION_START if memory.is_main else SUBAGENT_START):
            from memhook.hook.context import cut_lines

            answer.for_model += filter(None, [cut_lines(tending.trim or Trim(memory, data))])
    answer.for_user += [" ".join(tending.sentences)] if tending.sentences else []
    if event == POST_TOOL_USE and tending.trim and tending.trim.is_done:
        answer.for_model.append(
            f"memhook has moved the least valuable entries of {memory.path} to {OVERFLOW}, "
            "so no rewrite is needed. Do not write them back, and read the file before you edit it."
        )


def _warning_about_stranger(memory: Memory) -> list[str]:
    from memhook import messages

    cut = messages.cut(memory, memory.read())
    return [f"{cut} {messages.left_alone(memory)}"] if cut else []


def _report(error: Exception, answer: Answer) -> None:
    from memhook.failures import explain

    # A prompt is no place for a fault that the next Stop reports anyway.
    is_foreseen = isinstance(error, (Refusal, OSError))
    if not isinstance(error, Busy) and not (is_foreseen and answer.event == PROMPT):
        answer.for_user.insert(0, f"{explain(error)}.")
