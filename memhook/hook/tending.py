"""What a hook does with one memory: count a strike, trim when it is due, and say so once."""

from __future__ import annotations

from memhook import messages
from memhook.actions.editor import Editor
from memhook.actions.trim import Trim
from memhook.claude import SESSION_START
from memhook.errors import Refusal
from memhook.hook.look import earns_strike
from memhook.policy.plan import FLOORS
from memhook.store import state
from memhook.store.memory import Memory
from memhook.store.state import State

PATIENCE = 1.0  # for the lock; whoever holds it is most likely making the same trim


class Tending:
    def __init__(self, memory: Memory, event: str) -> None:
        self.memory = memory
        self.event = event
        self.trim: Trim | None = None
        self.sentences: list[str] = []

    def run(self, data: bytes) -> None:
        memory = self.memory
        try:
            memory.check_writable()
        except Refusal as refusal:
            # Nothing can be remembered here, so only what is urgent is said, and said every time.
            if self.event == SESSION_START or memory.settings.is_urgent(memory.size_of(data)):
                self.sentences = [*filter(None, [messages.cut(memory, data)]), f"{refusal}."]
            return
        with Editor(memory, PATIENCE) as editor:
            editor.edit(lambda current: self._tend(editor, current))
        if editor.rescued:
            self.sentences.insert(0, messages.rescued(editor.rescued))

    def _tend(self, editor: Editor, data: bytes) -> None:
        memory, settings = self.memory, self.memory.settings
        size = memory.size_of(data)
        if not size.exceeds(settings.budget):
            state.clear(memory)
            return
        known = state.load(memory)
        is_strike = earns_strike(memory, self.event)
        strikes = min(known.strikes + is_strike, settings.strike_threshold)
        if (is_strike and strikes == settings.strike_threshold) or settings.is_urgent(size):
            self._act(editor, data, State(strikes, known.told))
        elif is_strike:
            state.save(memory, State(strikes, known.told))
        elif self.event == SESSION_START and (cut := messages.cut(memory, data)):
            self.sentences = [cut, f"For the plan: {messages.command('--dry-run', memory.path)}"]

    def _act(self, editor: Editor, data: bytes, known: State) -> None:
        memory = self.memory
        self.trim = trim = Trim(memory, data)
        if memory.settings.hooks_may_trim and not trim.was_undone:
            trim.carry_out(editor)
        left = trim.plan.remainder.data if trim.is_done else data
        warnings = _warnings(trim, left)
        told = " ".join(warnings)
        is_news = told != known.told or (self.event == SESSION_START and "cut" in warnings)
        self.sentences = _message(trim, list(warnings.values()) if is_news else [])
        if warnings:
            strikes = 0 if trim.is_done else known.strikes
            state.save(memory, State(strikes, told, state.stamp(memory, left)))
        else:
            state.clear(memory)


def _warnings(trim: Trim, left: bytes) -> dict[str, str]:
    """What is still wrong with the file, by name."""
    memory, plan, warnings = trim.memory, trim.plan, {}
    if cut := messages.cut(memory, left):
        warnings["cut"] = cut
    if plan.state in FLOORS:
        warnings["floor"] = messages.floor(memory, plan)
    if plan.moving and not trim.is_done:
        why = "you undid the last trim" if trim.was_undone else "hooks only warn"
        proposal = messages.proposal(memory, plan)
        warnings["proposal"] = f"Nothing was moved, because {why}. {proposal}"
    return warnings


def _message(trim: Trim, warnings: list[str]) -> list[str]:
    """It ends with a command to paste."""
    memory = trim.memory
    if trim.is_done:
        budget = [] if trim.history.has_trims else [messages.budget(memory)]
        return [messages.moved(memory, trim.plan), *warnings, *budget, messages.undo_hint(memory)]
    if warnings and trim.plan.moving:
        return [*warnings, f"To do that: {messages.command('trim', memory.path)}"]
    preview = f"To preview it: {messages.command('--dry-run', '--force', memory.path)}"
    return [*warnings, preview] if warnings else []
