"""Hands the model the lines that the client cut from a memory."""

from __future__ import annotations

from memhook.actions.trim import Trim
from memhook.claude.tags import inert
from memhook.document.cliff import cut_line_of
from memhook.document.text import utf16_length
from memhook.hook.answer import Answer
from memhook.policy.value import LEAST_VALUE_FIRST

_MORE = "\n[More was cut than fits here. Read the file for the rest.]"


def give_cut_lines(trim: Trim, answer: Answer) -> None:
    """In their order, or the most valuable first if they do not all fit."""
    page = trim.plan.page

    def text_of(lines: list[int]) -> str:
        texts = [page.lines[at].decode("utf-8", "replace").rstrip("\r\n") + "\n" for at in lines]
        return inert("".join(texts))

    cut = _cut_lines(trim)
    opening = f"These lines of {trim.memory.path} were past the limit of what is loaded:\n\n"
    text = text_of(sorted(cut))
    if utf16_length(opening + text) > answer.room():
        text = text_of(_by_value(trim, cut)) or text
    if text.strip():
        answer.tell_model(opening + text, _MORE)


def _cut_lines(trim: Trim) -> set[int]:
    """Those that were cut when the hook began, or are now, and that remain in the file."""
    page, remainder, is_main = trim.plan.page, trim.plan.remainder, trim.memory.is_main
    spans = remainder.spans if trim.is_done else []
    gone = {at for span in spans for at in range(span.start, span.end)}
    kept = [at for at in range(len(page.lines)) if at not in gone]
    was_cut_at = cut_line_of(page.data, is_main)
    cut = {at for at in kept if was_cut_at and at + 1 >= was_cut_at}
    if trim.is_done and (is_cut_at := cut_line_of(remainder.data, is_main)):
        cut.update(kept[is_cut_at - len(remainder.lines) - 1 :])
    return cut


def _by_value(trim: Trim, cut: set[int]) -> list[int]:
    ordered: list[int] = []
    last_parent = None
    least_first = sorted(trim.plan.ranking, key=lambda c: LEAST_VALUE_FIRST.index(c.value))
    for entry in [candidate.entry for candidate in reversed(least_first)]:
        if lines := [at for at in range(entry.start, entry.end) if at in cut]:
            if entry.parent is not last_parent:
                ordered += [frame.start for frame in entry.frames()]
            ordered += lines
            last_parent = entry.parent
    return ordered
