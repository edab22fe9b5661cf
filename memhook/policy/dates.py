"""Finds the date of a line. A date is the number YYYYMMDD, with day 00 for a bare month."""

from __future__ import annotations

import re

from memhook.policy import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_YEAR_FIRST = r"(20\d\d)(?:([-/._])(\d\d?)\2(\d\d?)|(\d\d)(\d\d)|-(\d\d)(?!-\d))(?!\d)"
_YEAR_LAST = r"(?<![\d.])(\d\d?)([-/.])(\d\d?)\2(20\d\d)(?!\d)"
_EAST_ASIAN = r"(20\d\d) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?"
_MONTHS = {
    spelling: number
    for number, name in enumerate(words.MONTHS, 1)
    for spelling in (name, name[:3], "sept" if name == "september" else name)
}
_DAYS_IN = (0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_./-"
_LONGEST_NAME = 200
_DATE_PUNCTUATION = str.maketrans(dict.fromkeys("()[]*_,.:;|~-/–—", " "))


def spelled(date: int) -> str:
    month = f"{date // 10_000}-{date // 100 % 100:02}"
    return f"{month}-{date % 100:02}" if date % 100 else month


class Calendar:
    """Reads the dates of one file, whose other lines settle what 01/02/2026 means."""

    def __init__(self, today: int, lines: list[str]) -> None:
        self.today = today
        self.guessed: str | None = None  # a date that nothing in the file settled
        self._lines = lines
        self._orders: set[bool] | None = None
        self._known: dict[str, int] = {}

    def latest(self, line: str) -> int:
        """The latest date in `line` that is not in the future, or 0."""
        if line not in self._known:
            prose = " ".join(line.lower().split("`")[::2]) if line.count("`") > 1 else line.lower()
            dates = [
                year * 10_000 + month * 100 + day
                for year, month, day in (*self._numeric(prose), *self._named(prose))
                if 1 <= month <= 12 and day <= _DAYS_IN[month]
            ]
            self._known[line] = max([date for date in dates if date <= self.today], default=0)
        return self._known[line]

    def _numeric(self, line: str) -> Iterator[tuple[int, int, int]]:
        if "20" not in line:
            return
        for match in re.finditer(_YEAR_FIRST, line):
            if _stands_alone(line, match):
                year, _, *numbers = match.groups()
                month, day, *_ = [int(number) for number in numbers if number] + [0]
                yield int(year), month, day
        if "/20" in line or ".20" in line or "-20" in line:
            for match in re.finditer(_YEAR_LAST, line):
                if _stands_alone(line, match):
                    first, second = int(match[1]), int(match[3])
                    month, day = (second, first) if self._is_day_first(match) else (first, second)
                    yield int(match[4]), month, day
        if "年" in line or "년" in line:
            for match in re.finditer(_EAST_ASIAN, line):
                yield int(match[1]), int(match[2]), int(match[3] or 0)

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

    def _named(self, line: str) -> Iterator[tuple[int, int, int]]:
        """Apr 7 2026, 7th April 2026, Feb 2026 and Apr 2."""
        tokens = ["", *line.translate(_DATE_PUNCTUATION).split(), "", ""]
        if _MONTHS.keys().isdisjoint(tokens):
            return
        for at, token in enumerate(tokens):
            if month := _MONTHS.get(token):
                before, after, then = tokens[at - 1], tokens[at + 1], tokens[at + 2]
                day = _day(after) or _day(before)
                year = _year(then if _day(after) else after)
                if day and not year:
                    year = self.today // 10_000 - (month * 100 + day > self.today % 10_000)
                if year:
                    yield year, month, day


def _day(token: str) -> int:
    number = token[:-2] if token.endswith(("st", "nd", "rd", "th")) else token
    return int(number) if number.isdecimal() and len(number) <= 2 else 0


def _year(token: str) -> int:
    return int(token) if len(token) == 4 and token.isdecimal() and token[:2] == "20" else 0


def _stands_alone(line: str, match: re.Match[str]) -> bool:
    """False for part of an identifier, such as a model's name. A link's target may hold a date."""
    before = line[max(0, match.start() - _LONGEST_NAME) : match.start()]
    after = line[match.end() : match.end() + _LONGEST_NAME]
    if before[-1:].isdigit():
        return False
    opening = before.rstrip(_NAME_CHARACTERS)
    prefix = before[len(opening) :]
    suffix = after[: len(after) - len(after.lstrip(_NAME_CHARACTERS))]
    if opening.endswith(("](", "[[")) or suffix.rstrip(".").endswith(".md"):
        return True
    is_time = suffix[:1] == "t" and suffix[1:2].isdigit()
    return not any(map(str.isalpha, prefix if is_time else prefix + suffix))
