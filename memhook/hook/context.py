"""Hands the model the lines that the client cut from a memory."""

from __future__ import annotations

from memhook.actions.trim import Trim
from memhook.document.cliff import client_view
from memhook.document.text import utf16_length
from memhook.policy.value import LEAST_VALUE_FIRST

MOST_CHARACTERS = 10_000
_MORE = "\n[More was cut than fits here. Read the file for the rest.]"


def cut_lines(trim: Trim) -> str | None:
    """Those that were cut when the hook began, or are now, and that remain in the file."""
    plan, memory = trim.plan, trim.memory
    spans = plan.remainder.spans if trim.is_done else []
    gone = {at for _, start, end in spans for at in range(start, end)}
    kept = [at for at in range(len(plan.page.lines)) if at not in gone]
    was_cut_at = client_view(plan.page.data, memory.is_main).cut_line
    cut = {at for at in kept if was_cut_at and at + 1 >= was_cut_at}
    if trim.is_done and (is_cut_at := client_view(plan.remainder.data, memory.is_main).cut_line):
        dropped = len(plan.remainder.lines) - is_cut_at + 1
        cut.update(kept[-dropped:])

    def text_of(lines: list[int]) -> str:
        return "".join(
            plan.page.lines[at].decode("utf-8", "replace").rstrip("\r\n") + "\n" for at in lines
        )

    opening = f"These lines of {memory.path} were past the limit of what is loaded:\n\n"
    in_order = text_of(sorted(cut))
    if not in_order.strip():
        return None
    if utf16_length(opening + in_order) <= MOST_CHARACTERS:
        return opening + in_order

    by_value: list[int] = []
    last_parent = None
    for candidate in sorted(plan.ranking, key=lambda c: LEAST_VALUE_FIRST.index(c.value))[::-1]:
        entry = candidate.entry
        if lines := [at for at in range(entry.start, entry.end) if at in cut]:
            by_value += [f.start for f in entry.frames() if entry.parent is not last_parent] + lines
            last_parent = entry.parent
    return _shortened(opening + (text_of(by_value) or in_order))


def _shortened(text: str) -> str:
    room = MOST_CHARACTERS - len(_MORE)
    fitting = text[:room].encode("utf-16-le", "replace")[: 2 * room].decode("utf-16-le", "ignore")
    whole_lines = fitting.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > room // 2 else fitting) + _MORE
