"""Fetches the other tools that trim a MEMORY.md. `{folder}` in a command is the memory's folder."""

import subprocess
from pathlib import Path

HYGIENE = "https://github.com/tsalkin/claude-memory-hygiene"
HYGIENE_COMMIT = "4a83328"
QHAWAY = "qhaway==0.7.6"


def hygiene(source: str, python: str, scratch: Path) -> list[str]:
    clone = scratch / "hygiene"
    subprocess.run(["git", "clone", "-q", "--no-checkout", source, clone], check=True)
    subprocess.run(["git", "checkout", "-q", HYGIENE_COMMIT], cwd=clone, check=True)
    script = str(clone / "memory_hygiene.py")
    return [python, "-I", "-S", script, "archive", "--apply", "--dir", "{folder}"]


def qhaway(python: str, scratch: Path) -> list[str]:
    venv = scratch / "qhaway"
    subprocess.run([python, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", QHAWAY], check=True)
    return [str(venv / "bin/qhaway"), "reconcile", "--dir", "{folder}"]
