"""What memhook does at each of the client's events. `install` registers every row."""

from __future__ import annotations

from memhook import claude

# Which memories an event is about.
EVERY = "every"  # the main one and those of all agents
OWN = "own"  # those that the conversation or subagent has loaded
WRITTEN = "written"  # the one that a tool has just written


class Event:
    def __init__(
        self,
        about: str,
        *,
        tends: bool = False,
        ends_turn: bool = False,
        starts: bool = False,
        recalls: bool = False,
        is_shown: bool = True,
        tools: tuple[str, ...] = (),
        only_for: str | None = None,
    ) -> None:
        self.about = about
        self.tends = tends  # record what was dropped, reconcile, and trim if it is time
        self.ends_turn = ends_turn  # a strike for its own memories
        self.starts = starts  # they have just been loaded, so the model is given what was cut
        self.recalls = recalls
        self.is_shown = is_shown  # or what the user should hear waits for the next Stop
        self.tools = tools
        self.only_for = only_for  # the files for which the client is to start the hook at all


EVENTS = {
    claude.SESSION_START: Event(EVERY, tends=True, starts=True),
    claude.STOP: Event(EVERY, tends=True, ends_turn=True),
    claude.SUBAGENT_START: Event(OWN, starts=True, recalls=True),
    claude.SUBAGENT_STOP: Event(OWN, tends=True, ends_turn=True, is_shown=False),
    claude.PROMPT: Event(OWN, recalls=True),
    claude.PRE_TOOL_USE: Event(OWN, recalls=True, tools=("Agent", "Task")),
    claude.POST_TOOL_USE: Event(
        WRITTEN, tends=True, tools=("Write", "Edit"), only_for="**/MEMORY.md"
    ),
}
