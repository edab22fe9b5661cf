"""How much recent work has touched an entry."""

from __future__ import annotations

from memhook.document.entries import Entry
from memhook.document.identifiers import identifiers_in

MOST_DAYS = 3


class Day:
    """What one day's prompts and tool calls held. It lives only as long as the plan."""

    def __init__(self) -> None:
        self.words: set[str] = set()  # in lower case
        self.topic_files: set[str] = set()  # read or edited
        self.edited_lines: set[str] = set()  # of MEMORY.md
        self.recalled: set[str] = set()  # full ids


class Use:
    def __init__(self, amount: float = 0, of: str = "") -> None:
        self.amount = amount
        self.of = of  # what was touched most


def use_of(entry: Entry, days: list[Day]) -> Use:
    by_line = [names for text in entry.texts if (names := identifiers_in(text))]
    used = {}
    for names in by_line:
        for name in names:
            used[name] = _capped([name in day.words for day in days])
    amount = sum(used.values()) / max(len(by_line), 1)

    touched = {link: _capped([link in day.topic_files for day in days]) for link in entry.links}
    lines = [text.strip() for text in entry.texts]
    touched["edited"] = _capped([not day.edited_lines.isdisjoint(lines) for day in days])
    touched["recalled"] = _capped([entry.full_id in day.recalled for day in days])
    amount += sum(touched.values())
    used.update({name: count for name, count in touched.items() if count})
    return Use(amount, max(used, key=used.__getitem__)) if amount else Use()


def _capped(on_each_day: list[bool]) -> int:
    return min(sum(on_each_day), MOST_DAYS)
