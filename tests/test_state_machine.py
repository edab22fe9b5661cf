"""Random runs of appends, edits, trims, restores and undos never lose or double an entry."""

import json
import random
import re
from collections import Counter

import pytest

BUDGET = "--budget-lines=20"
SHAPES = [
    "- item {}\n",
    "- 2025-01-01 item {}\n  with more\n",
    "- [link](item.md) item {}\n",
    "\n## Topic\n- item {}\n",
    "\n## Log\n\n- 2025-02-02 item {}\n",
    "\nA paragraph on item {}\n\n",
    "\n### Code\nRun item {}\n```\n- x\n```\n",
]


class Run:
    def __init__(self, memhook, seed):
        self.memhook, self.machine, self.draw = memhook, memhook.machine, random.Random(seed)
        self.count, self.deleted = 0, set()
        self.machine.remember("# Memory\n\n")

    def in_file(self):
        return re.findall(r"item (\d+)\b", self.machine.text())

    def moved(self):
        self.memhook("search", "--json")
        return json.loads(self.memhook.output)["results"]

    def append(self):
        for _ in range(self.draw.randint(1, 9)):
            self.machine.append(self.draw.choice(SHAPES).format(self.count))
            self.count += 1

    def edit(self):
        if items := self.in_file():
            item = self.draw.choice(items)
            self.machine.remember(
                re.sub(rf"item {item}\b", f"item {item} edited", self.machine.text())
            )

    def delete(self):
        if items := self.in_file():
            self.deleted.add(item := self.draw.choice(items))
            self.machine.remember(re.sub(rf".*item {item}\b.*\n", "", self.machine.text()))

    def trim(self):
        assert self.memhook("trim", BUDGET, *self.draw.choice([[], ["--force"]])) == 0

    def restore(self):
        if moved := self.moved():
            assert self.memhook("restore", self.draw.choice(moved)["id"]) == 0

    def undo(self):
        self.memhook("undo")

    def check(self, with_moved):
        moved = (
            re.findall(r"item (\d+)\b", "".join(r["text"] for r in self.moved()))
            if with_moved
            else []
        )
        expected = Counter(str(n) for n in range(self.count) if str(n) not in self.deleted)
        assert Counter(self.in_file() + moved) == expected


@pytest.mark.parametrize("seed", range(12))
def test_every_entry_is_in_exactly_one_place(memhook, seed):
    run = Run(memhook, seed)
    steps = [
        run.append,
        run.append,
        run.trim,
        run.trim,
        run.edit,
        run.delete,
        run.restore,
        run.undo,
    ]
    for _ in range(30):
        run.draw.choice(steps)()
        run.check(with_moved=True)
    assert memhook("verify") == 0
    while memhook("undo") == 0:
        pass
    run.check(with_moved=False)
