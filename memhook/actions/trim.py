"""Plans a trim, and carries it out."""

from __future__ import annotations

import time

from memhook.actions.editor import Editor
from memhook.document.entries import Document
from memhook.overflow.overflow import Overflow
from memhook.overflow.trim_log import log_trim
from memhook.policy.plan import Plan, make_plan
from memhook.startup import digest
from memhook.store.memory import Memory
from memhook.store.topics import read_topics


class Trim:
    """A plan for `data`, which has not been carried out until `is_done` says so."""

    def __init__(self, memory: Memory, data: bytes, force: bool = False) -> None:
        self.memory = memory
        self.overflow = Overflow(memory)
        self.history = self.overflow.history()
        document = Document(data, today(), self.history.has_trims)
        topics = read_topics(memory.folder, {name for e in document.entries for name in e.links})
        self.plan: Plan = make_plan(
            document, topics, self.history, memory.settings, is_main=memory.is_main, force=force
        )
        self.was_undone = self.history.undone_to == digest(data)
        self.is_done = False

    def carry_out(self, editor: Editor) -> Trim:
        if self.plan.moving:
            log_trim(self.overflow, self.plan)
            editor.swap(self.plan.page.data, self.plan.remainder.data)
            self.is_done = True
        return self


def today() -> int:
    return int(time.strftime("%Y%m%d"))
