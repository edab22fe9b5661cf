"""One user's machine: a temporary HOME and project, on which the built zipapp runs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec

from memhook import contracts

ROOT = Path(__file__).resolve().parents[2]
REPORTS = {
    "status": contracts.StatusReport,
    "search": contracts.SearchReport,
    "verify": contracts.VerifyReport,
    **dict.fromkeys(["restore", "undo", "forget"], contracts.ChangeReport),
    **dict.fromkeys(["install", "uninstall"], contracts.InstallReport),
}


def build_zipapp(target, python=sys.executable):
    subprocess.run([python, ROOT / "build_zipapp.py", target], check=True, stdout=subprocess.PIPE)
    return target


def decode_strictly(data, contract):
    """msgspec drops keys that the contract lacks, so the comparison catches those too."""
    decoded = msgspec.json.decode(data, type=contract, strict=True)
    assert decoded == json.loads(data)
    return decoded


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def snapshot(folder):
    """Enough to notice any write below a folder."""
    return {
        path: (path.lstat().st_ino, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def registered_hooks(root):
    """hooks.json, as the client expands it for a plugin in `root`."""
    text = (ROOT / "hooks.json").read_text().replace("${CLAUDE_PLUGIN_ROOT}", str(root))
    return json.loads(text.replace('"python3"', json.dumps(sys.executable)))["hooks"]


def hooks_in(settings):
    return json.loads(settings.read_bytes())["hooks"]


def command_of(hooks, event):
    hook = hooks[event][-1]["hooks"][0]
    return [hook["command"], *hook["args"]]


class Machine:
    def __init__(self, root, zipapp, project="project"):
        self.root, self.zipapp = root, zipapp
        self.home, self.project = root / "home", root / project
        self.config = self.home / ".claude"
        self.config.mkdir(parents=True, exist_ok=True)
        self.project.mkdir(parents=True, exist_ok=True)
        (root / "bin").mkdir(exist_ok=True)
        if not (root / "bin/python3").exists():
            (root / "bin/python3").symlink_to(os.path.realpath(sys.executable))
        self.env = {"HOME": str(self.home), "PATH": f"{root}/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        slug = re.sub(r"[^a-zA-Z0-9]", "-", str(self.project))
        self.folder = self.config / "projects" / slug / "memory"
        self.memory = self.folder / "MEMORY.md"
        self.overflow = self.folder / "MEMORY-overflow.md"
        self.work = self.folder / ".memhook"

    def remember(self, content):
        return write(self.memory, content)

    def append(self, text):
        with self.memory.open("ab") as file:
            file.write(text.encode())

    def text(self):
        return self.memory.read_bytes().decode("utf-8", "replace")

    def configure(self, **settings):
        write(self.config / "memhook.json", settings)

    def agent(self, name, content, scope="project"):
        home = {
            "project": self.project / ".claude/agent-memory",
            "local": self.project / ".claude/agent-memory-local",
            "user": self.config / "agent-memory",
        }[scope]
        return write(home / name / "MEMORY.md", content)

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "protocol.file.allow=always", *arguments]
        subprocess.run(
            command, cwd=cwd or self.project, env=self.env, check=True, capture_output=True
        )

    def spawn(self, command, stdin=b"", cwd=None, env=None, **options):
        return subprocess.run(
            list(map(str, command)),
            input=stdin,
            cwd=cwd or self.project,
            env={**self.env, **(env or {})},
            capture_output=True,
            timeout=60,
            **options,
        )

    def command(self, *arguments):
        return [sys.executable, "-I", "-S", str(self.zipapp), *map(str, arguments)]

    def execute(self, *arguments, **options):
        return self.spawn(self.command(*arguments), **options)

    def run(self, *arguments, status=0, **options):
        """What a command prints, with its lines unwrapped."""
        done = self.execute(*arguments, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert b"Traceback" not in done.stderr
        return " ".join((done.stdout + done.stderr).decode().split())

    def refuses(self, *arguments, **options):
        """The one line with which a command fails."""
        done = self.execute(*arguments, **options)
        assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stdout + done.stderr
        assert b"a bug in memhook" not in done.stderr
        return done.stderr.decode()

    def report(self, command, *arguments, status=0, **options):
        done = self.execute(command, "--json", *arguments, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return decode_strictly(done.stdout, REPORTS.get(command, contracts.PlanReport))

    def plan(self, *arguments):
        return self.report("--dry-run", *arguments)["files"][0]

    def trim(self, *arguments):
        """Trims, and checks that every line is accounted for and that the plan was exact."""
        before = self.memory.read_bytes()
        result = self.report("trim", *arguments)["files"][0]
        self.assert_accounted_for(before)
        assert result["bytes_after"] == self.memory.stat().st_size
        return result

    def assert_accounted_for(self, before):
        overflow = self.overflow.read_bytes() if self.overflow.exists() else b""
        assert_nothing_lost(before, self.memory.read_bytes(), overflow)

    def payload(self, event, **fields):
        common = {"session_id": "one", "transcript_path": "/none", "cwd": str(self.project)}
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def hook_command(self, event):
        command = command_of(registered_hooks(self.zipapp.parent), "Stop")
        return [*command[:-2], event, command[-1]]

    def hook(self, event="Stop", stdin=None, command=None, **fields):
        """The reply of the command in hooks.json, or None if it says nothing."""
        done = self.spawn(
            command or self.hook_command(event),
            self.payload(event, **fields) if stdin is None else stdin,
            env={"CLAUDE_PROJECT_DIR": str(self.project)},
        )
        assert (done.returncode, done.stderr) == (0, b"")
        assert b"a bug in memhook" not in done.stdout
        return decode_strictly(done.stdout, contracts.Reply) if done.stdout else None

    def told(self, event="Stop", **fields):
        return (self.hook(event, **fields) or {}).get("systemMessage", "")

    def context(self, event, **fields):
        output = (self.hook(event, **fields) or {}).get("hookSpecificOutput", {})
        return output.get("additionalContext", "")


def lines_of(data):
    return re.findall(rb"[^\n]*\n|[^\n]+", data.removeprefix(b"\xef\xbb\xbf"))


def assert_nothing_lost(before, after, overflow):
    """Each old line is in the new file, in order, or in the overflow, verbatim."""
    kept = [line for line in lines_of(after) if not line.startswith(b"> memhook moved ")]
    stored, at = set(lines_of(overflow)), 0
    for line in lines_of(before):
        if kept[at : at + 1] == [line]:
            at += 1
        elif line not in stored and line + b"\n" not in stored:
            assert line in lines_of(after), line  # an untouched pointer
    assert at == len(kept), kept[at]
