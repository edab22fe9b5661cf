"""`--dry-run` and `trim`."""

from __future__ import annotations

import os
from argparse import Namespace

from memhook import messages
from memhook.actions import rescue
from memhook.actions.editor import Editor
from memhook.actions.trim import Trim, trim_memory
from memhook.claude.locate import Locator
from memhook.claude.project import current_project
from memhook.cli import reports
from memhook.cli.output import say_json
from memhook.cli.targets import existing, for_each, memories_for
from memhook.cli.trim_view import Outcome, show_plans, show_trim
from memhook.errors import Refusal
from memhook.hook.look import Look
from memhook.hook.payload import Stdin
from memhook.overflow.records import Records
from memhook.recall.stocking import restock
from memhook.store import private
from memhook.store.memory import Memory

STDIN_PATIENCE = 0.3


def trim(options: Namespace) -> int:
    is_dry = options.dry_run or options.command is None
    may_be_piped = options.command is None and not (options.paths or options.all)
    memories = (may_be_piped and _piped_memories(options)) or memories_for(options)
    if not is_dry and options.paths:
        _approve(memories, options)
    outcomes, status = for_each(memories, lambda memory: _plan_or_trim(memory, options, is_dry))
    if options.json:
        say_json({"files": [reports.plan(o.trim, o.state, o.notes) for o in outcomes]})
    elif is_dry:
        show_plans(outcomes, options.verbose, options.force)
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
    look = Look.at(payload, options.flags)
    if look is None:
        raise Refusal(f"unknown event {payload.event[:40]!r} on stdin")
    return existing(look.locator, look.memories())


def _approve(named: list[Memory], options: Namespace) -> None:
    """Naming the folder that this project's settings point to lets its hooks trim there too."""
    for main in Locator(current_project(), options.flags).main():
        if main.named_by_clone and any(memory.target == main.target for memory in named):
            with main.private.locked(patience=5):
                approved = main.private.load(private.APPROVED) or []
                main.private.save(private.APPROVED, [*approved, main.named_by_clone])


def _plan_or_trim(memory: Memory, options: Namespace, is_dry: bool) -> Outcome:
    if memory.settings.problems:
        raise Refusal("; ".join(memory.settings.problems))
    records = Records(memory)
    if records.is_missing and options.paths:
        raise Refusal(f"there is no {memory.path}")
    is_over = memory.size_of(records.data).exceeds(memory.settings.budget)
    if is_dry or (not is_over and rescue.is_settled(memory)):
        planned = Trim(records, options.force)
        is_by_hand = options.command or options.force
        return Outcome(
            planned, planned.plan.state if is_by_hand else reports.state_for_hooks(planned)
        )
    with Editor(memory) as editor:
        if refusal := editor.refusal(records):
            raise refusal
        done = trim_memory(editor, options.force)
        if done.is_done and editor.has_store:
            restock(editor, done.records)
            editor.state.strikes, editor.state.told = 0, []
            editor.state.save(memory)
    return Outcome(done, done.plan.state, messages.happenings(editor))
