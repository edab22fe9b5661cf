"""Fails each file operation of each command in turn, and then kills the process at it."""

import json
import os
import shutil
from functools import cache

import pytest

from memhook.cli import arguments as grammar
from memhook.store import swap
from tests.support.faults import KILLED, inject
from tests.support.machine import assert_nothing_lost, snapshot
from tests.support.samples import bullets

BUDGET = "--budget-lines=12"
ORIGINAL = "# Memory\n\n" + bullets(14) + bullets(4, "more")


def prepare(memhook, command):
    """Two trims deep, so that an undo which overshoots would show."""
    machine = memhook.machine
    machine.remember("# Memory\n\n" + bullets(14))
    memhook("trim", BUDGET, "--json")
    first = json.loads(memhook.output)["files"][0]["entries"][0]["id"]
    machine.append(bullets(4, "more"))
    if command != "trim":
        memhook("trim", BUDGET)
    return [command, *{"trim": [BUDGET], "undo": []}.get(command, [first])]


def run_with_fault(memhook, arguments, nth, kill):
    if kill and (child := os.fork()):
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == KILLED
        return
    try:
        with pytest.MonkeyPatch.context() as patch:
            inject(patch, nth, kill)
            memhook(*arguments)
    finally:
        if kill:
            os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("has_exchange", [True, False], ids=["exchange", "hard link"])
@pytest.mark.parametrize("kill", [False, True], ids=["fail", "kill"])
@pytest.mark.parametrize("command", ["trim", "restore", "undo", "forget"])
def test_no_fault_costs_a_line(memhook, monkeypatch, command, kill, has_exchange):
    machine, start = memhook.machine, memhook.machine.root / "start"
    monkeypatch.setattr(grammar, "_parser", cache(grammar._parser))  # for thousands of runs
    if not has_exchange:
        monkeypatch.setattr(swap, "exchange", lambda *_: False)
    arguments = prepare(memhook, command)
    shutil.copytree(machine.folder, start)
    old = machine.text()
    with pytest.MonkeyPatch.context() as patch:
        operations = inject(patch, 0, kill)
        assert memhook(*arguments) == 0
    new, kept = (
        machine.text(),
        ORIGINAL.replace("- note 000\n", "") if command == "forget" else ORIGINAL,
    )
    assert new != old

    recovered_from = set()  # many faults leave the very same files
    for nth in range(1, len(operations) + 1):
        shutil.rmtree(machine.folder)
        shutil.copytree(start, machine.folder)
        run_with_fault(memhook, arguments, nth, kill)
        assert machine.text() in (old, new), nth
        everything = machine.text() + machine.overflow.read_text()
        assert all(line in everything for line in kept.splitlines(True)), nth
        # A fault that the command could do without leaves an undo finished, and not to be repeated.
        is_finished = not kill and command == "undo" and "Undid" in memhook.output
        left = frozenset((path, data) for path, (*_, data) in snapshot(machine.folder).items())
        if (left, is_finished) in recovered_from:
            continue
        recovered_from.add((left, is_finished))
        if not is_finished:
            assert memhook(*arguments) == 0, (nth, memhook.output)
        assert machine.text() == new, nth
        assert memhook("verify") == 0, (nth, memhook.output)
        while memhook("undo") == 0:
            pass
        assert machine.text() == kept, nth
        assert command != "forget" or "note 000" not in machine.overflow.read_text()


def test_the_overflow_and_the_new_file_are_on_disk_before_the_swap(memhook, monkeypatch):
    machine, steps = memhook.machine, []
    machine.remember(ORIGINAL).chmod(0o640)
    real_fsync, real_exchange = os.fsync, swap.exchange

    def fsync(descriptor):
        names = {path.stat().st_ino: path.name for path in machine.folder.parent.rglob("*")}
        steps.append(names[os.fstat(descriptor).st_ino])
        real_fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(
        swap, "exchange", lambda *paths: steps.append("swap") or real_exchange(*paths)
    )
    memhook("trim", BUDGET)
    assert steps == ["MEMORY-overflow.md", "memory", "displaced", "swap", "memory"]
    assert_nothing_lost(
        ORIGINAL.encode(), machine.memory.read_bytes(), machine.overflow.read_bytes()
    )
    assert [path.stat().st_mode & 0o777 for path in (machine.memory, machine.overflow)] == [
        0o640
    ] * 2
    assert (machine.work / "displaced").read_text() == ORIGINAL
    assert ((machine.work / ".gitignore").read_text(), list(machine.work.glob("*.md"))) == (
        "*\n",
        [],
    )


def test_a_swap_that_keeps_failing_is_logged_once(memhook, monkeypatch):
    memhook.machine.remember(ORIGINAL)
    monkeypatch.setattr(swap, "exchange", lambda *_: os.stat("/nowhere"))
    assert [memhook("trim", BUDGET) for _ in range(3)] == [1] * 3
    assert memhook.machine.overflow.read_text().count("## Trim") == 1
