import os
import pty
import subprocess

import pytest

from tests.support.machine import write
from tests.support.samples import bullets, index

pytestmark = pytest.mark.usefixtures("commands_in_process")


@pytest.fixture
def memories(machine):
    machine.remember(index())
    machine.hook()
    machine.configure(budget_bytes=18_000)
    machine.agent("watched", index(170))
    machine.hook("SubagentStop", agent_type="watched")
    machine.agent("a-reviewer-with-a-long-name", index(text="记录" * 10))
    machine.agent("lessons", bullets(160, "lesson"))
    machine.agent("wide", bullets(5, width=4500), "user")


def test_a_row_for_each_memory(machine, memories):
    rows = {file["agent"]: file for file in machine.report("status")["files"]}
    assert {agent: row["verdict"] for agent, row in rows.items()} == {
        None: "ok",
        "wide": "keep floor",
        "a-reviewer-with-a-long-name": "would move 136 lowest-value entries",
        "lessons": "value floor",
        "watched": "watch 1/2",
    }
    output = machine.run("status")
    assert "watched 1,880 172 [######|#.] 170 1 1,503 watch 1/2" in output
    assert "Claude Code cuts from line 201: - 记录" in output
    assert "Overflow: 136 entries; last trim 20" in output
    assert 'from ~/.claude/memhook.json: {"budget_bytes": 18000}' in output
    assert "Hooks: not registered" in output


def on_a_terminal(machine, *arguments, **env):
    reader, writer = pty.openpty()
    options = {"stdin": writer, "stdout": writer, "cwd": machine.project, "check": True}
    subprocess.run(machine.command(*arguments), env={**machine.env, **env}, **options)
    os.close(writer)
    with open(reader, "rb", buffering=0) as terminal:
        return terminal.read(4096).decode()


def test_colour_is_for_terminals_only(machine):
    machine.remember(index())
    assert "\x1b[31m[" in on_a_terminal(machine, "status")
    assert "\x1b" not in on_a_terminal(machine, "status", NO_COLOR="1") + machine.run("status")
    assert "Would move" in on_a_terminal(machine)


@pytest.mark.parametrize(
    "arguments", [["status"], ["--dry-run", "--verbose"], ["--help"], ["trim", "-h"], ["search"]]
)
def test_output_fits_80_columns(machine, memories, arguments):
    lines = machine.spawn(machine.command(*arguments)).stdout.decode().splitlines()
    assert len(lines) > 10
    assert [line for line in lines if len(line) > 80 and "MEMORY.md" not in line] == []


def test_all_covers_every_project(machine):
    assert "No memory yet" in machine.run("status")
    write(machine.config / "projects/-elsewhere/memory/MEMORY.md", index())
    write(machine.root / "other/.claude/agent-memory/far/MEMORY.md", index())
    write(
        machine.home / ".claude.json", {"projects": {str(machine.root / "other"): {}, "/gone": {}}}
    )
    output = machine.run("status", "--all")
    assert ("-elsewhere 2,870" in output, "far 2,870" in output) == (True, True)


def test_status_runs_no_checked_in_command_and_knows_when_hooks_are_off(machine):
    machine.run("install", "--project")
    write(machine.project / ".claude/hooks/memhook.pyz", "not a zipapp")
    assert "they can run" in machine.run("status")
    write(
        machine.config / "settings.json",
        {"disableAllHooks": True, "enabledPlugins": {"memhook@x": True}},
    )
    assert [hook["problem"] for hook in machine.report("status")["hooks"]] == [
        "disableAllHooks is set"
    ] * 2
