"""A plan as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memhook.actions.trim import Trim
from memhook.policy.cliff import client_view
from memhook.policy.plan import TRIM, WATCH
from memhook.policy.size import on_disk
from memhook.store import state

if TYPE_CHECKING:
    from memhook.contracts import EntryPlan, FileSizes


def state_for_hooks(trim: Trim) -> str:
    """The plan's state, or `watch` while hooks are still counting strikes."""
    settings, plan = trim.memory.settings, trim.plan
    is_urgent = settings.hooks_may_trim and plan.before.exceeds(settings.cliff)
    has_strikes = max(state.load(trim.memory).strikes, 1) >= settings.strike_threshold
    return WATCH if plan.state == TRIM and not (is_urgent or has_strikes) else plan.state


def sizes(trim: Trim, plan_state: str) -> FileSizes:
    before, after = on_disk(trim.plan.page.data), on_disk(trim.plan.remainder.data)
    return {
        "path": trim.memory.path,
        "state": plan_state,
        "bytes": before.length,
        "lines": before.lines,
        "bytes_after": after.length,
        "lines_after": after.lines,
        "cut_line": client_view(trim.plan.page.data, trim.memory.is_main).cut_line,
    }


def entries(trim: Trim) -> list[EntryPlan]:
    return [
        {
            "id": candidate.entry.id,
            "start_line": candidate.entry.start + 1,
            "end_line": candidate.entry.end,
            "class": candidate.value,
            "held_by": candidate.held_by,
            "rank": rank,
            "move": candidate.entry in trim.plan.remainder.gone,
            "reason": candidate.reason,
        }
        for rank, candidate in sorted(enumerate(trim.plan.ranking), key=lambda r: r[1].entry.start)
    ]


def notes(trim: Trim) -> list[str]:
    guessed = trim.plan.calendar.guessed
    if guessed is None:
        return []
    return [
        f"Nothing in the file says whether {guessed} has the day or the month first, so the "
        "month was taken as first. That affects only the order; YYYY-MM-DD is never ambiguous."
    ]
