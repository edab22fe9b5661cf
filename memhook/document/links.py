"""Markdown links, wikilinks, and the topic files that they name."""

from __future__ import annotations

import re

_LINK = re.compile(r"\]\(<?([^()<>\n]+)|\[\[([^\s\[\]][^\[\]\n]*)\]\]")


class Topic:
    """The opening of a topic file. Its keys may stand at the top level or under `metadata:`."""

    def __init__(self, text: str) -> None:
        self._front_matter, closed, self.body = text.partition("\n---")
        if not (closed and text.startswith("---")):
            self._front_matter, self.body = "", text

    def value(self, key: str) -> str:
        """In lower case, and empty if the front matter lacks the key."""
        before, found, after = self._front_matter.lower().partition(f"{key}:")
        while found and before.rpartition("\n")[2].strip():
            before, found, after = f"#{after}".partition(f"{key}:")
        return after.partition("\n")[0].strip(" \"'\r")


def has_link(line: str) -> bool:
    return _LINK.search(line) is not None


def linked_files(text: str) -> list[str]:
    """The local Markdown files that `text` links, in order."""
    names = []
    for target, wiki_name in _LINK.findall(text):
        if wiki_name:
            name = wiki_name.partition("|")[0].partition("#")[0].removesuffix(".md") + ".md"
        else:
            name = target.partition(' "')[0].partition("#")[0].strip().removeprefix("./")
            name = name.replace("%20", " ")
        if name.lower().endswith(".md") and ":" not in name and name.isprintable():
            names.append(name)
    return names
