"""Reads the topic files that entries link: regular files inside the memory folder, 4 KB of each."""

from __future__ import annotations

import os

from memhook.document.links import Topic
from memhook.document.text import BOM
from memhook.errors import Refusal
from memhook.store import files

MOST_BYTES = 4096


def topic_text(folder: str, name: str) -> str:
    path = f"{folder}{os.sep}{name}"
    is_nested = "/" in name or "\\" in name
    if is_nested and not files.is_inside(os.path.realpath(path), os.path.realpath(folder)):
        return ""
    try:
        return files.read_part(path, 0, MOST_BYTES).removeprefix(BOM).decode("utf-8", "replace")
    except (OSError, Refusal):
        return ""


def read_topics(folder: str, names: set[str]) -> dict[str, Topic]:
    return {name: Topic(topic_text(folder, name)) for name in names}
