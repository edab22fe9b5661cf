"""Lays the settings files over one another."""

from __future__ import annotations

import os

from memhook.errors import Refusal
from memhook.settings import Settings
from memhook.store import files

NAME = "memhook.json"
GATE = "memory-budget.json"
_GATE_IMPLIES = {"mode": "warn", "budget_lines": 200}
_GATE_NAMES = {
    "autoinject_cap_bytes": "budget_bytes",
    "low_watermark_ratio": "low_watermark_ratio",
    "keep_floor_entries": "keep_floor_entries",
    "strike_threshold": "strike_threshold",
}


def configure(
    config: str, projects: list[str], agents: str | None, flags: dict[str, object]
) -> Settings:
    """Later wins: the user's file, each project folder's, the gate's in `agents`, the flags."""
    settings = Settings()
    path = os.path.join(config, NAME)
    settings.apply(_read(path, settings) or {}, path)
    user_wants_warnings = settings.mode == "warn"
    for project in projects:
        path = os.path.join(project, ".claude", NAME)
        values = _read(path, settings) or {}
        if user_wants_warnings and values.get("mode") == "trim":
            del values["mode"]
        settings.apply(values, path)
    if agents and (gate := _read(path := os.path.join(agents, GATE), settings)) is not None:
        implied = {k: v for k, v in _GATE_IMPLIES.items() if k not in settings.sources}
        settings.apply({**implied, **_gate_values(gate)}, path)
    settings.apply(flags, "the command line")
    return settings


def _read(path: str, settings: Settings) -> dict[str, object] | None:
    try:
        data = files.read(path, files.MIB, follow=True)
        return None if data is None else json_object(path, data)
    except (Refusal, OSError) as problem:
        settings.problems.append(str(problem))
        return None


def json_object(path: str, data: bytes) -> dict[str, object]:
    import json

    try:
        found = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not valid JSON: {error}") from error
    if not isinstance(found, dict):
        raise Refusal(f"{path} must hold one JSON object")
    return found


def _gate_values(gate: dict[str, object]) -> dict[str, object]:
    block = _object_at(gate, "archive_gate")
    values = {ours: block[theirs] for theirs, ours in _GATE_NAMES.items() if theirs in block}
    protect = _object_at(block, "value_protect") or _object_at(gate, "value_protect")
    return {**values, "protect": protect["patterns"]} if "patterns" in protect else values


def _object_at(parent: dict[str, object], key: str) -> dict[str, object]:
    found = parent.get(key)
    return found if isinstance(found, dict) else {}
