"""Measures how the time and memory of a trim and its undo grow with the file. Linux only."""

import sys
import tempfile
from pathlib import Path

from tests.support.machine import Machine, build_zipapp
from tests.support.samples import bullets, linked_index, sections

SHAPES = {
    "link index": lambda times: linked_index(240 * times),
    "sections": lambda times: sections(40 * times, body="detail {n}.{line} " + "word " * 18),
    "one huge line": lambda times: f"- {'trace 2024 [a](b ' * 1_500 * times}\n" + bullets(9),
    "deep nesting": lambda times: (
        "".join(f"{' ' * (n % 200)}- item {n}\n" for n in range(240 * times)) + bullets(9)
    ),
    "identical lines": lambda times: "- the same line again\n" * 240 * times,
    "unclosed fences": lambda times: "- a\n```x\n<!-- b\n" * 80 * times,
}


# A child's peak memory starts from its parent's, so a bare interpreter starts it.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(bool(status))
"""


def cost(machine, command, stdin=b""):
    """Seconds, and peak megabytes."""
    done = machine.spawn([sys.executable, "-I", "-S", "-c", LAUNCHER, *command], stdin, check=True)
    return tuple(map(float, done.stderr.split()))


def main():
    print("| File | Trim, 1x | 10x | 100x | Undo, 1x | 10x | 100x |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        zipapp = build_zipapp(Path(scratch, "memhook.pyz"))
        for name, shape in SHAPES.items():
            trims, undos = [], []
            for times in (1, 10, 100):
                machine = Machine(Path(tempfile.mkdtemp(dir=scratch)), zipapp)
                machine.remember(shape(times))
                machine.configure(floor="yield")
                trims.append(cost(machine, machine.hook_command("Stop"), machine.payload("Stop")))
                undos.append(cost(machine, machine.command("undo")))
                assert machine.text() == shape(times)
            cells = [f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in trims + undos]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
