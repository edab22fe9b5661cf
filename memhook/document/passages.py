"""Text in the forms that survive a formatter.

A passage is a heading, list item, row or paragraph, however it is wrapped. Its form is its words
and signs without white space, list markers, emphasis or a pin. Its letters lack the signs too.
"""

from __future__ import annotations

from memhook.document.markdown import (
    BLANK,
    FENCE,
    HEADING,
    INSIDE,
    POINTER,
    RULE,
    TEXT,
    line_kinds,
    without_marker,
)
from memhook.document.text import encode
from memhook.startup import cached, digest, pattern

_NOT_LETTERS = pattern(r"[\W_]+")
_OUTER_UNDERSCORE = pattern(r"_(?:(?<![^\W_]_)|(?![^\W_]))")  # not that of `user_id`


class Passage:
    def __init__(self, kind: str, start: int) -> None:
        self.kind = kind
        self.start = start
        self.lines: list[str] = []  # the form of each

    @property
    def form(self) -> str:
        return "".join(self.lines)

    @property
    def end(self) -> int:
        return self.start + len(self.lines)


def passages_of(texts: list[str], kinds: list[str] | None = None) -> list[Passage]:
    passages: list[Passage] = []
    for at, kind in enumerate(kinds or line_kinds(texts)):
        if kind in (BLANK, RULE, POINTER):
            continue
        touches = bool(passages) and passages[-1].end == at
        wraps = touches and kind == TEXT and passages[-1].kind not in (HEADING, FENCE)
        if not (wraps or (touches and kind == INSIDE)):
            passages.append(Passage(kind, at))
        passages[-1].lines.append(form_of(texts[at]))
    return passages


@cached
def form_of(line: str) -> str:
    """Empty for a line that only draws: a rule, a fence, an underline, a table's second row."""
    text = line.strip()
    if not text.strip("-=*_|:`~> ") and (len(text) >= 3 or text == ">"):
        return ""
    bare = without_marker(text.lstrip("> ")).rstrip("|")
    parts = bare.replace("📌", "").split("`")
    for at, part in enumerate(parts):
        is_code = at % 2 == 1 and at + 1 < len(parts)
        if not is_code:
            parts[at] = _OUTER_UNDERSCORE.sub("", part.replace("\\", "").replace("*", ""))
    return "".join("`".join(parts).split()).lstrip("`~") or text


def letters_of(form: str) -> str:
    """A form that has no letter or digit stands for itself."""
    return _NOT_LETTERS.sub("", form).lower() or form


def mark_of(form: str) -> str:
    """A hash by which forgotten text is known again."""
    return digest(encode(letters_of(form)))
