"""`install` and `uninstall`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from memhook import messages
from memhook.actions.trim import Trim
from memhook.claude import POST_TOOL_USE, STOP
from memhook.claude.locate import Locator
from memhook.claude.project import Project, current_project
from memhook.cli.output import say, say_json, short_path
from memhook.cli.targets import for_each
from memhook.errors import Refusal
from memhook.install.bundle import bundle
from memhook.install.proof import why_it_fails
from memhook.install.registration import ZIPAPP, hook_groups, registrations
from memhook.install.settings_file import SettingsFile
from memhook.policy.plan import FLOORS
from memhook.store import files
from memhook.store.memory import Memory
from memhook.store.swap import replace_patiently

IN_PROJECT = f".claude/hooks/{ZIPAPP}"


def install(options: Namespace) -> int:
    project, scope = current_project(), options.scope or "user"
    settings, program = _settings_file(project, scope), bundle()
    zipapp = _zipapp_path(project, scope)
    # A checked-in registration has to work on everybody's machine.
    is_shared = scope == "project"
    python = "python3" if is_shared else _real_interpreter()
    registered = f"${{CLAUDE_PROJECT_DIR}}/{IN_PROJECT}" if is_shared else zipapp
    after_writes = options.post_tool_use or POST_TOOL_USE in settings.registered_events
    groups = hook_groups(python, registered, scope, after_writes)
    data = settings.with_hooks(groups)

    events = f"{', '.join(groups)} in {short_path(settings.path)}"
    if options.dry_run:
        notes = [
            f"Would copy memhook to {short_path(zipapp)}.",
            f"Would register {events}, to run with {python}.",
        ]
    else:
        _copy(program, zipapp)
        hook = hook_groups(python, zipapp, scope, after_writes)[STOP][0]["hooks"][0]
        if problem := why_it_fails([hook["command"], *hook["args"]]):
            raise Refusal(
                f"the hook does not run with {python}, so it was not registered: {problem}"
            )
        notes = [
            f"Copied memhook to {short_path(zipapp)}.",
            f"Ran it with {python}: it trimmed a scratch memory.",
        ]
        if data != settings.data:
            settings.back_up()
            settings.write(data)
        notes.append(f"Registered {events}.")
        if os.path.exists(settings.backup):
            notes.append(f"Your settings from before memhook are in {short_path(settings.backup)}.")
    return _report(options, settings, data != settings.data, notes + _first_trims(project))


def uninstall(options: Namespace) -> int:
    project, scope = current_project(), options.scope or "user"
    settings = _settings_file(project, scope)
    where = short_path(settings.path)
    elsewhere = dict.fromkeys(r.file for r in registrations(project) if r.file != settings.path)
    remaining = [f"It is still registered in {short_path(file)}." for file in elsewhere]
    if not settings.registered_events:
        notes = [f"memhook is not registered in {where}."]
        return _report(options, settings, False, notes + remaining)
    notes = [f"{'Would remove' if options.dry_run else 'Removed'} memhook's hooks from {where}."]
    if not options.dry_run:
        settings.write(settings.without_hooks())
        files.remove(settings.backup)
        if scope == "project":
            files.remove(_zipapp_path(project, scope))
    if scope != "project":
        notes.append("The installed zipapp stays, since other projects may have registered it.")
    notes.append("Memories and their overflow files are untouched; undo and restore still work.")
    return _report(options, settings, True, notes + remaining)


def _settings_file(project: Project, scope: str) -> SettingsFile:
    path = next((file for file, kind in project.settings_files().items() if kind == scope), None)
    if path is None:
        raise Refusal(f"the settings of {project.folder} are your own; leave out --{scope}")
    if scope != "user":
        for written in (path, os.path.join(os.path.dirname(path), ".memhook")):
            _check_inside(written, project)
    return SettingsFile(path, in_project=scope != "user")


def _zipapp_path(project: Project, scope: str) -> str:
    if scope == "project":
        path = os.path.normpath(os.path.join(project.folder, IN_PROJECT))
        _check_inside(path, project)
        return path
    from platformdirs import user_data_dir

    return os.path.join(user_data_dir("memhook", appauthor=False), ZIPAPP)


def _check_inside(path: str, project: Project) -> None:
    if not any(
        files.is_inside(os.path.realpath(path), top) for top in (project.checkout, project.root)
    ):
        raise Refusal(f"{path} leads outside the project and was left untouched")


def _real_interpreter() -> str:
    """Never a shim, which is slow, nor a virtual environment, which may be deleted."""
    base: str = getattr(sys, "_base_executable", sys.executable)
    return os.path.realpath(base) if sys.prefix != sys.base_prefix else base


def _copy(program: bytes, path: str) -> None:
    """In one step, because a hook may be starting from the old copy."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.remove(staged := f"{path}.new")
    files.append(staged, program)
    replace_patiently(staged, path)


def _first_trims(project: Project) -> list[str]:
    locator = Locator(project, {})
    memories = [m for m in locator.main() + locator.agents() if os.path.lexists(m.path)]
    notes = [note for note in for_each(memories, _first_trim)[0] if note]
    return notes or ["No memory of this project is over budget, so there is nothing to trim yet."]


def _first_trim(memory: Memory) -> str:
    plan, settings = Trim(memory, memory.read()).plan, memory.settings
    if not plan.moving:
        return messages.floor(memory, plan) if plan.state in FLOORS else ""
    if not settings.hooks_may_trim or memory.named_by_clone:
        when = "Hooks only warn about this file."
    elif plan.before.exceeds(settings.cliff):
        when = "That first trim comes when Claude Code next starts or finishes a turn."
    else:
        when = f"That first trim comes after {settings.strike_threshold} turns over budget."
    return f"{messages.proposal(memory, plan)} {when} --dry-run shows the plan."


def _report(options: Namespace, settings: SettingsFile, is_change: bool, notes: list[str]) -> int:
    if options.json:
        say_json(
            {
                "settings": settings.path,
                "changed": is_change and not options.dry_run,
                "notes": notes,
            }
        )
    else:
        for note in notes:
            say(note)
    return 0
