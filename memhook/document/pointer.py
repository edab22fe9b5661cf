"""The one line that tells the model where the moved entries are."""

from __future__ import annotations

import re

from memhook.document import OVERFLOW, words
from memhook.document.markdown import without_marker

OPENING = "> memhook moved "
_ENDING = f"[{OVERFLOW}]({OVERFLOW}); grep it for anything that seems to be missing."
MOST_BYTES = 240
MOST_TOPICS = 6
_MAIN = 2  # the weight of a word in a heading or link. Any other has to recur to be named.
_LONGEST_REWORDING = 400
_UNTOPICAL = {*words.COMMON.split(), *words.MONTHS, "project", "reference", "feedback", "notes"}
_WORD = re.compile(r"\w+")


def compose(count: int, topics: dict[str, int]) -> str:
    def line(names: list[str]) -> str:
        about = f" (on {', '.join(names)})" if names else ""
        return f"{OPENING}{count} {'entry' if count == 1 else 'entries'}{about} to {_ENDING}"

    names = [name for name, weight in commonest(topics, MOST_TOPICS).items() if weight >= _MAIN]
    while len(line(names).encode()) + len(b"\r\n") > MOST_BYTES:
        names.pop()
    return line(names)


def is_own(line: str) -> bool:
    return line.startswith(OPENING) and line.endswith(_ENDING)


def count_in(line: str) -> int | None:
    """How many entries a pointer counts, unless it has been reworded."""
    number = line.removeprefix(OPENING).partition(" ")[0]
    return int(number) if line.startswith(OPENING) and number.isdecimal() else None


def is_rewording(line: str, near_top: bool) -> bool:
    """The model may reword the line, but a note that merely mentions the overflow is an entry."""
    if OVERFLOW not in line or len(line) > _LONGEST_REWORDING or line[0].isspace():
        return False
    if line.startswith("<!--") or any(pin in line.lower() for pin in words.PINS):
        return False
    links = line.count("](")
    if links:
        return links == 1 and f"{OVERFLOW})" in line
    return near_top and line[0] not in "-*+"


def topics_of(section_name: str, opening: str) -> dict[str, int]:
    """The heading above an entry and its first words, weighed. Letters only, so never markup."""
    phrase = " ".join(_topic_words(section_name.partition("(")[0])[:3])
    title, is_link, _ = without_marker(opening[:200]).partition("](")
    own = [word.lower() for word in _topic_words(title) if len(word) > 3 or not word.isascii()]
    weights = dict.fromkeys(own[:5], _MAIN if is_link or opening.startswith("#") else 1)
    return {phrase: _MAIN, **weights} if phrase else weights


def commonest(topics: dict[str, int], most: int) -> dict[str, int]:
    return {name: topics[name] for name in sorted(topics, key=lambda name: -topics[name])[:most]}


def _topic_words(text: str) -> list[str]:
    found = _WORD.findall(text[:80])
    return [w for w in found if w.isalpha() and len(w) <= 20 and w.lower() not in _UNTOPICAL]
