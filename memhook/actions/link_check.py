"""Finds dead links in a MEMORY.md, and topic files that nothing links to."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memhook.document import OVERFLOW
from memhook.document.links import linked_files
from memhook.document.page import Page
from memhook.document.text import plain_lines
from memhook.overflow.overflow import Overflow
from memhook.store import files
from memhook.store.topics import topic_text


def link_warnings(overflow: Overflow, page: Page) -> Iterator[str]:
    folder = overflow.memory.folder
    linked = linked_files("\n".join(page.texts))
    for name in dict.fromkeys(linked):
        if name != OVERFLOW and not os.path.exists(os.path.join(folder, name)):
            yield f"MEMORY.md links {name}, which does not exist"
    own = (os.path.basename(overflow.memory.path), OVERFLOW)
    topics = [name for name in files.names_in(folder) if name.endswith(".md") and name not in own]
    linked += linked_files("\n".join(plain_lines(overflow.data)))
    linked += [to for name in topics for to in linked_files(topic_text(folder, name)) if to != name]
    for name in sorted(set(topics).difference(linked)):
        yield f"nothing links to {name}"
