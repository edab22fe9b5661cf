"""What `--dry-run` and `trim` print for each memory."""

from __future__ import annotations

from memhook import messages
from memhook.actions.trim import Trim
from memhook.cli import reports
from memhook.cli.output import say, say_line, short_path
from memhook.cli.plan_view import list_entries, show_plan
from memhook.policy.plan import FLOORS, OK


class Outcome:
    def __init__(self, trim: Trim, state: str, rescued: int = 0) -> None:
        self.trim = trim
        self.state = state
        self.notes = [messages.rescued(rescued)] if rescued else []


def show_plans(outcomes: list[Outcome], verbose: bool) -> None:
    """Among several memories, one that is within budget takes a single line."""
    brief = [o for o in outcomes if o.state == OK and len(outcomes) > 1 and not verbose]
    for outcome in brief:
        show_trim(outcome, verbose=False)
    for at, outcome in enumerate(o for o in outcomes if o not in brief):
        print(end="\n" if at or brief else "")
        show_plan(outcome.trim, outcome.state, verbose)
    if any(outcome.trim.plan.moving for outcome in outcomes):
        say("Nothing was written. `trim` carries this out, and `undo` reverses it.")


def show_trim(outcome: Outcome, verbose: bool) -> None:
    memory, plan = outcome.trim.memory, outcome.trim.plan
    if plan.state == OK:
        size = messages.sized(plan.before, memory.settings.unit)
        say_line(f"{short_path(memory.path)}: within budget ({size})")
    else:
        say_line(f"{short_path(memory.path)}:")
    sentences = [
        messages.moved(memory, plan) if plan.moving else None,
        messages.cut(memory, plan.remainder.data),
        messages.floor(memory, plan) if plan.state in FLOORS else None,
        messages.budget(memory) if plan.moving and not outcome.trim.history.has_trims else None,
        *outcome.notes,
        *reports.notes(outcome.trim),
    ]
    for sentence in filter(None, sentences):
        say(sentence, 2)
    if verbose:
        list_entries(plan.moving, verbose)
    if plan.moving:
        say_line(messages.undo_hint(memory))
