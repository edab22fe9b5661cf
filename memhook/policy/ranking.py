"""The order in which entries would leave, and the two pins that hold recent ones."""

from __future__ import annotations

from memhook.document.entries import Document, Entry
from memhook.document.links import Topic
from memhook.document.page import Page
from memhook.document.size import Size, on_disk
from memhook.policy.history import History, restore_marks
from memhook.policy.signs import SignReader
from memhook.policy.value import LEAST_VALUE_FIRST, PINNED, PROTECTED, classify
from memhook.settings import Settings

KEEP_FLOOR = "keep-floor"
NEWEST_DAY = "newest-day"
_UNDATED = 99_999_999

# What it takes to move an entry: any trim, force, force when nothing else is left, or nothing.
FREE, FORCED, FORCED_LAST, FIXED = range(4)


class Candidate:
    def __init__(self, entry: Entry, date: int, value: str, reason: str) -> None:
        self.entry = entry
        self.date = date
        self.value = value  # its class
        self.reason = reason
        self.held_by: str | None = None
        self.is_newest = False
        self.age = 0  # how many entries stand between it and the file's newest end

    @property
    def tier(self) -> int:
        if self.value == PINNED or (self.is_newest and (self.held_by or self.value == PROTECTED)):
            return FIXED
        if self.value == PROTECTED:
            return FORCED_LAST
        return FORCED if self.held_by else FREE


def rank(
    document: Document, topics: dict[str, Topic], history: History, settings: Settings
) -> list[Candidate]:
    """Every entry, the first to leave first."""
    reader = SignReader(document, topics, settings.protect)
    signs = {entry: reader.read(entry) for entry in document.entries}
    dates = {entry: signs[entry].date or _modified(entry, topics, document) for entry in signs}
    oldest_first = document.entries[:: -1 if _runs_newest_first(list(dates.values())) else 1]
    newest_copies = {entry.full_id: entry for entry in oldest_first}
    candidates = []
    for entry in oldest_first:
        if newest_copies[entry.full_id] is not entry:
            signs[entry].stale = "an earlier copy"
        restored = bool(history.restored) and _is_restored(entry, history)
        verdict = classify(signs[entry], restored, own_patterns=settings.protect is not None)
        candidates.append(Candidate(entry, dates[entry], *verdict))
    _pin(candidates[::-1], settings)
    for age, candidate in enumerate(reversed(candidates)):
        candidate.age = age
    return sorted(candidates, key=_order_of_leaving)


def released(ranking: list[Candidate], page: Page, room: Size) -> list[Candidate]:
    """The ranking once only the newest entry, and the newest that fit in `room`, are held."""
    for candidate in sorted(ranking, key=lambda candidate: candidate.age):
        if not candidate.held_by:
            continue
        size = on_disk(b"".join(page.lines[candidate.entry.start : candidate.entry.end]))
        if candidate.is_newest or not size.exceeds(room):
            room -= size
        else:
            candidate.held_by = None
    return sorted(ranking, key=_order_of_leaving)


def _order_of_leaving(candidate: Candidate) -> tuple[int, ...]:
    value = LEAST_VALUE_FIRST.index(candidate.value)
    date = candidate.date or _UNDATED
    return candidate.tier, value, bool(candidate.held_by), date, -candidate.age


def _is_restored(entry: Entry, history: History) -> bool:
    """It may since have been split up, or have become part of a section that is one entry."""
    above = [frame.texts[0] for frame in entry.frames()]
    return not history.restored.isdisjoint(restore_marks(above + entry.texts))


def _modified(entry: Entry, topics: dict[str, Topic], document: Document) -> int:
    topic = topics.get(entry.links[0]) if entry.links else None
    return document.calendar.latest(topic.value("modified")) if topic else 0


def _runs_newest_first(dates: list[int]) -> bool:
    dated = [date for date in dates if date]
    falls = sum(later < earlier for earlier, later in zip(dated, dated[1:]))
    rises = sum(later > earlier for earlier, later in zip(dated, dated[1:]))
    return 2 * len(dated) > len(dates) and falls > 2 * rises


def _pin(newest_first: list[Candidate], settings: Settings) -> None:
    newest_day = max((candidate.date for candidate in newest_first), default=0)
    of_that_day = [c for c in newest_first if newest_day and c.date == newest_day]
    for candidate in of_that_day[: settings.keep_newest_day]:
        candidate.held_by = NEWEST_DAY
    for candidate in newest_first[: settings.keep_floor_entries]:
        candidate.held_by = KEEP_FLOOR
    for candidate in newest_first[:1]:
        candidate.is_newest = True
