"""Checkouts built from links, settings and shipped work files, and every event run on each."""

import random
import shutil

import pytest

from memhook.hook.events import EVENTS
from tests.support.machine import write
from tests.support.samples import bullets

OWN = bullets(30, "own")
COMPANIONS = (".memhook", "MEMORY-overflow")
VICTIMS = ["README.md", ".env", ".git/info/x.md", "docs/notes.md", "../outside/MEMORY.md"]
WORK_FILES = ["displaced", "accounted", "state", "staged", "index", "lock", ".gitignore"]


def link(path, target):
    if not path.parent.is_symlink():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)


def build(machine, draw):
    """Returns the memories that are real."""
    project = machine.project
    machine.git("init")
    victims = [write(project / name, bullets(30, "victim")).resolve() for name in VICTIMS]
    write(project / ".claude/memhook.json", {"budget_lines": 8, "cliff_lines": 12, "mode": "trim"})
    settings = project / ".claude" / draw.choice(["settings.json", "settings.local.json"])
    write(
        settings, {"autoMemoryDirectory": str(draw.choice([victims[-1].parent, project / ".git"]))}
    )
    write(project / ".git/MEMORY.md", bullets(30, "victim"))
    memories = [machine.agent(name, OWN) for name in "abc"]
    for memory in memories:
        work = memory.with_name(".memhook")
        for name in draw.sample(WORK_FILES, draw.randint(0, 4)):
            write(work / name, "0 0\n" if name == "accounted" else "- shipped\n")
        files = [memory, memory.with_name("MEMORY-overflow.md"), *(work / n for n in WORK_FILES)]
        files.append(memory.with_name(".memhook-log") / "0-trim-0.json")
        for path in draw.sample(files, draw.randint(0, 2)):
            link(path, draw.choice([*victims, machine.root / "outside/new"]))
        if draw.random() < 0.2:
            folder = draw.choice([work, memory.with_name(".memhook-log"), memory.parent])
            link(folder, draw.choice([victims[-1].parent, project / ".git"]))
    machine.git("add", "-f", ".")
    return [memory for memory in memories if memory.resolve() == memory and memory.exists()]


@pytest.mark.parametrize("seed", range(25))
def test_nothing_changes_but_a_real_memory_and_no_shipped_text_enters_one(memhook, seed):
    machine = memhook.machine
    real = build(machine, random.Random(seed))

    def is_ours(path):
        folder = next((m.parent for m in real if m.parent in path.parents), None)
        return folder and (path in real or path.relative_to(folder).parts[0].startswith(COMPANIONS))

    def others():
        found = machine.outside_stores().items()
        return {
            p: facts for p, facts in found if not (is_ours(p) or p.is_dir() or "state" in p.parts)
        }

    before = others()
    for event in EVENTS:
        for agent in "abc":
            written = {
                "file_path": str(machine.project / f".claude/agent-memory/{agent}/MEMORY.md")
            }
            memhook.hook(event, agent_type=agent, prompt="victim own 007", tool_input=written)
            assert others() == before, event
    for memory in real:
        assert not {"shipped", "victim"} & set(memory.read_text().split())
