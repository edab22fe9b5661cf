"""`--dry-run` and `trim`."""

from __future__ import annotations

import os
from argparse import Namespace

from memhook.actions.editor import Editor
from memhook.actions.trim import Trim
from memhook.claude import EVENTS
from memhook.claude.locate import Locator
from memhook.claude.project import current_project
from memhook.cli import reports
from memhook.cli.output import say_json
from memhook.cli.targets import existing, for_each, memories_at, refuse_stranger
from memhook.cli.trim_view import Outcome, show_plans, show_trim
from memhook.errors import Refusal
from memhook.hook.events import is_about
from memhook.hook.look import memories_for
from memhook.hook.stdin import Stdin
from memhook.store import state
from memhook.store.memory import Memory

STDIN_PATIENCE = 0.3


def trim(options: Namespace) -> int:
    is_dry = options.dry_run or options.command is None
    piped = _piped_memories(options) if options.command is None and not options.paths else None
    memories = piped or memories_at(options.paths, options.flags)
    outcomes, status = for_each(memories, lambda memory: _plan_or_trim(memory, options, is_dry))
    if options.json:
        files = [
            {
                **reports.sizes(o.trim, o.state),
                "entries": reports.entries(o.trim),
                "notes": o.notes + reports.notes(o.trim),
            }
            for o in outcomes
        ]
        say_json({"files": files})
    elif is_dry:
        show_plans(outcomes, options.verbose)
    else:
        for outcome in outcomes:
            show_trim(outcome, options.verbose)
    return status


def _piped_memories(options: Namespace) -> list[Memory] | None:
    stdin = Stdin(STDIN_PATIENCE)
    if os.isatty(0) or not stdin.first_look().strip():
        return None
    payload = stdin.payload()
    if payload is None:
        raise Refusal("stdin is not a hook payload: a JSON object with a hook_event_name")
    if payload["hook_event_name"] not in EVENTS:
        raise Refusal(f"unknown event {str(payload['hook_event_name'])[:40]!r} on stdin")
    locator = Locator(current_project(payload.get("cwd")), options.flags)
    memories = memories_for(locator, payload["hook_event_name"])
    return existing(locator, [memory for memory in memories if is_about(payload, memory)])


def _plan_or_trim(memory: Memory, options: Namespace, is_dry: bool) -> Outcome:
    if memory.settings.problems:
        raise Refusal("; ".join(memory.settings.problems))
    data = memory.read()
    is_over = memory.size_of(data).exceeds(memory.settings.budget)
    if is_dry or not (is_over or state.displaced_has_changed(memory)):
        planned = Trim(memory, data, options.force)
        is_by_hand = options.command or options.force
        return Outcome(
            planned, planned.plan.state if is_by_hand else reports.state_for_hooks(planned)
        )
    refuse_stranger(memory)
    with Editor(memory) as editor:
        done = editor.edit(lambda current: Trim(memory, current, options.force).carry_out(editor))
        if done.is_done:
            state.clear(memory)
    return Outcome(done, done.plan.state, editor.rescued)
