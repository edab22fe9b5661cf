"""A cloned repository is not trusted. Links that users make in their own config folder are."""

import pytest

from tests.support.machine import snapshot, write
from tests.support.samples import bullets, index

pytestmark = pytest.mark.usefixtures("commands_in_process")

SECRET = bullets(260, "outside secret token value")


@pytest.fixture
def outside(machine):
    machine.git("init")
    return write(machine.root / "outside/a/MEMORY.md", SECRET)


def replies_to_every_event(machine):
    fields = {"agent_type": "a", "prompt": "the outside secret token value 259"}
    events = ["SessionStart", "Stop", "Stop", "SubagentStart", "SubagentStop", "UserPromptSubmit"]
    return str([machine.hook(event, **fields) for event in events])


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("agent-memory/a/MEMORY.md", "a/MEMORY.md"),
        ("agent-memory/a", "a"),
        ("agent-memory", ""),
        ("agent-memory/a/MEMORY-overflow.md", "a/MEMORY.md"),
        ("agent-memory/a/.memhook", "a"),
        ("agent-memory/a/.memhook/lock", "new"),
        ("agent-memory/a/.memhook/state", "a/MEMORY.md"),
        ("agent-memory/a/.memhook/accounted", "a/MEMORY.md"),
    ],
)
def test_a_link_out_of_a_clone_is_not_followed(machine, outside, link, target):
    link = machine.project / ".claude" / link
    link.parent.mkdir(parents=True)
    link.symlink_to(machine.root / "outside" / target)
    if not (machine.project / ".claude/agent-memory/a/MEMORY.md").exists():
        machine.agent("a", index())
    before = snapshot(machine.root / "outside")
    replies = replies_to_every_event(machine)
    assert "secret" not in replies
    assert "link" in replies or "leads outside" in replies
    machine.spawn(machine.command("trim"))
    assert snapshot(machine.root / "outside") == before


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_checked_in_settings_that_point_outside_only_get_a_warning(machine, outside, name):
    write(machine.project / ".claude" / name, {"autoMemoryDirectory": str(outside.parent)})
    machine.git("add", "-f", ".")
    before = snapshot(machine.root / "outside")
    replies = replies_to_every_event(machine)
    assert "secret" not in replies
    assert "is checked in" in replies
    assert "is checked in" in machine.refuses("trim")
    assert "leaves it alone" in machine.run("status")
    assert snapshot(machine.root / "outside") == before


def test_the_users_own_local_settings_may_point_anywhere(machine, outside):
    write(
        machine.project / ".claude/settings.local.json",
        {"autoMemoryDirectory": str(outside.parent)},
    )
    assert "Moved" in machine.told()


def test_a_forged_git_file_does_not_borrow_another_projects_memory(machine):
    machine.git("init")
    machine.remember(index())
    write(machine.root / "unpacked/.git", "gitdir: fake\n")
    write(machine.root / "unpacked/fake/commondir", f"{machine.project}/.git\n")
    assert "no memory yet" in machine.refuses("--dry-run", cwd=machine.root / "unpacked")


def test_project_settings_reach_only_the_memories_inside_it(machine):
    write(machine.project / ".claude/memhook.json", {"budget_lines": 10})
    machine.remember(index(50))
    machine.agent("mine", index(50), "user")
    machine.agent("theirs", index(50))
    assert [file["lines_after"] for file in machine.report("--dry-run")["files"]] == [52, 52, 8]


def test_a_project_cannot_turn_warn_into_trim(machine):
    machine.configure(mode="warn")
    write(machine.project / ".claude/memhook.json", {"mode": "trim", "strike_threshold": 1})
    agent = machine.agent("a", index())
    assert "only warn" in machine.told("SubagentStop", agent_type="a")
    assert agent.read_text() == index()


@pytest.mark.parametrize("is_folder", [False, True])
def test_the_users_own_link_works_and_stays_a_link(machine, is_folder):
    real = write(machine.root / "dotfiles" / ("MEMORY.md" if is_folder else "notes.md"), index())
    link = machine.folder if is_folder else machine.memory
    link.parent.mkdir(parents=True)
    link.symlink_to(real.parent if is_folder else real)
    assert "Moved" in machine.told()
    assert (link.is_symlink(), real.read_text().count("\n")) == (True, 127)
    machine.run("undo")
    assert (link.is_symlink(), real.read_text()) == (True, index())
