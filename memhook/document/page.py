"""A MEMORY.md as lines, with the places that matter at its top."""

from __future__ import annotations

from memhook.document import markdown, pointer
from memhook.document.markdown import BLANK, BULLET, HEADING, INSIDE, POINTER, TEXT
from memhook.document.text import BOM, join_lines, newline_of, plain_lines, split_lines


class Page:
    def __init__(self, data: bytes, was_trimmed: bool = True) -> None:
        self.data = data
        self.bom = BOM if data.startswith(BOM) else b""
        self.newline = newline_of(data)
        self.lines = split_lines(data[len(self.bom) :])
        self.texts = plain_lines(data[len(self.bom) :])
        front_matter = front_matter_length(self.texts)
        self.kinds = [INSIDE] * front_matter + markdown.line_kinds(self.texts[front_matter:])
        self.pointer = self._find_pointer(was_trimmed)
        if self.pointer is not None:
            self.kinds[self.pointer] = POINTER
        self.under_title = self._find_title_end(front_matter)

    def join(self, lines: list[bytes]) -> bytes:
        return self.bom + join_lines(lines, self.newline)

    def with_pointer(self, text: str | None) -> bytes:
        """The file with `text` as its pointer line, or with none."""
        lines = self.lines.copy()
        at = self.under_title if self.pointer is None else self.pointer
        lines[at : at + (self.pointer is not None)] = [text.encode() + self.newline] if text else []
        return self.join(lines)

    def _find_pointer(self, was_trimmed: bool) -> int | None:
        """memhook's own line, or else what the model has made of it."""
        reworded, has_begun = None, False
        for at, (text, kind) in enumerate(zip(self.texts, self.kinds)):
            if kind == TEXT and pointer.is_own(text):
                return at
            if kind in (TEXT, BULLET) and pointer.is_rewording(text, near_top=not has_begun):
                goes_on = "".join(self.texts[at + 1 : at + 2])[:1].isspace()
                if reworded is None and not goes_on and self.kinds[at + 1 : at + 2] != [INSIDE]:
                    reworded = at
            has_begun = has_begun or kind == BULLET or text.startswith("##")
        return reworded if was_trimmed else None

    def _find_title_end(self, start: int) -> int:
        for at in range(start, len(self.texts)):
            kind, text = self.kinds[at], self.texts[at]
            if kind == HEADING and self.level(at) == 1:
                return at + 1 + (self.kinds[at + 1 : at + 2] == [INSIDE])
            if kind not in (BLANK, INSIDE) and not text.startswith("<!--"):
                break
        return start

    def levels(self) -> list[int]:
        return [self.level(at) if kind == HEADING else 0 for at, kind in enumerate(self.kinds)]

    def level(self, at: int) -> int:
        """The level of the heading on line `at`."""
        if self.kinds[at + 1 : at + 2] == [INSIDE]:
            return 1 if self.texts[at + 1].startswith("=") else 2
        return markdown.heading_level(self.texts[at])


def front_matter_length(texts: list[str]) -> int:
    """A file that opens with a rule has no front matter unless a `key:` follows."""
    if texts[:1] == ["---"] and "---" in texts[1:]:
        end = texts.index("---", 1)
        first = next((text for text in texts[1:end] if text[:1] not in ("", "#")), "key:")
        key, colon, _ = first.partition(":")
        if colon and key.replace("-", "_").isidentifier():
            return end + 1
    return 0
