"""What a hook does with one memory: count a strike, trim when it is due, and say so once."""

from __future__ import annotations

from memhook import messages
from memhook.actions.trim import Trim
from memhook.claude import SESSION_START
from memhook.claude.look import earns_strike
from memhook.policy.plan import FLOORS
from memhook.startup import digest
from memhook.store import state
from memhook.store.editor import Editor
from memhook.store.memory import Memory
from memhook.store.state import State

PATIENCE = 1.0  # for the lock; whoever holds it is most likely making the same trim


class Tending:
    def __init__(self, memory: Memory, event: str) -> None:
        self.memory = memory
        self.event = event
        self.trim: Trim | None = None
        self.sentences: list[str] = []

    def run(self) -> None:
        with Editor(self.memory, PATIENCE) as editor:
            editor.edit(lambda data: self._tend(editor, data))
        if editor.rescued:
            self.sentences.insert(0, messages.rescued(editor.rescued))

    def _tend(self, editor: Editor, data: bytes) -> None:
        memory, settings = self.memory, self.memory.settings
        size = memory.size_of(data)
        if not size.exceeds(settings.budget):
            return state.clear(memory)
        known = state.load(memory)
        is_strike = earns_strike(memory, self.event)
        strikes = min(known.strikes + is_strike, settings.strike_threshold)
        is_due = is_strike and strikes == settings.strike_threshold
        acts_at_cliff = settings.hooks_may_trim or self.event == SESSION_START
        if not (is_due or (acts_at_cliff and size.exceeds(settings.cliff))):
            return state.save(memory, State(strikes, known.told))

        self.trim = trim = Trim(memory, data)
        was_undone = trim.history.undone_to == digest(data)
        if settings.hooks_may_trim and not was_undone:
            trim.carry_out(editor)
        left = trim.plan.remainder.data if trim.is_done else data
        warning = self._report(trim, left, known.told, was_undone)
        if not warning:
            state.clear(memory)
        elif is_due or settings.hooks_may_trim:  # otherwise the proposal is still to come
            state.save(
                memory, State(0 if trim.is_done else strikes, warning, state.stamp(memory, left))
            )
        return None

    def _report(self, trim: Trim, left: bytes, told: str, was_undone: bool) -> str:
        """Words the message, and returns the name of the warning that stands, if one does."""
        memory, plan = self.memory, trim.plan
        cut = messages.cut(memory, left)
        is_proposal, is_floor = bool(plan.moving) and not trim.is_done, plan.state in FLOORS
        parts = {"proposal": is_proposal, "floor": is_floor, "cut": cut}
        warning = " ".join(name for name, stands in parts.items() if stands)
        warns = bool(warning) and (warning != told or (self.event == SESSION_START and bool(cut)))

        said = [messages.moved(memory, plan)] if trim.is_done else []
        if warns:
            said += [cut] if cut else []
            said += [messages.floor(memory, plan)] if is_floor else []
            if is_proposal:
                why = "you undid the last trim" if was_undone else "hooks only warn"
                said.append(f"Nothing was moved, because {why}. {messages.proposal(memory, plan)}")
        if trim.is_done:
            said += [] if trim.overflow.operations else [messages.budget(memory)]
            said.append(messages.undo_hint(memory))
        elif warns and is_proposal:
            said.append(f"To do that: {messages.command('trim', memory.path)}")
        elif warns:
            said.append(f"To preview it: {messages.command('--dry-run', '--force', memory.path)}")
        self.sentences = said
        return warning
