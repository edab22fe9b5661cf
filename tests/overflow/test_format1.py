"""What release 1.0.0 stored opens whole."""

import json
import os
import random
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.invariants import check_format_1_reader
from tests.support.machine import ROOT, days_later, snapshot, write
from tests.support.samples import EXAMPLE, bullets, corpus_folders, index

pytestmark = pytest.mark.usefixtures("commands_in_process")

SAMPLE = ROOT / "tests/samples/format-1"
STEP = 1 if os.environ.get("MEMHOOK_TEST_SEEDS") else 8  # through the corpus


@pytest.fixture
def sample(machine):
    for name in ("MEMORY.md", "MEMORY-overflow.md"):
        write(machine.folder / name, (SAMPLE / name).read_bytes())


def test_the_sample_is_read_as_it_is_and_migrated_by_the_first_write(machine, sample):
    before = snapshot(machine.folder)
    assert machine.report("verify")["files"][0]["damage"] == []
    assert [result["id"] for result in machine.found("kiln")] == ["eee9e5b4"]
    assert "restored by you" in [entry["reason"] for entry in machine.plan()["entries"]]
    assert (machine.hook(), snapshot(machine.folder)) == (None, before)
    assert "must upgrade" in machine.run("undo")
    assert "<!-- memhook overflow, format 2 -->" in machine.overflow.read_text()
    assert "must upgrade" not in machine.run("undo")
    assert machine.memory.read_bytes() == (SAMPLE / "undone.md").read_bytes()


@pytest.mark.parametrize("end", ["forget", "expiry"])
def test_the_old_file_is_kept_privately_until(machine, sample, end):
    machine.run("undo")
    kept = machine.store / "format-1-overflow.md"
    machine.hook()
    assert kept.read_bytes() == (SAMPLE / "MEMORY-overflow.md").read_bytes()
    if end == "forget":
        machine.run("forget", "eee9e5b4")
    else:
        machine.hook(prelude=days_later(91))
    assert not kept.exists()


def test_two_branches_that_both_migrate_write_the_same_files(machine, sample):
    written = []
    for command in (["undo"], ["restore", "eee9e5b4"]):
        shutil.copytree(machine.folder, copy := machine.root / command[0])
        machine.run(*command, *["--path"] * (len(command) > 1), copy)
        files = sorted(copy.glob(".memhook-log/*"))[:-1]
        written.append({path.name: path.read_bytes() for path in files})
    assert written[0] == written[1] != {}


def histories():
    sources = [EXAMPLE] + [(f / "MEMORY.md").read_bytes() for f in corpus_folders()[::STEP]]
    return pytest.mark.parametrize("original", sources, ids=range(len(sources)))


@histories()
def test_a_history_of_the_first_release_migrates(machine, old, original):
    def results(by):
        found = json.loads(by.execute("search", "--json").stdout)["results"]
        return {r["id"]: r["text"] for r in found if r.get("state", "moved") == "moved"}

    draw = random.Random(len(original))
    machine.remember(original)
    lines = original.count(b"\n")
    for share in (0.8, 0.6, 0.4):
        old.run("trim", "--force", f"--budget-lines={int(lines * share) + 1}")
    old.run("undo")
    for command in ("restore", "forget"):
        old.run(command, draw.choice(sorted(results(old))))
    expected = results(old)
    shutil.copytree(machine.folder, twin := machine.root / "twin")
    assert results(machine) == expected

    machine.run("move", machine.plan()["entries"][-1]["id"])
    machine.run("undo")
    assert results(machine) == expected
    assert "format 2; upgrade" in old.refuses("undo")
    while old.execute("undo", twin).returncode == 0:
        machine.run("undo")
    assert machine.memory.read_bytes() == (twin / "MEMORY.md").read_bytes()


def test_the_old_overflow_beside_a_link_moves_beside_the_real_file(machine, old):
    real = write(machine.root / "synced/MEMORY.md", index())
    machine.folder.mkdir(parents=True)
    machine.memory.symlink_to(real)
    old.run("trim")
    assert len(machine.found()) == 136
    machine.run("undo")
    assert (real.read_text(), list(machine.folder.iterdir())) == (index(), [machine.memory])


def test_the_displaced_file_of_the_first_release_is_set_aside_and_reported(machine, old):
    machine.remember(index())
    old.run("trim")
    assert "Set aside" in machine.told()
    assert not (machine.work / "accounted").exists()


def test_records_of_format_1_that_a_merge_brings_are_migrated(machine, old):
    machine.remember(index())
    old.run("trim")
    shutil.copytree(machine.folder, theirs := machine.root / "theirs")
    machine.run("restore", machine.id_of("note 000"))
    write(theirs / "MEMORY.md", bullets(260, "theirs"))
    old.run("trim", theirs)
    both = machine.overflow.read_text(), (theirs / "MEMORY-overflow.md").read_text()
    write(machine.overflow, "<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n".format(*both))
    said = machine.told()
    assert ("Migrated" in said, "Adopted" in said) == (True, False)
    assert len(machine.found()) == 135 + 134
    assert not re.search("<<<|```| entry {", machine.overflow.read_text())


def without_line(word):
    return lambda data: re.sub(rb".*%s.*\n" % re.escape(word), b"", data, count=1)


DAMAGE = {
    "text edited": lambda data: data.replace(b"note 005\n", b"note 005 edited\n"),
    "marker edited": lambda data: data.replace(b'"line": 9,', b'"line": 8,'),
    "marker deleted": without_line(b'"line": 9,'),
    "header deleted": without_line(b" trim {"),
    "end deleted": without_line(b" end {"),
    "doubled": lambda data: re.sub(rb'(?m)^.*"line": 9,.*\n(.+\n)+', rb"\g<0>\g<0>", data),
    "formatted": lambda data: re.sub(rb"(-->|ordinary)\n", rb"\1\n\n", data),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_text_is_saved_even_from_damaged_records(machine, old, damage):
    machine.remember(index())
    old.run("trim")
    write(machine.overflow, damage(machine.overflow.read_bytes()))
    machine.append(bullets(100, "more"))
    machine.trim()
    found = sorted(result["text"][:10] for result in machine.found())
    assert found == bullets(236).splitlines()


def test_damage_to_an_overflow_that_is_not_yet_migrated_is_reported(machine, sample):
    write(machine.overflow, machine.overflow.read_bytes().replace(b"kiln", b"oven"))
    assert "do not match their checksums" in machine.run("verify", status=2)


def test_an_entry_that_quotes_an_old_overflow_forges_nothing(machine):
    quoted = (SAMPLE / "MEMORY-overflow.md").read_text(errors="replace")
    original = f"- 2024-01-01 pasted:\n~~~~\n{quoted}~~~~\n" + bullets(200)
    machine.remember(original)
    assert machine.trim("--keep-newest-day=0")["entries"][0]["move"]
    write(machine.overflow, machine.overflow.read_text() + "- a heron\n")
    machine.hook()
    assert [o["kind"] for o in machine.report("log")["operations"]] == ["adopt", "trim"]


@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 300), st.sampled_from([b"", b"\n```", b"\0"])),
        max_size=4,
    ),
    st.floats(0, 1),
)
def test_any_mangled_overflow_can_be_read(splices, length):
    data = (SAMPLE / "MEMORY-overflow.md").read_bytes()
    for place, dropped, added in splices:
        at = int(place * len(data))
        data = data[:at] + added + data[at + dropped :]
    check_format_1_reader(data[: int(length * len(data))])


def test_a_record_whose_text_was_changed_is_damage(machine):
    shutil.copytree(SAMPLE, machine.folder)
    before, fence, rest = machine.overflow.read_bytes().partition(b"```\n")
    machine.overflow.write_bytes(before + fence + b"changed " + rest)
    assert "do not match their checksums" in machine.run("verify", status=2)
