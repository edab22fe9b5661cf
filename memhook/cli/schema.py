"""`schema`."""

from __future__ import annotations

from argparse import Namespace
from importlib import resources


def schema(_: Namespace) -> int:
    print((resources.files("memhook") / "schema.json").read_text(encoding="utf-8"), end="")
    return 0
