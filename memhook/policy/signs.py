"""Reads the signs of value in an entry and the headings above it. `value` weighs them."""

from __future__ import annotations

from memhook.document import pointer, words
from memhook.document.entries import Document, Entry, Frame
from memhook.document.links import Topic, linked_files
from memhook.document.markdown import without_marker
from memhook.document.phrases import Phrases, fold
from memhook.document.text import LEAD_CHARACTERS

LONGEST_NAME = 120  # a longer label is prose, whose words do not name a section

_SUPERSEDED = "labelled superseded"
_SPINE_HEADINGS = Phrases(words.SPINE_HEADINGS)
_RULE_HEADINGS = Phrases(words.RULE_HEADINGS)
_LOG_HEADINGS = Phrases(words.LOG_HEADINGS)
_NOT_LOG_HEADINGS = Phrases(words.NOT_LOG_HEADINGS)


class Signs:
    """Each sign holds the reason that the user is shown. A deep one stands past the lead."""

    pin: str | None = None
    stale: str | None = None
    protected: str | None = None
    deep_protected: str | None = None
    valued: str | None = None
    deep_valued: str | None = None
    log: str | None = None
    date = 0

    def under(self, above: Signs) -> Signs:
        """Fills in, from the heading above, the signs that are missing here."""
        for name, sign in vars(above).items():
            if not getattr(self, name):
                setattr(self, name, sign)
        return self


class SignReader:
    def __init__(
        self, document: Document, topics: dict[str, Topic], protect: list[str] | None
    ) -> None:
        self._calendar = document.calendar
        self._topics = topics
        # Most words stand nowhere in a given file, and one pass spares every entry the search.
        whole = fold("\n".join(document.page.texts))
        self._pins = [pin for pin in words.PINS if fold(pin) in whole]
        self._protect = Phrases(words.PROTECT if protect is None else protect).occurring_in(whole)
        self._rules = Phrases(words.RULES).occurring_in(whole)
        self._has_superseded = words.SUPERSEDED in whole
        self._frames: dict[Frame | None, Signs] = {None: Signs()}

    def read(self, entry: Entry) -> Signs:
        signs = self._in_text(entry.heading, entry.first_line, entry.texts)
        signs.stale = signs.stale or self._staleness(entry)
        lead_links = entry.links
        if len(entry.texts) > 1:
            lead_links = linked_files(f"{entry.heading}\n{entry.first_line}")
            signs.deep_valued = signs.deep_valued or self._valued_link(entry.links)
        signs.valued = signs.valued or self._valued_link(lead_links) or _opening_mark(entry)
        for heading in entry.subheadings:
            below = _in_name(heading)
            signs.deep_valued = signs.deep_valued or below.protected or below.valued
        if entry.heading:
            signs.under(_in_name(entry.heading))
        return signs.under(self._above(entry.parent))

    def _above(self, frame: Frame | None) -> Signs:
        if frame is not None and frame not in self._frames:
            signs = Signs()
            if frame.names_section:
                name = frame.texts[0]
                is_name = name.startswith("#") or len(name) <= LONGEST_NAME
                heading, line = (name, "") if is_name else ("", name)
                signs = self._in_text(heading, line, frame.texts).under(_in_name(heading))
            self._frames[frame] = signs.under(self._above(frame.parent))
        return self._frames[frame]

    def _in_text(self, heading: str, first_line: str, texts: list[str]) -> Signs:
        signs = Signs()
        signs.date = max(self._calendar.latest(heading), self._calendar.latest(first_line))
        text = "\n".join(texts)
        for pin in self._pins:
            if pin in text.lower():
                signs.pin = f"holds {pin}"
        if self._protect or self._rules:
            lead = f"{heading} {_lead_of(first_line)}"
            signs.protected, signs.valued = self._marks(lead)
            if len(text) >= len(lead):
                signs.deep_protected, signs.deep_valued = self._marks(text)
        if self._has_superseded and _is_labelled_superseded(heading):
            signs.stale = _SUPERSEDED
        return signs

    def _marks(self, text: str) -> tuple[str | None, str | None]:
        folded = fold(text)
        pattern, rule = self._protect.find(folded), self._rules.find(folded)
        return pattern and f'pattern "{pattern}"', rule and f'a rule: "{rule}"'

    def _staleness(self, entry: Entry) -> str | None:
        if pointer.is_own(entry.first_line) and len(entry.texts) == 1:
            return "an old pointer line"
        if "~~" in entry.opening and _is_struck_through(entry.texts):
            return "struck through"
        # In a section, a label further into the first line is about that one item.
        if self._has_superseded and _is_labelled_superseded(
            entry.first_line[:LEAD_CHARACTERS], only_at_start=bool(entry.heading)
        ):
            return _SUPERSEDED
        return None

    def _valued_link(self, names: list[str]) -> str | None:
        for name in names:
            *folders, file = name.lower().removesuffix(".md").split("/")
            parts = file.replace("-", "_").split("_")
            topic = self._topics.get(name)
            for kind in (parts[0], topic.value("type") if topic else ""):
                if kind in words.VALUED_TOPIC_TYPES:
                    return f"a {kind} memory"
            is_index = not {*folders, parts[0], parts[-1]}.isdisjoint(words.SUB_INDEX_NAMES)
            if is_index or file == "memory" or name.startswith("MEMORY"):
                return "links an archive or index"
        return None


def _lead_of(line: str) -> str:
    """The opening characters, less a word that the cut would turn into another."""
    lead = line[:LEAD_CHARACTERS]
    if line[LEAD_CHARACTERS : LEAD_CHARACTERS + 1].isalnum() and lead[-1].isascii():
        return lead.rpartition(" ")[0] or lead
    return lead


def _in_name(heading: str) -> Signs:
    signs = Signs()
    if heading:
        folded = fold(heading)
        if word := _SPINE_HEADINGS.find(folded):
            signs.protected = f'a "{word}" heading'
        if word := _RULE_HEADINGS.find(folded):
            signs.valued = f'a "{word}" heading'
        if (word := _LOG_HEADINGS.find(folded)) and not _NOT_LOG_HEADINGS.find(folded):
            signs.log = f'a "{word}" heading'
    return signs


def _opening_mark(entry: Entry) -> str | None:
    opening = entry.first_line[:30].lstrip("-*+>_[(!| ").lower()
    return "marked important" if opening.startswith(words.OPENING_MARKS) else None


def _is_struck_through(texts: list[str]) -> bool:
    spans = " ".join(without_marker(text).removeprefix("[x]") for text in texts).split("~~")
    return len(spans) % 2 == 1 and not any(map(str.isalnum, "".join(spans[::2])))


def _is_labelled_superseded(line: str, only_at_start: bool = False) -> bool:
    """True for "(superseded by v2)", and false for "the superseded API" or "not superseded"."""
    before, word, after = line.lower().partition(words.SUPERSEDED)
    if not word or before.count("`") % 2:
        return False
    if any(map(str.isalnum, before if only_at_start else before.rstrip(" *")[-1:])):
        return False
    following = after.lstrip(" -").partition(" ")[0]
    return after.startswith(" - ") or not following.isalpha() or following in words.AFTER_SUPERSEDED
