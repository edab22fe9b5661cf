"""Measures recall and search on the corpus folders that have topic files.

Every other project, in name order, sets the threshold. The rest are held out.
"""

import argparse
import shutil
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from unittest import mock

from memhook.actions.editor import Editor
from memhook.actions.trim import Trim
from memhook.document.links import Topic, linked_files
from memhook.recall.prompt import THRESHOLD, notes_for
from memhook.recall.search import search_memory
from memhook.settings import Settings
from memhook.store.memory import Memory
from tests.support.samples import corpus_folders

PROMPT_WORDS = 25
_LABELS = Path(__file__).with_name("prompts.tsv").read_text(encoding="utf-8").splitlines()
SHORT = dict(line.split("\t") for line in _LABELS if not line.startswith("#"))


class Project:
    """A copy of a corpus folder from which nearly every entry has moved."""

    def __init__(self, source, scratch):
        self.name, folder = source.name, scratch / source.name
        folder.mkdir()
        for path in source.iterdir():
            shutil.copyfile(path, folder / path.name)
        settings = Settings()
        settings.apply({"budget_bytes": 2_000, "budget_lines": 12}, "the evaluation")
        self.memory = Memory(str(folder / "MEMORY.md"), None, settings)
        with Editor(self.memory) as editor:
            editor.edit(lambda data: Trim(self.memory, data, force=True).carry_out(editor))
        moved = [note for _, note in search_memory(self.memory, "") if note.value != "stale"]
        self.ids = {}
        for note in moved:
            for name in [n for n in linked_files(note.text) if (folder / n).is_file()]:
                self.ids.setdefault(name, set()).add(note.full_id)
        bodies = {
            name: Topic((folder / name).read_text(encoding="utf-8")).body for name in self.ids
        }
        self.prompts = {
            "opening": {
                name: " ".join(body.split()[:PROMPT_WORDS]) for name, body in bodies.items()
            },
            "short": {name: prompt for name, prompt in SHORT.items() if name in self.ids},
        }


def measure(projects, everybody, kind, threshold=THRESHOLD):
    counts = Counter()
    for project in projects:
        for name, prompt in project.prompts[kind].items():
            recalled = notes_for(project.memory, prompt, threshold)
            found = [note for _, note in islice(search_memory(project.memory, prompt), 3)]
            counts["prompts"] += 1
            counts["recalled"] += any(note.full_id in project.ids[name] for note in recalled)
            counts["found"] += any(note.full_id in project.ids[name] for note in found)
        foreign = [
            p for other in everybody if other is not project for p in other.prompts[kind].values()
        ]
        counts["foreign"] += len(foreign)
        counts["noise"] += sum(bool(notes_for(project.memory, p, threshold)) for p in foreign)
    return {
        "prompts": counts["prompts"],
        "recall": counts["recalled"] / counts["prompts"],
        "noise": counts["noise"] / counts["foreign"],
        "search": counts["found"] / counts["prompts"],
    }


def load_projects(scratch):
    folders = [folder for folder in corpus_folders() if len(list(folder.iterdir())) > 1]
    return [Project(folder, scratch) for folder in folders]


def show(label, result):
    shares = " | ".join(f"{result[name]:.1%}" for name in ("recall", "noise", "search"))
    print(f"| {label} | {result['prompts']} | {shares} |")


def report(index, sweep):
    with tempfile.TemporaryDirectory() as scratch:
        projects = load_projects(Path(scratch))
        for kind in ("opening", "short"):
            for threshold in sweep:
                show(
                    f"{kind} | {index} | at {threshold}",
                    measure(projects[::2], projects[::2], kind, threshold),
                )
            if not sweep:
                show(f"{kind} | {index} | tuning", measure(projects[::2], projects, kind))
                show(f"{kind} | {index} | held out", measure(projects[1::2], projects, kind))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sweep", type=float, nargs="+", default=[], help="try thresholds on the tuning projects"
    )
    sweep = parser.parse_args().sweep
    print("| Prompts | Index | Projects | Count | Recalled | Noise | Search, top 3 |")
    print("|---|---|---|--:|--:|--:|--:|")
    report("with topic text", sweep)
    with mock.patch("memhook.recall.indexing.topic_text", return_value=""):
        report("entries only", sweep)


if __name__ == "__main__":
    main()
