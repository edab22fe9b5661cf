"""Applies each row of mutations.tsv to a copy of the project, and expects a test to fail."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.machine import ROOT

_ROWS = Path(__file__).with_name("mutations.tsv").read_text(encoding="utf-8").splitlines()
MUTATIONS = [row.split("\t") for row in _ROWS if not row.startswith("#")]
TESTS_FAILED = 1
# Each is followed by the one whose tests are the next most likely to catch its faults.
SUBJECTS = [
    "document",
    "policy",
    "cli",
    "hook",
    "install",
    "store",
    "actions",
    "overflow",
    "claude",
    "recall",
    "putback",
]


def is_caught(copy, file):
    """The tests nearest to the file run first, and the first failure ends the run."""
    subject = file.partition("/")[0]
    first = SUBJECTS.index(subject) if subject in SUBJECTS else 0
    names = [*SUBJECTS[first:], *SUBJECTS[:first], "test_settings.py"]
    tests = [f"tests/{name}" for name in names]
    command = [sys.executable, "-B", "-m", "pytest", "-x", "-n0", *tests]
    return subprocess.run(command, cwd=copy, capture_output=True).returncode == TESTS_FAILED


def main():
    """With arguments, only the files whose names hold one of them are mutated."""
    chosen = [row for row in MUTATIONS if any(word in row[0] for word in sys.argv[1:] or [""])]
    survivors = 0
    with tempfile.TemporaryDirectory() as scratch:
        ignored = shutil.ignore_patterns(".git", ".venv", "tools", "__pycache__")
        copy = shutil.copytree(ROOT, Path(scratch, "copy"), ignore=ignored)
        assert not is_caught(copy, ""), "the tests fail without any mutation"
        for file, text, replacement in chosen:
            path = copy / "memhook" / file
            source = path.read_text(encoding="utf-8")
            mutant = source.replace(text, replacement, 1)
            assert mutant != source, f"{file} no longer holds {text!r}"
            compile(mutant, file, "exec")
            path.write_text(mutant, encoding="utf-8")
            if not is_caught(copy, file):
                survivors += 1
                print(f"survived in {file}: {text!r} as {replacement!r}", flush=True)
            path.write_text(source, encoding="utf-8")
    print(f"{len(chosen) - survivors} of {len(chosen)} mutations were caught")
    sys.exit(bool(survivors))


if __name__ == "__main__":
    main()
