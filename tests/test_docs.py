"""These fail when the docs drift from the program."""

import json
import re
import shlex
import shutil

import pytest

from bench.mutate import MUTATIONS
from memhook.cli.arguments import COMMANDS, parse
from memhook.document.words import PROTECT
from memhook.settings import NAMES, Settings
from tests.support.machine import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def test_the_readme_shows_real_output(machine):
    shutil.copytree(ROOT / "docs/example", machine.project / "docs/example")
    readme = PAGES[ROOT / "README.md"]
    commands = re.findall(r"python3 memhook.pyz (.* docs/example)\n", readme)
    printed = [machine.spawn(machine.command(*shlex.split(c))).stdout.decode() for c in commands]
    assert len(printed) == 2
    assert printed == re.findall(r"(?s)```text\n(.*?)```", readme)


def test_the_settings_table_has_every_default():
    rows = dict(
        re.findall(r"(?m)^\| `(\w+)` \| (`.+?`|built in) \|", PAGES[ROOT / "docs/settings.md"])
    )
    defaults = {name: f"`{json.dumps(getattr(Settings, name))}`" for name in NAMES}
    assert {name: rows[name] for name in NAMES} == {**defaults, "protect": "built in"}


def test_every_command_is_listed_with_flags_that_it_takes():
    rows = dict(re.findall(r"(?m)^\| `memhook (\w+)(.*?)`", PAGES[ROOT / "docs/commands.md"]))
    assert set(rows) == set(COMMANDS)
    for command, usage in rows.items():
        for flag in re.findall(r"\[(--.*?)\]", usage):
            words = [command, *flag.replace(" N", " 1").split(), *["id"] * ("ID" in usage)]
            assert parse(words).command == command


def test_the_built_in_patterns_are_listed():
    assert all(f"`{pattern}`" in PAGES[ROOT / "docs/policy.md"] for pattern in PROTECT)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve()
        assert path.exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in PAGES[path].lower()


def test_every_mutation_still_applies():
    sources = {
        file: (ROOT / "memhook" / file).read_text(encoding="utf-8") for file, _, _ in MUTATIONS
    }
    assert [text for file, text, _ in MUTATIONS if text not in sources[file]] == []
