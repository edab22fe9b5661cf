"""A plan as JSON."""

from __future__ import annotations

from memhook.actions.trim import Trim
from memhook.document.cliff import client_view
from memhook.document.size import on_disk
from memhook.policy.plan import TRIM, WATCH
from memhook.store import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import EntryPlan, FileSizes


def state_for_hooks(trim: Trim) -> str:
    """The plan's state, or `watch` while hooks are still counting strikes."""
    settings, plan = trim.memory.settings, trim.plan
    is_urgent = settings.is_urgent(plan.before)
    has_strikes = max(state.load(trim.memory).strikes, 1) >= settings.strike_threshold
    return (
        WATCH
        if plan.state == TRIM and not (is_urgent or has_strikes or trim.was_undone)
        else plan.state
    )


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
    found = []
    if trim.was_undone and trim.plan.moving and not trim.is_done:
        found.append("You undid the last trim, so hooks only warn until the file changes.")
    if len(trim.plan.page.lines) == 1 and b"\r" in trim.plan.page.data.rstrip():
        found.append(
            "Its lines end in CR alone, so it counts as one line; save it with LF or CRLF."
        )
    if guessed := trim.plan.calendar.guessed:
        found.append(
            f"Nothing in the file says whether {guessed} has the day or the month first, so the "
            "month was taken as first. That affects only the order; YYYY-MM-DD is never ambiguous."
        )
    return found
