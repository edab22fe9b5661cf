"""Finds the date of a line. A date is the number YYYYMMDD, with day 00 for a bare month."""

from __future__ import annotations

import re

from memhook.document import words
from memhook.document.text import encode

_YEAR_FIRST = re.compile(r"(20\d\d)(?:([-/._])(\d\d?)\2(\d\d?)|(\d\d)(\d\d)|-(\d\d)(?!-\d))?(?!\d)")
_YEAR_LAST = r"(?<![\d.])(\d\d?)([-/.])(\d\d?)\2(20\d\d)(?!\d)"
_EAST_ASIAN = r"(20\d\d) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?"
_MONTHS = {
    spelling: number
    for number, name in enumerate(words.MONTHS, 1)
    for spelling in (name, name[:3], "sept" if name == "september" else name)
}
_MONTH_NAMES = frozenset(_MONTHS)
_DAYS_IN = (0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_./-"
_LONGEST_NAME = 200
_ONLY_WORDS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))


class Calendar:
    """Reads the dates of one file, whose other lines settle what 01/02/2026 means."""

    def __init__(self, today: int, lines: list[str]) -> None:
        self.today = today
        self.guessed: str | None = None  # a date that nothing in the file settled
        self._lines = lines
        self._orders: set[bool] | None = None
        self._known = {"": 0}

    def latest(self, line: str) -> int:
        """The latest date in `line` that is not in the future, or 0."""
        if line not in self._known:
            prose = " ".join(line.split("`")[::2]) if line.count("`") > 1 else line
            self._known[line] = 0
            for year, month, day in self._numeric(prose) + self._named(prose):
                date = year * 10_000 + month * 100 + day
                if 1 <= month <= 12 and day <= _DAYS_IN[month] and date <= self.today:
                    self._known[line] = max(date, self._known[line])
        return self._known[line]

    def _numeric(self, line: str) -> list[tuple[int, int, int]]:
        dates, has_lone_year = [], False
        for match in _YEAR_FIRST.finditer(line):
            year, _, month, day, joined_month, joined_day, only_month = match.groups()
            if not (month := month or joined_month or only_month):
                has_lone_year = True
            elif _stands_alone(line, match):
                dates.append((int(year), int(month), int(day or joined_day or 0)))
        return dates + self._around_lone_years(line) if has_lone_year else dates

    def _around_lone_years(self, line: str) -> list[tuple[int, int, int]]:
        dates = [(int(y), int(m), int(d or 0)) for y, m, d in re.findall(_EAST_ASIAN, line)]
        for match in re.finditer(_YEAR_LAST, line):
            if _stands_alone(line, match):
                first, second = int(match[1]), int(match[3])
                month, day = (second, first) if self._is_day_first(match) else (first, second)
                dates.append((int(match[4]), month, day))
        return dates

    def _is_day_first(self, match: re.Match[str]) -> bool:
        first, second = int(match[1]), int(match[3])
        if max(first, second) > 12 or first == second:
            return first > 12
        if match[2] == ".":
            return True
        if self._orders is None:
            found = re.findall(_YEAR_LAST, "\n".join(self._lines))
            self._orders = {int(a) > 12 for a, _, b, _ in found if max(int(a), int(b)) > 12}
        if len(self._orders) != 1:
            self.guessed = self.guessed or match[0]
        return self._orders == {True}

    def _named(self, line: str) -> list[tuple[int, int, int]]:
        """Apr 7 2026, 7th April 2026, Feb 2026 and Apr 2."""
        tokens = encode(line).translate(_ONLY_WORDS).decode().lower().split()
        if _MONTH_NAMES.isdisjoint(tokens):
            return []
        dates, tokens = [], ["", *tokens, "", ""]
        for before, token, after, then in zip(tokens, tokens[1:], tokens[2:], tokens[3:]):
            if month := _MONTHS.get(token):
                day = _day(after) or _day(before)
                year = _year(then if _day(after) else after)
                if day and not year:
                    year = self.today // 10_000 - (month * 100 + day > self.today % 10_000)
                dates += [(year, month, day)] if year else []
        return dates


def _day(token: str) -> int:
    number = token[:-2] if token.endswith(("st", "nd", "rd", "th")) else token
    return int(number) if number.isdecimal() and len(number) <= 2 else 0


def _year(token: str) -> int:
    return int(token) if len(token) == 4 and token.isdecimal() and token[:2] == "20" else 0


def _stands_alone(line: str, match: re.Match[str]) -> bool:
    """False for part of an identifier, such as a model's name. A link's target may hold a date."""
    start, end = match.span()
    before = line[max(0, start - _LONGEST_NAME) : start].lower()
    after = line[end : end + _LONGEST_NAME].lower()
    if before[-1:].isdigit():
        return False
    opening = before.rstrip(_NAME_CHARACTERS)
    prefix = before[len(opening) :]
    suffix = after[: len(after) - len(after.lstrip(_NAME_CHARACTERS))]
    if opening.endswith(("](", "[[")) or suffix.rstrip(".").endswith(".md"):
        return True
    is_time = suffix[:1] == "t" and suffix[1:2].isdigit()
    return not any(map(str.isalpha, prefix if is_time else prefix + suffix))
