"""Gathers what recent work has touched, for the plan."""

from __future__ import annotations

from memhook.claude import transcripts
from memhook.overflow.records import Records
from memhook.policy.use import Day
from memhook.store import private


def days_of_use(records: Records) -> list[Day]:
    memory = records.memory
    try:
        days = transcripts.recent_days(memory, records.page.texts)
    except OSError:
        days = {}
    first_date = transcripts.first_date()
    for _, full_id, date in memory.private.load(private.RECALLED) or []:
        if date >= first_date:
            days.setdefault(date, Day()).recalled.add(full_id)
    return list(days.values())
