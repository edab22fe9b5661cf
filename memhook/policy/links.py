"""Markdown links, wikilinks, and the topic files that they name."""

from __future__ import annotations

import re

_LINK = re.compile(r"\]\(<?([^()<>\n]+)|\[\[([^\s\[\]][^\[\]\n]*)\]\]")


class Topic:
    """The opening of a topic file. Its keys may stand at the top level or under `metadata:`."""

    def __init__(self, text: str) -> None:
        front_matter, closed, body = text[3:].partition("\n---")
        if not (closed and text.startswith("---")):
            front_matter, body = "", text
        pairs = (line.partition(":") for line in front_matter.split("\n"))
        values = {key.strip().lower(): value.strip(" \"'\r") for key, _, value in pairs}
        self.kind = values.get("type", "").lower()
        self.modified = values.get("modified", "")
        self.description = values.get("description", "")
        self.body = body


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
