import json
import os
import sys

import pytest

from tests.support.machine import command_of, hooks_in, snapshot, write
from tests.support.samples import index

OTHER = {"hooks": [{"type": "command", "command": "echo memhook"}]}
THEIRS = json.dumps({"model": "é", "hooks": {"Stop": [OTHER], "Notification": []}}, indent="\t")


def settings_path(machine, scope=None):
    folder = machine.project / ".claude" if scope else machine.config
    return folder / ("settings.local.json" if scope == "--local" else "settings.json")


@pytest.mark.parametrize(
    ("scope", "before"), [(None, THEIRS), (None, None), ("--project", THEIRS), ("--local", "{}")]
)
def test_install_twice_then_uninstall_leaves_all_as_it_was(machine, scope, before):
    path, flags = settings_path(machine, scope), [scope] if scope else []
    if before:
        write(path, before)
    machine.remember(index())
    memory = snapshot(machine.folder)
    assert "would move 136" in machine.run("install", *flags)
    installed = path.read_bytes()
    assert not machine.report("install", *flags)["changed"]
    assert path.read_bytes() == installed
    assert (OTHER in hooks_in(path)["Stop"]) == (before == THEIRS)
    assert "they can run" in machine.run("status")
    machine.run("uninstall", *flags)
    assert (path.read_text() if path.exists() else None) == before
    assert snapshot(machine.folder) == memory
    assert "is not registered" in machine.run("uninstall", *flags)


@pytest.mark.built
def test_the_registered_command_is_a_real_python_and_a_stable_copy(machine):
    machine.run("install")
    hooks = hooks_in(settings_path(machine))
    python, *_, copy, _, _ = command = command_of(hooks, "Stop")
    assert os.path.samefile(python, sys.executable)
    assert copy.startswith(str(machine.home))
    with open(copy, "rb") as file:
        assert file.read() == machine.zipapp.read_bytes()
    assert (hooks["Stop"][0]["hooks"][0]["timeout"], "PostToolUse" in hooks) == (10, False)
    machine.remember(index())
    assert "Moved" in machine.told(command=command)


def test_a_project_registration_holds_no_path_of_this_machine(machine):
    machine.run("install", "--project")
    text = settings_path(machine, "--project").read_text()
    assert str(machine.root) not in text
    assert command_of(json.loads(text)["hooks"], "Stop")[0] == "python3"


def test_an_upgrade_replaces_old_copies_and_keeps_later_settings(machine):
    by_hand = {"type": "command", "command": "python3 '/old/memhook.pyz'"}
    path = write(
        settings_path(machine), {"hooks": {"Stop": [{"hooks": [by_hand, *OTHER["hooks"]]}]}}
    )
    machine.run("install", "--post-tool-use")
    write(path, {**json.loads(path.read_text()), "theme": "dark"})
    machine.run("install")
    assert ("/old/" in path.read_text(), "PostToolUse" in hooks_in(path)) == (False, True)
    machine.run("uninstall")
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [OTHER]}, "theme": "dark"}


def test_a_linked_settings_file_is_backed_up_and_stays_a_link(machine):
    real = write(machine.root / "dotfiles/settings.json", THEIRS)
    real.chmod(0o600)
    settings_path(machine).symlink_to(real)
    machine.run("install")
    backup = machine.config / "settings.json.memhook-backup"
    assert (settings_path(machine).is_symlink(), "memhook.pyz" in real.read_text()) == (True, True)
    assert (backup.read_text(), backup.stat().st_mode & 0o777, real.stat().st_mode & 0o777) == (
        THEIRS,
        0o600,
        0o600,
    )
    write(real, {**json.loads(real.read_text()), "model": "other"})
    machine.run("uninstall")
    assert json.loads(real.read_text())["model"] == "other"


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{\n"a": 1,\n// note\n}', "line 3"), ('{"hooks": []}', "object of lists")],
)
def test_bad_settings_are_refused_untouched(machine, content, cause):
    write(settings_path(machine), content)
    before = snapshot(machine.root)
    assert cause in machine.refuses("install")
    assert snapshot(machine.root) == before


def test_a_dry_run_writes_nothing(machine):
    for command in ("install", "uninstall"):
        before = snapshot(machine.root)
        assert "Would" in machine.run(command, "--dry-run")
        assert snapshot(machine.root) == before
        machine.run(command)


def test_a_hook_that_does_not_run_is_not_registered(machine):
    (machine.root / "bin/python3").unlink()
    write(machine.root / "bin/python3", "#!/bin/sh\necho not found >&2\n").chmod(0o755)
    assert "not registered: not found" in machine.refuses("install", "--project")
    assert not settings_path(machine, "--project").exists()


def test_a_project_folder_that_leads_outside_is_refused(machine):
    (machine.project / ".claude").symlink_to(machine.config)
    assert "leads outside" in machine.refuses("install", "--project")


def test_several_copies_count_one_strike_and_give_one_message(machine):
    machine.run("install")
    machine.run("install", "--local")
    copies = [command_of(hooks_in(settings_path(machine, s)), "Stop") for s in (None, "--local")]
    copies.append(machine.hook_command("Stop"))
    machine.remember(index(170))
    assert [machine.told(command=copy) for copy in copies] == [""] * 3
    assert [bool(machine.told(command=copy)) for copy in copies[::-1]] == [False, False, True]


def test_a_deleted_zipapp_is_told_at_session_start_and_the_plugin_takes_over(machine):
    machine.run("install")
    hooks = hooks_in(settings_path(machine))
    os.unlink(command_of(hooks, "Stop")[-3])
    machine.remember(index())
    assert machine.hook(command=command_of(hooks, "Stop")) is None
    assert "memhook is missing" in machine.told(command=command_of(hooks, "SessionStart"))
    assert "memhook.pyz is missing" in machine.run("status")
    assert "Moved" in machine.told()


def test_the_home_folder_is_no_project(machine):
    assert "leave out --project" in machine.refuses("install", "--project", cwd=machine.home)


def test_uninstall_names_the_scopes_that_remain(machine):
    machine.run("install", "--local")
    assert "still registered in .claude/settings.local.json" in machine.run("uninstall")
