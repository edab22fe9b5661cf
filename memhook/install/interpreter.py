"""The Python to register: one that starts fast, and that is still there after an upgrade."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path


def stable_interpreter() -> str:
    """Never a virtual environment's, which may be deleted, nor the far end of a chain of links."""
    path = Path(sys.executable)
    while settings := _environment_of(path):
        if path.is_symlink():
            path = Path(os.path.normpath(path.parent / os.readlink(path)))
        else:
            path = _made_from(settings, path)
    # Homebrew deletes a version's folder when it upgrades, and keeps `opt` pointing at the newest.
    lasting = re.sub(r"/Cellar/([^/]+)/[^/]+/", r"/opt/\1/", str(path))
    return lasting if os.path.exists(lasting) else str(path)


def _environment_of(python: Path) -> Path | None:
    candidates = [folder / "pyvenv.cfg" for folder in (python.parent, python.parent.parent)]
    return next(filter(Path.is_file, candidates), None)


def _made_from(settings: Path, copy: Path) -> Path:
    home = re.search(r"(?m)^home *= *(.*\S)", settings.read_text(encoding="utf-8"))
    names = [f"python{sys.version_info.major}.{sys.version_info.minor}", "python3", copy.name]
    originals = [Path(home[1], name) for name in names] if home else []
    return next(filter(Path.is_file, originals), Path(sys.base_prefix, "bin", "python3"))
