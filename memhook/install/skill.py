"""The `/memhook` skill."""

from __future__ import annotations

from importlib import resources

from memhook.errors import Refusal
from memhook.store import files

_MARK = b"<!-- memhook's own skill."


def skill_text(command: str) -> bytes:
    template = (resources.files("memhook") / "install" / "skill.md").read_text(encoding="utf-8")
    return template.replace("{command}", command).encode("utf-8", "surrogateescape")


def is_skill(path: str) -> bool:
    try:
        return _MARK in (files.read(path, files.MIB) or b"")
    except (Refusal, OSError):
        return False
