"""`status`."""

from __future__ import annotations

import os
from argparse import Namespace

from memhook.actions.trim import Trim
from memhook.claude.locate import Locator
from memhook.claude.project import Project, current_project
from memhook.cli import reports
from memhook.cli.output import complain, say_json
from memhook.cli.status_view import show_status
from memhook.cli.targets import for_each, memories_at
from memhook.errors import Refusal
from memhook.install.health import hook_statuses
from memhook.messages import would_move
from memhook.policy.plan import TRIM, WATCH
from memhook.settings import NAMES
from memhook.store import files, state
from memhook.store.memory import NAME, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import FileStatus


def status(options: Namespace) -> int:
    locator = Locator(current_project(), options.flags)
    if options.paths:
        memories = memories_at(options.paths, options.flags)
    else:
        memories = locator.main() + locator.agents()
    memories += _of_every_project(locator) if options.all else []
    present = list({m.path: m for m in memories if os.path.lexists(m.path)}.values())
    trims, exit_status = for_each(present, lambda memory: Trim(memory, memory.read()))
    rows = {trim: file_status(trim) for trim in trims}
    hooks = hook_statuses(locator.project)
    if options.json:
        say_json({"files": list(rows.values()), "hooks": hooks})
    else:
        show_status(rows, hooks, locator.project)
    for problem in dict.fromkeys(p for memory in memories for p in memory.settings.problems):
        complain(Refusal(f"{problem}; until that is mended, hooks only warn"))
        exit_status = 1
    return exit_status


def file_status(trim: Trim) -> FileStatus:
    memory, plan, settings = trim.memory, trim.plan, trim.memory.settings
    plan_state = reports.state_for_hooks(trim)
    strikes = state.load(memory).strikes if plan.before.exceeds(settings.budget) else 0
    verdicts = {
        WATCH: f"watch {strikes}/{settings.strike_threshold}",
        TRIM: would_move(plan),
    }
    trims = trim.overflow.trims
    return {
        **reports.sizes(trim, plan_state),
        "agent": memory.agent,
        "entry_count": len(plan.ranking),
        "would_move": len(plan.moving),
        "strikes": strikes,
        "verdict": verdicts.get(plan_state, plan_state.replace("-", " ")),
        "overflow_entries": len(trim.history.moved),
        "last_trim": trims[-1].fields.get("time") if trims else None,
        "settings": {
            n: {"value": getattr(settings, n), "source": settings.sources.get(n)} for n in NAMES
        },
    }


def _of_every_project(locator: Locator) -> list[Memory]:
    """Each main memory in the config folder, and those of each project that the client lists."""
    projects = os.path.join(locator.project.config, "projects")
    paths = [os.path.join(projects, slug, "memory", NAME) for slug in files.names_in(projects)]
    others = [
        Locator(Project(folder), locator.flags) for folder in locator.project.known_projects()
    ]
    return [locator.memory(path, None) for path in paths] + [
        m for o in others for m in o.main() + o.agents()
    ]
