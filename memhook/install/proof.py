"""Proves that a registered command works, by having it trim a scratch memory."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path

from memhook.claude import STOP
from memhook.claude.project import slug
from memhook.document import OVERFLOW
from memhook.install.registration import TIMEOUT


def why_it_fails(command: list[str]) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        project = os.path.realpath(scratch)
        folder = Path(project, "config", "projects", slug(project), "memory")
        folder.mkdir(parents=True)
        Path(project, ".git").mkdir()
        (folder / "MEMORY.md").write_text("".join(f"- note {n}\n" for n in range(300)))
        environment = {k: v for k, v in os.environ.items() if not k.startswith("CLAUDE_")}
        environment.update(CLAUDE_CONFIG_DIR=f"{project}/config", CLAUDE_PROJECT_DIR=project)
        payload = json.dumps({"hook_event_name": STOP}).encode()
        try:
            done = subprocess.run(
                command, input=payload, env=environment, capture_output=True, timeout=TIMEOUT
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        if (folder / OVERFLOW).exists():
            return None
    output = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
    return output.rpartition("\n")[2] or "it ran, but did not trim a scratch memory"
