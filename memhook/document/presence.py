"""Tells whether text that once left a file stands in it again, however it was formatted since."""

from __future__ import annotations

from memhook.document.markdown import HEADING, heading_level
from memhook.document.page import Page
from memhook.document.passages import Passage, form_of, passages_of


class Presence:
    def __init__(self, page: Page) -> None:
        self._headings: dict[str, set[str]] = {}  # for each form, those that it stands under
        self._places: dict[str, set[str]] = {}  # the same, with the title counted only once
        title = ""
        outline = _Outline("")
        for passage in passages_of(page.texts, page.kinds):
            level = page.level(passage.start) if passage.kind == HEADING else 0
            heading = outline.enter(passage, level)
            if level and passage.start < page.under_title:
                title = passage.form
            for form in (passage.form, *passage.lines):
                above = self._headings.setdefault(form, set())
                above.add(heading)
                self._places.setdefault(form, set()).add(heading)
                if heading == title:
                    above.add("")

    def has(self, texts: list[str], heading: str | None) -> bool:
        """Whether all of it stands under this heading, or with None under any."""
        if len(texts) == 1 and form_of(texts[0]) not in self._headings:
            return False
        return not self.lacks(texts, heading)

    def lacks(self, texts: list[str], heading: str | None) -> list[Passage]:
        """The passages that are not there."""
        outline = _Outline(form_of(heading or ""))
        missing = []
        for passage in passages_of(texts):
            level = 0
            if passage.kind == HEADING:
                level = heading_level(texts[passage.start]) or 2
            above = outline.enter(passage, level)
            if heading is None and not outline.is_inside(level):
                is_there = self._holds(passage, None)
            else:
                is_there = self._holds(passage, above)
            if not is_there:
                missing.append(passage)
        return missing

    def has_anywhere(self, passage: Passage) -> bool:
        return self._holds(passage, None)

    def count(self, passage: Passage) -> int:
        """Under how many headings it stands."""
        return len(self._places.get(passage.form, ()))

    def _holds(self, passage: Passage, heading: str | None) -> bool:
        def stands(form: str) -> bool:
            above = self._headings.get(form, ())
            return not form or (bool(above) if heading is None else heading in above)

        return stands(passage.form) or all(map(stands, passage.lines))


class _Outline:
    """The headings that are open at each point of a text."""

    def __init__(self, outermost: str) -> None:
        self._open = [(0, outermost)]

    def enter(self, passage: Passage, level: int) -> str:
        """The nearest heading above the next passage, which has a level if it is one itself."""
        while level and self._open[-1][0] >= level:
            self._open.pop()
        above = self._open[-1][1]
        if level:
            self._open.append((level, passage.form))
        return above

    def is_inside(self, level: int) -> bool:
        """Whether the latest passage stands under a heading of the text's own."""
        return len(self._open) > (2 if level else 1)


def headings_above(texts: list[str], levels: list[int] | None = None) -> list[str]:
    """For each line, the nearest heading that it stands under."""
    open_headings = [(0, "")]
    found = []
    for text, level in zip(texts, levels or map(heading_level, texts)):
        while level and open_headings[-1][0] >= level:
            open_headings.pop()
        found.append(open_headings[-1][1])
        if level:
            open_headings.append((level, text))
    return found
