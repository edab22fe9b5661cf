"""How to run this very copy of memhook from a shell."""

from __future__ import annotations

import os
import sys

import memhook

LAUNCHER = "memhook.cmd" if os.name == "nt" else "memhook"
LAUNCHER_MARK = "The launcher that `memhook install` wrote."


def command(*arguments: str) -> str:
    """A command line to paste. It uses the short name where that leads to memhook."""
    package = os.path.abspath(memhook.__path__[0])
    program = package if os.path.isdir(package) else os.path.dirname(package)
    start = ["memhook"] if _short_name_resolves() else [sys.executable, program]
    return " ".join(map(quoted, [*start, *arguments]))


def quoted(word: str) -> str:
    if os.name == "nt":  # forward slashes and double quotes suit cmd and Git Bash alike
        word = word.replace("\\", "/")
    if all(character.isalnum() or character in "/._-:+@" for character in word):
        return word
    if os.name == "nt":
        return f'"{word}"'
    return "'" + word.replace("'", "'\\''") + "'"


def is_launcher(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return LAUNCHER_MARK.encode() in file.read(300)
    except OSError:
        return False


def _short_name_resolves() -> bool:
    separator = ";" if os.name == "nt" else ":"
    for folder in os.environ.get("PATH", "").split(separator):
        path = os.path.join(folder, LAUNCHER)
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return os.path.isabs(folder) and is_launcher(path)
    return False
