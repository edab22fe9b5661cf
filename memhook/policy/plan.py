"""The plan: one pure function, of which the dry run, the JSON and the real trim are all views."""

from __future__ import annotations

from memhook.document.entries import Document, Entry
from memhook.document.links import Topic
from memhook.document.size import Size, measure
from memhook.policy.history import History
from memhook.policy.ranking import FIXED, FREE, KEEP_FLOOR, Candidate, rank, released
from memhook.policy.remainder import Remainder
from memhook.policy.value import JOURNAL, ORDINARY, PINNED, PROTECTED, STALE, VALUED
from memhook.settings import Settings

OK = "ok"
WATCH = "watch"
TRIM = "trim"
VALUE_FLOOR = "value-floor"
FLOORS = (VALUE_FLOOR, KEEP_FLOOR)


class Plan:
    def __init__(
        self, document: Document, ranking: list[Candidate], before: Size, remainder: Remainder
    ) -> None:
        self.state = OK
        self.page = document.page
        self.calendar = document.calendar
        self.ranking = ranking
        self.before = before
        self.remainder = remainder
        self.moving = [c for c in ranking if c.entry in remainder.gone]
        self.staying = [c for c in ranking if c.entry not in remainder.gone]
        self.held_by_value = [c for c in self.staying if c.value in (VALUED, PROTECTED, PINNED)]
        self.held_by_pins = [
            c for c in self.staying if c.held_by and c.value in (STALE, JOURNAL, ORDINARY)
        ]

    def size_of(self, candidates: list[Candidate]) -> Size:
        lines = [line for c in candidates for line in self.page.lines[c.entry.start : c.entry.end]]
        return Size(sum(map(len, lines)), len(lines))


def make_plan(
    document: Document,
    topics: dict[str, Topic],
    history: History,
    settings: Settings,
    *,
    is_main: bool = True,
    force: bool = False,
) -> Plan:
    ranking = rank(document, topics, history, settings)
    budget, cliff, ratio = settings.budget, settings.cliff, settings.low_watermark_ratio

    def whole_file() -> Remainder:
        return Remainder(
            document, history, lambda data: measure(data, settings.unit, is_main), settings.pointer
        )

    def free(*classes: str) -> list[Entry]:
        return [c.entry for c in ranking if c.tier == FREE and c.value in classes]

    remainder = whole_file()
    before = remainder.size
    if not before.exceeds(budget):
        return Plan(document, ranking, before, remainder)

    remainder.drain(free(STALE, JOURNAL, ORDINARY), budget.scaled(ratio))
    if remainder.size.exceeds(budget) and before.exceeds(cliff):
        ranking = released(ranking, document.page, cliff.scaled(1 / 3))
        remainder = whole_file()
        remainder.drain(free(STALE, JOURNAL, ORDINARY), budget.scaled(ratio))
    if remainder.size.exceeds(budget):
        # The budget is out of reach, so a file that loads whole keeps all but its dead weight.
        remainder = whole_file()
        remainder.drain(free(STALE, JOURNAL), budget.scaled(ratio))
        if remainder.size.exceeds(cliff):
            remainder.drain(free(ORDINARY, VALUED), cliff.scaled(ratio))
        if force or settings.floor == "yield":
            remainder.drain(
                [c.entry for c in ranking if c.tier != FIXED], budget if force else cliff
            )
        if not _is_better(remainder.size, before, settings):
            remainder = whole_file()

    plan = Plan(document, ranking, before, remainder)
    plan.state = _floor(plan, budget) if remainder.size.exceeds(budget) else TRIM
    return plan


def _is_better(after: Size, before: Size, settings: Settings) -> bool:
    """The pointer line can cost more than a few small entries save."""
    if after.exceeds(settings.cliff) != before.exceeds(settings.cliff):
        return before.exceeds(settings.cliff)
    return after.length < before.length or after.lines < before.lines


def _floor(plan: Plan, budget: Size) -> str:
    pins, value = plan.size_of(plan.held_by_pins), plan.size_of(plan.held_by_value)
    if plan.remainder.size.length > budget.length:
        return KEEP_FLOOR if pins.length > value.length else VALUE_FLOOR
    return KEEP_FLOOR if pins.lines > value.lines else VALUE_FLOOR
