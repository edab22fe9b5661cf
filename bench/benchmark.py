"""Times whole processes, each right after a bare interpreter, and prints the ratios.

A peer is a command in which {folder} stands for the memory folder and {project} for the project.
It runs on the same files as memhook, with a temporary HOME.
"""

import argparse
import json
import os
import platform
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
import zipapp
from pathlib import Path

from tests.support.machine import Machine, build_zipapp, command_of, write
from tests.support.samples import bullets, linked_index


class Case:
    """A command on a machine of its own. One that writes gets its files back before each run."""

    def __init__(self, name, target, machine, command, payload=b"", writes=False, says=None):
        self.name, self.target, self.machine, self.command = name, target, machine, command
        self.payload, self.says, self.baseline = payload, says, None
        self.pristine = machine.root / "pristine" if writes else None
        if writes:
            shutil.copytree(machine.folder, self.pristine)

    def run_after(self, baseline):
        """Its time and the baseline's. They are neighbours because a machine's speed drifts."""
        if self.pristine:
            shutil.rmtree(self.machine.folder)
            shutil.copytree(self.pristine, self.machine.folder)
        os.sync()  # so that no case pays for another's writes
        baseline.run()  # the first start after that pause is slower
        base = baseline.run()
        return self.run(), base

    def run(self):
        machine = self.machine
        env = {**machine.env, "CLAUDE_PROJECT_DIR": str(machine.project)}
        payload = self.payload.replace(b'"one"', b'"%d"' % time.monotonic_ns())
        started = time.perf_counter()
        done = subprocess.run(
            self.command, input=payload, env=env, cwd=machine.project, capture_output=True
        )
        taken = time.perf_counter() - started
        assert done.returncode == 0, (self.name, done.stderr)
        assert self.says is None or (self.says in done.stdout if self.says else not done.stdout), (
            self.name,
            done.stdout,
        )
        if self.pristine:
            assert machine.memory.stat().st_size < (self.pristine / "MEMORY.md").stat().st_size, (
                self.name
            )
        return taken


class Bench:
    def __init__(self, root):
        self.root, self.zipapp, self.cases = root, build_zipapp(root / "memhook.pyz"), []
        self.installed = Machine(root / "installed", self.zipapp)
        self.installed.run("install")
        self.settings = (self.installed.config / "settings.json").read_bytes()
        self.hooks = json.loads(self.settings)["hooks"]
        self.python = command_of(self.hooks, "Stop")[0]

    def machine(self, lines, moved=0):
        """A git project with an index and its topic files, and perhaps an overflow."""
        machine = Machine(Path(tempfile.mkdtemp(dir=self.root)), self.zipapp)
        machine.git("init")
        write(machine.config / "settings.json", self.settings)
        batch = max(100, moved // 20)
        for seed in range(moved // batch):
            machine.remember(linked_index(batch + 125, seed=seed + 1))
            machine.run("trim", "--budget-bytes=24000")
        machine.remember(linked_index(lines - 2, machine.folder))
        return machine

    def hook(self, name, target, machine, event="Stop", says=b"", writes=False, **fields):
        payload = machine.payload(event, **fields)
        self.cases.append(
            Case(name, target, machine, command_of(self.hooks, event), payload, writes, says)
        )

    def add_memhook(self, with_large):
        self.hook("Stop, healthy", 1.25, healthy := self.machine(100))
        self.hook("SessionStart, healthy", 1.25, healthy, "SessionStart", source="startup")
        self.hook("Stop, with 20 subagent memories", 1.4, machine := self.machine(100))
        for number in range(20):
            machine.agent(f"agent-{number}", linked_index(60, seed=number))
        self.hook("Stop, with a memhook.json", 2.2, machine := self.machine(100))
        machine.configure(budget_lines=160)
        self.hook("Stop, at a floor that was reported", 1.4, machine := self.machine(100))
        machine.remember(bullets(180, "lesson"))
        assert "floor" in [machine.told(command=command_of(self.hooks, "Stop")) for _ in "12"][1]
        self.hook("Trim of a 240-line index", 3.5, self.machine(240), says=b"Moved", writes=True)
        machine = self.machine(240, moved=13_000)
        size = f"{machine.overflow.stat().st_size / 1e6:.1f} MB"
        self.hook(f"That trim beside a {size} overflow", 6, machine, says=b"Moved", writes=True)
        self.add_zipapp(healthy)
        self.hook(
            "Prompt, no overflow",
            1.3,
            healthy,
            "UserPromptSubmit",
            prompt="fix the flaky login test",
        )
        self.add_recall("Prompt, 1,000 moved entries", 3, 1_000)
        if with_large:
            self.add_recall("Prompt of 1 MB, 1,000 moved entries", None, 1_000, repeats=12_000)
            self.add_recall("Prompt, 50,000 moved entries", None, 50_000)

    def add_recall(self, name, target, moved, repeats=1):
        machine = self.machine(100, moved)
        text = machine.report("search", "--limit=1")["results"][0]["text"]
        prompt = f"what did we decide about {text.partition('—')[2]}" * repeats
        self.hook(name, target, machine, "UserPromptSubmit", b"Older notes", prompt=prompt)

    def add_zipapp(self, machine):
        write(self.root / "empty/__main__.py", "")
        zipapp.create_archive(self.root / "empty", self.root / "empty.pyz")
        start = [self.python, "-I", "-S"]
        empty = Case("An empty zipapp", None, machine, [*start, self.root / "empty.pyz"])
        name = "memhook.pyz, healthy, against an empty zipapp"
        whole = Case(name, 1.15, machine, [*start, self.zipapp], machine.payload("Stop"), says=b"")
        whole.baseline = empty
        self.cases.append(whole)

    def add_peer(self, name, command):
        for state, lines in (("healthy", 100), ("trimming", 240)):
            machine = self.machine(lines)
            words = [
                w.format(folder=machine.folder, project=machine.project)
                for w in shlex.split(command)
            ]
            self.cases.append(Case(f"{name}, {state}", None, machine, words, writes=lines > 200))

    def report(self, rounds):
        bare = Case(
            "python3 -I -S -c pass", None, self.installed, [self.python, "-I", "-S", "-c", "pass"]
        )
        runs = [[c.run_after(c.baseline or bare) for c in self.cases] for _ in range(rounds + 1)]
        bare_start = statistics.median(pairs[0][1] for pairs in runs) * 1000
        print(f"Python {platform.python_version()}, {platform.machine()}, {rounds} rounds.", end="")
        print(f" A bare start takes {bare_start:.1f} ms.\n")
        print("| Case | Median | Ratio | Quartiles | Target |\n|---|--:|--:|--:|--:|")
        for case, pairs in zip(self.cases, zip(*runs[1:])):  # the first round warms the caches
            median = statistics.median(taken for taken, _ in pairs) * 1000
            low, middle, high = statistics.quantiles(taken / base for taken, base in pairs)
            cells = [case.name, f"{median:.1f} ms", f"{middle:.2f}", f"{low:.2f} to {high:.2f}"]
            print(f"| {' | '.join(cells)} | {case.target or ''} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--large", action="store_true", help="add a 1 MB prompt and 50,000 entries")
    parser.add_argument("--peer", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve())
        bench.add_memhook(options.large)
        for name, command in options.peer:
            bench.add_peer(name, command)
        bench.report(options.rounds)


if __name__ == "__main__":
    main()
