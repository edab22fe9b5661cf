"""Markdown links, wikilinks, and the topic files that they name."""

from __future__ import annotations

from memhook.document import OPENING_BYTES
from memhook.document.text import BOM
from memhook.startup import cached, pattern

_LINK = pattern(r"\]\(<?([^()<>\n]+)|\[\[([^\s\[\]][^\[\]\n]*)\]\]")
_INLINE_LINK = pattern(r"\]\(<?([^()<>\n]+)()")  # the same, and far quicker, where no wikilink is
_FIELDS = {
    "name": pattern(r"\n[ \t]*(?i:name):(.*)"),
    "description": pattern(r"\n[ \t]*(?i:description):(.*)"),
    "type": pattern(r"\n[ \t]*(?i:type):(.*)"),
    "modified": pattern(r"\n[ \t]*(?i:modified):(.*)"),
    "memory": pattern(r"\n[ \t]*(?i:memory):(.*)"),
}


class Topic:
    """The opening of a topic file. Its keys may stand at the top level or under `metadata:`."""

    def __init__(self, data: bytes) -> None:
        self._opening = data[:OPENING_BYTES].removeprefix(BOM)
        self._front_matter, self._body_start = "", 0
        if self._opening.startswith(b"---") and (end := self._opening.find(b"\n---")) > 0:
            self._front_matter = self._opening[:end].decode("utf-8", "replace")
            self._body_start = end + len(b"\n---")

    @property
    def body(self) -> str:
        return self._opening[self._body_start :].decode("utf-8", "replace")

    def value(self, key: str) -> str:
        """Empty if the front matter lacks the key."""
        found = _FIELDS[key].search(self._front_matter)
        return found[1].strip(" \"'\r") if found else ""


def has_link(line: str) -> bool:
    return _LINK.search(line) is not None


@cached
def linked_files(text: str) -> tuple[str, ...]:
    """The local Markdown files that `text` links, in order."""
    names = []
    link = _LINK if "[[" in text else _INLINE_LINK
    for target, wiki_name in link.findall(text):
        if wiki_name:
            name = wiki_name.partition("|")[0].partition("#")[0].removesuffix(".md") + ".md"
        else:
            name = target.partition(' "')[0].partition("#")[0].strip().removeprefix("./")
            name = name.replace("%20", " ")
        if name.lower().endswith(".md") and ":" not in name and name.isprintable():
            names.append(name)
    return tuple(names)
