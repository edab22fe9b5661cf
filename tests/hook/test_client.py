"""End to end, with the real Claude Code client."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.client_rig import CUT, say, use
from tests.support.cuts import CUTS
from tests.support.layouts import LAYOUTS
from tests.support.machine import ROOT, registered_hooks, write
from tests.support.samples import EXAMPLE, bullets, index

pytestmark = [pytest.mark.client, pytest.mark.built]


def register(machine):
    write(machine.config / "settings.json", {"hooks": registered_hooks(machine.zipapp.parent)})


def assert_loads_whole(seen):
    assert CUT not in seen
    assert "- note 259" in seen
    assert "[MEMORY-overflow.md]" in seen


def test_the_hooks_make_a_cut_file_load_whole(machine, client):
    machine.remember(index())
    assert CUT in client.session()[0]
    register(machine)
    assert_loads_whole(client.session()[0])
    assert "Moved 136 entries" in client.output


def rewrite(path):
    return use("Read", file_path=str(path)), use("Write", file_path=str(path), content=index())


def test_a_file_that_grows_during_a_turn_is_trimmed_at_stop_with_no_extra_turn(machine, client):
    machine.remember(index(3))
    register(machine)
    assert len(client.session(*rewrite(machine.memory))) == 3
    machine.assert_accounted_for(index().encode())
    assert machine.text().count("\n") == 127


def test_at_a_floor_the_user_is_warned_and_the_model_gets_the_cut_lines(machine, client):
    machine.remember(bullets(260, "lesson"))
    register(machine)
    assert bullets(60, "lesson", start=200).strip() in client.session()[0]
    assert "cuts MEMORY.md at line 201" in client.output


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_after_install_memory_loads_whole_wherever_it_lives(machine, client, layout):
    cwd, _ = layout(machine)
    machine.run("install", cwd=cwd)
    write(client.memory_folder(cwd) / "MEMORY.md", index())
    assert_loads_whole(client.session(cwd=cwd)[0])


@pytest.mark.parametrize("scope", ["--project", "--local"])
def test_a_project_registration_runs(machine, client, scope):
    machine.run("install", scope)
    machine.remember(index())
    assert_loads_whole(client.session()[0])


def delegate(machine, scope):
    definition = f"---\nname: scout\ndescription: looks\nmemory: {scope}\n---\nYou are the scout."
    write(machine.config / "agents/scout.md", definition)
    return use("Agent", subagent_type="scout", description="d", prompt="p", run_in_background=False)


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_a_subagent_sees_its_whole_memory_and_is_trimmed_when_it_stops(machine, client, scope):
    machine.run("install")
    memory = machine.agent("scout", index(), scope)
    turns = client.session(
        delegate(machine, scope), *rewrite(memory), say("done"), use("Read", file_path=str(memory))
    )
    assert "You are the scout" in turns[1]
    assert_loads_whole(turns[1])
    read_before_stop = turns[-1].rpartition("# Memory")[2]
    assert "memhook moved 136 entries" in read_before_stop
    assert "note 000" not in read_before_stop


def test_a_subagent_at_a_floor_gets_its_cut_lines(machine, client):
    machine.run("install")
    machine.agent("scout", bullets(260, "lesson"))
    assert "- lesson 259" in client.session(delegate(machine, "project"))[1]


def test_post_tool_use_trims_a_write_at_once(machine, client):
    machine.run("install", "--post-tool-use")
    machine.remember(index(3))
    assert "so no rewrite is needed" in client.session(*rewrite(machine.memory))[2]


def test_a_prompt_recalls_a_moved_entry_and_another_adds_nothing(machine, client):
    machine.run("install")
    machine.remember(EXAMPLE)
    machine.trim()
    seen = client.session(prompt="why was the catalogue page slow, was it the stock query?")[0]
    assert "- From 2.4 s to 130 ms with the full catalogue" in seen
    assert "Older notes" not in client.session(prompt="rename the logging module and its tests")[0]


@pytest.fixture
def clone(machine):
    """The files that a fresh clone has, as a repository."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            write(machine.root / "clone" / name, (ROOT / name).read_bytes())
    for arguments in (["init"], ["add", "."], ["commit", "-m", "all"]):
        machine.git(*arguments, cwd=machine.root / "clone")
    return machine.root / "clone"


def test_the_plugin_trims_unbuilt_and_yields_to_settings(machine, client, clone):
    client.run("plugin", "validate", str(clone))
    client.run("plugin", "marketplace", "add", str(clone))
    client.run("plugin", "install", "memhook@memhook")
    machine.remember(index())
    assert_loads_whole(client.session()[0])
    message = next(line for line in client.output.splitlines() if "To undo" in line)
    command = re.search(r"To undo: ([^\"\\]+)", message)[1]
    assert (machine.spawn(["sh", "-c", command]).returncode, machine.text()) == (0, index())
    assert "the plugin, and they can run" in machine.run("status")

    machine.run("install")
    machine.remember(index(170))
    client.session()
    assert machine.report("status")["files"][0]["verdict"] == "watch 1/2"


def test_a_deleted_zipapp_gives_one_message_and_no_loop(machine, client):
    machine.run("install")
    next(machine.home.rglob("memhook.pyz")).unlink()
    assert len(client.session()) == 1
    events = [json.loads(line) for line in client.output.splitlines()]
    replies = [event for event in events if event.get("subtype") == "hook_response"]
    assert ["memhook is missing" in reply["stdout"] for reply in replies] == [True]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_trims_and_installs(machine, client, clone, source):
    venv, pip = machine.root / "venv", [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    package = f"git+file://{clone}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", machine.root, clone], check=True)
        package = next(machine.root.glob("*.whl"))
    subprocess.run([*pip, "--python", venv / "bin/python", "install", package], check=True)
    shutil.rmtree(clone)
    machine.remember(index())
    for command, says in (
        ("trim", b"Moved"),
        ("schema", b"budget_bytes"),
        ("install", b"Registered"),
    ):
        assert says in machine.spawn([venv / "bin/memhook", command]).stdout
    shutil.rmtree(venv)
    machine.remember(index().replace("# Memory", "# Again"))
    assert_loads_whole(client.session()[0])


@pytest.mark.parametrize("data", [data for data, _ in CUTS.values()], ids=CUTS)
def test_memhook_and_the_client_agree_on_the_cut(machine, client, data):
    machine.remember(data)
    seen, cut_line = client.session()[0], machine.plan()["cut_line"]
    assert (CUT in seen) == bool(cut_line)
    lines = data.decode().rstrip().splitlines()
    assert lines[(cut_line or len(lines) + 1) - 2] in seen
    assert not cut_line or f"> {lines[cut_line - 1]}" not in seen
