"""Whether memhook's hooks are registered, and whether they can run."""

from __future__ import annotations

import shutil

from memhook.claude import EVENTS, POST_TOOL_USE, STOP
from memhook.claude.project import Project
from memhook.install.proof import why_it_fails
from memhook.install.registration import Registration, registrations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import HookStatus


def hook_statuses(project: Project) -> list[HookStatus]:
    by_file: dict[str, list[Registration]] = {}
    for registration in registrations(project):
        by_file.setdefault(registration.file, []).append(registration)
    statuses: list[HookStatus] = [
        {"source": file, "events": [r.event for r in found], "problem": _problem(project, found[0])}
        for file, found in by_file.items()
    ]
    if _has_plugin(project):
        events = [event for event in EVENTS if event != POST_TOOL_USE]
        problem = None if shutil.which("python3") else "python3 is not on the PATH"
        statuses.append({"source": "the plugin", "events": events, "problem": problem})
    if project.setting("disableAllHooks")[0] is True:
        for status in statuses:
            status["problem"] = "disableAllHooks is set"
    return statuses


def _problem(project: Project, registration: Registration) -> str | None:
    if missing := registration.missing_file():
        return f"{missing} is missing"
    if not registration.is_stub:
        return None
    if project.came_with_clone(registration.file):  # `status` must not run a stranger's command
        return None if shutil.which(registration.command[0]) else "its Python is not on the PATH"
    return why_it_fails([*registration.command[:-2], STOP, registration.scope])


def _has_plugin(project: Project) -> bool:
    enabled: dict[str, object] = {}
    for settings in reversed(project.settings(mentioning="memhook@").values()):
        plugins = settings.get("enabledPlugins")
        enabled.update(plugins if isinstance(plugins, dict) else {})
    return any(name.startswith("memhook@") and is_on for name, is_on in enabled.items())
